"""The second pass: each text's distinct terms, with their counts and scores."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64
from vocabtool.native.kernels import AHEAD, kernel, prefetch
from vocabtool.native.threads import threaded
from vocabtool.progress import tracked
from vocabtool.tfidf.count import Block, Place, Tokens
from vocabtool.tfidf.formulas import NORMS
from vocabtool.tfidf.model import Model, at

Result = TypeVar("Result")

DROPPED, PROTECTED = -1, -2  # what stands for a token that is not scored


@dataclass(frozen=True)
class Bags:
    """A block's scored terms: text t has the items from `offsets[t]` to `offsets[t + 1]`, in order of first sight."""

    block: Block
    offsets: I64
    terms: I32
    counts: I32
    scores: F64
    items: I32  # for each token: its item, DROPPED or PROTECTED

    def texts(self) -> I64:
        """Each item's text in the block."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


class Scores:
    """A corpus under a model. Terms are numbered as in the corpus's own statistics."""

    def __init__(self, model: Model, tokens: Tokens, means: F64 | None = None) -> None:
        """With `means`, one for each fitted term, a term has the same score in every text."""
        self.model, self.tokens, self.terms = model, tokens, tokens.statistics.terms
        self.verdicts = verdicts = model.judge(self.terms)
        self._local = threading.local()
        self._means = None if means is None else at(means, verdicts.fitted)
        unscored = np.where(verdicts.protected, PROTECTED, DROPPED)
        codes = np.append(
            np.where(verdicts.scored, np.arange(len(self.terms)), unscored), DROPPED
        ).astype(np.int32)
        self._code_of_form = codes[tokens.term_of_form]

    def map(self, function: Callable[[Bags], Result], description: str) -> Iterator[Result]:
        """The function of each block, in order, on all cores."""
        places = self.tokens.spool.places
        return tracked(
            threaded(lambda place: function(self.bags(place)), places), description, len(places)
        )

    def bags(self, place: Place) -> Bags:
        if not hasattr(self._local, "scratch"):
            self._local.scratch = np.zeros(len(self.terms), np.int32)
        block, scratch = self.tokens.spool.read(place), self._local.scratch
        terms, counts, items = (arrays.empty(len(block.forms) + 1, np.int32) for _ in range(3))
        offsets = np.zeros(len(block.offsets), np.int64)
        found = (offsets, terms, counts, items)
        size = fill_bags(
            block.offsets, block.forms, len(offsets) - 1, self._code_of_form, scratch, *found
        )
        terms, counts = terms[:size], counts[:size]
        if self._means is not None:
            return Bags(block, offsets, terms, counts, self._means.take(terms), items[:-1])
        scores = self.verdicts.idf.take(terms)
        scores *= self.model.tf(counts, np.diff(block.offsets), np.diff(offsets))
        bags = Bags(block, offsets, terms, counts, scores, items[:-1])
        if power := NORMS[self.model.options.chosen("norm")]:
            texts = bags.texts()
            norms = np.bincount(texts, np.abs(scores) ** power) ** (1 / power)
            scores /= np.where(norms == 0, 1, norms)[texts]
        return bags


def score_sums(scores: Scores) -> F64:
    """Each fitted term's sum of scores, as a coarse and a fine part. Both add exactly, and so in any order."""

    def split(bags: Bags) -> tuple[I32, F64, F64]:
        coarse = np.rint(bags.scores * 2.0**18) / 2.0**18
        return (
            scores.verdicts.fitted.take(bags.terms),
            coarse,
            np.rint((bags.scores - coarse) * 2.0**46) / 2.0**46,
        )

    sums = np.zeros(
        (2, len(scores.model.statistics.terms) + 1)
    )  # the last place takes terms that were not fitted
    for fitted, *parts in scores.map(split, "Averaging"):
        for row, part in zip(sums, parts, strict=True):
            np.add.at(row, fitted, part)
    return sums[:, :-1]


def means(model: Model, sums: F64, over: str) -> F64:
    """Each fitted term's mean score: over "all" texts, or over those "containing" it."""
    return sums.sum(axis=0) / (
        model.statistics.df if over == "containing" else max(model.statistics.texts, 1)
    )


@kernel
def fill_bags(
    borders: I64, forms: I32, texts: int, code_of_form: I32, item_of_term: I32,
    offsets: I64, terms: I32, counts: I32, items: I32,
) -> int:  # fmt: skip
    """Fill the arrays of `Bags`, and return the number of items.

    `item_of_term` is never cleared: its value counts only if it points into this text's items, at this term.
    """
    size, last = 0, borders[texts] - 1
    for token in range(last + 1):
        items[token] = code_of_form[forms[token]]
    for text in range(texts):
        first = size
        for token in range(borders[text], borders[text + 1]):
            prefetch(item_of_term, items[min(token + AHEAD, last)])
            term = items[token]
            if term < 0:
                continue
            terms[size], counts[size] = term, 0
            item = min(item_of_term[term], size)
            item = item if (item >= first) & (terms[item] == term) else size
            size += item == size
            counts[item] += 1
            item_of_term[term] = items[token] = item
        offsets[text + 1] = size
    return size
