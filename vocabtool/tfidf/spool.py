"""Texts as numbers, kept in a temporary file so that memory holds only the distinct spellings."""

import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from vocabtool.errors import os_errors
from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64
from vocabtool.native.threads import threaded
from vocabtool.progress import tracked

Result = TypeVar("Result")

MEMORY_BYTES = 2 << 20


class Block(NamedTuple):
    """Consecutive texts. Text t has the tokens from `offsets[t]` to `offsets[t + 1]`."""

    first_text: int  # its position in the corpus
    offsets: I64  # [texts + 1], from 0
    spellings: I32  # [tokens]

    def texts(self) -> I64:
        """Each token's text in the block."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


class Place(NamedTuple):
    """Where a block is in the spool."""

    position: int
    first_text: int
    texts: int
    tokens: int


class Spool:
    """Blocks, in memory while they are few. Several threads may read at once."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self.places: list[Place] = []

    def append(self, block: Block) -> None:
        action = "write to this folder for temporary files (TMPDIR names another)"
        with os_errors(tempfile.gettempdir(), action):
            position = self._file.tell()
            self._file.write(block.offsets.data)
            self._file.write(block.spellings.data)
            self._file.flush()
        texts = len(block.offsets) - 1
        self.places.append(Place(position, block.first_text, texts, len(block.spellings)))

    def read(self, place: Place) -> Block:
        """A copy, which the caller may overwrite."""
        offsets = np.empty(place.texts + 1, np.int64)
        spellings = arrays.empty(place.tokens, np.int32)
        with self._lock:
            self._file.seek(place.position)
            self._file.readinto(offsets.data)
            self._file.readinto(spellings.data)
        return Block(place.first_text, offsets, spellings)

    def map(self, function: Callable[[Block], Result], description: str) -> Iterator[Result]:
        """The function of each block, in order, on all cores."""
        results = threaded(
            lambda place: function(self.read(place)), self.places, size=lambda place: place.tokens
        )
        return tracked(results, description, len(self.places))
