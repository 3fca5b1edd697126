"""The derived columns. Each is a function from a Series of words to one value for each.

To add one, add a line to `DERIVED`. New vocabularies get it. An existing one gets it, for all its
words, from `vocabtool extend words.csv header.csv --add-columns`, where header.csv is the one line
`word,NAME`.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files import frames
from vocabtool.files.cells import is_list
from vocabtool.vocabulary.series import as_cells, clean_words, for_series, trigrams_of, word_keys
from vocabtool.vocabulary.settings import Settings
from vocabtool.words import stemmer

if TYPE_CHECKING:
    import pandas as pd

Holds: TypeAlias = Literal["text", "number", "list"]
Function: TypeAlias = Callable[["pd.Series"], Any]


class Derived(NamedTuple):
    function: Function
    holds: Holds  # its type in pandas and in Parquet


DERIVED = {
    "lower": Derived(word_keys, "text"),
    "length": Derived(lambda words: words.str.len(), "number"),
    "trigrams": Derived(lambda words: trigrams_of(word_keys(words)), "list"),
}


def stems(words: "pd.Series", language: str) -> "pd.Series":
    """The column `stem`, which is derived only once a language is set."""
    return for_series(stemmer(language))(word_keys(words))


def built_in(settings: Settings) -> dict[str, Function]:
    """The functions of the columns that vocabtool derives under these settings."""
    if settings.key_column:
        return {}
    names = [name for name in DERIVED if name not in settings.derived]  # a user's came first
    functions = {name: DERIVED[name].function for name in names}
    if settings.language:
        functions["stem"] = partial(stems, language=settings.language)
    return functions


@dataclass
class Deriver:
    """Runs the built-in functions, and those that a user has given to this call."""

    settings: Settings
    given: Mapping[str, Function] = field(default_factory=dict)
    gave_lists: set[str] = field(default_factory=set)  # those of `given` that did

    @property
    def functions(self) -> dict[str, Function]:
        return {**built_in(self.settings), **self.given}

    def compute(self, name: str, words: "pd.Series") -> "pd.Series":
        """A column's cells for these cleaned words, as text."""
        import pandas as pd

        values = self.functions[name](words.reset_index(drop=True).rename("word"))
        is_a_column = pd.api.types.is_list_like(values) and getattr(values, "ndim", 1) == 1
        values = pd.Series(values if is_a_column else [])
        if len(values) != len(words):
            raise VocabtoolError(
                f"The function for {quoted(name)} gets a Series of words, "
                "and must return one value for each."
            )
        if name in self.given and is_list(frames.series_as_array(values).type):
            self.gave_lists.add(name)
        return as_cells(values).set_axis(words.index)

    def fill(
        self, rows: "pd.DataFrame", word_column: str, names: Iterable[str] | None = None
    ) -> "pd.DataFrame":
        """The rows with the blanks of these derived columns filled; by default, of all."""
        rows = rows.copy()
        words = clean_words(rows[word_column])
        for name in self.functions if names is None else names:
            if name not in rows:
                continue
            is_blank = ((rows[name] == "") & (words != "")).to_numpy()
            if not is_blank.any():
                continue
            if is_blank.all():  # as in new rows, of which there may be millions
                rows[name] = self.compute(name, words).array
            else:
                rows.loc[is_blank, name] = self.compute(name, words[is_blank]).array
        return rows
