"""One run of shorten: from the user's selection to the shortened texts and their report."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from vocabtool.corpus.parameters import Average
from vocabtool.corpus.reports import ShortenReport, corpus_facts
from vocabtool.corpus.scorer import Scorer
from vocabtool.corpus.texts import Texts
from vocabtool.interface import option
from vocabtool.tfidf.options import Selection, share
from vocabtool.tfidf.select import Totals, threshold_for


class Shortening:
    """For texts that have been read. Take all `blocks`, and then the `report`."""

    def __init__(
        self, scorer: Scorer, texts: Texts, selection: Selection, average: Average | None
    ) -> None:
        self.means = scorer.averages(average)
        self.model = scorer.model
        self.selection = selection
        self._texts = texts
        self._average = average
        self._keep = selection.keep
        self._totals = Totals()
        if selection.keep is not None:  # the engine selects by threshold, so find the one
            map_parts = texts.map_parts(self.model, self.means)
            threshold = threshold_for(share("keep", selection.keep), map_parts)
            self.selection = replace(selection, threshold=threshold, keep=None)

    def blocks(self) -> Iterator[pa.Array]:
        return self._texts.shortened(self.model, self.means, self.selection, self._totals)

    def report(self) -> ShortenReport:
        threshold = self.selection.threshold
        top = self.selection.top
        report = ShortenReport(
            **corpus_facts(self.model, self._texts),
            tokens_out=self._totals.tokens,
            empty_texts=self._totals.empty_texts,
            threshold=None if threshold is None else float(threshold),  # JSON takes no NumPy number
            top=None if top is None else int(top),
            average=self._average,
        )
        report.notes += self._notes(report.tokens_in)
        return report

    def _notes(self, tokens_in: int) -> Iterator[str]:
        totals = self._totals
        if tokens_in and not totals.tokens:
            if totals.lowest <= totals.highest:
                scores = f"The scores run from {totals.lowest:.4g} to {totals.highest:.4g}."
            else:
                scores = "No token is scored."
            yield f"Nothing stays. {scores}"
        if self._keep is not None and totals.tokens > share("keep", self._keep) * tokens_in:
            yield (
                f"That is more than {option('keep', self._keep)}, "
                "since protected words stay at any threshold."
            )
