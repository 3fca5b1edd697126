"""A text file as a stream of valid UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from typing import BinaryIO

import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files.formats.detect import open_bytes
from vocabtool.interface import option
from vocabtool.native import arrays

CHUNK_BYTES = 1 << 20
LINE_BYTES = 1 << 15  # that a chunk may grow by, to end with a line
SAMPLE_BYTES = 1 << 17
SHOWN_BYTES = 30  # of a line in a message, on each side of the byte in question
FEW_BYTES = 3  # so few special bytes fit many code pages
# chardet's models are of running text, so for capitals or signs such as ® and ² it names any code
# page, with next to no confidence. Cyrillic and Greek capitals are KOI8's small letters.
LEAST_CONFIDENCE = 0.03
LEAST_KOI8_CONFIDENCE = 0.18
WESTERN = "cp1252"
ASCII = bytes(range(128))

_SPECIAL_BYTE = re.compile(rb"[\x80-\xff]")
_LONG_ASCII_RUN = re.compile(rb"([\x00-\x7f]{64})[\x00-\x7f]+([\x00-\x7f]{64})")
# A short line in a code page can be valid UTF-8 by chance, but then it does not spell these.
_LATIN = r"[\x{a0}-\x{17f}\x{2010}-\x{20ac}]"
_SPELLS_WORDS = (
    rf"\w{_LATIN}|{_LATIN}\w|[α-ωά-ώ]{{3}}|[а-я]{{3}}|[א-ת]{{3}}|[ء-ي]{{3}}|[ぁ-ヿ一-鿿가-힣]{{2}}"
)


class EncodingError(VocabtoolError):
    """A file that cannot be read without knowing its encoding."""

    def __init__(self, problem: str, way_out: str = "") -> None:
        super().__init__(f"{problem} {way_out}".strip())  # unpickling passes one argument
        self.problem = problem


@contextmanager
def without_encoding_option(
    way_out: str = "Check its letters, and save it as UTF-8.",
) -> Iterator[None]:
    """Wrap the reading of a file that the user can give no encoding for, such as a vocabulary."""
    try:
        yield
    except EncodingError as error:
        raise VocabtoolError(f"{error.problem} {way_out}") from None


class TextFile:
    """Without an `encoding`, it is found from the lines that are not all ASCII."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self.has_bom = False
        self._encoding = _codec_name(encoding) if encoding else None
        self._is_guessed_code_page = False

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
        """`raw` is the first chunk that is not all ASCII."""
        sample = _sample(self.path, raw)
        if sample is None:
            return "utf-8"
        import chardet

        found = chardet.detect(
            sample, max_bytes=SAMPLE_BYTES, prefer_superset=True, compat_names=False
        )
        if found["encoding"] is None:
            raise EncodingError(
                f"{self.path}: the file is not plain text.",
                f"If it is, give its {option('encoding')}.",
            )
        encoding = codecs.lookup(found["encoding"]).name
        if encoding.startswith("utf"):
            return encoding
        self._is_guessed_code_page = True
        if _is_western(sample, encoding):
            return WESTERN
        special = sample.translate(None, ASCII)
        has_few_letters = len(special) <= FEW_BYTES or len(set(special)) == 1
        least = LEAST_KOI8_CONFIDENCE if encoding.startswith("koi8") else LEAST_CONFIDENCE
        if has_few_letters or (found["confidence"] < least and _may_be_western(sample)):
            raise self._ambiguous(encoding, special)
        return encoding

    def _ambiguous(self, encoding: str, special: bytes) -> EncodingError:
        """It shows the first line that the two code pages read differently."""
        byte = next(
            (byte for byte in special if not _is_western(bytes([byte]), encoding)), special[0]
        )
        number, raw = next(item for item in enumerate(_chunks(self.path)) if byte in item[1])
        position = raw.index(byte)
        excerpt = _excerpt(raw, position)
        return EncodingError(
            f"{self._place(number, raw[:position])}: the special letters do not tell the encoding. "
            f"The line reads {_shown(excerpt, encoding)} in {encoding}, "
            f"and {_shown(excerpt, WESTERN)} in {WESTERN}.",
            f"Give the file's {option('encoding')}, which may be neither of these.",
        )

    def _refuse_utf8_lines(self, raw: bytes, number: int) -> None:
        """A code page takes nearly any bytes, so it would turn a line's ä into Ã¤ in silence."""
        as_utf8 = arrays.strings([raw.decode(errors="replace")])
        lines = pc.split_pattern(as_utf8, "\n").flatten()
        are_utf8 = arrays.matches(lines, _SPELLS_WORDS) & ~arrays.matches(lines, "\ufffd")
        if not are_utf8.any():
            return
        at = int(are_utf8.argmax())
        line = lines[at].as_py().encode()
        excerpt = _excerpt(line, next(_SPECIAL_BYTE.finditer(line)).start())
        above = b"\n".join([*raw.split(b"\n")[:at], b""])
        raise EncodingError(
            f"{self._place(number, above)}: the file mixes UTF-8 with another encoding. "
            f"In {self.encoding}, this line reads {_shown(excerpt, self.encoding)}.",
            f"Correct the line, or give the right {option('encoding')}.",
        )

    def _decode(
        self, decoder: codecs.IncrementalDecoder, raw: bytes, number: int, is_last: bool
    ) -> bytes:
        """Chunk `number` as UTF-8."""
        half_character, _ = decoder.getstate()
        if self.encoding == "utf-8" and not is_last and not half_character and arrays.is_utf8(raw):
            return raw
        if self._is_guessed_code_page:
            self._refuse_utf8_lines(raw, number)
        try:
            text = decoder.decode(raw, is_last)
        except UnicodeDecodeError as error:
            place = self._place(number, error.object[: error.start])
            problem = (
                f"{place}: the byte 0x{error.object[error.start]:02X} is not "
                f"valid in the file's encoding, {self.encoding}."
            )
            if not self.encoding.startswith(("utf-16", "utf-32")):  # no byte ends their lines
                excerpt = _excerpt(error.object, error.start)
                problem += f" The line reads {_shown(excerpt, self.encoding)}."
            way_out = f"Correct the line, or give the right {option('encoding')}."
            raise EncodingError(problem, way_out) from None
        return text.encode()

    def _place(self, chunk_number: int, before: bytes) -> str:
        """The line that follows these first bytes of a chunk.

        Counting takes time, so it is done only for a message, by reading again.
        """
        earlier = sum(raw.count(b"\n") for raw in islice(_chunks(self.path), chunk_number))
        line = earlier + before.count(b"\n") + 1
        return f"{self.path}, line {line:,}"


def is_in_a_code_page(path: Path) -> bool:
    """Whether the file is in none of Unicode's encodings."""
    raw = next((raw for raw in _chunks(path) if not _is_ascii_text(raw)), b"")
    return not _is_wide(raw) and _sample(path, raw) is not None


def _sample(path: Path, raw: bytes) -> bytes | None:
    """What tells the encoding of the file with this chunk, or None for UTF-8."""
    if _is_wide(raw):
        return raw[:SAMPLE_BYTES]
    if raw.startswith(codecs.BOM_UTF8) or arrays.is_utf8(raw):
        return None
    sample = bytearray()
    for line in _special_lines(path):
        sample += _LONG_ASCII_RUN.sub(rb"\1\2", line)  # or they would crowd out the letters
        if len(sample) > SAMPLE_BYTES:
            break
    return None if _is_mostly_utf8(bytes(sample)) else bytes(sample)


def _special_lines(path: Path) -> Iterator[bytes]:
    for raw in _chunks(path):
        if not raw.isascii():
            yield from (line for line in raw.splitlines(keepends=True) if not line.isascii())


def _chunks(path: Path) -> Iterator[bytes]:
    with open_bytes(path) as file:
        while raw := _read_chunk(file):
            yield raw


def _read_chunk(file: BinaryIO) -> bytes:
    """It goes on to the end of its line, if that is near."""
    return file.read(CHUNK_BYTES) + file.readline(LINE_BYTES)


def _is_western(raw: bytes, encoding: str) -> bool:
    """Whether the bytes read in this encoding as they do in Windows-1252."""
    return raw.decode(encoding, "replace") == raw.decode(WESTERN, "replace")


def _may_be_western(raw: bytes) -> bool:
    """Not if Windows-1252 puts a sign or a capital inside a word, as in Geh„use."""
    text = arrays.strings([raw.decode(WESTERN, "replace")])
    return not arrays.matches(text, r"\p{Ll}[^\p{Ll}\x00-\x7f’–—\xa0]+\p{Ll}")[0]


def _is_ascii_text(raw: bytes) -> bool:
    return raw.isascii() and b"\0" not in raw  # zeros are a sign of UTF-16


def _is_wide(raw: bytes) -> bool:
    """Whether it may be UTF-16 or UTF-32, which cannot be cut into lines as bytes."""
    start = raw[:LINE_BYTES]
    has_bom = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return has_bom or 100 * start.count(b"\0") > len(start)


def _is_mostly_utf8(sample: bytes) -> bool:
    """A stray byte must end in an error at its line, and not turn every ä of a file into Ã¤."""
    stray_bytes = len(sample) - len(sample.decode(errors="ignore").encode())
    special_bytes = len(sample.translate(None, ASCII))
    return 3 * stray_bytes <= special_bytes


def _excerpt(raw: bytes, position: int) -> bytes:
    """The part of its line around a byte."""
    before = raw[max(0, position - SHOWN_BYTES) : position]
    after = raw[position : position + SHOWN_BYTES]
    return re.split(rb"[\r\n]", before)[-1] + re.split(rb"[\r\n]", after)[0]


def _shown(excerpt: bytes, encoding: str) -> str:
    return quoted(excerpt.decode(encoding, "replace"))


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
