"""A text file as lines, as paragraphs, or as one text."""

import re
from collections.abc import Iterator

import numpy as np

from vocabtool.errors import VocabtoolError
from vocabtool.files.formats.decoding import TextFile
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
    begun: list[bytes] = []
    for data in _whole_lines(file):
        first, *others = _BLANK_LINES.split(b"\n" + data)
        begun.append(first[1:] if others or first else first)
        _refuse_huge(file, sum(map(len, begun)), "a paragraph")
        if others:
            yield arrays.from_bytes(
                [text for text in [b"".join(begun), *others[:-1]] if text.strip()]
            )
            begun = others[-1:]
    if (last := b"".join(begun)).strip():
        yield arrays.from_bytes([last])


def whole_text(file: TextFile) -> bytes:
    parts, size = [], 0
    for data in _whole_lines(file):
        parts.append(data)
        size += len(data)
        _refuse_huge(file, size, "the file, read as one text,")
    return b"".join(parts)


def _whole_lines(file: TextFile) -> Iterator[bytes]:
    """Chunks that end with a line, with LF for CRLF. A CR alone ends lines only in a file that starts without LFs."""
    waiting: list[bytes] = []
    line_end, size = b"", 0
    for chunk in file.chunks():
        line_end = line_end or (b"\r" if b"\n" not in chunk and b"\r" in chunk[:-1] else b"\n")
        cut = chunk.rfind(line_end) + 1
        if cut:
            yield _with_lf(b"".join([*waiting, chunk[:cut]]), line_end)
            waiting, size = [], 0
        if cut < len(chunk):
            waiting.append(chunk[cut:])
            size += len(chunk) - cut
            _refuse_huge(file, size, "a line")
    if waiting:
        waiting = [_with_lf(b"".join([*waiting, line_end]), line_end)]
        yield waiting.pop()


def _with_lf(data: bytes, line_end: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(line_end, b"\n") if b"\r" in data else data


def _refuse_huge(file: TextFile, size: int, what: str) -> None:
    if size > MOST_TEXT_BYTES:
        raise VocabtoolError(
            f"{file.path}: {what} is over 1 GB long, the limit for one text. Try another --split."
        )
