"""What to do about each word that the vocabulary lacks, and how sure that is."""

from typing import NamedTuple

import numpy as np

from vocabtool.corpus.hints import Hints, Language, hints_for
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Strings
from vocabtool.spelling.alignment import align
from vocabtool.spelling.learning import Explanations, Habits, count_of_a_word, may_be_misread

# By how many nats a new word gets likelier if it is one of these.
INFLECTION_BONUS = 2.0
COMPOUND_BONUS = 5.0
OTHER_SPELLINGS = 0.4  # that one expects for each token of an entry, if a rule allows one
LIKE_CODE = r"[\d_]|\p{Ll}\p{Lu}"
CODE_PENALTY = 5.0


class Proposals(NamedTuple):
    """For each word."""

    decision: Strings  # the likeliest one, however doubtful
    confidence: F64  # the chance that it is right
    hint: Strings
    nearest: Strings  # the entry that the hint names, or else the nearest
    is_word: F64  # the chance that it stands for a word at all


def propose(words: Strings, counts: I64, habits: Habits, language: Language) -> Proposals:
    index = habits.index
    hints = hints_for(words, index, language)
    queries = index.queries(words)
    alignments = align(queries, index.words, habits.nearest(queries), habits.costs)
    explanations = habits.explain(queries, counts, alignments)
    shares = _with_hints(explanations, words, counts, hints, habits).shares()

    # Two forms of one entry are one decision.
    row_of_entry = np.append(index.rows, -1)
    rows = row_of_entry[alignments.entries]
    by_row = np.einsum("wab,wb->wa", rows[:, :, None] == rows[:, None, :], shares.misreading)
    best = by_row.argmax(axis=1)[:, None]
    misread_row = np.take_along_axis(rows, best, 1)[:, 0]
    misread_chance = np.take_along_axis(by_row, best, 1)[:, 0]

    is_misread = shares.misreading.sum(axis=1) > 0.5
    is_spelling = ~is_misread & (hints.spelling_of >= 0)
    is_inflection = ~is_misread & ~is_spelling & (hints.inflection_of >= 0)
    compounds = arrays.strings(hints.compound)
    is_compound = ~is_misread & ~is_spelling & ~is_inflection & arrays.filled(compounds)

    target_rows = np.select(
        [is_spelling, is_inflection, is_compound],
        [row_of_entry[hints.spelling_of], row_of_entry[hints.inflection_of], -1],
        misread_row,
    )
    nearest = arrays.repeated("", len(words))
    has_target = np.flatnonzero(target_rows >= 0)
    nearest = arrays.replace(
        nearest, has_target, arrays.pick(index.terms.words, target_rows[has_target])
    )

    hint = arrays.choose(is_compound, arrays.join(["compound: ", compounds]), "")
    hint = arrays.choose(is_inflection, arrays.join(["inflection of ", nearest]), hint)
    hint = arrays.choose(is_spelling, arrays.join(["other spelling of ", nearest]), hint)
    hint = arrays.choose(is_misread, arrays.join(["likely misreading of ", nearest]), hint)

    decision = arrays.choose(is_spelling | is_inflection, "form", "add")
    decision = arrays.choose(is_misread, "misreading", decision)
    confidence = np.select(
        [is_misread, is_spelling], [misread_chance, shares.new * hints.habit], shares.new
    )

    # Whether an editor wants x or 4th cannot be told from letters.
    is_plain_word = may_be_misread(words)
    return Proposals(
        decision=decision,
        confidence=np.where(is_plain_word, confidence, 0),
        hint=hint,
        nearest=nearest,
        is_word=np.where(is_plain_word, 1 - shares.garbled, 0),
    )


def _with_hints(
    explanations: Explanations, words: Strings, counts: I64, hints: Hints, habits: Habits
) -> Explanations:
    """A word that is made of known ones, or spells one in another way, is likelier to be right."""
    is_compound = np.array([bool(parts) for parts in hints.compound], bool)
    new = explanations.new + np.select(
        [arrays.matches(words, LIKE_CODE), is_compound, hints.inflection_of >= 0],
        [-CODE_PENALTY, COMPOUND_BONUS, INFLECTION_BONUS],
    )
    spelled = np.flatnonzero(hints.spelling_of >= 0)
    entry_tokens = habits.expected[hints.spelling_of[spelled]]
    as_spelling = np.log(OTHER_SPELLINGS * entry_tokens) + count_of_a_word(counts[spelled])
    new[spelled] = np.logaddexp(new[spelled], as_spelling)
    misreading = np.where(may_be_misread(words)[:, None], explanations.misreading, -np.inf)
    return Explanations(misreading, new, explanations.garbled)
