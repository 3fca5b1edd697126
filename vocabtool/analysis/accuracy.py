"""What shortening costs a classifier, on labelled texts that it has not seen."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from vocabtool.analysis.budgets import least_budgets
from vocabtool.corpus.labels import Labels
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64, Bools
from vocabtool.progress import tracked
from vocabtool.tfidf.labels import count_by_label
from vocabtool.tfidf.model import Model, at
from vocabtool.tfidf.ranks import Ranks
from vocabtool.tfidf.scores import Bags, Scores

FOLDS = 3
MOST_FOLDED = 3_000  # texts; of more, only one fold is held out
MOST_TEXTS = 12_000  # of more, so many are drawn
MOST_TOKENS = 4_000_000  # in the drawn texts, roughly


class Sample(NamedTuple):
    """A value for each token of the drawn texts."""

    text: I64  # its place among the drawn
    term: I32
    least_budget: I64
    score: F64  # infinite if it is protected, and minus that if it is dropped anyway


@dataclass(frozen=True)
class Accuracies:
    every_token: float
    by_budget: list[float]
    by_threshold: list[float]
    tested: int


def held_out_accuracies(
    scores: Scores, labels: Labels, budgets: list[int], thresholds: list[float]
) -> Accuracies | None:
    """Of a linear SVM on the TF-IDF of what stays. None if the texts are too few."""
    drawn = _drawn_texts(scores, labels)
    classes = labels.codes[drawn]
    # Dealt out in order of label, so that each fold gets its share of each.
    fold_of = np.empty(len(drawn), int)
    fold_of[np.argsort(classes, kind="stable")] = np.arange(len(drawn)) % FOLDS
    tests = [fold_of == fold for fold in range(FOLDS if len(drawn) <= MOST_FOLDED else 1)]
    if len(drawn) < 2 * FOLDS or any(len(set(classes[~is_test])) < 2 for is_test in tests):
        return None

    right = np.zeros(1 + len(budgets) + len(thresholds))
    for is_test in tests:
        sample = _sample(_blind_to(scores, labels, drawn[is_test]), drawn)
        ways = _what_stays(sample, budgets, thresholds)
        for row, stays in enumerate(tracked(ways, "Classifying", len(right))):
            right[row] += _rightly_classified(sample, stays, classes, is_test)
    tested = int(sum(is_test.sum() for is_test in tests))
    every_token, *others = (right / tested).tolist()
    return Accuracies(every_token, others[: len(budgets)], others[len(budgets) :], tested)


def _drawn_texts(scores: Scores, labels: Labels) -> I64:
    statistics = scores.tokens.statistics
    fitting = MOST_TOKENS * statistics.texts // max(statistics.tokens, 1)
    labelled = np.flatnonzero(labels.codes >= 0)
    return np.random.default_rng(0).permutation(labelled)[: min(MOST_TEXTS, max(fitting, 30))]


def _blind_to(scores: Scores, labels: Labels, held_out: I64) -> Scores:
    """With label weights that have not seen the held-out texts' labels."""
    model = scores.model
    if model.statistics is not scores.tokens.statistics:  # the weights come from other texts
        return scores
    codes = labels.codes.copy()
    codes[held_out] = -1
    statistics = replace(model.statistics, label_names=None, label_df=None)
    statistics.add_labels(arrays.strings(labels.names), count_by_label(scores, codes))
    return Scores(Model(model.options, model.lookup, statistics), scores.tokens, scores.means)


def _sample(scores: Scores, drawn: I64) -> Sample:
    place_of_text = np.full(scores.tokens.statistics.texts, -1)
    place_of_text[drawn] = np.arange(len(drawn))
    ranks = Ranks(scores)

    def of_block(bags: Bags) -> Sample:
        first_text, offsets, spellings = bags.block
        places = np.repeat(place_of_text[first_text:][: len(offsets) - 1], np.diff(offsets))
        wanted = places >= 0
        budgets = least_budgets(ranks, bags)[wanted]
        items = bags.items[wanted]
        values = np.where(items >= 0, at(bags.scores, items.clip(-1)), -np.inf)
        values[budgets == 0] = np.inf
        return Sample(
            places[wanted], scores.tokens.term_of_spelling[spellings[wanted]], budgets, values
        )

    parts = list(scores.map(of_block, "Drawing texts"))
    return Sample(*map(np.concatenate, zip(*parts, strict=True)))


def _what_stays(sample: Sample, budgets: list[int], thresholds: list[float]) -> Iterator[Bools]:
    """Every token, then those within each budget, then those above each threshold."""
    yield np.ones(len(sample.text), bool)
    for budget in budgets:
        yield sample.least_budget <= budget
    for threshold in thresholds:
        yield sample.score > threshold


def _rightly_classified(sample: Sample, stays: Bools, classes: I64, is_test: Bools) -> int:
    texts = sample.text[stays]
    terms = sample.term[stays]
    shape = (len(classes), terms.max(initial=0) + 1)
    counts = csr_matrix((np.ones(len(texts)), (texts, terms)), shape=shape)
    counts = counts[:, np.flatnonzero(counts[~is_test].getnnz(axis=0))]
    guesses: Any = np.bincount(classes[~is_test]).argmax()  # if no word is left to go by
    if counts.shape[1]:
        vectors = TfidfTransformer(sublinear_tf=True).fit(counts[~is_test]).transform(counts)
        with warnings.catch_warnings(action="ignore"):  # scikit-learn's advice is for programmers
            classifier = LinearSVC(tol=0.01, random_state=0)
            guesses = classifier.fit(vectors[~is_test], classes[~is_test]).predict(vectors[is_test])
    return int((guesses == classes[is_test]).sum())
