"""What labels say of terms: in how many texts of each label a term is, and each label's best."""

import numpy as np
import pyarrow as pa

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Strings
from vocabtool.tfidf.ranks import Ranks
from vocabtool.tfidf.scores import Bags, Scores
from vocabtool.tfidf.spool import Block
from vocabtool.tfidf.statistics import grouped, summed


def count_by_label(scores: Scores, labels: I64) -> I64:
    """The table `Statistics.label_df`. `labels` has a number for each text, or -1 for none.

    It counts every term, scored or not, since a loaded model may be given other cuts.
    """

    def count(block: Block) -> I64:
        items = scores.count_items(block, scores.tokens.term_of_spelling)
        of_texts = labels[block.first_text : block.first_text + len(block.offsets) - 1]
        of_items = np.repeat(of_texts, np.diff(items.offsets))
        terms = scores.verdicts.fitted.take(items.terms)
        rows = np.column_stack([terms, of_items, np.ones_like(of_items)])
        return grouped(rows[of_items >= 0])

    return summed(scores.tokens.spool.map(count, "Counting by label"))


def best_terms(scores: Scores, names: Strings, labels: I64, top: int | None) -> pa.Table:
    """Each label's terms, by how much higher they rank in its texts than in the others."""
    ranks = Ranks(scores)

    def collect(bags: Bags) -> F64:
        of_items = labels[bags.block.first_text + bags.texts()]
        rows = np.column_stack([of_items, bags.terms, np.ones(len(of_items)), ranks.of_items(bags)])
        return grouped(rows[of_items >= 0])

    table = summed(scores.map(collect, "Finding each label's terms"), no_rows=np.empty((0, 4)))
    label, term, df = table[:, :3].astype(np.int64).T
    own_sum = table[:, 3]
    own_texts = np.bincount(labels[labels >= 0])[label]
    other_sum = np.bincount(term, own_sum)[term] - own_sum
    other_texts = np.count_nonzero(labels >= 0) - own_texts
    weight = own_sum / own_texts - other_sum / other_texts.clip(1)

    order = np.lexsort((-weight, label))
    order = order[weight[order] > 0]
    place = np.arange(len(order)) - np.searchsorted(label[order], label[order])
    is_listed = place < (top or len(order))
    order = order[is_listed]
    return arrays.table(
        label=arrays.pick(names, label[order]),
        rank=place[is_listed] + 1,
        term=arrays.pick(scores.terms, term[order]),
        df=df[order],
        weight=weight[order],
    )
