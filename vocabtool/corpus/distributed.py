"""Texts in parts on Dask's workers, which run the same engine.

A task reads its part, and returns numbers or shortened texts. It keeps and writes nothing, so Dask can run it again
when a worker is lost.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any
from uuid import uuid4

import numpy as np
import pyarrow as pa

from vocabtool import progress
from vocabtool.corpus.texts import FileTexts, PythonTexts, Texts
from vocabtool.errors import VocabtoolError, needs_extra
from vocabtool.files.corpora import Corpus
from vocabtool.native.arrays import F64
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.options import Selection
from vocabtool.tfidf.select import MapParts, Totals
from vocabtool.tfidf.statistics import Statistics

with needs_extra("dask"):
    import dask
    import distributed

PART_BYTES = 128 << 20
CONNECT_SECONDS = 10


def _opened(part: Any) -> Texts:
    return FileTexts(part) if isinstance(part, Corpus) else PythonTexts(part)


def _count(part: Any, lookup: Lookup) -> tuple[Statistics, list[int], dict[str, None]]:
    statistics = _opened(part).count(lookup, keep_tokens=False)
    return (
        (statistics, [source.texts for source in part.sources], part.notes)
        if isinstance(part, Corpus)
        else (statistics, [], {})
    )


def _read(part: Any, model: Model) -> Texts:
    texts = _opened(part)
    texts.count(model.lookup)
    return texts


def _apply(function: Callable[..., Any], part: Any, shared: tuple[Model, F64 | None]) -> Any:
    return function(_read(part, shared[0]).scores(*shared))


def _shorten(
    selection: Selection, part: Any, shared: tuple[Model, F64 | None]
) -> tuple[list[pa.Array], Totals]:
    totals = Totals()
    return list(_read(part, shared[0]).shortened(*shared, selection, totals)), totals


def _shorten_partition(
    series: Any, selection: list[Selection], shared: tuple[Model, F64 | None]
) -> Any:
    texts = _read(series, shared[0])
    return texts.shaped(texts.shortened(*shared, selection[0], Totals()))


def _node(value: Any) -> Any:
    """Sent once, as part of the graph. Scattered data would be lost with its worker."""
    return dask.delayed(_unwrap)(
        dask.delayed(_Wrapped(value), name=f"vocabtool-{uuid4().hex}", traverse=False)
    )


class _Wrapped:
    """Keeps Dask from taking a value apart."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _unwrap(wrapped: _Wrapped) -> Any:
    return wrapped.value


class _Parts(Texts):
    parts: list[Any]  # delayed
    client: Any = None

    def _map(self, function: Callable[..., Any], shared: Any, description: str) -> Iterator[Any]:
        return progress.tracked(
            self._results(function, _node(shared)), description, len(self.parts)
        )

    def _results(self, function: Callable[..., Any], shared: Any) -> Iterator[Any]:
        """In order, with a bounded number waiting."""
        if self.client is None:
            yield from dask.compute(
                *(dask.delayed(function, pure=False)(part, shared) for part in self.parts)
            )
            return
        shared, running = self.client.compute(shared), deque[Any]()
        window = 3 * max(sum(self.client.nthreads().values()), 2)
        for part in self.parts:
            running.append(self.client.compute(dask.delayed(function, pure=False)(part, shared)))
            if len(running) > window:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def count(self, lookup: Lookup, keep_tokens: bool = True) -> Statistics:
        self.statistics, self._counted = Statistics.empty(), []
        for statistics, *facts in self._map(_count, lookup, "Reading the texts"):
            self.statistics = self.statistics.followed_by(statistics)
            self._counted.append(facts)
        return self.statistics

    def map_parts(self, model: Model, means: F64 | None = None) -> MapParts:
        return lambda function: self._map(partial(_apply, function), (model, means), "Scoring")

    def shortened(
        self, model: Model, means: F64 | None, selection: Selection, totals: Totals
    ) -> Iterator[pa.Array]:
        for blocks, part in self._map(partial(_shorten, selection), (model, means), "Shortening"):
            totals.add(part)
            yield from blocks


class DaskFiles(_Parts, FileTexts):
    """The workers see the files under the same paths."""

    def __init__(self, corpus: Corpus, client: Any) -> None:
        self.corpus, self.client = corpus, client
        ends = np.cumsum([source.path.stat().st_size + 1 for source in corpus.sources])
        size = min(PART_BYTES, ends[-1] // (4 * max(len(client.nthreads()), 1)) + 1)
        cuts = [0, *(np.flatnonzero(np.diff(ends // size)) + 1).tolist(), len(ends)]
        sources = [replace(source, path=source.path.absolute()) for source in corpus.sources]
        for source in sources:
            if source.rows:
                source.rows.path = source.path
        self.parts = [
            _node(Corpus(corpus.paths[:1], corpus.reading, sources[start:end]))
            for start, end in pairwise(cuts)
        ]

    def count(self, lookup: Lookup, keep_tokens: bool = True) -> Statistics:
        statistics = super().count(lookup)
        for source, texts in zip(
            self.corpus.sources, (n for counts, _ in self._counted for n in counts), strict=True
        ):
            source.texts = texts
        self.corpus.notes = {note: None for _, notes in self._counted for note in notes}
        return statistics


class DaskSeries(_Parts):
    def __init__(self, series: Any) -> None:
        if getattr(series, "ndim", 0) != 1 or not hasattr(series, "map_partitions"):
            raise VocabtoolError(
                "Of Dask's collections, texts can come from a Series. Give one column."
            )
        self.series, self.parts = series, series.to_delayed()

    def describe(self) -> str:
        return "from a Dask Series"

    def scores(self, model: Model, means: F64 | None = None) -> Any:
        raise VocabtoolError(
            "A Dask Series can be fitted and shortened. For other results, use map_partitions."
        )

    def shorten_lazily(self, model: Model, means: F64 | None, selection: Selection) -> Any:
        meta = self.series._meta.astype(object if self.series.dtype == object else "str")
        return self.series.map_partitions(
            _shorten_partition, _node([selection]), _node((model, means)), meta=meta
        )


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A client for an address or a cluster; or the client that was given."""
    if isinstance(scheduler, distributed.Client):
        yield scheduler
        return
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise VocabtoolError(
            f"{scheduler}: no Dask scheduler answers there. Give one as tcp://HOST:PORT."
        ) from error
    with client:
        try:
            yield client
        except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
            raise VocabtoolError(
                f"{scheduler}: the cluster lost the work. Its workers may lack memory: {error}"
            ) from error
