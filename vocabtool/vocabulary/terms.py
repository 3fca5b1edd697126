"""Any vocabulary as the engines need it: a `Vocabulary`, a file, a DataFrame or a list of words.

This needs no pandas, so that `shorten` starts quickly.
"""

import os
from pathlib import Path
from typing import Any

import numpy as np

from vocabtool.errors import VocabtoolError
from vocabtool.files import headers, interchange, lists
from vocabtool.files.formats.decoding import without_encoding_option
from vocabtool.files.formats.detect import Format, true_format
from vocabtool.files.formats.hunspell import Row
from vocabtool.files.protection import has_vocabulary_folder
from vocabtool.files.tables import Table
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.vocabulary.columns import WORD_OR_KEY_HEADERS, role
from vocabtool.vocabulary.intake import inputs, pairs
from vocabtool.vocabulary.intake.inputs import Importing, WordTable
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.storage.store import Store
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.storage.typed_cells import FrameCells
from vocabtool.words import Terms, cleaned, keys, match_keys


def read_terms(vocabulary: Any) -> Terms:
    if isinstance(vocabulary, Terms):
        return vocabulary
    vocabulary = interchange.as_pandas(vocabulary)
    if hasattr(vocabulary, "load"):
        return stored_terms(vocabulary.load())
    if is_table_file(vocabulary):
        stored = Store(vocabulary).load()
        is_foreign = not has_vocabulary_folder(Path(vocabulary))
        if is_foreign and pairs.lemma_header(stored.cells.header):
            return _from_input(vocabulary)
        return stored_terms(stored)
    if hasattr(vocabulary, "columns") and hasattr(vocabulary, "iloc"):
        return stored_terms(Stored("the vocabulary", FrameCells(vocabulary), Settings()))
    return _from_input(list(vocabulary) if isinstance(vocabulary, dict) else vocabulary)


def read_words(given: Any, header: bool | None = None) -> Strings:
    """The words of anything that `extend` reads, in order and without the blank ones."""
    words = _column(_word_tables(given, header), "word")
    return arrays.pick(words, arrays.filled(cleaned(words)))


def is_table_file(vocabulary: Any) -> bool:
    """Whether `extend` could change it."""
    if not isinstance(vocabulary, str | os.PathLike):
        return False
    path = Path(vocabulary)
    is_packed = path.name.lower().endswith(".gz")
    return not is_packed and true_format(path) in (Format.DELIMITED, Format.PARQUET)


def cache_folder(vocabulary: Any) -> Path | None:
    """A word list gets no folder beside it."""
    return Store(vocabulary).folder / "cache" if is_table_file(vocabulary) else None


def stored_terms(stored: Stored) -> Terms:
    stored.cells.require_sound()
    stored.require_words("TF-IDF")
    case_sensitive = stored.settings.case_sensitive
    words = stored.strings(stored.word_column)
    if case_sensitive:  # variants are spellings from the time before it was
        words = arrays.concat([words, stored.variants()[0]])
    has_flags = "shorten" in stored.columns.names
    keep, drop = _flagged(stored.strings("shorten") if has_flags else arrays.strings([]))
    forms, form_of = stored.forms
    misreadings, misread = stored.list_items("misreadings")
    return Terms(
        words=words,
        keys=cleaned(words) if case_sensitive else stored.key_index.keys,
        keep=keep,
        drop=drop,
        forms=match_keys(forms, case_sensitive),
        form_of=form_of,
        misreadings=match_keys(misreadings, case_sensitive),
        misread=misread,
        case_sensitive=case_sensitive,
        language=stored.settings.language,
        compounds=bool(stored.settings.compounds),
        rejected=match_keys(arrays.strings(stored.rejected), case_sensitive),
    )


def _from_input(given: Any) -> Terms:
    sources = _word_tables(given)
    dictionaries = [source.table.dictionary for source in sources if source.table.dictionary]
    words = _column(sources, "word")
    keep, drop = _flagged(_column(sources, "shorten"))
    forms, form_of = lists.split(lists.from_python_syntax(_column(sources, "forms")))
    misreadings, misread = lists.split(_column(sources, "misreadings"))
    return Terms(
        words=words,
        keys=keys(words),
        keep=keep,
        drop=drop,
        forms=keys(forms),
        form_of=form_of,
        misreadings=keys(misreadings),
        misread=misread,
        compounds=any(dictionary.allows_compounds for dictionary in dictionaries),
        rejected=keys(arrays.concat(dictionary.forbidden() for dictionary in dictionaries)),
    )


def _word_tables(given: Any, header: bool | None = None) -> list[WordTable]:
    """Read as `extend` would read it."""
    options = Importing(header=header)
    with without_encoding_option():
        found = [inputs.read_input(one, None, options) for one in inputs.flattened([given])]
    for tables in found:
        if len(tables) == 1:
            _require_word_column(tables[0])
    return [source for tables in found for source in inputs.word_tables(tables, None, options, [])]


def _require_word_column(table: Table) -> None:
    """`extend` would ask for an option that does not apply to this file."""
    if headers.all_named(WORD_OR_KEY_HEADERS, table.header) or pairs.lemma_header(table.header):
        return
    if sum(map(table.has_content, range(len(table.columns)))) > 1:
        raise VocabtoolError(
            f"{table.place}: it has several columns, and no word column. "
            'Add a header that says "word" above the words.'
        )


def _column(sources: list[WordTable], name: str) -> Strings:
    """Of all the tables. It is blank where one lacks it."""
    parts = []
    for source in sources:
        table = source.table
        positions = {role(other): at for other, at in source.others.items()} | {
            "word": source.word_position
        }
        blank = arrays.repeated("", len(table.row_numbers))
        cells = table.columns[positions[name]] if name in positions else blank
        if table.dictionary:
            cells = arrays.pick(cells, table.dictionary.rows == Row.ENTRY)
        parts.append(cells)
    return arrays.concat(parts)


def _flagged(shorten: Strings) -> tuple[I64, I64]:
    """The rows marked keep, and those marked drop."""
    filled = np.flatnonzero(arrays.filled(shorten))
    flags = keys(arrays.pick(shorten, filled))
    return filled[arrays.equal(flags, "keep")], filled[arrays.equal(flags, "drop")]
