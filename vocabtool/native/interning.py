"""Numbers distinct strings from 0 in order of first sight: an open-addressing hash table over one heap of bytes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vocabtool.native.arrays import I32, I64, U8, Strings, buffers, from_buffers
from vocabtool.native.kernels import helper, kernel, load_word, prefetch, store_word
from vocabtool.native.threads import threaded

BATCH = 64  # look-ups whose cache misses overlap
LONG = 3 * BATCH  # where the scratch array lists the slots of strings of over 8 bytes
PART = 1 << 17  # strings that one thread finds
MIX = -7046029254386353131  # 2**64 / golden ratio, signed
NUMBER = 0xFFFFFFFF


class Interner:
    def __init__(self, expected: int = 0) -> None:
        self._count = 0
        self._heap = np.empty(1 << 12, np.uint8)
        self._offsets = np.zeros(1 << 10, np.int64)
        self._slots = np.zeros(2 << max(10, (expected * 3 // 2).bit_length()), np.int64)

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
        self._heap = grown(self._heap, int(self._offsets[self._count]) + len(data) + 8)
        done = 0
        while done < len(starts):
            capacity = len(self._slots) // 2
            if self._count > capacity * 0.6:
                self._enlarge()
                continue
            part = slice(done, done + int(capacity * 0.75) - self._count)
            self._offsets = grown(self._offsets, self._count + len(numbers[part]) + 1)
            self._count = self._look_up(data, starts[part], ends[part], numbers[part], self._count)
            done = part.stop
        return numbers

    def find(self, values: Strings) -> I32:
        """Each string's number, or -1. Several threads may do this at once."""
        if len(values) > PART:
            return np.concatenate(
                [
                    *threaded(
                        self.find, (values[at : at + PART] for at in range(0, len(values), PART))
                    )
                ]
            )
        data, offsets = buffers(values)
        numbers = np.empty(len(values), np.int32)
        self._look_up(data, offsets[:-1], offsets[1:], numbers, -1)
        return numbers

    def _look_up(self, data: U8, starts: I64, ends: I64, numbers: I32, count: int) -> int:
        mask, scratch = len(self._slots) // 2 - 1, np.empty(4 * BATCH, np.int64)
        table = (self._slots, mask, self._heap, self._offsets, count)
        return look_up(data, len(data), starts, ends, len(starts), numbers, scratch, *table)

    def _enlarge(self) -> None:
        old = self._slots
        self._slots = np.zeros(len(old) * (4 if len(old) <= 1 << 21 else 2), np.int64)
        rehash(old, len(old) // 2, self._slots, len(self._slots) // 2 - 1)


def grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    """The array, or a copy padded with zeros, with room for `size` items."""
    if size <= len(array):
        return array
    larger = np.zeros(max(size, 2 * len(array)), array.dtype)
    larger[: len(array)] = array
    return larger


@helper
def word_at(data: U8, size: int, at: int, end: int) -> int:
    """Up to eight bytes of `data[at:end]`, padded with zeros."""
    if at + 8 <= size:
        half = 4 * min(end - at, 8)  # two shifts, since one by 64 bits is undefined
        return load_word(data, at) & ~(-1 << half << half)
    word = 0
    while end > at:
        end -= 1
        word = word << 8 | data[end]
    return word


@helper
def mixed(value: int) -> int:
    value *= MIX
    return (value ^ (value >> 32 & NUMBER)) * MIX


@helper
def long_number(held: int) -> int:
    """The number + 1 of a slot's string if that has over 8 bytes, and else 0."""
    return (held & NUMBER) * (held >> 32 & 31 > 8)


@kernel
def look_up(
    data: U8, size: int, starts: I64, ends: I64, n: int, numbers: I32, scratch: I64,
    slots: I64, mask: int, heap: U8, offsets: I64, count: int,
) -> int:  # fmt: skip
    """Fill `numbers[n]`, adding new strings unless `count` is -1. Returns the new count.

    A slot is two words: the string's first 8 bytes, then 27 bits of hash, its length up to 17 in 5 bits, and its
    number + 1 in 32. A string of up to 16 bytes that is in its first slot is found without an unpredictable branch.
    """
    for first in range(0, n, BATCH):
        batch, long = min(BATCH, n - first), 0
        for i in range(batch):
            start, end = starts[first + i], ends[first + i]
            head, tail = (
                word_at(data, size, start, end),
                word_at(data, size, max(start, end - 8), end),
            )
            code = mixed(head + end - start) ^ tail
            for at in range(start + 8, end - 8, 8):
                code = mixed(code) ^ load_word(data, at)
            tag = mixed(code) >> 37 << 5 | min(end - start, 17)
            scratch[3 * i], scratch[3 * i + 1], scratch[3 * i + 2] = head, tail, tag
            scratch[LONG + long] = tag >> 5 & mask
            long += end - start > 8
            prefetch(slots, 2 * (tag >> 5 & mask))
        for i in range(long):
            prefetch(offsets, slots[2 * scratch[LONG + i] + 1] & NUMBER)
        for i in range(long):
            prefetch(heap, offsets[slots[2 * scratch[LONG + i] + 1] & NUMBER] - 8)
        for i in range(batch):
            head, tail, tag = scratch[3 * i], scratch[3 * i + 1], scratch[3 * i + 2]
            slot = tag >> 5 & mask
            while True:
                held = slots[2 * slot + 1]
                number, stop = (held & NUMBER) - 1, offsets[long_number(held)]
                other_tail = (load_word(heap, max(stop - 8, 0)) ^ tail) * (stop > 0)
                if (held >> 32 ^ tag) | (slots[2 * slot] ^ head) | other_tail == 0 and held:
                    if tag & 31 <= 16:
                        break
                    at, end = starts[first + i] + 8, ends[first + i]
                    if stop - offsets[number] == end - at + 8:
                        while at < end - 8 and load_word(data, at) == load_word(
                            heap, at + stop - end
                        ):
                            at += 8
                        if at >= end - 8:
                            break
                elif held == 0:
                    if count >= 0:
                        start, end, free = starts[first + i], ends[first + i], offsets[count]
                        for at in range(start, end, 8):
                            store_word(heap, free + at - start, word_at(data, size, at, end))
                        number, count = count, count + 1
                        offsets[count] = free + end - start
                        slots[2 * slot], slots[2 * slot + 1] = head, tag << 32 | count
                    break
                slot = (slot + 1) & mask
            numbers[first + i] = number
    return count


@kernel
def rehash(old: I64, n: int, slots: I64, mask: int) -> int:
    """Move `n` slots into a larger, empty table. An earlier string gets the better slot, being likely commoner."""
    for i in range(n):
        head, held = old[2 * i], old[2 * i + 1]
        slot = held >> 37 & mask
        while held:
            other = slots[2 * slot + 1]
            if other == 0 or other & NUMBER > held & NUMBER:
                head, slots[2 * slot] = slots[2 * slot], head
                held, slots[2 * slot + 1] = other, held
            slot = (slot + 1) & mask
    return 0
