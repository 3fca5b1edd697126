"""`suggest`: the entries that some words are most likely misreadings of."""

from __future__ import annotations  # help() then shows the types by their short names

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from vocabtool.errors import VocabtoolError, counted
from vocabtool.files import output as outputs
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.frames import table_as_frame
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.reports import NOT_JSON, Report
from vocabtool.spelling.index import Index, Weights
from vocabtool.spelling.learning import learn
from vocabtool.vocabulary.suggestions import as_queries, require_top, suggestions
from vocabtool.vocabulary.terms import cache_folder, read_terms, read_words

if TYPE_CHECKING:
    import pandas as pd


@dataclass(repr=False)
class SuggestReport(Report):
    words: int
    entries: int
    table: pa.Table = field(metadata=NOT_JSON)

    def lines(self) -> list[str]:
        entries = counted(self.entries, "entry", "entries")
        return [f"{counted(self.words, 'word')} compared with {entries}"]

    def to_pandas(self) -> pd.DataFrame:
        """The rows of query, rank, word and score."""
        return table_as_frame(self.table)


def suggest(
    vocabulary: Any,
    words: str | Iterable[Any] = (),
    output: PathLike | None = None,
    *,
    source: PathLike | None = None,
    header: bool | None = None,
    top: int = 5,
    corpus: Any = None,
    column: str | int | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> SuggestReport:
    """Find the entries that each word is most likely a misreading of.

    Args:
        vocabulary: a `Vocabulary`, a path, a DataFrame or a list of words.
        words: one word or several.
        output: a file to write the table to; "-" is standard output.
        source: a word list or a table with more words.
        header: whether `source` has a header, where nothing in it shows that.
        top: how many entries to list for each word.
        corpus: the texts that the words come from: files or folders, a DataFrame, or texts as for
            `Tfidf.fit`. The ranking then goes by its word counts, and the confusions that it shows.
        column: the corpus's column of texts, by name or number.
        sheet: the corpus's sheet, by name or number.
        encoding: the corpus's encoding, where it is not found by itself.

    Returns:
        A report whose `to_pandas()` has the rows of query, rank, word and score. The score is 1 for
        the word itself, and falls with the cost of the misreading for each letter of the query.
    """
    require_top(top)
    queries = as_queries(words)
    if source:
        queries = arrays.concat([queries, read_words(source, header)])
    if output is not None:
        if not len(queries) and not source:
            raise VocabtoolError(
                f"There is no word to look for. Give some, or a file with {option('source')}."
            )
        outputs.require_table_name(output)
        vocabulary_file = vocabulary if isinstance(vocabulary, str | os.PathLike) else None
        outputs.refuse_overwriting(output, [source, vocabulary_file])
    reading = {"column": column, "sheet": sheet, "encoding": encoding}
    for name, value in reading.items():
        if value is not None and corpus is None:
            raise VocabtoolError(f"{option(name)} is for the corpus. Add {option('corpus')}.")

    index = Index(read_terms(vocabulary), cache_folder(vocabulary))
    if corpus is None:
        weights = index.usual_weights()
    else:
        weights = _weights_of_corpus(index, corpus, reading, output)
    table = suggestions(index, weights, queries, top)
    if output is not None:
        outputs.write_sheet(Path(output), Sheet("suggestions", table))
    return SuggestReport(words=len(queries), entries=len(index), table=table)


def _weights_of_corpus(
    index: Index, corpus: Any, reading: dict[str, Any], output: PathLike | None
) -> Weights:
    from vocabtool.corpus.opening import opened  # the engine is loaded only for a corpus

    with opened(corpus, reading | {"vocabulary": index.terms}, [output]) as (scorer, texts):
        texts.count(scorer.lookup)
        return learn(index, texts.tokens.spellings, texts.tokens.spelling_counts()).weights()
