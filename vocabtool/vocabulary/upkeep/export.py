"""A vocabulary in other formats. A workbook also carries what `merge` needs to take it back."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import pandas as pd

from vocabtool.errors import VocabtoolError, counted
from vocabtool.files import frames, output
from vocabtool.files.formats import wordlists
from vocabtool.files.formats.detect import suffix
from vocabtool.files.formats.sheets import Sheet
from vocabtool.interface import command
from vocabtool.reports import Report
from vocabtool.vocabulary.columns import ROW_ID
from vocabtool.vocabulary.intake.exported import hidden_sheet
from vocabtool.vocabulary.series import as_cells, clean_words, word_keys
from vocabtool.vocabulary.storage.stored import Stored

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
    vocabulary.cells.require_sound()
    report = ExportReport(vocabulary.place, str(path), len(vocabulary))
    if ending in (".txt", ".dic"):
        words = _all_spellings(vocabulary)
        _write_words(words, path)
        report.rows = len(words)
    elif ending in (".ods", ".xlsx"):
        from vocabtool.files.formats.workbooks import require_room

        require_room(path, len(vocabulary), len(vocabulary.columns.names))
        output.write_sheet(path, *_sheets(vocabulary))
        report.mergeable = not vocabulary.settings.key_column
    else:
        order = None if vocabulary.key_index.is_sorted else vocabulary.key_index.order
        table = vocabulary.table(typed=ending == ".parquet", order=order)
        output.write_sheet(path, Sheet("", table))
    return report


def _all_spellings(vocabulary: Stored) -> pd.Series:
    """Each word in the vocabulary's order, followed by its variants."""
    variants, positions = vocabulary.variants()
    ranks = vocabulary.key_index.ranks
    words = pd.concat(
        [vocabulary.words.set_axis(ranks), frames.as_series(variants, ranks[positions])]
    )
    words = clean_words(words.sort_index(kind="stable"))
    return pd.Series(words[words != ""].unique())


def _write_words(words: pd.Series, path: Path) -> None:
    lines = frames.series_as_text(words)
    if suffix(path) != ".dic":
        with output.output_file(path) as file:
            file.write(wordlists.render_list(lines))
        return
    affixes = path.with_suffix(".aff")
    if affixes.exists() and (wordlists.hunspell_encoding(path) or "").upper() != "UTF-8":
        raise VocabtoolError(
            f"{affixes}: it does not say SET UTF-8, so Hunspell would misread {path}. "
            "Choose another name."
        )
    with output.output_file(path) as file:
        file.write(wordlists.render_hunspell(lines))
        if not affixes.exists():
            with output.output_file(affixes) as affix_file:
                affix_file.write(wordlists.HUNSPELL_AFFIXES)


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
    # The ids differ from another export's, so that a row pasted from there counts as new.
    mark = sha256("".join(rows[word_column].tolist()).encode()).hexdigest()[:4]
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
