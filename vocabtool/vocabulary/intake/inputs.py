"""What editors bring: which tables to read, and which column of each has the words."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from vocabtool.errors import VocabtoolError, listed, quoted, require_choice
from vocabtool.files import apostrophes, frames, headers, interchange, pandas_index, tables
from vocabtool.files.formats.detect import SUFFIXES, suffix
from vocabtool.files.headers import Expected
from vocabtool.files.objects import require_known_cells, require_values, unspent
from vocabtool.files.tables import Table
from vocabtool.interface import option
from vocabtool.vocabulary.columns import WORD_OR_KEY_HEADERS, is_sheet_only
from vocabtool.vocabulary.intake import held, pairs
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.words import clean

OnConflict: TypeAlias = Literal["hold", "replace", "both"]


@dataclass(kw_only=True)
class Importing:
    """How rows come in. `Vocabulary.extend` explains each option."""

    column: Any = None  # a name or a number, kept as text
    sheet: Any = None
    header: bool | None = None
    encoding: str | None = None
    rename: Mapping[str, str] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    set: Mapping[str, str] = field(default_factory=dict)
    add_columns: bool = False
    on_conflict: OnConflict = "hold"
    allow_rejected: bool = False

    def __post_init__(self) -> None:
        require_choice("on_conflict", self.on_conflict, get_args(OnConflict))
        if isinstance(self.ignore, str):
            self.ignore = [self.ignore]
        self.column = None if self.column is None else str(self.column)
        self.sheet = None if self.sheet is None else str(self.sheet)


@dataclass(frozen=True)
class WordTable:
    """A table whose word column is known."""

    table: Table
    word_position: int
    others: dict[str, int]  # the positions of the other columns, renamed and without the ignored


def flattened(inputs: Iterable[Any]) -> list[Any]:
    """Each input as a path or as data. A list of files stands for those files."""
    result: list[Any] = []
    for given in map(interchange.as_pandas, inputs):
        if isinstance(given, str | os.PathLike):
            result.append(Path(given))
        elif not isinstance(given, Iterable) or isinstance(given, bytes):
            raise VocabtoolError(
                f"Words cannot come from {type(given).__name__}. "
                "Give a path, a DataFrame or a list."
            )
        elif hasattr(given, "iloc") or isinstance(given, Mapping):
            result.append(given)
        else:
            is_set = isinstance(given, set | frozenset)
            items = sorted(given, key=str) if is_set else list(unspent(given))
            are_files = bool(items) and all(map(_names_a_file, items))
            result += map(Path, items) if are_files else [items]
    return result


def _names_a_file(item: object) -> bool:
    if isinstance(item, str):
        has_ending = suffix(Path(item)) in (*SUFFIXES, ".txt")
        return has_ending and os.path.isfile(item)  # noqa: PTH113 (this one never raises)
    return isinstance(item, os.PathLike)


def read_input(given: Any, vocabulary: Stored | None, options: Importing) -> list[Table]:
    """The tables of a path, a list of words, a Series, or anything that makes a DataFrame."""
    if isinstance(given, Path):
        return _read_file(given, vocabulary, options)
    if hasattr(given, "iloc") and given.ndim == 1:
        given = frames.python_values(given)
    if isinstance(given, list) and not (given and isinstance(given[0], Mapping)):
        return [_from_words(given, "the list")]
    import pandas as pd

    if isinstance(given, Mapping) and any(isinstance(cell, str) for cell in given.values()):
        given = [given]  # one row
    try:
        frame = given if isinstance(given, pd.DataFrame) else pd.DataFrame(given, dtype=object)
    except (ValueError, TypeError, AttributeError) as error:
        raise VocabtoolError(
            f"The input does not make a table: {error}. Give a DataFrame or a list of words."
        ) from error
    for name, cells in frame.items():
        if headers.named(str(name), options.ignore) is None:
            require_known_cells(cells, f"A cell of the column {quoted(name)}")
    return [tables.from_typed(frames.frame_as_table(frame), "the DataFrame")]


def _from_words(words: list[Any], place: str) -> Table:
    require_values(set(map(type, words)), "A word")
    return tables.from_values(words, place)


def _read_file(path: Path, vocabulary: Stored | None, options: Importing) -> list[Table]:
    encoding = options.encoding
    if encoding and path.is_file() and held.is_held_text_in_utf8(path):
        encoding = None
    expected = _expected(vocabulary, options)
    found = tables.read_tables(path, expected, encoding)
    as_held = _expected(vocabulary, _for_held_sheet(options))
    if as_held != expected and held.is_held_sheet(found):
        return tables.read_tables(path, as_held, encoding)
    return found


def _for_held_sheet(options: Importing) -> Importing:
    """Without what describes the input's layout. A column that has its new name keeps it."""
    new_names = list(options.rename.values())
    rename = {old: new for old, new in options.rename.items() if not headers.named(old, new_names)}
    return replace(options, column=None, sheet=None, header=None, rename=rename)


def word_list(words: Iterable[Any]) -> Table:
    """From words, and from lists of them."""
    flat: list[object] = []
    for given in map(interchange.as_pandas, words):
        if hasattr(given, "iloc"):
            flat += _words_of_pandas(given)
        elif isinstance(given, Iterable) and not isinstance(given, str | bytes):
            flat += unspent(given)
        else:
            flat.append(given)
    return _from_words(flat, "the words")


def _words_of_pandas(data: Any) -> list[object]:
    """A Series' values, or those of a DataFrame's word column."""
    if data.ndim == 1:
        return frames.python_values(data)
    options = Importing()
    (source,) = word_tables(read_input(data, None, options), None, options, [])
    return source.table.columns[source.word_position].to_pylist()


def _word_headers(vocabulary: Stored | None, options: Importing) -> list[str]:
    """What the word column may be called."""
    if options.column and not options.column.isdecimal():
        return [options.column]
    if vocabulary is not None and vocabulary.settings.key_column:
        return [vocabulary.settings.key_column]
    if vocabulary is None or vocabulary.is_new:
        return WORD_OR_KEY_HEADERS
    its_own = vocabulary.cells.header[vocabulary.columns.names.index(vocabulary.word_column)]
    return [*WORD_OR_KEY_HEADERS, its_own]


def _expected(vocabulary: Stored | None, options: Importing) -> Expected:
    return Expected([*_word_headers(vocabulary, options), *options.rename], "words", options.header)


def word_tables(
    found: list[Table], vocabulary: Stored | None, options: Importing, notes: list[str]
) -> list[WordTable]:
    """Those of one input's tables that have words. `notes` gets how they were read."""
    file = found[0].file if found else "the workbook"
    if held.is_held_sheet(found):
        options = _for_held_sheet(options)
    expected = _expected(vocabulary, options)
    chosen, skipped = tables.choose_sheets(found, expected, options.sheet)
    if not chosen and "hidden" in skipped.values():
        raise VocabtoolError(
            f"{file}: it is empty, but for hidden sheets. Choose one with {option('sheet')}."
        )
    if not chosen:
        raise VocabtoolError(f"{file}: it is empty.")
    if len(chosen) > 1 and not tables.is_expected(chosen[0], expected):
        raise VocabtoolError(
            f"{file}: none of the sheets {listed(table.sheet for table in chosen)} has a column "
            f"headed {quoted(expected.names[0])}. Choose one with {option('sheet')}, "
            f"or name the column with {option('column')}."
        )
    result = [_word_table(apostrophes.as_it_was(table), vocabulary, options) for table in chosen]
    notes += filter(None, map(_how_it_was_read, result))
    if skipped:
        sheets = "sheets" if len(skipped) > 1 else "sheet"
        described = ", ".join(f"{quoted(name)} ({why})" for name, why in skipped.items())
        notes.append(f"{file}: skipped the {sheets} {described}.")
    return result


def _require_evident_header(table: Table, vocabulary: Stored | None, options: Importing) -> None:
    """Any name that the user or the vocabulary has for a column shows a header."""
    if table.counts_blanks:  # a DataFrame or a Parquet file leaves no doubt
        return
    expected = _expected(vocabulary, options)
    number = int(options.column) if (options.column or "").isdecimal() else 0
    its_columns = [] if vocabulary is None or vocabulary.is_new else vocabulary.columns.names
    # Among the words, "length" is a word like any other.
    beside_words = [cell for at, cell in enumerate(table.header, 1) if at != number]
    known = headers.all_named([*options.ignore, *its_columns], beside_words)
    expected = replace(expected, names=[*expected.names, *known])
    # Otherwise the word column has to be chosen first, and its name may settle it.
    if number or tables.is_expected(table, expected):
        below = headers.first_lines(table.row_numbers, table.columns)
        headers.require_evident(table.place, table.titles, table.header, below, expected)


def _word_table(table: Table, vocabulary: Stored | None, options: Importing) -> WordTable:
    _require_evident_header(table, vocabulary, options)
    named = [
        (_renamed(name, options.rename), position)
        for name, position in table.names().items()
        if headers.named(name, options.ignore) is None
    ]
    headers.require_distinct([name for name, _ in named], table.place)
    if not named and len(table.columns) == 1:
        return WordTable(table, 0, {})
    others = dict(named)
    candidates = [name for name in others if not is_sheet_only(name)]
    if options.ignore and (options.column or "").isdecimal() and not table.is_list:
        # A number counts the columns as the editor sees them, with the ignored ones.
        seen = headers.choose(options.column, table.names(), table.place, "column", "column")
        options = replace(options, column=_renamed(seen, options.rename))
    word_header = _word_column(table, candidates, vocabulary, options)
    form_header = pairs.form_header(table, word_header, others)
    word = others.pop(word_header)
    if form_header and not _has_own_use(form_header, vocabulary, options):
        others["forms"] = others.pop(form_header)
        fact = f"read {quoted(form_header)} as the forms of {quoted(word_header)}"
        table = replace(table, how="; ".join(filter(None, [table.how, fact])))
    index = _index_position(table, word)
    return WordTable(table, word, {name: at for name, at in others.items() if at != index})


def _has_own_use(name: str, vocabulary: Stored | None, options: Importing) -> bool:
    """Whether the user has asked for a column of this very name, or has one already."""
    if vocabulary is None:
        return False
    in_use = [*vocabulary.columns.names, *options.rename.values(), *options.set]
    return bool(vocabulary.settings.key_column or headers.named(name, in_use))


def _renamed(name: str, rename: Mapping[str, str]) -> str:
    old = headers.named(name, rename)
    return name if old is None else clean(rename[old])


def _word_column(
    table: Table, names: list[str], vocabulary: Stored | None, options: Importing
) -> str:
    if options.column and not table.is_list:
        return headers.choose(options.column, names, table.place, "column", "column")
    found = headers.all_named(_word_headers(vocabulary, options), names)
    found = [name for name in found if headers.header_key(name) != "lower"] or found
    if len(found) > 1 and vocabulary is not None:
        # In an export, the other is one of the vocabulary's own columns.
        others = [name for name in vocabulary.columns.names if name != "word"]
        found = [name for name in found if not headers.named(name, others)] or found
    lemma_header = pairs.lemma_header(names)
    key_column = None if vocabulary is None else vocabulary.settings.key_column
    if lemma_header and not found and not key_column:
        return lemma_header
    way_out = f"Choose one with {option('column')}."
    if len(found) > 1:
        raise VocabtoolError(f"{table.place}: the word column could be {listed(found)}. {way_out}")
    if not found and len(names) != 1:
        what = f"key column {quoted(key_column)}" if key_column else "word column"
        if table.has_header and not table.counts_blanks:
            way_out += f" If that row is data, add {option('header', False)}."
        raise VocabtoolError(f"{table.place}: no {what} among {listed(names)}. {way_out}")
    return (found or names)[0]


def _index_position(table: Table, word: int) -> int | None:
    """Of the unnamed column that pandas has written, which is left out."""
    at = pandas_index.position(table.header)
    if at is None:
        return None
    content = pandas_index.content(table.columns[at], table.columns[word], beyond_doubt=True)
    return at if content else None


def _how_it_was_read(source: WordTable) -> str:
    table = source.table
    facts = [table.how] if table.how else []
    if table.titles:
        title = " ".join(" ".join(table.titles[0].cells).split())
        facts.append(
            f"skipped {len(table.titles)} above the header, starting with {quoted(title, 40)}"
        )
    if not table.header[source.word_position].strip() and not table.counts_blanks:
        words = (word.strip() for word in table.columns[source.word_position][:100].to_pylist())
        first_word = next(filter(None, words), "")
        if first_word:
            facts.append(f"no header, so the first word is {quoted(first_word)}")
    return f"{table.place}: {'; '.join(facts)}." if facts else ""


def require_known_names(sources: list[WordTable], options: Importing) -> None:
    """A mistyped name in `ignore` or `rename` would let a column in."""
    if held.is_held_sheet([source.table for source in sources]):  # it lacks those columns
        return
    names = list(dict.fromkeys(name for source in sources for name in source.table.names()))
    for keyword, given in [("ignore", options.ignore), ("rename", options.rename)]:
        for name in given:
            if headers.named(name, names) is None:
                raise VocabtoolError(
                    f"{option(keyword)}: the input has no column {quoted(name)}, "
                    f"only {listed(names)}."
                )
