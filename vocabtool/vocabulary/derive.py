"""The derived columns. Each is one function from a column of words to a column of text."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files import lists
from vocabtool.files.cells import column_as_text, combined, is_list
from vocabtool.files.frames import as_series, series_as_array
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.native.threads import in_parts
from vocabtool.vocabulary.settings import Settings
from vocabtool.words import stemmer

Generator: TypeAlias = Callable[[Strings, Strings], Strings]  # of the cleaned words and their keys

NEW_COLUMNS = ["lower", "word", "length", "trigrams", "variants"]
LIST_COLUMNS = ["trigrams", "variants", "misreadings"]


def generators(settings: Settings) -> dict[str, Generator]:
    if settings.key:
        return {}
    built_in: dict[str, Generator] = {
        "lower": lambda words, keys: keys,
        "length": lambda words, keys: pc.utf8_length(words).cast(arrays.TEXT),
        "trigrams": lambda words, keys: in_parts(trigrams, keys, 1 << 17),
    }
    if language := settings.language:
        built_in["stem"] = lambda words, keys: stemmer(language)(keys)
    return built_in


def derived_names(settings: Settings) -> list[str]:
    return [*generators(settings), *settings.derived]


def trigrams(keys: Strings) -> Strings:
    """wel|ell|lle for welle. A key holds no line end, so one can mark where each ends."""
    codes = arrays.code_points(arrays.as_str(arrays.join([keys, "\n"])) + "  ")
    is_end = codes == ord("\n")
    at = np.flatnonzero(~(is_end[:-4] | is_end[1:-3] | is_end[2:-2]))
    grams = (
        np.lib.stride_tricks.sliding_window_view(codes, 4)[at]
        if len(at)
        else np.empty((0, 4), codes.dtype)
    )
    grams[:, 3] = np.where(grams[:, 3] == ord("\n"), ord("\n"), ord("|"))
    data = np.frombuffer(arrays.from_code_points(grams).encode(), np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    long_enough = arrays.to_numpy(pc.utf8_length(keys)) >= 3
    cells = arrays.concat([arrays.strings([""]), arrays.spans(data, np.r_[0, ends + 1][:-1], ends)])
    cells = arrays.pick(cells, np.cumsum(long_enough) * long_enough)
    return arrays.patch(cells, arrays.holds_byte(keys, b"|\\"), _escaped_trigrams, keys)


def _escaped_trigrams(key: str) -> str:
    return lists.join_cell(key[at : at + 3] for at in range(len(key) - 2))


class UserFunctions:
    """Users' own generators: each takes a Series of words and gives one value for each."""

    def __init__(self, functions: Mapping[str, Callable[..., Any]]) -> None:
        self.generators: dict[str, Generator] = {
            name: self._wrapped(name, functions[name]) for name in functions
        }
        self.lists: set[str] = set()  # the names whose function gave lists

    def _wrapped(self, name: str, function: Callable[..., Any]) -> Generator:
        def generate(words: Strings, keys: Strings) -> Strings:
            import pandas as pd

            values = function(as_series(words).rename("word"))
            if not pd.api.types.is_list_like(values) or len(values := pd.Series(values)) != len(
                words
            ):
                raise VocabtoolError(
                    f"The function for {quoted(name)} gets a Series of words, and must return one value for each."
                )
            column = combined(series_as_array(values))
            if is_list(column.type):
                self.lists.add(name)
            return column_as_text(column)[0]

        return generate
