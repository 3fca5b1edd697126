"""Standard streams that behave alike on every system, wherever they lead."""

import errno
import io
import os
import stat
import sys
from typing import Any

from vocabtool import interface


def stand_in_for_closed() -> None:
    """Or the next file to be opened would get a stream's number, and what is meant for it."""
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_RDONLY))
    if sys.stdout is None:  # opened for reading, so that data is not lost in silence
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


def recognise_a_closed_pipe() -> None:
    """When the reader has left, as `more` does, Windows reports an invalid argument."""
    number = sys.stdout.fileno()
    if interface.on_windows and stat.S_ISFIFO(os.fstat(number).st_mode):
        pipe = _WindowsPipe(number, "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(pipe), encoding="utf-8")


class _WindowsPipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
            raise


def set_encoding() -> None:
    """A file or a pipe gets messages as it gets data: in UTF-8, with line feeds."""
    for stream in (sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if not stream.isatty():
            stream.reconfigure(encoding="utf-8", newline="\n")
        stream.reconfigure(errors="backslashreplace")
