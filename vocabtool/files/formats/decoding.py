"""A text file as a stream of valid UTF-8."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import BinaryIO

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files.formats.detect import open_bytes
from vocabtool.interface import option
from vocabtool.native import arrays

CHUNK_BYTES = 1 << 20
SAMPLE_BYTES = 1 << 15
CONTEXT_BYTES = 64  # of ASCII, at the start of a sample
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251", "cp1252"]
ASCII = bytes(range(1, 128))


class TextFile:
    """Without an `encoding`, it is found from the first bytes that are not ASCII."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self.has_bom = False
        self._encoding = _codec_name(encoding) if encoding else None

    @property
    def encoding(self) -> str:
        """Final once the file has been read. It never implies a BOM, and names the byte order."""
        return self._encoding or "utf-8"

    def chunks(self) -> Iterator[bytes]:
        """The content without its BOM. A chunk ends between two characters."""
        decoder = None  # none is needed for as long as all is ASCII
        with open_bytes(self.path) as file:
            for number in count():
                raw = _read_chunk(file)
                is_last = len(raw) < CHUNK_BYTES
                if decoder is None and (self._encoding or not _is_ascii_text(raw)):
                    self._encoding = _explicit(self._encoding or self._detect(raw), raw)
                    decoder = codecs.getincrementaldecoder(self._encoding)()
                chunk = self._decode(decoder, raw, number, is_last) if decoder else raw
                if number == 0 and chunk.startswith(codecs.BOM_UTF8):
                    self.has_bom = True
                    chunk = chunk.removeprefix(codecs.BOM_UTF8)
                if chunk:
                    yield chunk
                if is_last:
                    return

    def encode(self, chunks: Iterable[bytes | memoryview]) -> Iterator[bytes | memoryview]:
        """UTF-8, cut between characters, back in this file's encoding."""
        if self.has_bom:
            yield "\ufeff".encode(self.encoding)
        for chunk in chunks:
            yield chunk if self.encoding == "utf-8" else str(chunk, "utf-8").encode(self.encoding)

    def _detect(self, raw: bytes) -> str:
        ascii_start = len(raw) - len(raw.lstrip(ASCII))
        start = max(0, ascii_start - CONTEXT_BYTES)
        start -= start % 2  # UTF-16 comes in pairs of bytes
        sample = raw[start : start + SAMPLE_BYTES]
        if _is_mostly_utf8(sample):
            return "utf-8"
        import chardet

        name = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
        if name is None:
            raise VocabtoolError(
                f"{self.path}: the file is not plain text. If it is, give its {option('encoding')}."
            )
        return name

    def _decode(
        self, decoder: codecs.IncrementalDecoder, raw: bytes, number: int, is_last: bool
    ) -> bytes:
        """Chunk `number` as UTF-8."""
        half_character, _ = decoder.getstate()
        if self.encoding == "utf-8" and not is_last and not half_character and arrays.is_utf8(raw):
            return raw
        try:
            text = decoder.decode(raw, is_last)
        except UnicodeDecodeError as error:
            line = self._lines_before(number) + error.object.count(b"\n", 0, error.start) + 1
            raise VocabtoolError(
                f"{self.path}, line {line:,}: the byte 0x{error.object[error.start]:02X} is not "
                f"valid in the file's encoding, {self.encoding}. "
                f"Correct the line, or give the right {option('encoding')}."
            ) from None
        return text.encode()

    def _lines_before(self, chunk_number: int) -> int:
        """Counting takes time, so it is done only for a message, by reading again."""
        with open_bytes(self.path) as file:
            return sum(_read_chunk(file).count(b"\n") for _ in range(chunk_number))


def _read_chunk(file: BinaryIO) -> bytes:
    """It goes on to the end of its line, if that is near."""
    return file.read(CHUNK_BYTES) + file.readline(SAMPLE_BYTES)


def _is_ascii_text(raw: bytes) -> bool:
    return raw.isascii() and b"\0" not in raw  # zeros are a sign of UTF-16


def _is_mostly_utf8(sample: bytes) -> bool:
    """A stray byte must end in an error at its line, and not turn every ä of a file into Ã¤."""
    stray_bytes = len(sample) - len(sample.decode(errors="ignore").encode())
    special_bytes = len(sample.translate(None, ASCII))
    return 3 * stray_bytes <= special_bytes and b"\0" not in sample


def _explicit(encoding: str, start: bytes) -> str:
    """The codec that leaves the BOM to us, and so must be told the byte order."""
    if encoding not in ("utf-16", "utf-32"):
        return encoding.removesuffix("-sig")
    return f"{encoding}-be" if codecs.BOM_UTF16_BE in start[:4] else f"{encoding}-le"


def _codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)  # `codecs.lookup` alone would also accept base64 and its like
    except (LookupError, ValueError):
        raise VocabtoolError(
            f"{option('encoding')} {quoted(encoding)} is unknown. Try utf-8, utf-16 or cp1252."
        ) from None
    return codecs.lookup(encoding).name
