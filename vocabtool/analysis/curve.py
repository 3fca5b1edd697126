"""What each threshold would keep, from one pass over the scores.

The thresholds that are tried form a fixed grid. A step is a position in that grid. The level of a
score is the first step that drops it; what no threshold drops has the level `len(grid())`.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vocabtool.native.arrays import F64, I64, Bools
from vocabtool.tfidf.scores import PROTECTED, Bags, Scores
from vocabtool.tfidf.threshold import droppable, protected_tokens

# The rows of the table, as shares of the tokens that a threshold decides on.
TABLE_SHARES = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.01]


@cache
def grid() -> F64:
    """Zero and every number of three significant digits, so that each is easy to type."""
    positive = np.array(
        [float(f"{digits}e{power}") for power in range(-8, 5) for digits in range(100, 1000)]
    )
    return np.concatenate([-positive[::-1], [0.0], positive])


def levels(scores: F64) -> I64:
    """A score stays at the thresholds `grid()[:level]`."""
    return np.searchsorted(grid(), scores)


@dataclass(frozen=True)
class Curve:
    # For each step:
    tokens: I64  # that stay
    terms: I64  # that stay somewhere
    empty_texts: I64
    # For each term:
    term_levels: I64  # of its best score

    @classmethod
    def of(cls, scores: Scores) -> "Curve":
        never = len(grid())
        is_protected = scores.verdicts.protected
        is_protected_spelling = np.append(is_protected, False)[scores.tokens.term_of_spelling]

        def count_by_level(bags: Bags) -> tuple[Any, I64, Bags]:
            values, counts = droppable(scores, bags)
            text_levels = _levels_of_best_scores(bags)
            if is_protected.any():
                text_levels[_texts_with_protected_token(bags, is_protected_spelling)] = never
            tokens = np.bincount(levels(values), weights=counts, minlength=never + 1)
            return tokens, np.bincount(text_levels, minlength=never + 1), bags

        tokens_by_level = np.zeros(never + 1)
        texts_by_level = np.zeros(never + 1, np.int64)
        best_scores = np.full(len(scores.terms), -np.inf)
        for tokens, texts, bags in scores.map(count_by_level, "Trying thresholds"):
            tokens_by_level += tokens
            texts_by_level += texts
            np.maximum.at(best_scores, bags.terms, bags.scores)
        tokens_by_level[never] += protected_tokens(scores)
        term_levels = np.where(is_protected, never, levels(best_scores))
        return cls(
            tokens=_staying(tokens_by_level.astype(np.int64)),
            terms=_staying(np.bincount(term_levels, minlength=never + 1)),
            empty_texts=scores.tokens.statistics.texts - _staying(texts_by_level),
            term_levels=term_levels,
        )

    def steps(self, shares: ArrayLike) -> I64:
        """A step that drops no score, and the lowest that keeps at most each of these shares."""
        most = self.tokens[0]
        least = self.tokens[-1]
        zero = len(grid()) // 2
        last_lossless = int(np.flatnonzero(self.tokens == most)[-1])
        first = min(zero, last_lossless)
        wanted_tokens = least + np.asarray(shares) * (most - least)
        # The tokens fall from step to step, and searchsorted needs them rising.
        steps = np.searchsorted(-self.tokens, -wanted_tokens).clip(first, len(grid()) - 1)
        return np.unique(np.append(first, steps))


def _levels_of_best_scores(bags: Bags) -> I64:
    """For each text of a block. One without scores is empty at every step."""
    result = np.zeros(len(bags.offsets) - 1, np.int64)
    filled = np.flatnonzero(np.diff(bags.offsets))
    result[filled] = levels(np.maximum.reduceat(bags.scores, bags.offsets[filled]))
    return result


def _texts_with_protected_token(bags: Bags, is_protected_spelling: Bools) -> I64:
    is_not_dropped = (bags.items >= 0) | (bags.items == PROTECTED)
    tokens = np.flatnonzero(is_protected_spelling.take(bags.block.spellings) & is_not_dropped)
    return np.searchsorted(bags.block.offsets, tokens, "right") - 1


def _staying(by_level: I64) -> I64:
    """For each step, how many have a higher level."""
    return by_level.sum() - np.cumsum(by_level)[:-1]
