"""Words that are made of known words, as Kühlungssystem is of Kühlung, s and System.

A compound has two or more members of at least three letters each. A member before the last may
gain a link (Kühlung-s-system) or lose its ending (Schul-hof). No run of members spells a rejected
word, with or without an ending. Capitals do not matter.
"""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, U8, Bools, Strings
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper
from vocabtool.native.threads import threaded
from vocabtool.words import lowered

SHORTEST_MEMBER = 3  # letters
LINKS = ["s", "es", "n", "en", "e"]
LOST_ENDINGS = ["e", "en"]
SHORTEST_CLIPPED = 4  # the letters that remain of a member without its ending
INFLECTIONS = [*LINKS, "er", "em", "ern", "ns"]  # with which a rejected word stays rejected
LONGEST = 120  # bytes of a compound
LETTERS = r"^[\pL\pM]+$"

# What a piece of a word can be. Each is a bit, since one piece may be several.
MEMBER = 1
CLIPPED = 2
LINK = 4
REJECTED = 8
INFLECTION = 16
KIND_BITS = 31  # the other bits of a slot are the piece's hash

LONGEST_ENDING = max(map(len, INFLECTIONS))
# Of two ways to split a word the cheaper wins: first by its members, then by its detours.
MEMBER_COST = 8
DETOUR_COST = 1  # a link or a lost ending
UNREACHED = 1 << 20
MULTIPLIER = 0x2545F4914F6CDD1D
PART = 1 << 20  # bytes that one thread splits


class _Words(NamedTuple):
    data: U8
    offsets: I64  # [words + 1]


class _Paths(NamedTuple):
    """For each position in one word, the cheapest way to it. Each is [LONGEST + 1]."""

    cost: I32
    member_start: I32  # of the last member on the way
    member_end: I32  # before the position if a link follows
    is_barred: I32  # a rejected word ends here, so no member may


class Compounds:
    """Splits words into `members`: a vocabulary's entries and forms."""

    def __init__(self, members: Strings, rejected: Strings) -> None:
        rejected = lowered(rejected)
        self._members = lowered(members)
        is_member = _letters(self._members) >= SHORTEST_MEMBER
        is_member &= ~arrays.among(self._members, rejected)
        usable = arrays.pick(self._members, is_member)
        pieces = {
            MEMBER: usable,
            CLIPPED: arrays.concat(_clipped(usable, ending) for ending in LOST_ENDINGS),
            LINK: arrays.strings(LINKS),
            # A shorter one cannot be two members, and would turn up within good ones by chance.
            REJECTED: arrays.pick(rejected, _letters(rejected) >= 2 * SHORTEST_MEMBER),
            INFLECTION: arrays.strings(INFLECTIONS),
        }
        count = sum(map(len, pieces.values()))
        self._slots = np.zeros(1 << (2 * count).bit_length(), np.int64)
        for kind, words in pieces.items():
            enter_pieces(_Words(*arrays.buffers(words)), kind, self._slots)

    def are_compounds(self, words: Strings) -> Bools:
        found = threaded(lambda part: self._split(part)[0], arrays.slices(words, PART))
        return np.concatenate([np.empty(0, bool), *found])

    def parts(self, words: Strings) -> list[list[str]]:
        """Each word's members and links in lower case, such as ["kühlung", "s", "system"].

        A member that has lost its ending is given whole. What is no compound has no parts.
        """
        is_compound, lower, starts = self._split(words)
        data, offsets = arrays.buffers(arrays.pick(lower, is_compound))
        starts = starts[np.repeat(is_compound, arrays.sizes(lower))]
        borders = np.flatnonzero(starts)
        pieces = arrays.from_buffers(data, np.append(borders, len(data)))
        wholes = [arrays.join([pieces, ending]) for ending in LOST_ENDINGS]
        # This way round, the few pieces are hashed and not the many members.
        is_wanted = arrays.among(self._members, arrays.concat([pieces, *wholes]))
        members = arrays.pick(self._members, is_wanted)
        for whole in wholes:
            is_clipped = (starts[borders] == MEMBER) & ~arrays.among(pieces, members)
            pieces = arrays.choose(is_clipped & arrays.among(whole, members), whole, pieces)
        texts = pieces.to_pylist()
        firsts = np.searchsorted(borders, offsets)
        parts: list[list[str]] = [[] for _ in range(len(words))]
        for at, row in enumerate(np.flatnonzero(is_compound)):
            parts[row] = texts[firsts[at] : firsts[at + 1]]
        return parts

    def _split(self, words: Strings) -> tuple[Bools, Strings, U8]:
        """Which are compounds, the words in lower case, and what starts at each of their bytes."""
        lower = lowered(words)
        data, offsets = arrays.buffers(lower)
        starts = np.zeros(len(data), np.uint8)
        found = np.zeros(len(words), np.uint8)
        paths = _Paths(*np.empty((len(_Paths._fields), LONGEST + 1), np.int32))
        split_words(_Words(data, offsets), self._slots, paths, starts, found)
        is_compound = found.view(bool)
        is_compound[is_compound] = arrays.matches(arrays.pick(lower, is_compound), LETTERS)
        return is_compound, lower, starts


def _letters(words: Strings) -> I64:
    return arrays.to_numpy(pc.utf8_length(words))


def _clipped(members: Strings, ending: str) -> Strings:
    has_ending = arrays.to_numpy(pc.ends_with(members, ending))
    is_long = _letters(members) >= SHORTEST_CLIPPED + len(ending)
    return pc.utf8_slice_codeunits(arrays.pick(members, has_ending & is_long), 0, -len(ending))


@helper
def _extended(code: int, byte: int) -> int:
    """The hash of a piece that is one byte longer. That of the empty piece is 0."""
    code = (code + byte + 1) * MULTIPLIER
    return code ^ (code >> 29)


@helper
def _slot_of(slots: I64, code: int) -> int:
    """Where this hash is, or the free slot for it. Its 59 bits stand for the piece itself."""
    slot = (code >> 8) & (len(slots) - 1)
    while slots[slot] != 0 and (slots[slot] ^ code) & ~KIND_BITS != 0:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def enter_pieces(pieces: _Words, kind: int, slots: I64) -> int:
    """Note each piece as of this kind in `slots[a power of two]`, which stays half empty."""
    for piece in range(len(pieces.offsets) - 1):
        code = 0
        for at in range(pieces.offsets[piece], pieces.offsets[piece + 1]):
            code = _extended(code, pieces.data[at])
        slot = _slot_of(slots, code)
        slots[slot] = slots[slot] | (code & ~KIND_BITS) | kind
    return 0


@helper
def _offer(paths: _Paths, position: int, cost: int, start: int, end: int) -> None:
    if cost <= paths.cost[position]:
        paths.cost[position] = cost
        paths.member_start[position] = start
        paths.member_end[position] = end


@helper
def _walk(data: U8, first: int, size: int, start: int, slots: I64, paths: _Paths) -> None:
    """Try each piece that begins at `start`, in the word of `size` bytes at `data[first]`."""
    cost = paths.cost[start] + MEMBER_COST
    code = 0
    for end in range(start + 1, size + 1):
        code = _extended(code, data[first + end - 1])
        kinds = slots[_slot_of(slots, code)] & (MEMBER | CLIPPED | REJECTED)
        if kinds == 0:
            continue
        is_rejected = kinds & REJECTED != 0
        is_member = kinds & MEMBER != 0 and end - start < size
        if is_rejected:
            paths.is_barred[end] = 1
        if is_member:
            _offer(paths, end, cost, start, end)
        elif kinds & CLIPPED and end < size:
            _offer(paths, end, cost + DETOUR_COST, start, end)

        ending_code = 0
        for after in range(end + 1, min(end + LONGEST_ENDING, size) + 1):
            ending_code = _extended(ending_code, data[first + after - 1])
            ending = slots[_slot_of(slots, ending_code)]
            if is_rejected and ending & INFLECTION:
                paths.is_barred[after] = 1
            if is_member and ending & LINK and after < size:
                _offer(paths, after, cost + DETOUR_COST, start, end)


@kernel
def split_words(words: _Words, slots: I64, paths: _Paths, starts: U8, found: U8) -> int:
    """Set `found[words]` for compounds, and `starts[bytes]` where a MEMBER or a LINK starts."""
    for word in range(len(found)):
        first = words.offsets[word]
        size = words.offsets[word + 1] - first
        if size < 2 * SHORTEST_MEMBER or size > LONGEST:
            continue
        for position in range(size + 1):
            paths.cost[position] = UNREACHED
            paths.is_barred[position] = 0
        paths.cost[0] = 0
        for start in range(size - SHORTEST_MEMBER + 1):
            if paths.cost[start] < UNREACHED and not paths.is_barred[start]:
                _walk(words.data, first, size, start, slots, paths)
        if paths.cost[size] == UNREACHED or paths.is_barred[size]:
            continue
        found[word] = 1
        position = size
        while position > 0:
            if paths.member_end[position] < position:
                starts[first + paths.member_end[position]] = LINK
            position = paths.member_start[position]
            starts[first + position] = MEMBER
    return 0
