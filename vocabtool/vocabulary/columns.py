"""Which column of a vocabulary is for what."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import pyarrow as pa

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files.headers import header_key
from vocabtool.vocabulary.derive import DERIVED, Holds, built_in
from vocabtool.vocabulary.series import word_keys
from vocabtool.vocabulary.settings import Settings
from vocabtool.words import clean

if TYPE_CHECKING:
    import pandas as pd

WORD_HEADERS = ["word", "wort", "term", "begriff", "lemma"]
WORD_OR_KEY_HEADERS = [*WORD_HEADERS, "lower"]  # a table may have nothing but keys
NEW_COLUMNS = list(dict.fromkeys(["lower", "word", *DERIVED, "variants"]))  # of a new vocabulary
LIST_COLUMNS = ["variants", "forms", "misreadings"]  # that editors fill
ROLES = [*NEW_COLUMNS, "stem", "shorten", "forms", "misreadings"]  # all columns with a meaning

# The columns that we add to the sheets that we write. They never enter a vocabulary.
SHEET_ONLY = "vocabtool "
DECISION, NEAREST, ROW_ID = "vocabtool decision", "vocabtool nearest", "vocabtool id"
DECISIONS = ["add", "reject", "misreading", "form"]
LISTED_UNDER = {"misreading": "misreadings", "form": "forms"}  # the entry's column, by decision


@dataclass(frozen=True)
class Columns:
    """Columns go by their roles: the word column is `word`, whatever the file calls it.

                lower  word  length  trigrams  variants  note
    derived       x            x        x
    editable            x                         x       x
    own                                           x       x
    lists                               x         x
    """

    names: list[str]  # none, in a file that does not exist yet
    settings: Settings
    counter: str | None = None  # the running numbers of pandas' index, if the file has them
    typed_lists: Sequence[str] = ()  # those that Parquet or pandas knows to be lists
    typed_values: Sequence[str] = ()  # those that it knows to be numbers, dates and the like
    # What the values were that a change brings. A new column gets that type, if the table has any.
    brought_types: Mapping[str, pa.DataType] = field(default_factory=dict, compare=False)

    @property
    def word_column(self) -> str:
        """The column that rows are known by."""
        if self.settings.key_column:
            return self.settings.key_column
        return "lower" if self.names and "word" not in self.names else "word"

    @property
    def derived(self) -> list[str]:
        """Those that are computed from the word, whether or not the table has them."""
        return [*built_in(self.settings), *self.settings.derived]

    @property
    def editable(self) -> list[str]:
        """Those that are not computed from the word."""
        derived = self.derived
        return [name for name in self.names if name == self.word_column or name not in derived]

    @property
    def own(self) -> list[str]:
        """The editor's own columns: what they have to say about each word."""
        return [name for name in self.editable if name not in (self.word_column, self.counter)]

    @property
    def lists(self) -> list[str]:
        """Those that hold lists, whether or not the table has them."""
        derived = [name for name in DERIVED if DERIVED[name].holds == "list"]
        ours = [] if self.settings.key_column else [*derived, *LIST_COLUMNS]
        return [*ours, *self.settings.lists, *self.typed_lists]

    def takes_several(self, name: str) -> bool:
        """Whether a cell may have several values, as `bay|cove` has."""
        is_flag = name == "shorten" and not self.settings.key_column
        return name != self.word_column and not is_flag and name not in self.typed_values

    def holds(self, name: str) -> Holds:
        if name in self.lists:
            return "list"
        if name in self.settings.numbers:
            return "number"
        if name in self.settings.truth_values:
            return "truth value"
        return DERIVED[name].holds if name in DERIVED and not self.settings.key_column else "text"

    def adding(self, names: Iterable[str]) -> "Columns":
        """With those of the names that it lacks, at the end."""
        return replace(self, names=list(dict.fromkeys([*self.names, *names])))


def role(name: str) -> str:
    """The name of a column with a meaning, however it is spelled; any other name as it is."""
    simple = re.sub("^tri[-_]?grams?$", "trigrams", header_key(name))
    return simple if simple in ROLES else name


def roles(names: Iterable[str], settings: Settings) -> list[str]:
    """`role` of a table's columns. Those of a user's function keep the names that it has."""
    if settings.key_column:
        return list(names)
    return [name if name in settings.derived else role(name) for name in names]


def is_sheet_only(name: str) -> bool:
    return name.lower().startswith(SHEET_ONLY)


def require_free_names(derived: Iterable[str]) -> None:
    for name in derived:
        is_taken = header_key(name) in set(ROLES) - {"forms"}  # a function may compute those
        if is_taken or name != clean(name) or is_sheet_only(name):
            raise VocabtoolError(
                f"A derived column cannot be named {quoted(name)}. Choose another name."
            )


def bad_flags(shorten: "pd.Series") -> "pd.Series":
    """The cells of the column `shorten` that are neither keep nor drop nor blank."""
    return shorten[~word_keys(shorten).isin(["", "keep", "drop"])]
