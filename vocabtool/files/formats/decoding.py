"""A text file as a stream of valid UTF-8."""

import codecs
from collections.abc import Iterable, Iterator
from pathlib import Path

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files.formats.detect import open_bytes
from vocabtool.native import arrays

CHUNK_BYTES = 1 << 20
SAMPLE_BYTES = 1 << 15
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251", "cp1252"]
ASCII = bytes(range(1, 128))


class TextFile:
    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self.has_bom = False
        self._encoding = encoding and _codec_name(encoding)

    @property
    def encoding(self) -> str:
        """Final once the file has been read. It never implies a BOM, and always names the byte order."""
        return self._encoding or "utf-8"

    def chunks(self) -> Iterator[bytes]:
        """The content without its BOM. A chunk ends between two characters."""
        decoder, number = None, 0
        with open_bytes(self.path) as file:
            while True:
                raw = file.read(CHUNK_BYTES) + file.readline(SAMPLE_BYTES)
                is_last = len(raw) < CHUNK_BYTES
                if decoder is None and (self._encoding or not raw.isascii() or b"\0" in raw):
                    name = (self._encoding or self._detect(raw)).removesuffix("-sig")
                    if name in ("utf-16", "utf-32"):
                        name += "-be" if b"\xfe\xff" in raw[:4] else "-le"
                    self._encoding, decoder = name, codecs.getincrementaldecoder(name)()
                chunk = self._decode(decoder, raw, number, is_last) if decoder else raw
                if number == 0 and chunk.startswith(codecs.BOM_UTF8):
                    self.has_bom, chunk = True, chunk[3:]
                if chunk:
                    yield chunk
                if is_last:
                    return
                number += 1

    def encode(self, chunks: Iterable[bytes | memoryview]) -> Iterator[bytes | memoryview]:
        """UTF-8, cut between characters, back in this file's encoding."""
        if self.has_bom:
            yield "\ufeff".encode(self.encoding)
        for chunk in chunks:
            yield chunk if self.encoding == "utf-8" else str(chunk, "utf-8").encode(self.encoding)

    def _detect(self, raw: bytes) -> str:
        sample = raw[max(0, len(raw) - len(raw.lstrip(ASCII)) - 64) & ~1 :][:SAMPLE_BYTES]
        # One stray byte must end in an error at its line, and not turn every ä of a UTF-8 file into Ã¤.
        stray = len(sample) - len(sample.decode(errors="ignore").encode())
        if 3 * stray <= len(sample.translate(None, ASCII)) and b"\0" not in sample:
            return "utf-8"
        import chardet

        name = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
        if name is None:
            raise VocabtoolError(
                f"{self.path}: the file is not plain text. If it is, give its --encoding."
            )
        return name

    def _decode(
        self, decoder: codecs.IncrementalDecoder, raw: bytes, number: int, is_last: bool
    ) -> bytes:
        if (
            not is_last
            and self.encoding == "utf-8"
            and not decoder.getstate()[0]
            and arrays.is_utf8(raw)
        ):
            return raw
        try:
            text = decoder.decode(raw, is_last)
        except UnicodeDecodeError as error:
            with open_bytes(self.path) as file:  # lines are counted only now, since that takes time
                before = (
                    file.read(CHUNK_BYTES) + file.readline(SAMPLE_BYTES) for _ in range(number)
                )
                line = (
                    sum(chunk.count(b"\n") for chunk in before)
                    + error.object.count(b"\n", 0, error.start)
                    + 1
                )
            raise VocabtoolError(
                f"{self.path}, line {line:,}: the byte 0x{error.object[error.start]:02X} is not valid in the file's "
                f"encoding, {self.encoding}. Correct the line, or give the right --encoding."
            ) from None
        return text.encode()


def _codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise VocabtoolError(
            f"--encoding {quoted(encoding)} is unknown. Try utf-8, utf-16 or cp1252."
        ) from None
    return codecs.lookup(encoding).name
