"""What to do about each word that the vocabulary lacks, and how sure that is."""

from typing import NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Strings
from vocabtool.spelling.alignment import align
from vocabtool.spelling.explanations import GARBLED, SPELLING, Habits, are_wordlike

# Whether an editor wants these as entries cannot be told from their letters.
DOUBTFUL_ENTRIES = [
    r"[\d_]|\p{Ll}\p{Lu}",  # code
    r"^\p{Ll}{1,3}$",  # perhaps a syllable
    r"^[\pP\pS]|[\pP\pS]$",  # a token with the punctuation that stood next to it
]
# In scanned text, at least this share of the unknown words are misreadings. With far fewer the text
# was typed, and what looks like one is mostly a name that happens to be near an entry.
MISREAD_IN_SCANS = 0.25
MISREAD_IN_TYPING = 0.1  # up to this share, no misreading is sure
LEAST_CHANCE = 0.001  # of a misreading, for its entry to be shown as the nearest
MISREADING_HINT = "likely misreading of "
DOUBT_PER_NAT = 3  # by which a corpus falls short of that share


class Proposals(NamedTuple):
    """For each word."""

    decision: Strings  # the likeliest one, however doubtful
    confidence: F64  # the chance that it is right
    hint: Strings
    nearest: Strings  # the entry that the hint names, or else the nearest
    is_word: F64  # the chance that it stands for a word at all


def propose(words: Strings, counts: I64, habits: Habits) -> Proposals:
    index = habits.index
    unknowns = habits.describe(words, counts)
    hints = unknowns.hints
    alignments = align(unknowns.queries, index.words, habits.nearest(unknowns), habits.costs)
    doubt = DOUBT_PER_NAT * max(np.log(MISREAD_IN_SCANS / habits.misread_share), 0)
    misreadings, others = habits.explain(unknowns, alignments, doubt)
    is_wordlike = are_wordlike(words)
    is_right = others.sum(axis=1) - others[:, GARBLED]  # the chance that it was printed so

    row_of_entry = np.append(index.rows, -1)
    misread_row, misread_chance = _likeliest_rows(row_of_entry[alignments.entries], misreadings)
    misread_row[misread_chance < LEAST_CHANCE] = -1
    if habits.misread_share <= MISREAD_IN_TYPING:
        misread_chance = misread_chance.clip(max=0.5)
    is_misread = is_wordlike & (misreadings.sum(axis=1) > 0.5)
    is_spelling = ~is_misread & (others[:, SPELLING] > is_right / 2)
    is_inflection = ~is_misread & ~is_spelling & (hints.inflection_of >= 0)
    is_form = is_spelling | is_inflection
    is_compound = ~is_misread & ~is_form & arrays.filled(hints.compound)

    rows = np.select(
        [is_spelling, is_inflection, is_compound],
        [row_of_entry[hints.spelling_of], row_of_entry[hints.inflection_of], -1],
        misread_row,
    )
    named = np.flatnonzero(rows >= 0)
    blanks = arrays.repeated("", len(words))
    nearest = arrays.replace(blanks, named, arrays.pick(index.terms.words, rows[named]))

    hint = arrays.choose(is_compound, arrays.join(["compound: ", hints.compound]), blanks)
    hint = arrays.choose(is_inflection, arrays.join(["inflection of ", nearest]), hint)
    hint = arrays.choose(is_spelling, arrays.join(["other spelling of ", nearest]), hint)
    hint = arrays.choose(is_misread, arrays.join([MISREADING_HINT, nearest]), hint)

    is_doubtful = ~is_wordlike | (~is_form & arrays.matches(words, "|".join(DOUBTFUL_ENTRIES)))
    confidence = np.select([is_misread, is_doubtful], [misread_chance, 0], is_right)
    if index.terms.case_sensitive:
        # Only an editor knows whether other capitals make another word, as in mW and MW.
        confidence[index.find(words) >= 0] = 0
    return Proposals(
        decision=arrays.choose(is_misread, "misreading", arrays.choose(is_form, "form", "add")),
        confidence=confidence,
        hint=hint,
        nearest=nearest,
        is_word=is_wordlike * (1 - others[:, GARBLED]),
    )


def _likeliest_rows(rows: I64, chances: F64) -> tuple[I64, F64]:
    """Of each word's `rows[words, top]`, with its chance. Two forms of one entry count together."""
    is_same_row = rows[:, :, None] == rows[:, None, :]
    by_row = (is_same_row * chances[:, None, :]).sum(axis=2)
    best = by_row.argmax(axis=1)
    return rows[np.arange(len(rows)), best], by_row.max(axis=1)
