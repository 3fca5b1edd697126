"""A vocabulary in other formats. A workbook also carries what `merge` needs to take it back."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, counted, require_version
from vocabtool.files import output
from vocabtool.files.formats import wordlists
from vocabtool.files.formats.detect import suffix
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.tables import Table
from vocabtool.interface import shell_words
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings, sort_order
from vocabtool.reports import Report
from vocabtool.vocabulary.cells_typed import typed_or_text
from vocabtool.vocabulary.change import Rows, picked
from vocabtool.vocabulary.columns import ROW_ID
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.derive import derived_names
from vocabtool.words import cleaned, keys

VERSION = 1  # of the hidden sheet
ENDINGS = [".ods", ".xlsx", ".csv", ".tsv", ".parquet", ".txt", ".dic"]
SORTED_AS = {
    "ß": "ss",
    "æ": "ae",
    "œ": "oe",
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ı": "i",
    "ё": "е",
    "ς": "σ",
}
_STAMP = re.compile(r"vocabtool export (\d+) of (.*)")


@dataclass(repr=False)
class ExportReport(Report):
    vocabulary: str
    output: str
    rows: int
    mergeable: bool = False
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        back = (
            f"Take it back with: {shell_words('vocabtool', 'merge', self.vocabulary, self.output)}"
        )
        return [
            f"{self.output}: {counted(self.rows, 'row')} written from {self.vocabulary}.",
            *self.notes,
            *[back] * self.mergeable,
        ]


def export(contents: Contents, path: Path) -> ExportReport:
    ending, report = suffix(path), ExportReport(contents.place, str(path), len(contents))
    if ending not in ENDINGS and path != output.STANDARD_STREAM:
        raise VocabtoolError(
            f"{path}: the ending names no format. Choose one of: {' '.join(ENDINGS)}."
        )
    contents.cells.require_sound()
    if ending in (".txt", ".dic"):
        report.rows = _write_words(contents, path)
    elif ending in (".ods", ".xlsx"):
        from vocabtool.files.formats.workbooks import require_room

        require_room(path, len(contents), len(contents.columns))
        output.write_sheet(path, *_sheets(contents))
        report.mergeable = not contents.settings.key
    else:
        rows = contents.rows() if contents.is_sorted else picked(contents.rows(), contents.order)
        output.write_sheet(
            path,
            Sheet(
                "",
                arrays.table(**(typed_columns(contents, rows) if ending == ".parquet" else rows)),
            ),
        )
    return report


def typed_columns(contents: Contents, rows: Rows) -> dict[str, pa.Array]:
    """With real lists, and the length as a number."""
    return {
        name: typed_or_text(cells, contents.kind(name, contents.settings))
        for name, cells in rows.items()
    }


def _write_words(contents: Contents, path: Path) -> int:
    variants, rows = contents.variants()
    ranks = np.empty(len(contents), np.int64)
    ranks[contents.order] = np.arange(len(contents))
    words = cleaned(
        arrays.pick(
            arrays.concat([contents.words, variants]),
            np.argsort(np.r_[ranks, ranks[rows]], kind="stable"),
        )
    )
    words = pc.unique(arrays.pick(words, arrays.filled(words)))
    is_hunspell, affixes = suffix(path) == ".dic", path.with_suffix(".aff")
    if (
        is_hunspell
        and (wordlists.hunspell_encoding(path) or "").upper() != "UTF-8"
        and affixes.exists()
    ):
        raise VocabtoolError(
            f"{affixes}: it does not say SET UTF-8, so Hunspell would misread {path}. Choose another name."
        )
    with output.output_file(path) as file:
        file.write(
            wordlists.render_hunspell(words) if is_hunspell else wordlists.render_list(words)
        )
        if is_hunspell and not affixes.exists():
            with output.output_file(affixes) as affix_file:
                affix_file.write(wordlists.HUNSPELL_AFFIXES)
    return len(words)


def dictionary_order(words: Strings) -> I64:
    """Ä beside A, as in DIN 5007-1."""
    lower = keys(words)
    at = np.flatnonzero(~arrays.to_numpy(pc.string_is_ascii(lower)))
    plain = pc.replace_substring_regex(
        pc.utf8_normalize(arrays.pick(lower, at), "NFD"), r"([\p{Latin}\p{Greek}е])\pM+", r"\1"
    )
    plain = pc.utf8_normalize(plain, "NFC")
    for letter, letters in SORTED_AS.items():
        plain = pc.replace_substring(plain, letter, letters)
    return sort_order(arrays.join([arrays.replace(lower, at, plain), lower, words], "\0"))


def _sheets(contents: Contents) -> list[Sheet]:
    rows, derived = (
        picked(contents.rows(), dictionary_order(contents.words)),
        derived_names(contents.settings),
    )
    own = {
        name: rows[name]
        for name in [contents.word, *rows]
        if name == contents.word or name not in derived
    }
    if contents.settings.key:
        return [Sheet("table", arrays.table(**rows))]
    mark = sha256(arrays.buffers(rows[contents.word])[0].data).hexdigest()[
        :4
    ]  # a row pasted from another export is new
    ids = arrays.join(
        [f"r{mark}-", arrays.to_arrow(np.arange(len(contents)) + 1).cast(arrays.TEXT)]
    )
    exported = own | {name: rows[name] for name in ["lower"] if name in rows}
    return [
        Sheet("vocabulary", arrays.table(**(own | rows | {ROW_ID: ids}))),
        hidden_sheet(contents, ids, exported),
    ]


def hidden_sheet(contents: Contents, ids: Strings, rows: Rows) -> Sheet:
    stamp = f"vocabtool export {VERSION} of {Path(contents.place).name.encode(errors='replace').decode()}"
    return Sheet("vocabtool export", arrays.table(**{stamp: ids} | rows), hidden=True)


@dataclass(frozen=True)
class Exported:
    """The hidden sheet of a workbook that came back."""

    table: Table
    vocabulary: str
    ids: Strings
    rows: Rows

    @classmethod
    def among(cls, tables: list[Table]) -> "Exported | None":
        for table in tables:
            if table.sheet and table.header and (stamp := _STAMP.fullmatch(table.header[0])):
                require_version(table.file, int(stamp[1]), VERSION)
                rows = {
                    name: table.columns[index] for name, index in table.names().items() if index
                }
                return cls(table, stamp[2], table.columns[0], rows)
        return None

    def is_named_for(self, contents: Contents) -> bool:
        return Path(self.vocabulary).stem == Path(contents.place).stem

    def shares_words_with(self, contents: Contents) -> bool:
        words = self.rows.get(contents.word, arrays.strings([]))
        return bool(
            2 * (contents.find(contents.settings.identities(words)) >= 0).sum() >= len(self.ids)
        )
