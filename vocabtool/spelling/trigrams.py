"""The candidates for a query: the entries that share the most tri-grams with it.

A word is padded twice at each end, so it has two tri-grams more than letters. They are taken over
folded letters, and hashed into buckets.
"""

from typing import NamedTuple

import numpy as np

from vocabtool.native.arrays import I32, U8
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper
from vocabtool.native.slots import GOLDEN
from vocabtool.spelling.letters import ALPHABETS, LONGEST, Words

PADDING = 2
LETTER_FACTOR = 1_000_003  # a prime, by which three letters become one number
HASH_SHIFT = 40  # a product's high bits are the best mixed
MOST_POSTINGS = 60_000  # read for one query, the rarest tri-grams first
POSTINGS_PER_CANDIDATE = 75  # fewer, where few candidates are wanted

# An entry's merit rises with each shared tri-gram. It falls with a difference in length, and with
# its rarity, or `und` would be lost among all short words that end like `nnd`.
MERIT_OF_TRIGRAM = 3
MERIT_AT_START = 32
RARITY_PER_MERIT = 16
PENALTY_IF_LONGER = 1  # for each letter
PENALTY_IF_SHORTER = 2
MOST_MERIT = 255  # as much as a byte holds


class Postings(NamedTuple):
    """The entries with a tri-gram in bucket b are `entries[offsets[b]:offsets[b + 1]]`."""

    fold: I32  # [ALPHABETS]; see `letters.folded`
    offsets: I32  # [buckets + 1]; the number of buckets is a power of two
    entries: I32  # [tri-grams of all entries]; ascending within a bucket


class Ballot(NamedTuple):
    """One thread's working memory for choosing candidates."""

    starts: I32  # [LONGEST + PADDING]; for each tri-gram of the query, a stretch of the postings
    ends: I32  # [LONGEST + PADDING]
    votes: U8  # [entries]; shared tri-grams, then merit; all 0 between two queries
    voted: I32  # [entries + 1]; those that got a vote
    by_merit: I32  # [MOST_MERIT + 1]; how many have a merit, then the next place for it
    candidates: I32  # [as many as are wanted]; the result, the best first

    @classmethod
    def blank(cls, entries: int, wanted: int) -> "Ballot":
        return cls(
            starts=np.empty(LONGEST + PADDING, np.int32),
            ends=np.empty(LONGEST + PADDING, np.int32),
            votes=np.zeros(entries, np.uint8),
            voted=np.empty(entries + 1, np.int32),
            by_merit=np.empty(MOST_MERIT + 1, np.int32),
            candidates=np.empty(wanted, np.int32),
        )


@helper
def trigram_count(words: Words, word: int) -> int:
    return words.borders[word + 1] - words.borders[word] + PADDING


@helper
def bucket_of(words: Words, word: int, trigram: int, postings: Postings) -> int:
    start = words.borders[word]
    end = words.borders[word + 1]
    code = 0
    for step in range(3):
        at = start - PADDING + trigram + step
        letter = words.codes[at] if start <= at < end else 0
        if letter < ALPHABETS:
            letter = postings.fold[letter]
        code = code * LETTER_FACTOR + letter
    buckets = len(postings.offsets) - 1
    return ((code * GOLDEN) >> HASH_SHIFT) & (buckets - 1)


@kernel
def fill_postings(entries: Words, postings: Postings) -> int:
    """A counting sort by bucket. The offsets start as zeros."""
    offsets = postings.offsets
    entry_count = len(entries.borders) - 1
    for entry in range(entry_count):
        for trigram in range(trigram_count(entries, entry)):
            offsets[bucket_of(entries, entry, trigram, postings)] += 1
    for bucket in range(len(offsets) - 1):
        offsets[bucket + 1] += offsets[bucket]
    # Each offset is its bucket's end. Filling from the back moves it to the start.
    for entry in range(entry_count - 1, -1, -1):
        for trigram in range(trigram_count(entries, entry)):
            bucket = bucket_of(entries, entry, trigram, postings)
            offsets[bucket] -= 1
            postings.entries[offsets[bucket]] = entry
    return 0


@helper
def choose_candidates(
    queries: Words,
    query: int,
    low: int,
    high: int,
    postings: Postings,
    lengths: U8,
    rarities: U8,
    ballot: Ballot,
) -> int:
    """Fill `ballot.candidates` from the entries `low` to `high`, and return how many there are.

    `lengths[entries]` is in letters, and `rarities[entries]` as in `search.Entries`.
    """
    trigrams = trigram_count(queries, query)
    for trigram in range(trigrams):
        bucket = bucket_of(queries, query, trigram, postings)
        bucket_end = postings.offsets[bucket + 1]
        start = first_at_least(postings.entries, postings.offsets[bucket], bucket_end, low)
        end = first_at_least(postings.entries, start, bucket_end, high)
        insert_stretch(ballot, trigram, start, end)
    voted = count_votes(ballot, trigrams, postings)
    turn_votes_to_merits(ballot, voted, lengths, rarities, trigrams - PADDING)
    sort_by_merit(ballot, voted)
    return min(voted, len(ballot.candidates))


@helper
def first_at_least(ascending: I32, low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if ascending[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@helper
def insert_stretch(ballot: Ballot, count: int, start: int, end: int) -> None:
    """Among the `count` that are there, so that the shortest come first."""
    place = count
    while place > 0 and ballot.ends[place - 1] - ballot.starts[place - 1] > end - start:
        ballot.starts[place] = ballot.starts[place - 1]
        ballot.ends[place] = ballot.ends[place - 1]
        place -= 1
    ballot.starts[place] = start
    ballot.ends[place] = end


@helper
def count_votes(ballot: Ballot, stretches: int, postings: Postings) -> int:
    """Each posting is a vote for its entry. Returns how many entries got one."""
    voted = 0
    read = 0
    most = min(POSTINGS_PER_CANDIDATE * len(ballot.candidates), MOST_POSTINGS)
    for stretch in range(stretches):
        start = ballot.starts[stretch]
        end = ballot.ends[stretch]
        if read > 0 and read + end - start > most:
            break
        read += end - start
        for at in range(start, end):
            entry = postings.entries[at]
            votes = ballot.votes[entry]
            ballot.voted[voted] = entry  # to spare a branch; it stays only at its first vote
            voted += votes == 0
            ballot.votes[entry] = min(votes + 1, MOST_MERIT)
    return voted


@helper
def turn_votes_to_merits(
    ballot: Ballot, voted: int, lengths: U8, rarities: U8, query_length: int
) -> None:
    """And count the entries of each merit."""
    for merit in range(MOST_MERIT + 1):
        ballot.by_merit[merit] = 0
    for at in range(voted):
        entry = ballot.voted[at]
        longer = lengths[entry] - query_length
        penalty = max(PENALTY_IF_LONGER * longer, PENALTY_IF_SHORTER * -longer)
        penalty += rarities[entry] // RARITY_PER_MERIT
        merit = MERIT_AT_START + MERIT_OF_TRIGRAM * ballot.votes[entry] - penalty
        merit = max(min(merit, MOST_MERIT), 0)
        ballot.votes[entry] = merit
        ballot.by_merit[merit] += 1


@helper
def sort_by_merit(ballot: Ballot, voted: int) -> None:
    """A counting sort into the candidates, as far as they have room. It clears the votes."""
    place = 0
    for merit in range(MOST_MERIT, -1, -1):
        count = ballot.by_merit[merit]
        ballot.by_merit[merit] = place
        place += count
    for at in range(voted):
        entry = ballot.voted[at]
        merit = ballot.votes[entry]
        place = ballot.by_merit[merit]
        if place < len(ballot.candidates):
            ballot.candidates[place] = entry
            ballot.by_merit[merit] = place + 1
        ballot.votes[entry] = 0
