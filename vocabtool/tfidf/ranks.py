"""The rank of each term and token in its text, which a budget goes by."""

from typing import NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64
from vocabtool.native.kernels import kernel
from vocabtool.tfidf.formulas import RANK, earliness, fading
from vocabtool.tfidf.scores import PROTECTED, Bags, Scores

# The tables end where their values have as good as stopped changing.
POSITIONS = 1 << 14
REPEATS = 1 << 14


class Items(NamedTuple):
    """The arrays of `Bags` that the kernels read."""

    token_offsets: I64  # [texts + 1]
    item_offsets: I64  # [texts + 1]
    of_token: I32  # [tokens]; an item, DROPPED or PROTECTED


class Ranks:
    """A corpus's ranks under a model. A rank depends on its own text and the model alone."""

    def __init__(self, scores: Scores) -> None:
        statistics = scores.model.statistics
        factors = scores.model.factors
        fitted = scores.verdicts.fitted  # -1 picks the factors of an entry that no text had
        self._weight = factors.weight[fitted]
        self._log_focus = factors.log_focus[fitted]
        self._is_protected = scores.verdicts.protected
        self._any_protected = self._is_protected.any()
        self._log_position = np.log(RANK["position"].function(earliness(np.arange(POSITIONS))))
        occurrences = np.arange(1.0, REPEATS + 1)
        self._repeat = RANK["repeat"].function(occurrences, statistics.has_labels)

    def of_items(self, bags: Bags) -> F64:
        """For each term of each text, the rank of its first occurrence."""
        ranks = self._log_focus.take(bags.terms)
        exponents = fading(np.diff(bags.block.offsets))
        add_positions(_items(bags), self._log_position, exponents, ranks)
        np.exp(ranks, out=ranks)
        ranks *= self._weight.take(bags.terms)
        ranks *= bags.scores.clip(0)  # or the factors would work backwards
        return ranks

    def of_tokens(self, bags: Bags) -> F64:
        """Infinite for a protected token, and minus that for one that is dropped anyway."""
        item_ranks = self.of_items(bags)
        if self._any_protected:
            item_ranks[self._is_protected.take(bags.terms)] = np.inf
        ranks = arrays.empty(len(bags.items), np.float64)
        seen = np.zeros(len(bags.terms), np.int32)
        spread_over_tokens(bags.items, item_ranks, self._repeat, seen, ranks)
        return ranks


def _items(bags: Bags) -> Items:
    return Items(bags.block.offsets, bags.offsets, bags.items)


@kernel
def add_positions(items: Items, log_position: F64, exponents: F64, log_focus: F64) -> int:
    """Add `log_position[POSITIONS]` of each item's first token to `log_focus[items]`, and
    multiply the sum by its text's `exponents[texts]`."""
    last_position = len(log_position) - 1
    for text in range(len(exponents)):
        start = items.token_offsets[text]
        item = items.item_offsets[text]  # items come in order of first sight, so this one is next
        for token in range(start, items.token_offsets[text + 1]):
            if items.of_token[token] == item:
                position = min(token - start, last_position)
                log_focus[item] = (log_focus[item] + log_position[position]) * exponents[text]
                item += 1
    return 0


@kernel
def spread_over_tokens(items: I32, item_ranks: F64, repeat: F64, seen: I32, ranks: F64) -> int:
    """Fill `ranks[tokens]` from `item_ranks[items]`, by `items[tokens]`.

    `repeat[REPEATS]` is the factor after so many earlier occurrences. `seen[items]` starts as 0.
    """
    last_repeat = len(repeat) - 1
    for token in range(len(items)):
        item = items[token]
        if item >= 0:
            ranks[token] = item_ranks[item] * repeat[min(seen[item], last_repeat)]
            seen[item] += 1
        else:
            ranks[token] = np.inf if item == PROTECTED else -np.inf
    return 0
