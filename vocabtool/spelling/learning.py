"""What a corpus shows of its own OCR: which words are common, and which letters get confused.

A word that the vocabulary lacks has three explanations. It is a misreading of an entry, a new word,
or garbled: a fragment, or a new word misread. Each has a weight, which is how many words like it
one would expect. `learn` shares each word out by these weights, counts the edits of the
misreadings, and starts again with those counts (expectation maximisation).
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64, Bools, Strings
from vocabtool.spelling.alignment import NO_EDIT, Alignments, align
from vocabtool.spelling.index import Index, Weights
from vocabtool.spelling.letters import Words, commonest_letters
from vocabtool.spelling.misreading_costs import (
    EDITS,
    MOST_LETTERS,
    NO_LETTER,
    SYMBOLS,
    UNIT,
    Costs,
    symbols_for,
    usual_chances,
)

ROUNDS = 5
SAMPLE = 4000  # unknown words to learn from, at most
TOP = 6  # entries that are weighed for a word
CANDIDATES = 200  # from which those are chosen

# Before any is counted, an edit has this share of its usual chance: most letters are read right.
USUAL_SHARE = 0.06
IMAGINED_LETTERS = 300  # of each kind, that were read with those chances
EDIT_DISCOUNT = 0.5  # an edit that was seen once may be chance
WORD_DISCOUNT = 0.7  # and so may a word
UNSEEN_PER_SEEN = 0.5  # tokens that go by rarity alone, for each distinct entry of the corpus
SURCHARGE = 4.0  # for a swap, or an accent outside the alphabet, which are not counted

REPEAT = 0.1  # the chance that a rare word is misread again in the same way
# For each that was found. Names fit the letter model worse than the vocabulary's own words do.
NEW_PER_FOUND = np.array([1.0, 4.0])  # in small letters, and with a capital
IMAGINED_NEW = 5
GARBLED_PER_MISREADING = 8.0
GARBLED_ORDER = 2  # a garbled word still has the pairs of letters of its language


class Explanations(NamedTuple):
    """The logarithms of their weights."""

    misreading: F64  # [words, top]
    new: F64  # [words]
    garbled: F64  # [words]

    def shares(self) -> "Explanations":
        """The chance of each. They add up to 1 for a word."""
        weights = np.column_stack(self)
        weights = np.exp(weights - weights.max(axis=1, keepdims=True))
        chances = weights / weights.sum(axis=1, keepdims=True)
        return Explanations(chances[:, :-2], chances[:, -2], chances[:, -1])


@dataclass(frozen=True)
class Habits:
    """Of one corpus."""

    index: Index
    costs: Costs
    expected: F64  # for each entry, the tokens that a corpus like this has
    new_words: F64  # how many distinct ones it has: in small letters, and with a capital
    garbled_words: float

    def weights(self) -> Weights:
        return Weights.of(self.costs, -np.log(self.expected))

    def nearest(self, queries: Words) -> I32:
        """The entries that are worth weighing for each."""
        return self.index.nearest(queries, TOP, self.weights(), CANDIDATES)[0]

    def explain(self, queries: Words, counts: I64, alignments: Alignments) -> Explanations:
        """For words that the corpus has so many times."""
        repeats = counts - 1
        # The count of a misreading is geometric, around what its entry and its edits suggest.
        entry_tokens = np.append(self.expected, 1)[alignments.entries]
        log_mean = np.log(entry_tokens) - alignments.costs / UNIT
        mean = np.exp(log_mean)
        again = (mean + REPEAT) / (mean + 1)
        misreading = log_mean - np.log1p(mean) + repeats[:, None] * np.log(again) + np.log1p(-again)

        letters = self.index.letter_model
        new_words = self.new_words[queries.capitals.clip(max=1)]
        new = np.log(new_words) - letters.costs(queries) + count_of_a_word(counts)
        garbled = np.log(self.garbled_words) - letters.costs(queries, GARBLED_ORDER)
        return Explanations(misreading, new, garbled + repeats * np.log(REPEAT))


def count_of_a_word(counts: I64) -> F64:
    """The logarithm of the chance that a word of a corpus has this count, by Zipf's law."""
    return -np.log(counts * (counts + 1.0))


def learn(index: Index, words: Strings, counts: I64) -> Habits:
    """From the distinct spellings of a corpus, and how often it has each."""
    entries = index.find(words)
    is_known = entries >= 0
    tokens = np.bincount(entries[is_known], counts[is_known], len(index))
    unknown = np.flatnonzero(~is_known & (counts > 0) & may_be_misread(words))
    sample, step = _sample(counts, unknown)
    queries = index.queries(arrays.pick(words, sample))
    stands_for = np.maximum(counts[sample], step)  # tokens
    words_like_it = stands_for / counts[sample]
    capitals = queries.capitals.clip(max=1)

    read, read_step = _sample(counts, np.arange(len(words)), 10 * SAMPLE)
    read_words = index.queries(arrays.pick(words, read))
    alphabet = commonest_letters(read_words.codes, MOST_LETTERS)
    symbols = symbols_for(alphabet)
    usual = USUAL_SHARE * usual_chances(alphabet)
    occasions = _occasions(read_words, np.maximum(counts[read], read_step), symbols)

    habits = Habits(
        index=index,
        costs=Costs.of(symbols, usual, SURCHARGE),
        expected=_expected_tokens(index, tokens),
        new_words=_new_words(capitals, words_like_it / 2),
        garbled_words=_garbled_words(words_like_it / 4),
    )
    nearest = habits.nearest(queries)
    for _ in range(ROUNDS):
        alignments = align(queries, index.words, nearest, habits.costs)
        shares = habits.explain(queries, counts[sample], alignments).shares()
        made = _edit_counts(alignments, shares.misreading * stands_for[:, None])
        made = np.maximum(made - EDIT_DISCOUNT * step, made / 10)
        chances = (made + IMAGINED_LETTERS * usual) / (occasions + IMAGINED_LETTERS)
        habits = replace(
            habits,
            costs=Costs.of(symbols, chances, SURCHARGE),
            new_words=_new_words(capitals, shares.new * words_like_it),
            garbled_words=_garbled_words(shares.misreading.sum(axis=1) * words_like_it),
        )
    return habits


def may_be_misread(words: Strings) -> Bools:
    """Not a single letter, and no number, be it with a unit or an ending: 4th is not `with`."""
    return arrays.matches(words, r"\pL") & ~arrays.matches(words, r"^(\d+\pL{0,2}|.)$")


def _sample(counts: I64, among: I64, most: int = SAMPLE) -> tuple[I64, float]:
    """The words at every so many tokens, and that step. A word has its chance by its count."""
    if len(among) <= most:
        return among, 1.0
    step = 1.0
    # A word takes one place however common it is, so the step is what the others need.
    while np.minimum(counts[among] / step, 1).sum() > most:
        step *= 1.2
    passed = np.cumsum(np.minimum(counts[among] / step, 1)).astype(np.int64)
    return among[np.diff(passed, prepend=0) > 0], step


def _expected_tokens(index: Index, tokens: Any) -> F64:
    """An entry's own tokens, and its share of those that go by rarity."""
    by_rarity = np.exp(-index.rarities)
    unseen = UNSEEN_PER_SEEN * np.count_nonzero(tokens) + 1
    return (tokens - WORD_DISCOUNT).clip(min=0) + unseen * by_rarity / by_rarity.sum()


def _new_words(capitals: I64, found: F64) -> F64:
    return NEW_PER_FOUND * (np.bincount(capitals, found, 2) + IMAGINED_NEW)


def _garbled_words(misread: F64) -> float:
    return GARBLED_PER_MISREADING * (misread.sum() + IMAGINED_NEW)


def _occasions(words: Words, counts: F64, symbols: I32) -> F64:
    """For each edit, how often the corpus has the letters that it could have befallen."""
    lengths = words.lengths()
    letters = np.append(symbols, 0).take(words.codes, mode="clip")
    tokens = np.repeat(counts, lengths)
    positions = np.arange(len(letters)) - np.repeat(words.borders[:-1], lengths)
    is_capital = positions < np.repeat(words.capitals, lengths)

    singles = np.bincount(is_capital * SYMBOLS + letters, tokens, 2 * SYMBOLS).reshape(2, SYMBOLS)
    either_case = singles.sum(axis=0)
    singles[:, NO_LETTER] = tokens.sum()
    pair_tokens = np.where(positions > 0, tokens, 0)[1:]
    pairs = np.bincount(letters[:-1] * SYMBOLS + letters[1:], pair_tokens, SYMBOLS**2)
    # In the order of `Costs.edits`, where what was seen comes last.
    parts = [singles.repeat(SYMBOLS), pairs.repeat(SYMBOLS), either_case.repeat(SYMBOLS**2)]
    return np.concatenate(parts)


def _edit_counts(alignments: Alignments, tokens: F64) -> F64:
    """`tokens[queries, top]` were misread in each of these ways."""
    query, place, _ = np.nonzero(alignments.edits != NO_EDIT)
    edits = alignments.edits[alignments.edits != NO_EDIT]
    return np.bincount(edits, tokens[query, place], EDITS).astype(float)
