"""The derived columns. Each is a function from a Series of words to one value for each.

To add one, add a line to `DERIVED`. New vocabularies get it. An existing one gets it, for all its
words, from `vocabtool extend words.csv header.csv --add-columns`, where header.csv is the one line
`word,NAME`.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import pyarrow as pa

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files import frames, interchange
from vocabtool.files.cells import is_list
from vocabtool.files.objects import require_known_cells
from vocabtool.vocabulary.series import as_cells, clean_words, for_series, trigrams_of, word_keys
from vocabtool.vocabulary.settings import Settings
from vocabtool.words import stemmer

if TYPE_CHECKING:
    import pandas as pd

Holds: TypeAlias = Literal["text", "number", "truth value", "list"]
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
    types: dict[str, pa.DataType] = field(default_factory=dict)  # of what `given` returned

    @property
    def functions(self) -> dict[str, Function]:
        return {**built_in(self.settings), **self.given}

    def compute(self, name: str, words: "pd.Series") -> "pd.Series":
        """A column's cells for these cleaned words, as text."""
        numbered = words.reset_index(drop=True).rename("word")
        values = _for_each_word(self.functions[name](numbered), numbered, name)
        if name in self.given and values.notna().any():
            self.types[name] = frames.series_as_array(values).type
        return as_cells(values).set_axis(words.index)

    def remembering_types(self, settings: Settings) -> Settings:
        """With what the given functions have returned, which a text file cannot tell."""

        def with_those(names: list[str], have_type: Callable[[pa.DataType], bool]) -> list[str]:
            return sorted({*names, *(name for name in self.types if have_type(self.types[name]))})

        return replace(
            settings,
            lists=with_those(settings.lists, is_list),
            numbers=with_those(settings.numbers, _is_number),
            truth_values=with_those(settings.truth_values, pa.types.is_boolean),
        )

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


def _is_number(arrow_type: pa.DataType) -> bool:
    return pa.types.is_integer(arrow_type) or pa.types.is_floating(arrow_type)


def _for_each_word(result: Any, words: "pd.Series", name: str) -> "pd.Series":
    """What a function has returned, in the order of the words."""
    import pandas as pd

    if isinstance(result, pd.Series):
        values = _aligned(result, words)
    else:
        result = interchange.as_pandas(result)
        is_a_column = pd.api.types.is_list_like(result, allow_sets=False)
        values = pd.Series(result if is_a_column and getattr(result, "ndim", 1) == 1 else [])
        if isinstance(result, Mapping):
            values = _aligned(values, words)
    if len(values) != len(words):
        raise VocabtoolError(
            f"The function for {quoted(name)} gets a Series of words, "
            "and must return one value for each."
        )
    require_known_cells(values, f"A value of the function for {quoted(name)}")
    return values


def _aligned(values: "pd.Series", words: "pd.Series") -> "pd.Series":
    """By the words' index, or by the words themselves. Any other index says nothing."""
    if values.index.equals(words.index) or not values.index.is_unique:
        return values
    for labels in (words.index, words):
        if values.index.isin(labels).all():
            if values.dtype.kind in "biu":  # they would turn to floats around a missing value
                values = values.convert_dtypes()
            return values.reindex(labels)
    return values
