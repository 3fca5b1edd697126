"""What a corpus shows of its own OCR: which words are common, and which letters get confused.

Each word that the vocabulary lacks is shared out among its explanations. The edits of the
misreadings are counted, and so are the words of each other kind. With those counts it starts again
(expectation maximisation). A clean corpus thus learns that it has few misreadings.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64, Strings
from vocabtool.spelling.alignment import NO_EDIT, Alignments, align
from vocabtool.spelling.explanations import (
    CASES,
    GARBLED,
    KINDS,
    NAME,
    Habits,
    Unknowns,
    are_wordlike,
)
from vocabtool.spelling.hints import Hinter, language_of
from vocabtool.spelling.index import Index
from vocabtool.spelling.letters import Words, commonest_letters
from vocabtool.spelling.misreading_costs import (
    EDITS,
    MOST_LETTERS,
    NO_LETTER,
    SYMBOLS,
    Costs,
    symbols_for,
    usual_chances,
)

ROUNDS = 4
MOST_UNKNOWNS = 4000  # to learn from
MOST_WORDS = 40_000  # whose letters are counted

# Before any is counted, an edit has this share of its usual chance: most letters are read right.
USUAL_SHARE = 0.06
IMAGINED_LETTERS = 300  # of each kind, that were read with those chances
SURCHARGE = 4.0  # for a swap, or an accent outside the alphabet, which are not counted
WORD_DISCOUNT = 0.7  # a word that was seen once may be chance
UNSEEN_PER_SEEN = 0.7  # tokens that go by rarity alone, for each distinct entry of the corpus

IMAGINED_WORDS = 3  # of each kind
NAMES_PER_REPEATED = 4.0
GARBLED_PER_MISREADING = 2.5


def learn(index: Index, words: Strings, counts: I64) -> Habits:
    """From the distinct spellings of a corpus, and how often it has each."""
    counted, step = _sample(counts, np.arange(len(words)), MOST_WORDS)
    letters = index.queries(arrays.pick(words, counted))
    alphabet = commonest_letters(letters.codes, MOST_LETTERS)
    symbols = symbols_for(alphabet)
    occasions = _occasions(letters, np.maximum(counts[counted], step), symbols)
    usual = USUAL_SHARE * usual_chances(alphabet)

    entries = index.find(words)
    is_known = entries >= 0
    sample, step = _sample(
        counts, np.flatnonzero(~is_known & (counts > 0) & are_wordlike(words)), MOST_UNKNOWNS
    )
    tokens = np.maximum(counts[sample], step)  # that each stands for
    alike = tokens / counts[sample]  # and distinct words
    habits = Habits(
        index=index,
        hinter=Hinter(index, language_of(words, counts)),
        expected=_expected_tokens(
            index, np.bincount(entries[is_known], counts[is_known], len(index))
        ),
        costs=Costs.of(symbols, usual, SURCHARGE),
        frequencies=np.full((CASES, KINDS), alike.sum() / KINDS + IMAGINED_WORDS),
    )
    unknowns = habits.describe(arrays.pick(words, sample), counts[sample])
    nearest = habits.nearest(unknowns)

    for _ in range(ROUNDS):
        alignments = align(unknowns.queries, index.words, nearest, habits.costs)
        misreadings, others = habits.explain(unknowns, alignments)
        made = _edit_counts(alignments, misreadings * tokens[:, None])
        chances = (made + IMAGINED_LETTERS * usual) / (occasions + IMAGINED_LETTERS)
        habits = replace(
            habits,
            costs=Costs.of(symbols, chances, SURCHARGE),
            frequencies=_frequencies(
                unknowns, misreadings * alike[:, None], others * alike[:, None]
            ),
        )
    misread_share = (misreadings.sum(axis=1) @ alike + 1) / (alike.sum() + 1)
    return replace(habits, misread_share=misread_share)


def _sample(counts: I64, among: I64, most: int) -> tuple[I64, float]:
    """The words at every so many tokens, and that step. A word has its chance by its count."""
    step = 1.0
    # A word takes one place however common it is, so the step is what the others need.
    while np.minimum(counts[among] / step, 1).sum() > most:
        step *= 1.2
    passed = np.cumsum(np.minimum(counts[among] / step, 1)).astype(np.int64)
    return among[np.diff(passed, prepend=0) > 0], step


def _expected_tokens(index: Index, tokens: Any) -> F64:
    """An entry's own tokens, and its share of those that go by rarity."""
    # An entry that the corpus lacks is likelier if it looks like those that it has.
    by_rarity = np.exp(-index.rarities(index.letter_model_of(np.flatnonzero(tokens))))
    unseen = UNSEEN_PER_SEEN * np.count_nonzero(tokens) + 1
    return (tokens - WORD_DISCOUNT).clip(min=0) + unseen * by_rarity / by_rarity.sum()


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
    is_edit = alignments.edits != NO_EDIT
    edits = alignments.edits[is_edit]
    query, place, _ = np.nonzero(is_edit)
    # What one word alone shows is no habit. Or a frequent `and` would prove itself to be `und`.
    largest = np.zeros(EDITS)
    np.maximum.at(largest, edits, tokens[query, place])
    return np.bincount(edits, tokens[query, place], EDITS) - largest


def _frequencies(unknowns: Unknowns, misreadings: F64, others: F64) -> F64:
    """From the distinct words that each explanation got."""
    found = others.copy()
    # Names and garbled words look alike, so their own counts would run wild. But names repeat, and
    # words are garbled where others are misread.
    found[:, NAME] *= NAMES_PER_REPEATED * (unknowns.counts > 1)
    found[:, GARBLED] = GARBLED_PER_MISREADING * misreadings.sum(axis=1)
    frequencies = np.full((CASES, KINDS), float(IMAGINED_WORDS))
    np.add.at(frequencies, unknowns.cases, found)
    return frequencies
