"""Whatever can serve as a vocabulary for reading: a `Vocabulary`, a file, a DataFrame or a list of words."""

import os
from pathlib import Path
from typing import Any

from vocabtool.files.formats.detect import Format, true_format
from vocabtool.native import arrays
from vocabtool.vocabulary import sources
from vocabtool.vocabulary.cells_typed import FrameCells, TableCells
from vocabtool.vocabulary.change import stacked
from vocabtool.vocabulary.contents import Contents, role
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.sources import Importing
from vocabtool.vocabulary.store import Store
from vocabtool.words import Terms, cleaned


def read_terms(vocabulary: Any) -> Terms:
    if isinstance(vocabulary, Terms):
        return vocabulary
    if hasattr(vocabulary, "load"):
        contents = vocabulary.load()
    elif is_table_file(vocabulary):
        contents = Store(vocabulary).load()
    elif hasattr(vocabulary, "columns"):
        contents = Contents("the vocabulary", FrameCells(vocabulary), Settings())
    else:
        return _from_input(list(vocabulary) if isinstance(vocabulary, dict) else vocabulary)
    contents.cells.require_sound()
    return contents.terms()


def is_table_file(vocabulary: Any) -> bool:
    if not isinstance(vocabulary, str | os.PathLike) or os.fspath(vocabulary).lower().endswith(
        ".gz"
    ):
        return False
    return true_format(Path(vocabulary)) in (Format.DELIMITED, Format.PARQUET)


def _from_input(vocabulary: Any) -> Terms:
    """Read as `extend` would read it."""
    empty, options, parts = Contents("", TableCells({}), Settings()), Importing(), []
    for given in sources.flattened([vocabulary]):
        for source in sources.choose_sources(
            sources.read_input(given, empty, options), empty, options, []
        ):
            columns = {role(name): index for name, index in source.others.items()} | {
                "word": source.word
            }
            parts.append({name: source.table.columns[index] for name, index in columns.items()})
    names = [
        name
        for name in ("word", "shorten", "misreadings")
        if name == "word" or any(name in part for part in parts)
    ]
    return Contents("the vocabulary", TableCells(stacked(parts, names)), Settings()).terms()


def read_words(path: Any) -> arrays.Strings:
    """The words of any file that `extend` reads, in order and without the blank ones."""
    words = _from_input(path).words
    return arrays.pick(words, arrays.filled(cleaned(words)))


def cache_folder(vocabulary: Any) -> Path | None:
    """A word list gets no folder beside it."""
    return Store(os.fspath(vocabulary)).folder / "cache" if is_table_file(vocabulary) else None
