"""Data on its way to a terminal, which must not be steered by the words in it."""

import codecs
import io
import re
from typing import IO, Any, cast

from vocabtool.reports import printable

BETWEEN_LAYOUT = re.compile(r"[^\t\n]+")


def harmless(stream: IO[bytes]) -> IO[bytes]:
    """A terminal gets control characters spelled out. A pipe or a file gets the exact bytes."""
    return cast(IO[bytes], _Screen(stream)) if stream.isatty() else stream


class _Screen(io.RawIOBase):
    def __init__(self, terminal: IO[bytes]) -> None:
        self._terminal = terminal
        # A character may be split between two writes.
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        data = bytes(data)
        text = self._decoder.decode(data).replace("\r\n", "\n")
        self._terminal.write(BETWEEN_LAYOUT.sub(lambda found: printable(found[0]), text).encode())
        return len(data)
