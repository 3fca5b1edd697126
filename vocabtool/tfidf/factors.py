"""What the fitted corpus says of each term, for the rank. `formulas.RANK` lists the factors."""

from typing import NamedTuple

import numpy as np

from vocabtool.native.arrays import F64
from vocabtool.tfidf.formulas import LABEL_FACTORS, LABEL_PRIOR, PLAIN_FACTORS, RANK
from vocabtool.tfidf.statistics import EARLY_UNIT, Statistics

LEAST_LABEL_WEIGHT = 1e-6  # so that evenly spread terms still rank by their other factors


class TermFactors(NamedTuple):
    """A value for each fitted term, and a last one for an entry that no fitted text had."""

    weight: F64  # the product of the factors that count in full
    log_focus: F64  # the logarithm of the product of those that fade in long texts


def factor_names(statistics: Statistics) -> list[str]:
    """The factors that these statistics allow."""
    names = LABEL_FACTORS if statistics.has_labels else PLAIN_FACTORS
    return [name for name in names if name != "lead" or statistics.early is not None]


def term_factors(statistics: Statistics) -> TermFactors:
    texts = float(max(statistics.texts, 1))
    df = np.append(statistics.df, 1).astype(float)
    if statistics.has_labels:
        weight = np.append(label_divergence(statistics), 0) + LEAST_LABEL_WEIGHT
        focus = np.ones(len(df))
    else:
        count = np.append(statistics.count, 1)
        weight = RANK["support"].function(df, texts)
        focus = RANK["rarity"].function(df, texts) * RANK["burstiness"].function(df, texts, count)
    if statistics.early is not None and statistics.early.any():
        early = statistics.early / EARLY_UNIT
        mean = statistics.early.sum() / EARLY_UNIT / statistics.df.sum()
        focus *= RANK["lead"].function(df, np.append(early, mean), mean)
    return TermFactors(weight, np.log(focus))


def label_divergence(statistics: Statistics) -> F64:
    """For each term, how far its texts' labels are from those of all terms: the KL divergence.

    Each term gets `LABEL_PRIOR` imagined texts with the usual labels, so a rare one stays near 0.
    """
    assert statistics.label_df is not None
    terms, labels, df = statistics.label_df.T
    size = len(statistics.terms)
    usual = np.bincount(labels, df)[labels] / max(df.sum(), 1)
    total = np.bincount(terms, df, size) + LABEL_PRIOR
    shares = (df + LABEL_PRIOR * usual) / total[terms]
    of_seen_labels = np.bincount(terms, RANK["labels"].function(shares, usual), size)

    # The table has no row for a label that never has the term. There its share is the usual one,
    # shrunk by a ratio that is the same for all such labels, so they can be summed at once.
    ratio = LABEL_PRIOR / total
    unseen = 1 - np.bincount(terms, usual, size)
    return (of_seen_labels + unseen * RANK["labels"].function(ratio, 1)).clip(0)
