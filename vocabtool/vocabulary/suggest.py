"""The entries nearest to some words. `spelling/` finds them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, counted, require_whole
from vocabtool.files import output as outputs
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.frames import table_as_frame
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.reports import NOT_JSON, Report
from vocabtool.spelling.index import Index
from vocabtool.vocabulary.intake.inputs import word_list
from vocabtool.vocabulary.terms import cache_folder, read_terms, read_words

if TYPE_CHECKING:
    import pandas as pd

MOST_TOP = 1000
SCORE_SCALE = 6.0  # the cost for each letter, in nats, at which a score has fallen to 1/e


@dataclass(repr=False)
class SuggestReport(Report):
    words: int
    entries: int
    table: pa.Table = field(metadata=NOT_JSON)

    def lines(self) -> list[str]:
        entries = counted(self.entries, "entry", "entries")
        return [f"{counted(self.words, 'word')} compared with {entries}"]

    def to_pandas(self) -> "pd.DataFrame":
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
) -> SuggestReport:
    """Find the entries that each word is most likely a misreading of.

    Args:
        vocabulary: a `Vocabulary`, a path, a DataFrame or a list of words.
        words: one word or several.
        output: a file to write the table to; "-" is standard output.
        source: a word list or a table with more words.
        header: whether `source` has a header, where nothing in it shows that.
        top: how many entries to list for each word.

    Returns:
        A report whose `to_pandas()` has the rows of query, rank, word and score. The score is 1 for
        the word itself, and falls with the cost of the misreading for each letter of the query.
    """
    require_whole("top", top, 1)
    if top > MOST_TOP:
        raise VocabtoolError(f"{option('top')} cannot be {top:,}. The limit is {MOST_TOP:,}.")
    queries = word_list(
        [words] if isinstance(words, str) or hasattr(words, "iloc") else words
    ).columns[0]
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
    index = Index(read_terms(vocabulary), cache_folder(vocabulary))
    table = _suggestions(index, queries, top)
    if output is not None:
        outputs.write_sheet(Path(output), Sheet("suggestions", table))
    return SuggestReport(words=len(queries), entries=len(index.rows), table=table)


def _suggestions(index: Index, queries: Strings, top: int) -> pa.Table:
    rows, costs = index.nearest(queries, top)
    query, rank = np.nonzero(rows >= 0)
    letters = arrays.to_numpy(pc.utf8_length(queries))[query]
    return arrays.table(
        query=arrays.pick(queries, query),
        rank=rank + 1,
        word=arrays.pick(index.terms.words, rows[query, rank]),
        score=np.exp(-costs[query, rank] / (SCORE_SCALE * letters)).round(4),
    )
