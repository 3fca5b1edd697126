"""The second pass: each text's distinct terms, with their counts and scores."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import AHEAD, prefetch
from vocabtool.tfidf.count import Tokens
from vocabtool.tfidf.formulas import NORMS
from vocabtool.tfidf.model import Model, at
from vocabtool.tfidf.spool import Block, Result

# Applies a function to each part of a corpus, in this process or on a cluster.
MapParts: TypeAlias = Callable[[Callable[["Scores"], Any]], Iterable[Any]]

# What stands for a token that is not scored.
DROPPED = -1
PROTECTED = -2

# Multiples of these steps add without rounding, as long as a sum has under 53 bits of them.
COARSE_STEP = 2.0**-18
FINE_STEP = 2.0**-46


@dataclass(frozen=True)
class Bags:
    """A block's items. An item is one scored term of one text; they come in order of sight."""

    block: Block
    offsets: I64  # [texts + 1]; text t has the items from offsets[t] to offsets[t + 1]
    terms: I32  # [items]
    counts: I32  # [items]
    scores: F64  # [items]
    items: I32  # [tokens]; each token's item, DROPPED or PROTECTED

    def texts(self) -> I64:
        """Each item's text in the block."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


class Unscored(NamedTuple):
    """The arrays of `Bags` that a kernel fills. `terms` and `counts` are [tokens + 1] here."""

    offsets: I64
    terms: I32
    counts: I32
    items: I32


class Scores:
    """A corpus under a model. Terms are numbered as in the corpus's own statistics."""

    def __init__(self, model: Model, tokens: Tokens, means: F64 | None = None) -> None:
        """With `means`, one for each fitted term, a term has the same score in every text."""
        self.model = model
        self.tokens = tokens
        self.terms = tokens.statistics.terms
        self.verdicts = model.judge(self.terms)
        self.means = means
        self._per_thread = threading.local()

        # A term's code is its number if it is scored. One place more answers for the term -1.
        unscored = np.where(self.verdicts.protected, PROTECTED, DROPPED)
        codes = np.where(self.verdicts.scored, np.arange(len(self.terms)), unscored)
        codes = np.append(codes, DROPPED).astype(np.int32)
        self._code_of_spelling = codes[tokens.term_of_spelling]

    def map(self, function: Callable[[Bags], Result], description: str) -> Iterator[Result]:
        """The function of each block's bags, in order, on all cores."""
        return self.tokens.spool.map(lambda block: function(self.bags(block)), description)

    def bags(self, block: Block) -> Bags:
        offsets, terms, counts, items = self.count_items(block, self._code_of_spelling)
        if self.means is not None:
            scores = at(self.means, self.verdicts.fitted.take(terms))
            return Bags(block, offsets, terms, counts, scores, items)
        scores = self.verdicts.idf.take(terms)
        scores *= self.model.tf(counts, np.diff(block.offsets), np.diff(offsets))
        bags = Bags(block, offsets, terms, counts, scores, items)
        power = NORMS[self.model.options.chosen("norm")]
        if power:
            _normalise(scores, bags.texts(), power)
        return bags

    def count_items(self, block: Block, code_of_spelling: I32) -> Unscored:
        if not hasattr(self._per_thread, "item_of_term"):
            self._per_thread.item_of_term = np.zeros(len(self.terms), np.int32)
        tokens = len(block.spellings)
        bags = Unscored(
            offsets=np.zeros(len(block.offsets), np.int64),
            terms=arrays.empty(tokens + 1, np.int32),
            counts=arrays.empty(tokens + 1, np.int32),
            items=arrays.empty(tokens, np.int32),
        )
        size = fill_bags(block, code_of_spelling, self._per_thread.item_of_term, bags)
        return bags._replace(terms=bags.terms[:size], counts=bags.counts[:size])


def _normalise(scores: F64, texts: I64, power: int) -> None:
    norms = np.bincount(texts, np.abs(scores) ** power) ** (1 / power)
    scores /= np.where(norms == 0, 1, norms)[texts]


def score_sums(scores: Scores) -> F64:
    """Each fitted term's sum of scores, as a row of coarse parts and a row of fine ones.

    Both add exactly, so the sums do not depend on how the corpus was cut into blocks or parts.
    """

    def split(bags: Bags) -> tuple[I32, F64, F64]:
        coarse = np.rint(bags.scores / COARSE_STEP) * COARSE_STEP
        fine = np.rint((bags.scores - coarse) / FINE_STEP) * FINE_STEP
        return scores.verdicts.fitted.take(bags.terms), coarse, fine

    # One column more takes the terms that were not fitted, whose position is -1.
    sums = np.zeros((2, len(scores.model.statistics.terms) + 1))
    for fitted, coarse, fine in scores.map(split, "Averaging"):
        np.add.at(sums[0], fitted, coarse)
        np.add.at(sums[1], fitted, fine)
    return sums[:, :-1]


def means(model: Model, sums: F64, over: str) -> F64:
    """Each fitted term's mean score: over "all" texts, or over those "containing" it."""
    texts = model.statistics.df if over == "containing" else max(model.statistics.texts, 1)
    return sums.sum(axis=0) / texts


@kernel
def fill_bags(block: Block, code_of_spelling: I32, item_of_term: I32, bags: Unscored) -> int:
    """Fill `bags`, and return the number of items.

    `code_of_spelling[spellings]` is a scored term, DROPPED or PROTECTED. `item_of_term[terms]`
    holds each term's latest item. It is never cleared: a value counts only if it points into this
    text's items, at this term.
    """
    offsets, terms, counts, items = bags
    last_token = len(items) - 1
    for token in range(len(items)):
        items[token] = code_of_spelling[block.spellings[token]]
    size = 0
    for text in range(len(offsets) - 1):
        first_item = size
        for token in range(block.offsets[text], block.offsets[text + 1]):
            prefetch(item_of_term, items[min(token + AHEAD, last_token)])
            term = items[token]
            if term < 0:
                continue
            # To spare a branch, a new item is always prepared. It stays only if `size` moves on.
            terms[size] = term
            counts[size] = 0
            latest = min(item_of_term[term], size)
            is_valid = (latest >= first_item) & (terms[latest] == term)
            item = latest if is_valid else size
            size += item == size
            counts[item] += 1
            item_of_term[term] = item
            items[token] = item
        offsets[text + 1] = size
    return size
