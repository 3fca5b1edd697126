"""A loaded vocabulary: what its columns are for, where its words are, and where changed rows go."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, listed, quoted
from vocabtool.files import headers, lists
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Strings, sort_order
from vocabtool.vocabulary.cells import Cells, Layout
from vocabtool.vocabulary.change import Change, Rows, picked, shaped, word_column
from vocabtool.vocabulary.derive import LIST_COLUMNS, NEW_COLUMNS
from vocabtool.vocabulary.settings import ROLES, Settings
from vocabtool.words import Terms, cleaned, keys, match_keys

WORD_HEADERS = ["word", "wort", "term", "begriff", "lemma"]


def role(name: str) -> str:
    """The name of a column with a meaning, however it is spelled; any other name as it is."""
    simple = re.sub("^tri[-_]?grams?$", "trigrams", headers.header_key(name))
    return simple if simple in ROLES else name


def are_row_numbers(cells: Strings) -> bool:
    """Whether a column without a header is the index that pandas writes."""
    return bool(arrays.matches(cells, r"^\d{1,18}$").all())


def are_bad_flags(cells: Strings) -> Bools:
    """Of the column `shorten`."""
    return ~arrays.among(keys(cells), arrays.strings(["", "keep", "drop"]))


class Contents:
    """Columns go by their roles here: the word column is `word`, whatever the file calls it."""

    def __init__(
        self, place: str, cells: Cells, settings: Settings, rejected: Collection[str] = ()
    ) -> None:
        self.place, self.cells, self.settings, self.rejected = place, cells, settings, rejected
        self.is_new = not cells.header
        self.counter: str | None = None  # the column of running numbers, if there is one
        self.columns = self._name_columns()
        if settings.key and not self.is_new:
            self.settings = replace(
                settings, key=headers.choose(settings.key, self.columns, place, "column", "key")
            )
        self.word = word_column(self.settings, self.columns or NEW_COLUMNS)
        typed_lists = [self.columns[index] for index in cells.typed_lists()]
        self.lists = [*([] if settings.key else LIST_COLUMNS), *settings.lists, *typed_lists]
        cells.lists = [index for index, name in enumerate(self.columns) if name in self.lists]

    def _name_columns(self) -> list[str]:
        header = self.cells.header
        names = headers.column_names(header, self.place)
        if not self.settings.key and header:
            names = [role(name) for name in names]
            word = next(
                (found for wanted in WORD_HEADERS if (found := headers.named(wanted, names))), None
            )
            if word or (len(names) == 1 and names != ["lower"]):
                names[names.index(word) if word else 0] = "word"
            elif "lower" not in names:
                raise VocabtoolError(
                    f'{self.place}: no word column among {listed(names)}. Head one of them "word"; or, to extend '
                    "a table that is not a vocabulary, name its key column with --key."
                )
            headers.column_names(names, self.place)
        at = self.cells.unnamed_index()
        if at is not None and len(header) > 1 and len(self.cells):
            index = self.cells.column(at, self.sample(1000))
            if arrays.filled(index).any() and are_row_numbers(
                arrays.pick(index, arrays.filled(index))
            ):
                self.counter = names[at]
            elif "word" in names and "lower" not in names:
                words = self.cells.column(names.index("word"), self.sample(1000))
                names[at] = "lower" if arrays.equal(index, keys(words)).mean() > 0.5 else names[at]
        return names

    def __len__(self) -> int:
        return len(self.cells)

    def sample(self, size: int) -> I64:
        """All positions, or at most so many that are evenly spread."""
        return np.arange(0, len(self), (len(self) - 1) // size + 1 or 1)

    def column(self, name: str, rows: I64 | None = None) -> Strings:
        """Blank, if the table lacks it."""
        if name not in self.columns:
            return arrays.repeated("", len(self) if rows is None else len(rows))
        return self.cells.column(self.columns.index(name), rows)

    def rows(self, positions: I64 | None = None) -> Rows:
        """All, or some in ascending order."""
        return {name: self.column(name, positions) for name in self.columns or [self.word]}

    def require_words(self, command: str) -> None:
        if self.settings.key:
            raise VocabtoolError(
                f"{self.place}: this table has the key {quoted(self.settings.key)}, and {command} needs a vocabulary "
                "of words. Only extend, export, log and undo take such a table."
            )

    @cached_property
    def words(self) -> Strings:
        return self.column(self.word)

    @cached_property
    def identities(self) -> Strings:
        """Computed, since a stored key may be stale."""
        return self.settings.identities(self.words)

    @cached_property
    def is_sorted(self) -> bool:
        return len(self) < 2 or bool(
            arrays.to_numpy(pc.less_equal(self.identities[:-1], self.identities[1:])).all()
        )

    @cached_property
    def order(self) -> I64:
        return np.arange(len(self)) if self.is_sorted else sort_order(self.identities)

    @cached_property
    def _sorted(self) -> Strings:
        return self.identities if self.is_sorted else arrays.pick(self.identities, self.order)

    def _rank(self, wanted: Strings) -> I64:
        """How many rows sort before each identity."""
        if not len(self) or not len(wanted):
            return np.zeros(len(wanted), np.int64)
        return arrays.to_numpy(pc.search_sorted(self._sorted, wanted)).astype(np.int64)

    def find(self, wanted: Strings) -> I64:
        """The first row with each identity, or -1."""
        if not len(self):
            return np.full(len(wanted), -1)
        if len(wanted) > len(self) // 4:  # hashing all rows is faster than so many searches
            return arrays.index_in(wanted, self.identities)
        ranks = self._rank(wanted).clip(max=len(self) - 1)
        return np.where(
            arrays.equal(arrays.pick(self._sorted, ranks), wanted), self.order[ranks], -1
        )

    @cached_property
    def repeats(self) -> Bools:
        """Which rows have the word of an earlier row."""
        found = np.zeros(len(self), bool)
        if len(self) > 1:
            found[self.order[1:][arrays.equal(self._sorted[1:], self._sorted[:-1])]] = True
        return found & arrays.filled(self.identities)

    def items(self, name: str) -> tuple[Strings, I64]:
        """All that a list column holds, and each item's row."""
        if name not in self.columns or name not in self.lists:
            return arrays.strings([]), np.empty(0, np.int64)
        return lists.split(self.column(name))

    def variants(self) -> tuple[Strings, I64]:
        """Where case counts, a variant is a word of its own, and may have been rejected."""
        items, rows = self.items("variants")
        stays = ~(self.are_rejected(self.settings.identities(items)) & self.settings.case_sensitive)
        return arrays.pick(items, stays), rows[stays]

    def are_rejected(self, wanted: Strings) -> Bools:
        return arrays.among(wanted, self.settings.identities(arrays.strings(self.rejected)))

    def terms(self) -> Terms:
        self.require_words("TF-IDF")
        sensitive, words = self.settings.case_sensitive, self.words
        if sensitive:  # spellings from the time before it was
            words = arrays.concat([words, self.variants()[0]])
        flags = self.column("shorten") if "shorten" in self.columns else arrays.strings([])
        flagged = np.flatnonzero(arrays.filled(flags))
        flags = keys(arrays.pick(flags, flagged))
        keep, drop = (flagged[arrays.equal(flags, flag)] for flag in ("keep", "drop"))
        misreadings, misread = self.items("misreadings")
        return Terms(
            words,
            cleaned(words) if sensitive else self.identities,
            keep,
            drop,
            match_keys(misreadings, sensitive),
            misread,
            sensitive,
            self.settings.language,
            match_keys(arrays.strings(self.rejected), sensitive),
        )

    def kind(self, name: str, settings: Settings) -> str:
        if name in self.lists or name in settings.lists:
            return "list"
        return "number" if name == "length" and not settings.key else "text"

    def layout(self, change: Change) -> Layout:
        """Where a change puts each row, so that the table is sorted afterwards."""
        after, replaces, incoming = (
            shaped(change.after, change.columns),
            change.replaces,
            change.identities,
        )
        if incoming is None:
            incoming = self.settings.identities(after[self.word])
            order = sort_order(incoming)
            after, replaces, incoming = (
                picked(after, order),
                replaces[order],
                arrays.pick(incoming, order),
            )
        if self.counter in after:
            numbers = self.column(self.counter)
            numbers = arrays.pick(numbers, arrays.matches(numbers, r"^\d{1,18}$")).cast("int64")
            at = np.flatnonzero(~arrays.filled(after[self.counter]) & (replaces < 0))
            following = arrays.to_arrow(np.arange(len(at)) + arrays.to_numpy(numbers).max() + 1)
            after[self.counter] = arrays.replace(
                after[self.counter], at, following.cast(arrays.TEXT)
            )
        order = np.insert(self.order, self._rank(incoming), len(self) + np.arange(len(incoming)))
        stays = np.ones(len(self) + len(incoming), bool)
        stays[change.positions] = False
        sources = [
            self.columns.index(name) if name in self.columns else None for name in change.columns
        ]
        return Layout(
            [
                name if at is None else self.cells.header[at]
                for name, at in zip(change.columns, sources, strict=True)
            ],
            sources,
            [self.kind(name, change.settings) for name in change.columns],
            list(after.values()),
            change.positions,
            replaces,
            order[stays[order]] if len(change.positions) else order,
        )

    def written(self, change: Change) -> Iterator[bytes | memoryview]:
        """The file after a change."""
        return self.cells.written(
            self.layout(change), bool(self.settings.encoding and not change.settings.encoding)
        )

    def change(self, positions: I64, after: Rows, replaces: I64) -> Change:
        """A change of rows alone."""
        change = Change(
            list(self.columns), self.settings, positions, self.rows(positions), after, replaces
        )
        return change.without_idle_rows()
