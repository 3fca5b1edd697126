"""Numbers distinct strings from 0, in order of first sight."""

import numpy as np

from vocabtool.native.arrays import I32, I64, U8, Strings, buffers, from_buffers, grown
from vocabtool.native.primitives import WORD
from vocabtool.native.slots import (
    BATCH,
    ONLY_FIND,
    SLOT_WORDS,
    Batch,
    HashTable,
    Queries,
    look_up,
    rehash,
)
from vocabtool.native.threads import threaded

FIRST_CAPACITY = 1 << 10
LARGE_CAPACITY = 1 << 20  # beyond this a table doubles, where a smaller one quadruples
ENLARGE_AT = 0.6  # the share of slots in use
FULL_AT = 0.75  # the share that one call of the kernel may reach, if all its strings are new
PART = 1 << 17  # strings that one thread finds


class Interner:
    def __init__(self, expected: int = 0) -> None:
        """With the number of strings to expect, the table starts large enough."""
        capacity = max(FIRST_CAPACITY, 1 << (expected * 3 // 2).bit_length())
        self._count = 0
        self._slots = np.zeros((capacity, SLOT_WORDS), np.int64)
        self._heap = np.empty(FIRST_CAPACITY * WORD, np.uint8)
        self._offsets = np.zeros(FIRST_CAPACITY, np.int64)

    @classmethod
    def of(cls, values: Strings) -> "Interner":
        interner = cls(len(values))
        interner.add(values)
        return interner

    def __len__(self) -> int:
        return self._count

    def strings(self, start: int = 0) -> Strings:
        """The strings numbered from `start`."""
        return from_buffers(self._heap, self._offsets[start : self._count + 1])

    def add(self, values: Strings) -> I32:
        """Each string's number."""
        data, offsets = buffers(values)
        return self.add_spans(data, offsets[:-1], offsets[1:])

    def add_spans(self, data: U8, starts: I64, ends: I64) -> I32:
        """The number of each `data[start:end]`. The spans do not overlap."""
        numbers = np.empty(len(starts), np.int32)
        used_bytes = int(self._offsets[self._count])
        self._heap = grown(self._heap, used_bytes + len(data) + WORD)
        done = 0
        while done < len(starts):
            if self._count > len(self._slots) * ENLARGE_AT:
                self._enlarge()
            room = int(len(self._slots) * FULL_AT) - self._count
            part = slice(done, done + room)
            queries = Queries(data, starts[part], ends[part])
            self._offsets = grown(self._offsets, self._count + len(queries.starts) + 1)
            self._count = self._look_up(queries, self._count, numbers[part])
            done += room
        return numbers

    def find(self, values: Strings) -> I32:
        """Each string's number, or -1. Several threads may do this at once."""
        if len(values) > PART:
            parts = (values[at : at + PART] for at in range(0, len(values), PART))
            return np.concatenate(list(threaded(self.find, parts)))
        data, offsets = buffers(values)
        numbers = np.empty(len(values), np.int32)
        self._look_up(Queries(data, offsets[:-1], offsets[1:]), ONLY_FIND, numbers)
        return numbers

    def _look_up(self, queries: Queries, count: int, numbers: I32) -> int:
        table = HashTable(self._slots, self._heap, self._offsets)
        batch = Batch(*np.empty((len(Batch._fields), BATCH), np.int64))
        return look_up(queries, table, count, batch, numbers)

    def _enlarge(self) -> None:
        old = self._slots
        factor = 2 if len(old) > LARGE_CAPACITY else 4
        self._slots = np.zeros((len(old) * factor, SLOT_WORDS), np.int64)
        rehash(old, self._slots)
