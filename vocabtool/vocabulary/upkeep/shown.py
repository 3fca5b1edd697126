"""What `show` returns, and how it reads."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from vocabtool.errors import counted, listed, quoted
from vocabtool.files import lists
from vocabtool.interface import full_list, option
from vocabtool.reports import NOT_JSON, Report, aligned, percent
from vocabtool.vocabulary.columns import Columns

CELL_WIDTH = 80
CELL_LINES = 10  # of one cell, at most
EXCERPT = 60  # characters of a cell, in the line of a search
EXCERPTS = 3  # cells in that line
FOUND_AS = {
    "other capitals": "the same word with other capitals",
    "variant": "a variant of it",
    "form": "a form of it",
    "misreading": "a misreading of it",
    "plain spelling": "the same in plain spelling",
}


@dataclass(frozen=True)
class Entry:
    query: str
    found_as: str  # "word", "search", or a key of FOUND_AS
    word: str
    row: int  # in the file
    cells: dict[str, str]


@dataclass(frozen=True)
class Missing:
    query: str
    nearest: list[str]  # none for a rejected word


@dataclass(frozen=True, kw_only=True)
class Overview:
    entries: int
    filled: dict[str, int]  # for each column, its cells that are not blank
    rejected: int
    settings: dict[str, Any]
    last_change: str | None
    last_change_time: str | None


@dataclass(repr=False, kw_only=True)
class ShowReport(Report):
    vocabulary: str
    columns: Columns = field(metadata=NOT_JSON)
    entries: list[Entry] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    search: str | None = None
    matches: int | None = None  # of the search, also those beyond its limit
    overview: Overview | None = None

    @property
    def ok(self) -> bool:
        """Whether all that was looked for was found."""
        return not self.missing and self.matches != 0

    def lines(self) -> Iterator[str]:
        blocks = [*self._entry_blocks(), list(self._absent_lines()), list(self._search_lines())]
        if self.overview:
            blocks.append(list(self._overview_lines(self.overview)))
        for number, block in enumerate(filter(None, blocks)):
            if number:
                yield ""
            yield from block

    def _entry_blocks(self) -> Iterator[list[str]]:
        entries = [entry for entry in self.entries if entry.found_as != "search"]
        rows = Counter((entry.query, entry.word.lower(), entry.found_as) for entry in entries)
        for entry in entries:
            remarks = []
            if entry.found_as != "word":
                remarks.append(f"{quoted(entry.query)} is {FOUND_AS[entry.found_as]}")
            if rows[entry.query, entry.word.lower(), entry.found_as] > 1:
                remarks.append(f"row {entry.row:,}, one of several")
            title = f"{entry.word}  ({'; '.join(remarks)})" if remarks else entry.word
            yield [title, *self._cell_lines(entry.cells)]

    def _cell_lines(self, cells: dict[str, str]) -> Iterator[str]:
        """The editor's own cells come first."""
        own = self.columns.own
        others = [name for name in cells if name not in (*own, self.columns.word_column)]
        width = max(map(len, [*own, *others]), default=0)
        for name in [*own, *others]:
            first, *rest = _wrapped(cells[name], is_list=name in self.columns.lists)
            yield f"  {name:<{width}}  {first}".rstrip()
            yield from (f"  {'':<{width}}  {line}".rstrip() for line in rest)

    def _absent_lines(self) -> Iterator[str]:
        for word in self.rejected:
            yield f"{quoted(word)} was rejected."
        for missing in self.missing:
            if missing.query not in self.rejected:
                nearest = f" Nearest: {listed(missing.nearest)}." if missing.nearest else ""
                yield f"{quoted(missing.query)} is not in {self.vocabulary}.{nearest}"

    def _search_lines(self) -> Iterator[str]:
        if self.matches is None:
            return
        entries = [entry for entry in self.entries if entry.found_as == "search"]
        if not entries:
            yield f"No entry of {self.vocabulary} has {quoted(self.search)}."
        yield from aligned([[entry.word, self._excerpts(entry)] for entry in entries], "<")
        if self.matches > len(entries):
            yield (
                f"… and {self.matches - len(entries):,} more. "
                f"Search for a longer text, or raise {option('limit')}."
            )

    def _excerpts(self, entry: Entry) -> str:
        """A few cells, starting with those that have the text."""
        text = entry.query.lower()
        cells = entry.cells
        having = [name for name in cells if text in cells[name].lower()]
        having = [name for name in having if name in self.columns.own]
        filled = [name for name in self.columns.own if cells[name]]
        names = list(dict.fromkeys([*having, *filled]))[:EXCERPTS]
        return "  ".join(f"{name}: {_around(cells[name], text)}" for name in names)

    def _overview_lines(self, overview: Overview) -> Iterator[str]:
        entries = counted(overview.entries, "entry", "entries")
        yield f"{self.vocabulary}: {entries}, {counted(overview.rejected, 'rejected word')}"
        width = max(map(len, ["column", *overview.filled]))
        table = [[f"{'column':<{width}}", "filled", ""]]
        for name, filled in overview.filled.items():
            table.append([f"{name:<{width}}", f"{filled:,}", percent(filled, overview.entries)])
        yield from (f"  {line}" for line in aligned(table))
        yield f"Settings: {'; '.join(self._settings())}."
        if overview.last_change_time:
            minute = overview.last_change_time[:16].replace("T", " ")
            yield f"Last change: {minute}  {overview.last_change}"
        else:
            yield "Last change: none is on record here."

    def _settings(self) -> Iterator[str]:
        settings = self.columns.settings
        if settings.key_column:
            yield f"the key is {quoted(settings.key_column)}"
        else:
            yield "capitals count" if settings.case_sensitive else "capitals do not count"
            yield f"language {settings.language}" if settings.language else "no language"
        if settings.compounds:
            yield "compounds of entries count as known"
        if settings.derived:
            yield f"your functions compute {listed(settings.derived)}"
        if settings.encoding:
            yield f"encoding {settings.encoding}"


def _wrapped(cell: str, is_list: bool) -> list[str]:
    items = lists.split_cell(cell)
    if is_list and len(cell) > CELL_WIDTH:
        cell = " | ".join(items)
    lines = []
    for paragraph in cell.split("\n"):
        lines += textwrap.wrap(paragraph, CELL_WIDTH, break_on_hyphens=False) or [""]
    if len(lines) <= CELL_LINES:
        return lines
    size = counted(len(items), "item") if is_list else counted(len(cell), "character")
    return [*lines[:CELL_LINES], f"… {size} in all. See {full_list('entries')}."]


def _around(cell: str, text: str) -> str:
    """The cell on one line, cut to the part with the text."""
    cell = " ".join(cell.split())
    start = max(min(cell.lower().find(text) - EXCERPT // 3, len(cell) - EXCERPT), 0)
    before = "…" if start else ""
    after = "…" if start + EXCERPT < len(cell) else ""
    return before + cell[start : start + EXCERPT] + after
