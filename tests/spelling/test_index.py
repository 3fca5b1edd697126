"""The compiled search against the definition of its distance."""

import itertools
import math
import random
import unicodedata
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vocabtool.native import arrays
from vocabtool.spelling import misreading_costs as costs
from vocabtool.spelling.alignment import MOST_EDITS, align
from vocabtool.spelling.index import Index, Weights
from vocabtool.spelling.letter_model import LetterModel
from vocabtool.spelling.letters import LONGEST, Words, first_capitals
from vocabtool.spelling.rarity import family_sizes
from vocabtool.words import Terms

LEARNT = {}
for meant, seen, cost in costs._usual_edits():
    LEARNT[meant, seen] = LEARNT.get((meant, seen), 0) + math.exp(-cost)
IMPOSSIBLE = 1e6
UNLISTED = {  # by the letters that a step takes of the entry and of the query
    (1, 1): costs.CHANGED,
    (1, 0): costs.LOST,
    (0, 1): costs.ADDED,
    (2, 1): IMPOSSIBLE,
    (1, 2): IMPOSSIBLE,
    (2, 2): IMPOSSIBLE,
}
WORDS = st.text("rnmilaäжč", min_size=1, max_size=7)


def bare(letter):
    return unicodedata.normalize("NFD", letter)[0]


def step_cost(meant, seen):
    if meant == seen:
        return 0
    if len(meant) == 2 and meant == seen[::-1]:
        return costs.SWAP
    is_accent = len(meant) == len(seen) == 1 and bare(meant) == bare(seen)
    unlisted = costs.ACCENT if is_accent else UNLISTED[len(meant), len(seen)]
    chance = LEARNT.get((meant, seen), 0) + math.exp(-unlisted)
    return -math.log(chance) if chance else IMPOSSIBLE


@cache
def distance(meant, seen):
    paths = [
        step_cost(meant[:a], seen[:b]) + distance(meant[a:], seen[b:])
        for a, b in UNLISTED
        if a <= len(meant) and b <= len(seen)
    ]
    return min(paths, default=0)


def nearest(entries, queries, top, **options):
    index = Index(Terms.of(arrays.strings(entries)))
    weights = Weights.of(costs.usual_costs(), np.zeros(len(index)))
    found, found_costs = index.nearest(
        index.queries(arrays.strings(queries)), top, weights, **options
    )
    return np.append(index.rows, -1)[found], found_costs


@given(st.lists(WORDS, max_size=25), st.lists(WORDS, min_size=1, max_size=3), st.integers(1, 4))
def test_a_small_vocabulary_is_ranked_as_by_brute_force(entries, queries, top):
    for query, rows, found in zip(queries, *nearest(entries, queries, top), strict=True):
        least = sorted(distance(entry, query) for entry in set(entries))[:top]
        expected = pytest.approx(least, abs=0.08)
        assert found[rows >= 0] == expected
        assert [distance(entries[row], query) for row in rows if row >= 0] == expected


@pytest.mark.parametrize("letter", ["a", "ж", "😀"])
def test_words_up_to_the_longest_and_beyond(letter):
    """One tri-gram, many times over, also fills the byte that counts an entry's votes."""
    entries = [letter * length for length in (1, LONGEST - 1, LONGEST)]
    rows, found = nearest(entries, [*entries, letter * 5000, ""], top=1)
    assert rows[:, 0].tolist() == [0, 1, 2, 2, -1]
    assert not found.any()


def test_with_more_entries_than_candidates_each_finds_itself():
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefgh", k=rng.randint(1, 14))) for _ in range(5000)]
    entries = list(dict.fromkeys(words))
    rows, _ = nearest(entries, entries[:600], top=3, candidates=50)
    assert rows[:, 0].tolist() == list(range(600))


@given(WORDS, WORDS)
def test_the_listed_edits_add_up_to_the_distance(entry, query):
    index = Index(Terms.of(arrays.strings([entry])))
    table = costs.usual_costs()._replace(swap=costs.NEVER, accent=costs.NEVER)
    queries = index.queries(arrays.strings([query]))
    found = align(queries, index.words, np.zeros((1, 1), np.int32), table)
    edits = found.edits[found.edits >= 0]
    if len(edits) < MOST_EDITS:
        assert table.edits[edits].sum() == found.costs[0, 0]
    else:
        assert table.edits[edits].sum() <= found.costs[0, 0]


@given(st.lists(st.text("ab", min_size=1, max_size=5), min_size=1, unique=True))
def test_a_family_is_the_words_that_start_with_one(entries):
    words = arrays.strings(entries)
    sizes = family_sizes(Words.of(words, first_capitals(words)), arrays.sort_order(words))
    assert sizes.tolist() == [sum(e.startswith(start) for e in entries) for start in entries]


def test_the_letter_model_gives_chances_and_keeps_words_apart():
    def words(texts):
        return Words.of(arrays.strings(texts), np.zeros(len(texts), np.uint8))

    model = LetterModel(words(["ab", "abab", "ba", "b"] * 200))
    every = ["".join(w) for size in range(9) for w in itertools.product("ab", repeat=size)]
    together = model.costs(words(every))
    assert np.exp(-together).sum() == pytest.approx(1, abs=0.02)
    assert together[:40] == pytest.approx([model.costs(words([word]))[0] for word in every[:40]])
