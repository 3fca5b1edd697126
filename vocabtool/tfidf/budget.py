"""From a share of the corpus to a number of tokens for each text."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I64
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.scores import Scores
from vocabtool.tfidf.spool import Block
from vocabtool.tfidf.statistics import grouped, summed

NO_LIMIT = 1 << 62  # a budget that no text reaches


@dataclass(frozen=True)
class Lengths:
    """The texts of a corpus, grouped by how many tokens they can keep."""

    protected: Any  # for each group, the tokens of a text that always stay
    eligible: Any  # those and the other scored ones
    texts: I64
    all_tokens: int  # of the corpus, the dropped ones too
    source: Literal["fitted", "estimated", "at hand"] = "fitted"

    @classmethod
    def of(cls, table: I64, all_tokens: int) -> "Lengths":
        """From a table like `Statistics.lengths`."""
        protected, eligible, texts = table.T
        return cls(protected, eligible, texts, all_tokens)

    @property
    def longest(self) -> int:
        """The least budget that cuts nothing."""
        return math.ceil(self.eligible.max(initial=1))

    def kept(self, budget: int) -> float:
        return float(np.maximum(self.protected, np.minimum(self.eligible, budget)) @ self.texts)

    def largest_budget(self, share: Fraction) -> int:
        """That keeps at most this share of all tokens; at least 1, and NO_LIMIT if all fit."""
        room: float = math.floor(share * self.all_tokens)
        if share == 1 or self.kept(self.longest) <= room:
            return NO_LIMIT
        return max(bisect_right(range(1, self.longest), room, key=self.kept), 1)


def measure_lengths(scores: Scores) -> I64:
    """The table `Statistics.lengths` of these texts, under their model."""
    tokens = scores.tokens
    verdicts = scores.verdicts
    # One place more answers for the term -1.
    is_protected = np.append(verdicts.protected, False)[tokens.term_of_spelling]
    is_eligible = np.append(verdicts.scored, False)[tokens.term_of_spelling] | is_protected

    def measure(block: Block) -> I64:
        protected = np.diff(arrays.offsets_of(is_protected.take(block.spellings))[block.offsets])
        eligible = np.diff(arrays.offsets_of(is_eligible.take(block.spellings))[block.offsets])
        return grouped(np.column_stack([protected, eligible, np.ones_like(eligible)]))

    return summed(tokens.spool.map(measure, "Measuring the texts"))


def fitted_lengths(model: Model) -> Lengths | None:
    """Those in the statistics. None if there are none, as in those of 0.1.0.

    They were measured under the options of that time. If the model's score other tokens, each text
    is taken to have its share of them.
    """
    statistics = model.statistics
    if statistics.lengths is None:
        return None
    stored = Lengths.of(statistics.lengths, statistics.tokens)
    verdicts = model.judge(statistics.terms)
    protected = int(statistics.count[verdicts.protected].sum())
    eligible = int(statistics.count[verdicts.protected | verdicts.scored].sum())
    stored_eligible = stored.kept(NO_LIMIT)
    if (stored.kept(0), stored_eligible) == (protected, eligible):
        return stored
    if not stored_eligible:
        return None
    shares = stored.eligible / stored_eligible
    return Lengths(
        shares * protected, shares * eligible, stored.texts, statistics.tokens, source="estimated"
    )
