"""What each budget would keep."""

from fractions import Fraction
from typing import Any

import numpy as np

from vocabtool.native.arrays import I64
from vocabtool.tfidf.budget import NO_LIMIT, Lengths
from vocabtool.tfidf.ranks import Ranks
from vocabtool.tfidf.scores import Bags, Scores

PERCENTAGES = [100, 80, 60, 50, 40, 30, 20, 15, 10, 5, 1]  # of all tokens; the rows of the table
NEVER = np.iinfo(np.int64).max


def least_budgets(ranks: Ranks, bags: Bags) -> I64:
    """For each token, the least budget that keeps it: 0 if it is protected, or NEVER.

    It sorts, to answer for all budgets at once. `select` needs one, and is spared that.
    """
    values = ranks.of_tokens(bags)
    offsets = bags.block.offsets
    texts = bags.block.texts()
    order = np.lexsort((-values, texts))  # stable, so the first of equal tokens wins
    budgets = np.empty(len(values), np.int64)
    budgets[order] = np.arange(len(values)) - offsets[texts] + 1
    budgets[values == np.inf] = 0
    budgets[values == -np.inf] = NEVER
    return budgets


def budget_rows(scores: Scores, at_hand: Lengths, fitted: Lengths) -> list[dict[str, Any]]:
    """The budgets come from the fitted texts, and what they keep from the texts at hand."""
    percentage_of = {}  # for each budget, the least percentage that gives it
    for percentage in PERCENTAGES:
        budget = fitted.largest_budget(Fraction(percentage, 100))
        percentage_of[at_hand.longest if budget == NO_LIMIT else budget] = percentage
    term_budgets = _least_budgets_of_terms(scores)
    return [
        {
            "keep": f"{percentage}%",
            "max_tokens": budget,
            "share_kept": at_hand.kept(budget) / max(at_hand.all_tokens, 1),
            "tokens_kept": int(at_hand.kept(budget)),
            "terms_kept": int(np.count_nonzero(term_budgets <= budget)),
            "empty_texts": int(at_hand.texts[at_hand.eligible == 0].sum()),
        }
        for budget, percentage in percentage_of.items()
    ]


def _least_budgets_of_terms(scores: Scores) -> I64:
    ranks = Ranks(scores)

    def of_block(bags: Bags) -> tuple[Any, I64]:
        return scores.tokens.term_of_spelling.take(bags.block.spellings), least_budgets(ranks, bags)

    least = np.full(len(scores.terms), NEVER)
    for terms, budgets in scores.map(of_block, "Trying budgets"):
        np.minimum.at(least, terms, budgets)
    return least
