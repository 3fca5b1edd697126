"""A vocabulary in other formats. A workbook also carries what `merge` needs to take it back."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from vocabtool.errors import VocabtoolError, counted
from vocabtool.files import frames, output
from vocabtool.files.cells import is_text
from vocabtool.files.formats import wordlists
from vocabtool.files.formats.detect import suffix
from vocabtool.files.formats.sheets import Sheet
from vocabtool.interface import command
from vocabtool.reports import Report
from vocabtool.vocabulary.columns import ROW_ID
from vocabtool.vocabulary.intake.exported import hidden_sheet
from vocabtool.vocabulary.series import as_cells, clean_words, word_keys
from vocabtool.vocabulary.storage.store import Store
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.storage.typed_cells import ParquetCells
from vocabtool.vocabulary.upkeep.dictionaries import dictionary_files, require_no_source

ENDINGS = [".ods", ".xlsx", ".csv", ".tsv", ".parquet", ".txt", ".dic"]
ACCENTED = r"([\p{Latin}\p{Greek}е])\pM+"  # in NFD. Other scripts' marks make letters of their own.
SORTED_AS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"}


@dataclass(repr=False)
class ExportReport(Report):
    vocabulary: str
    output: str
    rows: int
    mergeable: bool = False
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        written = f"{self.output}: {counted(self.rows, 'row')} written from {self.vocabulary}."
        lines = [written, *self.notes]
        if self.mergeable:
            lines.append(f"Take it back with: {command('merge', self.vocabulary, self.output)}")
        return lines


def export(vocabulary: Stored, path: Path) -> ExportReport:
    ending = suffix(path)
    if ending not in ENDINGS and path != output.STANDARD_STREAM:
        raise VocabtoolError(
            f"{path}: the ending names no format. Choose one of: {' '.join(ENDINGS)}."
        )
    output.refuse_overwriting(path, [vocabulary.place], as_export=True)
    if ending == ".dic":
        require_no_source(path, Path(vocabulary.place))
    vocabulary.cells.require_sound()
    report = ExportReport(vocabulary.place, str(path), len(vocabulary))
    if ending in (".txt", ".dic"):
        words = _all_spellings(vocabulary)
        report.notes = _write_words(words, path, vocabulary)
        report.rows = len(words)
    elif ending in (".ods", ".xlsx"):
        from vocabtool.files.formats.workbooks import require_room

        require_room(path, len(vocabulary), len(vocabulary.columns.names))
        report.notes = output.write_sheet(path, *_sheets(vocabulary), for_people=True)
        report.mergeable = not vocabulary.settings.key_column
    else:
        order = None if vocabulary.key_index.is_sorted else vocabulary.key_index.order
        table = vocabulary.table(typed=ending == ".parquet", order=order)
        if ending == ".parquet":
            table = _with_stored_types(table, vocabulary, order)
        report.notes = output.write_sheet(path, Sheet("", table), for_people=True)
    return report


def _with_stored_types(table: pa.Table, vocabulary: Stored, order: np.ndarray | None) -> pa.Table:
    """A Parquet vocabulary's columns as they are, but for words, and lists and numbers in text."""
    if not isinstance(vocabulary.cells, ParquetCells):
        return table
    for index, name in enumerate(table.column_names):
        stored = vocabulary.cells.values(index, order)
        is_spelled_out = is_text(stored.type) and vocabulary.columns.holds(name) != "text"
        if is_spelled_out or name == vocabulary.word_column:
            continue
        table = table.set_column(index, name, stored)
    return table


def _all_spellings(vocabulary: Stored) -> pd.Series:
    """Each word in the vocabulary's order, followed by its variants and its forms."""
    ranks = vocabulary.key_index.ranks
    parts = [vocabulary.words.set_axis(ranks)]
    for items, positions in (vocabulary.variants(), vocabulary.forms):
        parts.append(frames.as_series(items, ranks[positions]))
    words = pd.concat(parts)
    words = clean_words(words.sort_index(kind="stable"))
    return pd.Series(words[words != ""].unique())


def _write_words(words: pd.Series, path: Path, vocabulary: Stored) -> list[str]:
    """Returns the notes of `Outputs`."""
    if suffix(path) == ".dic":
        contents = dictionary_files(path, words, vocabulary)
    else:
        contents = {path: wordlists.render_list(frames.series_as_text(words))}
    with output.Outputs(for_people=True) as outputs:
        for target, content in contents.items():
            with outputs.open(target) as file:
                file.write(content)
    return outputs.notes


def dictionary_order(words: pd.Series) -> pd.Index:
    """Their labels, with Ä beside A as in DIN 5007-1."""
    lower = word_keys(words)
    plain = lower[lower.str.contains(r"[^\x00-\x7f]")].str.normalize("NFD")
    plain = plain.str.replace(ACCENTED, r"\1", regex=True).str.normalize("NFC")
    for letter, letters in SORTED_AS.items():
        plain = plain.str.replace(letter, letters)
    plain = plain.reindex(lower.index).fillna(lower)
    return (plain + "\0" + lower + "\0" + words).sort_values(kind="stable").index


def _sheets(vocabulary: Stored) -> list[Sheet]:
    word_column = vocabulary.word_column
    rows = vocabulary.rows().loc[dictionary_order(vocabulary.words)].reset_index(drop=True)
    if vocabulary.settings.key_column:
        return [Sheet("table", frames.frame_as_table(rows))]
    # The ids differ from another export's, so that a row pasted from there counts as new,
    # and so that what was merged from that export is not held against this one.
    last_change = Store(vocabulary.place).journal.last_number()
    mark = sha256("".join([str(last_change), *rows[word_column].tolist()]).encode()).hexdigest()[:4]
    ids = f"r{mark}-" + as_cells(pd.Series(rows.index + 1))
    editable = [word_column, *(name for name in vocabulary.columns.editable if name != word_column)]
    derived = [name for name in rows if name not in editable]
    visible = rows[editable + derived].assign(**{ROW_ID: ids})
    # `lower` is remembered too, so that a merge notices a correction in the wrong column.
    remembered = rows[[*editable, "lower"] if "lower" in derived else editable]
    return [
        Sheet("vocabulary", frames.frame_as_table(visible)),
        hidden_sheet(vocabulary, ids, remembered),
    ]
