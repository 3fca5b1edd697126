"""From files to files: the twins of the commands shorten, score and fit.

Each takes the options of `Tfidf`, and `split`, `column`, `sheet`, `encoding` and `stats`. The output "-" is standard
output.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeAlias

from vocabtool.corpus.model import AVERAGES, Tfidf, as_texts
from vocabtool.corpus.reports import CorpusReport, ShortenReport, facts
from vocabtool.corpus.texts import FileTexts, Texts, are_paths
from vocabtool.errors import VocabtoolError, require_choice
from vocabtool.files import output as outputs
from vocabtool.files.corpora import Corpus, Reading
from vocabtool.files.corpus_tables import text_column
from vocabtool.files.formats.detect import PathLike
from vocabtool.tfidf.options import Options, Selection

Paths: TypeAlias = PathLike | Sequence[PathLike]


def shorten(
    corpus: Paths,
    output: PathLike,
    *,
    threshold: float | None = None,
    keep: float | str | None = None,
    top: int | None = None,
    average: str | None = None,
    lowercase: bool = False,
    scheduler: Any = None,
    **options: Any,
) -> ShortenReport:
    """Write the shortened texts in the corpus's own shape. `scheduler` is a Dask address or client."""
    selection = Selection(threshold, keep, top, lowercase)
    require_average(average)
    with opened(_files(corpus), [output], options, scheduler) as (tfidf, texts):
        assert isinstance(texts, FileTexts)
        blocks = tfidf.shortened(counted(tfidf, texts, options), selection, average)
        texts.corpus.write(output, blocks)
        next(blocks, None)  # the report follows the last block
    assert tfidf.report is not None
    return tfidf.report


def score(
    corpus: Paths,
    output: PathLike,
    *,
    per: str = "text",
    average: str | None = None,
    **options: Any,
) -> CorpusReport:
    """Write a table of scores: per term of each text, per token, or per term of the corpus."""
    require_choice("per", per, ["text", "token", "term"])
    require_average(average)
    outputs.require_table_name(output)
    with opened(_files(corpus), [output], options) as (tfidf, texts):
        outputs.write_table(
            Path(output), tfidf.score_tables(counted(tfidf, texts, options), per, average), "scores"
        )
        return CorpusReport(**facts(tfidf.model, texts))


def fit(corpus: Paths, output: PathLike, *, scheduler: Any = None, **options: Any) -> CorpusReport:
    """Save the corpus's statistics. With `stats`, they are added to those."""
    with opened(_files(corpus), [output], options, scheduler) as (tfidf, texts):
        tfidf.partial_fit(texts).save(output)
        texts.statistics = texts.statistics if options.get("stats") else tfidf.model.statistics
        return CorpusReport(**facts(tfidf.model, texts))


def require_average(average: str | None) -> None:
    if average is not None:
        require_choice("average", average, AVERAGES)


def _files(corpus: Any) -> list[Path]:
    paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    if not isinstance(paths, list | tuple) or not all(
        isinstance(path, str | os.PathLike) for path in paths
    ):
        raise VocabtoolError(
            "This call reads files. For texts in memory, use the methods of Tfidf."
        )
    if not paths:
        raise VocabtoolError("No corpus was given. Name a file or a folder.")
    return [*map(Path, paths)]


@contextmanager
def opened(
    corpus: Any, targets: Sequence[PathLike | None], options: dict[str, Any], scheduler: Any = None
) -> Iterator[tuple[Tfidf, Texts]]:
    """Check the options and the outputs, and find the texts, before any long work starts."""
    options = {name: value for name, value in options.items() if value is not None}
    reading = Reading(
        **{
            field.name: str(options.pop(field.name))
            for field in fields(Reading)
            if field.name in options
        }
    )
    inputs = [
        path
        for name in ("stats", "vocabulary", "stop_words")
        if are_paths(path := options.get(name), True) and not isinstance(path, list | tuple)
    ]
    stats = options.pop("stats", None)
    Options.of(
        {name: value for name, value in options.items() if name not in ("vocabulary", "stop_words")}
    )
    with ExitStack() as stack:
        if are_paths(corpus, names_count=True):
            files = stack.enter_context(Corpus.of(corpus, reading))
            for target in targets:
                files.refuse_overwriting(target, inputs)
            texts: Texts = FileTexts(files)
            if scheduler is not None:
                from vocabtool.corpus.distributed import DaskFiles, connected

                texts = DaskFiles(files, stack.enter_context(connected(scheduler)))
        else:
            for target in targets:
                outputs.refuse_overwriting(target, inputs)
            is_table = hasattr(corpus, "columns")
            texts = as_texts(
                corpus[text_column(list(corpus.columns), reading.column, "the DataFrame")]
                if is_table
                else corpus
            )
        yield Tfidf.load(stats, **options) if stats else Tfidf(**options), texts


def counted(tfidf: Tfidf, texts: Texts, options: dict[str, Any]) -> Texts:
    """Read the texts, and fit on them unless there are saved statistics."""
    return tfidf.read(texts) if options.get("stats") else tfidf.fit(texts).read(None)
