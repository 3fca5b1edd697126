"""The hash table of the `Interner`: open addressing over one heap of bytes.

A slot is two words. Its head is the string's first eight bytes. Its label is 0 while the slot is
free, and otherwise

    | hash: 27 bits | length, up to LONG: 5 bits | number + 1: 32 bits |
    |<------------------ tag ------------------->|

A string's tail is its last eight bytes. Head, tail and length tell strings of up to 16 bytes
apart, so such a string is found in its home slot without a branch that could be mispredicted.
"""

from typing import NamedTuple

from vocabtool.native.arrays import I32, I64, U8
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import WORD, helper, load_word, prefetch, store_word

HEAD = 0
LABEL = 1
SLOT_WORDS = 2

HASH_BITS = 27
LENGTH_BITS = 5
NUMBER_BITS = 32
LENGTH_MASK = (1 << LENGTH_BITS) - 1
NUMBER_MASK = (1 << NUMBER_BITS) - 1
LONG = 2 * WORD + 1  # a string of this length or more has bytes between its head and its tail

GOLDEN = -7046029254386353131  # 2**64 / the golden ratio, signed: a product with it mixes well
LOW_HALF = (1 << 32) - 1
BATCH = 64  # look-ups whose cache misses overlap
ONLY_FIND = -1


class HashTable(NamedTuple):
    slots: I64  # [capacity, SLOT_WORDS]; the capacity is a power of two, and never all used
    heap: U8  # the strings, one after another, with a word to spare
    offsets: I64  # [strings + 1, or more]; string n is heap[offsets[n]:offsets[n + 1]]


class Queries(NamedTuple):
    """Query i is `data[starts[i]:ends[i]]`."""

    data: U8  # [bytes]
    starts: I64  # [queries]
    ends: I64  # [queries]


class Batch(NamedTuple):
    """Working memory for the queries that are looked up together. Each array is [BATCH]."""

    heads: I64
    tails: I64
    tags: I64
    homes_with_tail: I64  # the home slots of those queries that are longer than their head


@kernel
def look_up(queries: Queries, table: HashTable, count: int, batch: Batch, numbers: I32) -> int:
    """Fill `numbers[queries]`, and return how many strings the table then holds.

    It holds `count` before, and must have room for every query. If `count` is ONLY_FIND, nothing
    is added, and a string that is missing gets the number -1.
    """
    mask = len(table.slots) // SLOT_WORDS - 1
    for first in range(0, len(numbers), BATCH):
        size = min(BATCH, len(numbers) - first)
        prepare_batch(queries, first, size, table, mask, batch)
        for i in range(size):
            query = first + i
            head = batch.heads[i]
            tag = batch.tags[i]
            slot, number = probe(queries, query, head, batch.tails[i], tag, table, mask)
            if number < 0 and count != ONLY_FIND:
                number = count
                count += 1
                copy_to_heap(queries, query, table, number)
                table.slots[SLOT_WORDS * slot + HEAD] = head
                table.slots[SLOT_WORDS * slot + LABEL] = (tag << NUMBER_BITS) | (number + 1)
            numbers[query] = number
    return count


@helper
def prepare_batch(
    queries: Queries, first: int, size: int, table: HashTable, mask: int, batch: Batch
) -> None:
    """Hash `size` queries, and prefetch what `probe` will read: slots, then offsets, then tails."""
    data = queries.data
    with_tail = 0
    for i in range(size):
        start = queries.starts[first + i]
        end = queries.ends[first + i]
        head = padded_word(data, start, end)
        tail = padded_word(data, max(start, end - WORD), end)
        tag = tag_of(data, start, end, head, tail)
        batch.heads[i] = head
        batch.tails[i] = tail
        batch.tags[i] = tag
        home = home_slot(tag, mask)
        batch.homes_with_tail[with_tail] = home  # overwritten, unless the next line counts it
        with_tail += end - start > WORD
        prefetch(table.slots, SLOT_WORDS * home)
    for i in range(with_tail):
        label = table.slots[SLOT_WORDS * batch.homes_with_tail[i] + LABEL]
        prefetch(table.offsets, label & NUMBER_MASK)
    for i in range(with_tail):
        label = table.slots[SLOT_WORDS * batch.homes_with_tail[i] + LABEL]
        prefetch(table.heap, table.offsets[label & NUMBER_MASK] - WORD)


@helper
def probe(
    queries: Queries, query: int, head: int, tail: int, tag: int, table: HashTable, mask: int
) -> tuple[int, int]:
    """The slot that holds a query, and its number. Or the free slot where it belongs, and -1."""
    slot = home_slot(tag, mask)
    while True:
        label = table.slots[SLOT_WORDS * slot + LABEL]
        number = (label & NUMBER_MASK) - 1
        differences = (label >> NUMBER_BITS) ^ tag
        differences |= table.slots[SLOT_WORDS * slot + HEAD] ^ head
        differences |= tail_differences(table, label, tail)
        if differences == 0 and label != 0:
            if (tag & LENGTH_MASK) < LONG or has_same_middle(queries, query, table, number):
                return slot, number
        elif label == 0:
            return slot, -1
        slot = (slot + 1) & mask


@helper
def tail_differences(table: HashTable, label: int, tail: int) -> int:
    """The bits in which the tail of a slot's string differs; none, if its head is all of it.

    Multiplying by a truth value stands in for a branch. For a short string, it turns both reads
    to position 0, which is always in the cache.
    """
    has_tail = ((label >> NUMBER_BITS) & LENGTH_MASK) > WORD
    end = table.offsets[(label & NUMBER_MASK) * has_tail]
    return (load_word(table.heap, max(end - WORD, 0)) ^ tail) * (end > 0)


@helper
def has_same_middle(queries: Queries, query: int, table: HashTable, number: int) -> bool:
    """Whether two long strings agree in length, and between head and tail."""
    start = queries.starts[query]
    length = queries.ends[query] - start
    stored = table.offsets[number]
    if table.offsets[number + 1] - stored != length:
        return False
    for at in range(WORD, length - WORD, WORD):
        if load_word(queries.data, start + at) != load_word(table.heap, stored + at):
            return False
    return True


@helper
def copy_to_heap(queries: Queries, query: int, table: HashTable, number: int) -> None:
    start = queries.starts[query]
    end = queries.ends[query]
    free = table.offsets[number]
    for at in range(start, end, WORD):
        store_word(table.heap, free + at - start, padded_word(queries.data, at, end))
    table.offsets[number + 1] = free + end - start


@helper
def padded_word(data: U8, at: int, end: int) -> int:
    """Up to eight bytes of `data[at:end]`, padded with zeros."""
    if at + WORD <= len(data):
        half_of_bits = 4 * min(end - at, WORD)  # two shifts, since one by 64 bits is undefined
        beyond_end = -1 << half_of_bits << half_of_bits
        return load_word(data, at) & ~beyond_end
    word = 0
    while end > at:
        end -= 1
        word = (word << 8) | data[end]
    return word


@helper
def tag_of(data: U8, start: int, end: int, head: int, tail: int) -> int:
    length = end - start
    code = mixed(head + length) ^ tail
    for at in range(start + WORD, end - WORD, WORD):
        code = mixed(code) ^ load_word(data, at)
    hashed = mixed(code) >> (64 - HASH_BITS)
    return (hashed << LENGTH_BITS) | min(length, LONG)


@helper
def mixed(value: int) -> int:
    """Every bit of the value sways the high bits of the result."""
    value *= GOLDEN
    high_half = (value >> 32) & LOW_HALF
    return (value ^ high_half) * GOLDEN


@helper
def home_slot(tag: int, mask: int) -> int:
    """Where the search for a string starts. `mask` is the capacity less one."""
    return (tag >> LENGTH_BITS) & mask


@kernel
def rehash(old: I64, slots: I64) -> int:
    """Move `old[capacity, SLOT_WORDS]` into `slots`, which is larger and all zeros.

    An earlier string, being likely commoner, takes a slot from a later one, which then moves on.
    """
    mask = len(slots) // SLOT_WORDS - 1
    for old_row in range(0, len(old), SLOT_WORDS):
        head = old[old_row + HEAD]
        label = old[old_row + LABEL]
        slot = home_slot(label >> NUMBER_BITS, mask)
        while label != 0:
            row = SLOT_WORDS * slot
            other = slots[row + LABEL]
            if other == 0 or (other & NUMBER_MASK) > (label & NUMBER_MASK):
                head, slots[row + HEAD] = slots[row + HEAD], head
                slots[row + LABEL] = label
                label = other
            slot = (slot + 1) & mask
    return 0
