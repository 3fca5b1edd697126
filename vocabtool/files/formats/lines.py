"""A text file as lines, as paragraphs, or as one text."""

import re
from collections.abc import Iterator

import numpy as np

from vocabtool.errors import VocabtoolError
from vocabtool.files.formats.decoding import TextFile
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

MOST_TEXT_BYTES = 1 << 30
_BLANK_LINES = re.compile(rb"\n[ \t\f\n]*\n")


def lines(file: TextFile) -> Iterator[Strings]:
    """Blocks of lines, each with its LF. No other Unicode separator ends a line."""
    for data in _whole_lines(file):
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1
        yield arrays.from_buffers(data, np.concatenate([[0], ends]))


def paragraphs(file: TextFile) -> Iterator[Strings]:
    """Blocks of the texts between blank lines."""
    unfinished: list[bytes] = []  # the pieces of a paragraph that may go on in the next chunk
    for data in _whole_lines(file):
        # The last chunk's LF is put in front again, to find a blank line at the start of this one.
        first, *others = _BLANK_LINES.split(b"\n" + data)
        unfinished.append(first.removeprefix(b"\n"))
        _refuse_huge(file, sum(map(len, unfinished)), "a paragraph")
        if others:
            finished = [b"".join(unfinished), *others[:-1]]
            yield arrays.from_bytes([text for text in finished if text.strip()])
            unfinished = [others[-1]]
    last = b"".join(unfinished)
    if last.strip():
        yield arrays.from_bytes([last])


def whole_text(file: TextFile) -> bytes:
    pieces = []
    size = 0
    for data in _whole_lines(file):
        pieces.append(data)
        size += len(data)
        _refuse_huge(file, size, "the file, read as one text,")
    return b"".join(pieces)


def _whole_lines(file: TextFile) -> Iterator[bytes]:
    """Chunks that end with a line, and have LF for every line end."""
    line_end = b""
    unfinished: list[bytes] = []  # the pieces of a line that goes on in the next chunk
    unfinished_bytes = 0
    for chunk in file.chunks():
        line_end = line_end or _line_end(chunk)
        cut = chunk.rfind(line_end) + 1
        if cut:
            yield _with_lf(b"".join([*unfinished, chunk[:cut]]), line_end)
            unfinished = []
            unfinished_bytes = 0
        if cut < len(chunk):
            unfinished.append(chunk[cut:])
            unfinished_bytes += len(chunk) - cut
            _refuse_huge(file, unfinished_bytes, "a line")
    if unfinished:
        # The line may be huge. This way neither it nor its pieces stay here while it is worked on.
        unfinished = [_with_lf(b"".join([*unfinished, line_end]), line_end)]
        yield unfinished.pop()


def _line_end(first_chunk: bytes) -> bytes:
    """A CR alone ends lines only in a file that starts without LFs."""
    has_lone_cr = b"\n" not in first_chunk and b"\r" in first_chunk[:-1]
    return b"\r" if has_lone_cr else b"\n"


def _with_lf(data: bytes, line_end: bytes) -> bytes:
    if b"\r" not in data:
        return data
    return data.replace(b"\r\n", b"\n").replace(line_end, b"\n")


def _refuse_huge(file: TextFile, size: int, what: str) -> None:
    if size > MOST_TEXT_BYTES:
        raise VocabtoolError(
            f"{file.path}: {what} is over 1 GB long, the limit for one text. "
            f"Try another {option('split')}."
        )
