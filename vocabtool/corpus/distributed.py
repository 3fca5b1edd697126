"""Texts in parts on Dask's workers, which run the same engine.

A part is a run of files, or a partition of a Series. A task reads its part, and returns numbers or
shortened texts. It keeps and writes nothing, so Dask can run it again when a worker is lost.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any
from uuid import uuid4

import numpy as np
import pyarrow as pa

from vocabtool import interface, progress
from vocabtool.corpus.texts import FileTexts, PythonTexts, Texts
from vocabtool.errors import VocabtoolError, needs_extra
from vocabtool.files.corpora.corpus import Corpus, CorpusFile
from vocabtool.native.arrays import F64, I64
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.options import Selection
from vocabtool.tfidf.scores import MapParts
from vocabtool.tfidf.select import Totals
from vocabtool.tfidf.statistics import Statistics, summed

with needs_extra("dask"):
    import dask
    import distributed

PART_BYTES = 128 << 20
PARTS_PER_WORKER = 4  # at least, so that the workers finish at about the same time
TASKS_PER_THREAD = 3  # that run or wait to be fetched
CONNECT_SECONDS = 10


@dataclass(frozen=True)
class FileRun:
    """Some of a corpus's files."""

    corpus: Corpus
    on_command_line: bool  # so that a worker's message is in the words of the caller


@dataclass(frozen=True)
class Scoring:
    """What every task of a second pass needs."""

    model: Model
    means: F64 | None


# The tasks, which run on the workers


def _opened(part: Any) -> Texts:
    if not isinstance(part, FileRun):
        return PythonTexts(part)
    interface.on_command_line = part.on_command_line
    return FileTexts(part.corpus)


def _read(part: Any, scoring: Scoring) -> Texts:
    texts = _opened(part)
    texts.count(scoring.model.lookup)
    return texts


def _count_partition(series: Any, lookup: Lookup) -> Statistics:
    return _opened(series).count(lookup, keep_tokens=False)


def _count_files(run: FileRun, lookup: Lookup) -> tuple[Statistics, list[int], dict[str, None]]:
    """The statistics, and what reading has learnt: each file's number of texts, and the notes."""
    statistics = _opened(run).count(lookup, keep_tokens=False)
    return statistics, [file.texts for file in run.corpus.files], run.corpus.notes


def _apply(function: Callable[..., Any], part: Any, scoring: Scoring) -> Any:
    return function(_read(part, scoring).scores(scoring.model, scoring.means))


def _count_by_label(labelled_part: tuple[Any, I64], scoring: Scoring) -> I64:
    part, labels = labelled_part
    return _read(part, scoring).count_by_label(scoring.model, labels)


def _shorten(
    selection: Selection, as_numbers: bool, part: Any, scoring: Scoring
) -> tuple[list[pa.Array], Totals]:
    totals = Totals()
    texts = _read(part, scoring)
    blocks = texts.shortened(scoring.model, scoring.means, selection, totals, as_numbers)
    return list(blocks), totals


def _shorten_partition(series: Any, selection: Selection, scoring: Scoring) -> Any:
    texts = _read(series, scoring)
    return texts.shaped(texts.shortened(scoring.model, scoring.means, selection, Totals()))


# The caller's side


class _Wrapped:
    """Keeps Dask from taking a value apart."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _unwrap(wrapped: _Wrapped) -> Any:
    return wrapped.value


def _node(value: Any) -> Any:
    """Sent once, as part of the graph. Scattered data would be lost with its worker."""
    wrapped = dask.delayed(_Wrapped(value), name=f"vocabtool-{uuid4().hex}", traverse=False)
    return dask.delayed(_unwrap)(wrapped)


class _TextsOnWorkers(Texts):
    parts: list[Any]  # delayed
    part_ends: list[int]  # how many texts there are up to the end of each, once they are counted
    client: Any = None  # without one, Dask's current scheduler runs the tasks

    def map_parts(self, model: Model, means: F64 | None = None) -> MapParts:
        scoring = Scoring(model, means)
        return lambda function: self._map(partial(_apply, function), scoring, "Scoring")

    def count_by_label(self, model: Model, labels: I64) -> I64:
        of_parts = map(_node, np.split(labels, self.part_ends[:-1]))
        parts = list(zip(self.parts, of_parts, strict=True))
        return summed(self._map(_count_by_label, Scoring(model, None), "Counting by label", parts))

    def shortened(
        self,
        model: Model,
        means: F64 | None,
        selection: Selection,
        totals: Totals,
        as_numbers: bool = False,
    ) -> Iterator[pa.Array]:
        task = partial(_shorten, selection, as_numbers)
        for blocks, totals_of_part in self._map(task, Scoring(model, means), "Shortening"):
            totals.add(totals_of_part)
            yield from blocks

    def _add_up(self, of_parts: Iterable[Statistics]) -> Statistics:
        self.statistics = Statistics.empty()
        self.part_ends = []
        for statistics in of_parts:
            self.statistics = self.statistics.followed_by(statistics)
            self.part_ends.append(self.statistics.texts)
        return self.statistics

    def _map(
        self,
        task: Callable[..., Any],
        shared: Any,
        description: str,
        parts: list[Any] | None = None,
    ) -> Iterator[Any]:
        """`task(part, shared)` for each part, in order."""
        results = self._results(dask.delayed(task, pure=False), parts or self.parts, _node(shared))
        return progress.tracked(results, description, len(self.parts))

    def _results(self, task: Any, parts: list[Any], shared: Any) -> Iterator[Any]:
        if self.client is None:
            yield from dask.compute(*(task(part, shared) for part in parts))
            return
        shared = self.client.compute(shared)
        threads = max(sum(self.client.nthreads().values()), 2)
        running: deque[Any] = deque()
        for part in parts:
            running.append(self.client.compute(task(part, shared)))
            if len(running) > TASKS_PER_THREAD * threads:  # results must not pile up in memory
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


class DaskFiles(_TextsOnWorkers, FileTexts):
    """The workers see the files under the same paths."""

    def __init__(self, corpus: Corpus, client: Any) -> None:
        self.corpus = corpus
        self.client = client
        files = [_with_absolute_path(file) for file in corpus.files]
        workers = max(len(client.nthreads()), 1)
        self.parts = [
            _node(FileRun(Corpus(corpus.paths[:1], corpus.reading, run), interface.on_command_line))
            for run in _runs_of_even_size(files, workers)
        ]

    def count(self, lookup: Lookup, keep_tokens: bool = True) -> Statistics:
        return self._add_up(self._statistics_of_parts(lookup))

    def _statistics_of_parts(self, lookup: Lookup) -> Iterator[Statistics]:
        """On the way, the corpus gets what the workers have learnt by reading."""
        texts_per_file = []
        for statistics, texts, notes in self._map(_count_files, lookup, "Reading the texts"):
            self.corpus.notes |= notes
            texts_per_file += texts
            yield statistics
        for file, texts in zip(self.corpus.files, texts_per_file, strict=True):
            file.texts = texts


def _with_absolute_path(file: CorpusFile) -> CorpusFile:
    """A worker has its own working folder."""
    path = file.path.absolute()
    if file.table:
        file.table.path = path
    return replace(file, path=path)


def _runs_of_even_size(files: list[CorpusFile], workers: int) -> list[list[CorpusFile]]:
    ends = np.cumsum([file.path.stat().st_size + 1 for file in files])
    run_bytes = min(PART_BYTES, ends[-1] // (PARTS_PER_WORKER * workers) + 1)
    run_of_file = ends // run_bytes
    starts = np.flatnonzero(np.diff(run_of_file)) + 1
    return [files[start:end] for start, end in pairwise([0, *starts.tolist(), len(files)])]


class DaskSeries(_TextsOnWorkers):
    def __init__(self, series: Any) -> None:
        if getattr(series, "ndim", 0) != 1 or not hasattr(series, "map_partitions"):
            raise VocabtoolError(
                "Of Dask's collections, texts can come from a Series. Give one column."
            )
        self.dask_series = series
        self.parts = series.to_delayed()

    def describe(self) -> str:
        return "from a Dask Series"

    def count(self, lookup: Lookup, keep_tokens: bool = True) -> Statistics:
        return self._add_up(self._map(_count_partition, lookup, "Reading the texts"))

    @cached_property
    def index(self) -> Any:
        """For aligning labels: Dask may have sorted the rows."""
        return self.dask_series.index.compute()

    def scores(self, model: Model, means: F64 | None = None) -> Any:
        raise VocabtoolError(
            "A Dask Series can be fitted and shortened. For other results, use map_partitions."
        )

    def shorten_lazily(self, model: Model, means: F64 | None, selection: Selection) -> Any:
        series = self.dask_series
        meta = series._meta.astype(object if series.dtype == object else "str")
        return series.map_partitions(
            _shorten_partition, _node(selection), _node(Scoring(model, means)), meta=meta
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
