"""Which tokens stay: by a budget, by a threshold, or by the top terms of each text."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, U8, Strings
from vocabtool.native.kernels import kernel
from vocabtool.tfidf.joining import joined
from vocabtool.tfidf.model import at
from vocabtool.tfidf.options import Selection
from vocabtool.tfidf.ranks import Ranks
from vocabtool.tfidf.scores import DROPPED, PROTECTED, Bags, Scores
from vocabtool.tfidf.spool import Block
from vocabtool.tfidf.top import are_among_best

# What a shortened text becomes: a string, a list of tokens, or a list of their terms' numbers.
Shape: TypeAlias = Literal["string", "tokens", "numbers"]

ITEM_SHIFT = -PROTECTED  # makes an index of each value in `Bags.items`, the negative ones too


@dataclass
class Totals:
    """What shortening did."""

    tokens: int = 0
    longest: int = 0  # of the results
    empty_texts: int = 0
    emptied_texts: int = 0  # those of the empty ones that had a scored token
    lowest: float = math.inf  # of all scores, kept or not
    highest: float = -math.inf

    def add(self, other: "Totals") -> None:
        self.tokens += other.tokens
        self.longest = max(self.longest, other.longest)
        self.empty_texts += other.empty_texts
        self.emptied_texts += other.emptied_texts
        self.lowest = min(self.lowest, other.lowest)
        self.highest = max(self.highest, other.highest)


def shortened(
    scores: Scores, selection: Selection, totals: Totals, shape: Shape
) -> Iterator[pa.Array]:
    """Blocks of shortened texts. The selection holds a number, not a share."""
    write = _writer(scores, shape, selection.lowercase)
    ranks = None if selection.max_tokens is None else Ranks(scores)
    protected = scores.verdicts.protected
    any_protected = protected.any()

    def shorten(bags: Bags) -> tuple[pa.Array, Totals]:
        if shape == "numbers":  # what is not scored has no number, and must not use up the budget
            bags.items[bags.items == PROTECTED] = DROPPED
        stays = np.ones(ITEM_SHIFT + len(bags.terms), np.uint8)
        stays[ITEM_SHIFT + DROPPED] = False
        passes = stays[ITEM_SHIFT:]
        if ranks and selection.max_tokens:
            _drop_beyond_budget(bags, ranks, selection.max_tokens)
        elif selection.top:
            passes[:] = are_among_best(bags.offsets, bags.scores, selection.top)
        else:
            passes[:] = bags.scores > float(selection.threshold or 0)
        if any_protected:
            passes |= protected.take(bags.terms)

        kept_count = keep_tokens(bags.block, bags.items, stays)
        lengths = np.diff(bags.block.offsets)
        return write(bags.block.spellings[:kept_count], bags.block.offsets), Totals(
            tokens=kept_count,
            longest=int(lengths.max(initial=0)),
            empty_texts=int((lengths == 0).sum()),
            emptied_texts=int(((lengths == 0) & (np.diff(bags.offsets) > 0)).sum()),
            lowest=float(bags.scores.min(initial=math.inf)),
            highest=float(bags.scores.max(initial=-math.inf)),
        )

    for texts, block_totals in scores.map(shorten, "Shortening"):
        totals.add(block_totals)
        yield texts


def _drop_beyond_budget(bags: Bags, ranks: Ranks, budget: int) -> None:
    """Protected tokens take their places first, and stay even where they are too many."""
    if budget >= int(np.diff(bags.block.offsets).max(initial=0)):  # no ranks are needed
        return
    token_ranks = ranks.of_tokens(bags)
    stays = are_among_best(bags.block.offsets, token_ranks, budget) | (token_ranks == np.inf)
    bags.items[:] = np.where(stays, bags.items, DROPPED)


def _writer(scores: Scores, shape: Shape, lowercase: bool) -> Callable[[I32, I64], pa.Array]:
    """A function that makes texts of spellings, cut at offsets."""
    if shape == "numbers":
        number_of_term = scores.model.table.index.find(scores.terms) + 1
        return partial(_as_numbers, at(number_of_term, scores.tokens.term_of_spelling))
    return partial(_as_tokens if shape == "tokens" else joined, as_written(scores, lowercase))


def _as_tokens(written: Strings, spellings: I32, offsets: I64) -> pa.Array:
    return pa.LargeListArray.from_arrays(arrays.to_arrow(offsets), arrays.pick(written, spellings))


def _as_numbers(number_of_spelling: I32, spellings: I32, offsets: I64) -> pa.Array:
    numbers = arrays.to_arrow(number_of_spelling.take(spellings))
    return pa.LargeListArray.from_arrays(arrays.to_arrow(offsets), numbers)


@kernel
def keep_tokens(block: Block, items: I32, stays: U8) -> int:
    """Move the spellings that stay to the front of the block, correct its offsets, and count them.

    `items[tokens]` is as in `Bags`. `stays[ITEM_SHIFT + items]` holds 0 or 1.
    """
    _, offsets, spellings = block
    token = 0
    kept = 0
    for text in range(len(offsets) - 1):
        end = offsets[text + 1]
        while token < end:
            spellings[kept] = spellings[
                token
            ]  # to spare a branch; the next overwrites one that goes
            kept += stays[ITEM_SHIFT + items[token]]
            token += 1
        offsets[text + 1] = kept
    return kept


def as_written(scores: Scores, lowercase: bool = False) -> Strings:
    """Each spelling in a shortened text: as it was, and a misreading as its entry."""
    tokens = scores.tokens
    misreadings = np.flatnonzero(tokens.misread >= 0)
    entries = arrays.pick(scores.model.lookup.vocabulary.words, tokens.misread[misreadings])
    written = arrays.replace(tokens.spellings, misreadings, entries)
    return scores.model.lookup.lowered(written) if lowercase else written
