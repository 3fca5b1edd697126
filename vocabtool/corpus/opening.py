"""From a command's arguments to a scorer and its texts."""

import os
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import pyarrow as pa

from vocabtool.corpus.parameters import READING_OPTIONS, TFIDF_OPTIONS, given_options
from vocabtool.corpus.scorer import Scorer
from vocabtool.corpus.texts import ArrowTexts, FileTexts, PythonTexts, Texts
from vocabtool.files import interchange
from vocabtool.files.corpora.corpus import Reading
from vocabtool.files.corpora.finding import PipeCopies, find_corpus
from vocabtool.files.corpora.writing import refuse_overwriting_corpus
from vocabtool.files.corpus_tables import text_column
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.output import refuse_overwriting
from vocabtool.tfidf.options import Options

FILE_OPTIONS = ["stats", "vocabulary", "stop_words"]  # those that can name a file


@contextmanager
def opened(
    corpus: Any,
    options: dict[str, Any],
    outputs: Sequence[PathLike | None],
    scheduler: Any = None,
) -> Iterator[tuple[Scorer, Texts]]:
    """Check the options and the outputs, and find the texts, before any long work starts.

    `corpus` is files, or texts from Python. `options` comes from `given_options`.
    """
    reading = _reading(options)
    Options(**given_options(options, TFIDF_OPTIONS))  # a wrong one is refused before a pipe is read
    inputs = [options[name] for name in FILE_OPTIONS if is_path(options.get(name))]
    with ExitStack() as stack:
        if names_files(corpus):
            files = find_corpus(corpus, reading, stack.enter_context(PipeCopies()))
            for output in outputs:
                refuse_overwriting_corpus(output, files, inputs)
            if scheduler is None:
                texts: Texts = FileTexts(files)
            else:
                from vocabtool.corpus.distributed import DaskFiles, connected

                texts = DaskFiles(files, stack.enter_context(connected(scheduler)))
        else:
            for output in outputs:
                refuse_overwriting(output, inputs)
            texts = as_texts(corpus, reading.column)

        if options.get("stats"):
            yield Scorer.load(options["stats"], options), texts
        else:
            yield Scorer.new(options), texts


def _reading(options: dict[str, Any]) -> Reading:
    # A column or a sheet may be given by its number, which the readers take as text.
    given = given_options(options, READING_OPTIONS)
    as_text: dict[str, Any] = {
        name: str(value) for name, value in given.items() if name != "header"
    }
    return Reading(**given | as_text)


def as_texts(given: Any, column: str | None = None) -> Texts:
    """What a method of `Tfidf` was given. There a str is a text, and only a `Path` is a file.

    `column` chooses among the columns of a table.
    """
    if interchange.speaks_arrow(given):
        return _arrow_texts(given, column)
    if hasattr(given, "columns") and getattr(given, "ndim", None) == 2:  # not a Dask Series
        texts = as_texts(given[_text_column(given, column)])
        texts.table = given
        return texts
    if hasattr(given, "dask"):
        from vocabtool.corpus.distributed import DaskSeries

        return DaskSeries(given)
    if isinstance(given, os.PathLike) or (
        _is_filled_list(given) and all(isinstance(item, os.PathLike) for item in given)
    ):
        pipes = PipeCopies()
        with ExitStack() as stack:
            reading = Reading(column=column)
            texts = FileTexts(find_corpus(given, reading, stack.enter_context(pipes)))
            stack.pop_all()  # the copies must last as long as the texts
        weakref.finalize(texts, pipes.remove)
        return texts
    return PythonTexts(given)


def _arrow_texts(given: Any, column: str | None) -> Texts:
    data = interchange.as_arrow(given)
    if not isinstance(data, pa.Table):
        return ArrowTexts(data, given)
    frame = interchange.as_pandas(data)
    name = _text_column(frame, column)
    texts = ArrowTexts(data[name], given, name)
    texts.table = frame
    return texts


def _text_column(frame: Any, column: str | None) -> Any:
    """pandas' labels need not be text."""
    labels = {str(label): label for label in frame.columns}
    return labels[text_column(list(labels), column, "the DataFrame")]


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def names_files(given: Any) -> bool:
    """For a command, a str names a file. A list of them does so only if every one exists."""
    if not _is_filled_list(given):
        return is_path(given)
    exists = os.path.exists  # unlike Path's, it takes any text
    return all(
        isinstance(item, os.PathLike) or (isinstance(item, str) and exists(item)) for item in given
    )


def _is_filled_list(given: Any) -> bool:
    return isinstance(given, list | tuple) and len(given) > 0
