"""One run of shorten: from the user's selection to the shortened texts and their report."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.corpus.parameters import Average
from vocabtool.corpus.reports import ShortenReport, corpus_facts
from vocabtool.corpus.scorer import Scorer
from vocabtool.corpus.texts import Texts
from vocabtool.errors import VocabtoolError
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import I32
from vocabtool.reports import percent
from vocabtool.tfidf.budget import NO_LIMIT, Lengths
from vocabtool.tfidf.options import Selection, is_percentage, share
from vocabtool.tfidf.select import Totals
from vocabtool.tfidf.threshold import threshold_for

WIDEST_ARRAY = 1_000_000  # numbers in a row
BATCH_CELLS = 1 << 22  # of an array that is padded at once


class Shortening:
    """For texts that have been read. Take all `blocks` or `padded` rows, and then the `report`."""

    def __init__(
        self,
        scorer: Scorer,
        texts: Texts,
        selection: Selection,
        average: Average | None,
        as_numbers: bool = False,
    ) -> None:
        """`as_numbers` gives the numbers of the tokens' terms, in place of the tokens."""
        self._as_numbers = as_numbers
        self.means = scorer.averages(average)
        self.model = scorer.model.numbered if as_numbers else scorer.model
        self._texts = texts
        self._average = average
        self._asked = selection
        self._totals = Totals()
        self._lengths: Lengths | None = None  # those that gave the budget

        # The engine takes numbers, so find the one for a share.
        if selection.keep is not None:
            self._lengths = scorer.lengths_for(texts)
            budget = self._lengths.largest_budget(share("keep", selection.keep))
            if budget == NO_LIMIT and as_numbers:  # every batch must get an array of one width
                budget = self._lengths.longest
            selection = replace(selection, keep=None, max_tokens=budget)
        elif is_percentage(selection.threshold):
            map_parts = texts.map_parts(self.model, self.means)
            threshold = threshold_for(share("threshold", selection.threshold), map_parts)
            selection = replace(selection, threshold=threshold)
        self.selection = selection

    def blocks(self) -> Iterator[pa.Array]:
        self._totals = Totals()
        return self._texts.shortened(
            self.model, self.means, self.selection, self._totals, self._as_numbers
        )

    def array_shape(self) -> tuple[int, int]:
        """Of the texts as numbers: as wide as the budget, or else as the longest result."""
        width = self.selection.max_tokens
        if width is None:
            for _ in self.blocks():
                pass
            width = self._totals.longest
        if width > WIDEST_ARRAY:
            raise VocabtoolError(
                f"A row of {width:,} numbers is past the limit of {WIDEST_ARRAY:,}. "
                f"Give a smaller {option('max_tokens')}."
            )
        return self._texts.statistics.texts, int(width)

    def padded(self, width: int) -> Iterator[I32]:
        """The rows of that array in batches, filled up with zeros at the end."""
        batch_size = BATCH_CELLS // max(width, 1)
        for block in self.blocks():
            for start in range(0, len(block), batch_size):
                batch = block[start : start + batch_size]
                if self._totals.longest > width:  # protected words can exceed the budget
                    batch = pc.list_slice(batch, 0, width)
                lengths = np.diff(arrays.to_numpy(batch.offsets))
                rows = np.zeros((len(batch), width), np.int32)
                rows[np.arange(width) < lengths[:, None]] = arrays.to_numpy(batch.flatten())
                yield rows

    def report(self) -> ShortenReport:
        selection = self.selection
        budget = selection.max_tokens
        if budget == NO_LIMIT:  # name the least budget that would have done the same
            budget = max(self._totals.longest, 1)
        # JSON takes no NumPy number.
        report = ShortenReport(
            **corpus_facts(self.model, self._texts, ranked=selection.is_budget),
            tokens_out=self._totals.tokens,
            empty_texts=self._totals.empty_texts,
            threshold=None if selection.threshold is None else float(selection.threshold),
            top=None if selection.top is None else int(selection.top),
            max_tokens=None if budget is None else int(budget),
            average=self._average,
        )
        report.notes += self._notes(report.tokens_in)
        report.notes += self._budget_notes()
        return report

    def _notes(self, tokens_in: int) -> Iterator[str]:
        totals = self._totals
        threshold = self._asked.threshold
        if tokens_in and not totals.tokens:
            if totals.lowest <= totals.highest:
                scores = f"The scores run from {totals.lowest:.4g} to {totals.highest:.4g}."
            else:
                scores = "No token is scored."
            yield f"Nothing stays. {scores}"
        if is_percentage(threshold) and totals.tokens > share("threshold", threshold) * tokens_in:
            yield (
                f"That is more than {option('threshold', threshold)}, "
                "since protected words stay at any threshold."
            )
        if totals.emptied_texts:
            kept = max(round(100 * totals.tokens / tokens_in), 1) if totals.tokens else 30
            yield (
                f"The threshold emptied {totals.emptied_texts:,} of the texts. "
                f"{option('keep', f'{kept}%')} keeps the best tokens of each."
            )

    def _budget_notes(self) -> Iterator[str]:
        lengths = self._lengths
        keep = self._asked.keep
        if lengths is None or keep is None or self.selection.max_tokens is None:
            return
        kept = lengths.kept(self.selection.max_tokens)
        if self._texts.statistics is not self.model.statistics:
            yield _lengths_note(lengths, kept)
        if kept > share("keep", keep) * lengths.all_tokens:
            yield (
                f"That is more than {option('keep', keep)}, "
                "since every text keeps one token, and all its protected words."
            )


def _lengths_note(lengths: Lengths, kept: float) -> str:
    """Where the budget comes from, for texts other than the fitted ones."""
    if lengths.source == "at hand":
        return (
            "The statistics hold no lengths, so the budget comes from these texts, "
            "and another batch may get another. Fit anew to fix it."
        )
    kept_share = percent(kept, lengths.all_tokens)
    if lengths.source == "estimated":
        return (
            f"The budget keeps about {kept_share} of the fitted tokens. "
            "That is an estimate, since those texts were measured under other cuts."
        )
    return f"The budget keeps {kept_share} of the fitted tokens."
