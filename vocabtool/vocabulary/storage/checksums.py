"""Checksums of tables and of journal entries. They are CRC-32, which notices accidents only."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO

# An entry carries its checksum in its metadata, so that it stays a plain Arrow file. The metadata
# is last in that file, and no name or JSON holds a NUL, so the last such label is ours.
LABEL = b"\0crc32 "
DIGITS = 8
BLANK_SEAL = LABEL + b"0" * DIGITS


def checksum(chunks: Iterable[bytes | memoryview], copy_to: IO[bytes] | None = None) -> str:
    """The size and the CRC."""
    size = crc = 0
    for chunk in chunks:
        if copy_to is not None:
            copy_to.write(chunk)
        size += len(chunk)
        crc = zlib.crc32(chunk, crc)
    return f"{size}:{crc:08x}"


def file_checksum(path: Path) -> str | None:
    if not path.exists():
        return None
    with path.open("rb") as file:
        return checksum(iter(lambda: file.read(1 << 20), b""))


def sealed(entry: bytes) -> bytes:
    """With the CRC of all its other bytes in the digits after the label."""
    start = entry.rindex(LABEL) + len(LABEL)
    head = memoryview(entry)[:start]
    tail = memoryview(entry)[start + DIGITS :]
    crc = zlib.crc32(tail, zlib.crc32(head))
    return b"".join([head, f"{crc:08x}".encode(), tail])
