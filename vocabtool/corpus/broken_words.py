"""Entries that a space has broken, as in `ap pear`, where OCR lost the hyphen at a line's end.

Listed as a misreading, such a pair is a phrase, and so counts as its entry.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from vocabtool.corpus.texts import Texts
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Strings
from vocabtool.spelling.explanations import Habits
from vocabtool.spelling.learning import WORD_DISCOUNT
from vocabtool.tfidf.division import rejoined
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.model import Model, at
from vocabtool.tfidf.tokenize import character_classes, find_spans

UNLISTED_ALONE = 0.003  # tokens to expect of a half that is no entry, as a word of its own
BY_CHANCE = 1e-4  # of the tokens of typed text start a pair that looks broken
LEAST_ALONE = 1e-4
FIRST_SHARE = 0.01  # of the words are taken to be broken, before any is counted
ROUNDS = 4


class BrokenWords(NamedTuple):
    """Each distinct pair."""

    first: Strings  # as written
    second: Strings
    entries: Strings
    counts: I64
    df: I64
    first_texts: I64
    chances: F64  # that it is one word


def find_broken_words(texts: Texts, model: Model, habits: Habits) -> BrokenWords:
    """Those that are likelier one word than two."""
    lookup = model.lookup
    tables = [_pairs(arrays.strings([]), lookup, 0)]
    first_text = 0
    for block in texts.blocks():
        if block.type == arrays.TEXT:  # lists of tokens have no phrases
            tables.append(_pairs(rejoined(block, lookup), lookup, first_text))
        first_text += len(block)
    pairs = pa.concat_tables(tables).combine_chunks()
    first, second = (arrays.concat(pairs[half].chunks) for half in ("first", "second"))
    text_numbers = arrays.to_numpy(pairs["text"].combine_chunks())

    keys = lookup.keys(arrays.join([first, second], " "))
    distinct, which, counts = np.unique(
        arrays.first_positions(keys), return_inverse=True, return_counts=True
    )
    df = np.bincount(np.unique(np.column_stack([which, text_numbers]), axis=0)[:, 0])
    chances = _chances(first, second, model, habits)[distinct]
    is_open = ~lookup.are_rejected(arrays.pick(keys, distinct))
    likely = np.flatnonzero((chances > 0.5) & is_open)
    first = arrays.pick(first, distinct[likely])
    second = arrays.pick(second, distinct[likely])
    rows = lookup.rows(lookup.keys(arrays.join([first, second])))
    return BrokenWords(
        first=first,
        second=second,
        entries=arrays.pick(lookup.vocabulary.words, rows),
        counts=counts[likely],
        df=df[likely],
        first_texts=text_numbers[distinct[likely]],
        chances=chances[likely],
    )


def _pairs(texts: Strings, lookup: Lookup, first_text: int) -> pa.Table:
    """The neighbours that spell an entry together, with only a space or a line end between."""
    data, starts, ends, offsets = find_spans(texts, character_classes("words"))
    left = np.flatnonzero(starts[1:] - ends[:-1] == 1)
    left = left[np.isin(data[ends[left]], list(b" \n")) & ~np.isin(left + 1, offsets)]
    first = arrays.spans(data, starts[left], ends[left])
    second = arrays.spans(data, starts[left + 1], ends[left + 1])
    text_numbers = first_text + np.searchsorted(offsets, left, "right") - 1
    pairs = arrays.table(first=first, second=second, text=text_numbers)

    spells_entry = lookup.rows(lookup.keys(arrays.join([first, second]))) >= 0
    pairs = arrays.pick(pairs, np.flatnonzero(spells_entry))
    spaced = arrays.join([arrays.pick(first, spells_entry), arrays.pick(second, spells_entry)], " ")
    are_syllables = arrays.matches(spaced, r"^(\pL\pM*){2,} (\p{Ll}\pM*){2,}$")
    is_listed = lookup.are_listed(lookup.keys(spaced))
    return arrays.pick(pairs, np.flatnonzero(are_syllables & ~is_listed))


def _chances(first: Strings, second: Strings, model: Model, habits: Habits) -> F64:
    """That each pair is a broken entry, and not two words that met. `may be` is two."""
    statistics = model.statistics
    halves = model.lookup.plain(model.lookup.keys(arrays.concat([first, second])))
    same_half = arrays.first_positions(halves)
    in_pairs = np.bincount(same_half)[same_half]
    entries = habits.index.find(arrays.concat([halves, arrays.join([first, second])]))
    half_entries, whole_entries = np.split(entries, [len(halves)])

    tokens = np.where(
        half_entries >= 0,
        at(habits.expected, half_entries) + WORD_DISCOUNT,
        at(statistics.count, statistics.index.find(halves)) + UNLISTED_ALONE,
    )
    first_alone, second_alone = np.split((tokens - in_pairs).clip(min=LEAST_ALONE), 2)
    by_meeting = first_alone * second_alone / max(statistics.tokens, 1)
    whole_tokens = at(habits.expected, whole_entries)

    # The share of the words that get broken is learnt, and falls to nothing in typed text.
    share = FIRST_SHARE
    for _ in range(ROUNDS):
        chances = share * whole_tokens / (share * whole_tokens + by_meeting)
        # One pair alone shows no habit.
        share = max((chances.sum() - 1) / max(statistics.tokens, 1) - BY_CHANCE, 0)
    return chances
