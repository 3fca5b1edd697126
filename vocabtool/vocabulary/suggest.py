"""The entries nearest to a word: candidates by shared tri-grams, ranked by an edit distance that knows OCR."""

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
from vocabtool.native import arrays
from vocabtool.reports import NOT_JSON, Report
from vocabtool.spelling.index import Index
from vocabtool.vocabulary.sources import word_list
from vocabtool.vocabulary.terms import cache_folder, read_terms, read_words

if TYPE_CHECKING:
    import pandas as pd

MOST_TOP = 1000


@dataclass(repr=False)
class SuggestReport(Report):
    words: int
    entries: int
    table: pa.Table = field(metadata=NOT_JSON)

    def lines(self) -> list[str]:
        return [
            f"{counted(self.words, 'word')} compared with {counted(self.entries, 'entry', 'entries')}"
        ]

    def to_pandas(self) -> "pd.DataFrame":
        return table_as_frame(self.table)


def suggest(
    vocabulary: Any,
    words: str | Iterable[Any] = (),
    output: PathLike | None = None,
    *,
    source: PathLike | None = None,
    top: int = 5,
) -> SuggestReport:
    """The nearest entries to each word, and to those in the file `source`, as rows of query, rank, word and score.

    The score is 1 for the word itself, and falls with the cost of the misreading for each letter of the query.
    """
    require_whole("top", top, 1)
    if top > MOST_TOP:
        raise VocabtoolError(f"--top cannot be {top:,}. The limit is {MOST_TOP:,}.")
    queries = arrays.concat(
        [
            word_list([words] if isinstance(words, str) else words),
            *([read_words(source)] if source else []),
        ]
    )
    if output is not None:
        if not len(queries) and not source:
            raise VocabtoolError("There is no word to look for. Give some, or a file with --from.")
        outputs.require_table_name(output)
        outputs.refuse_overwriting(
            output, [source, vocabulary if isinstance(vocabulary, str | os.PathLike) else None]
        )
    index = Index(read_terms(vocabulary), cache_folder(vocabulary))
    rows, cost = index.nearest(queries, top)
    query, rank = np.nonzero(rows >= 0)
    letters = arrays.to_numpy(pc.utf8_length(queries))[query]
    table = arrays.table(
        query=arrays.pick(queries, query),
        rank=rank + 1,
        word=arrays.pick(index.terms.words, rows[query, rank]),
        score=np.exp(-cost[query, rank] / (6.0 * letters)).round(4),
    )
    if output is not None:
        outputs.write_sheet(Path(output), Sheet("suggestions", table))
    return SuggestReport(len(queries), len(index.rows), table)
