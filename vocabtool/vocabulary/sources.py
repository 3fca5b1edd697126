"""What editors bring: which tables to read, and which column of each has the words."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vocabtool.errors import VocabtoolError, listed, quoted, require_choice
from vocabtool.files import headers
from vocabtool.files.formats.detect import SUFFIXES, suffix
from vocabtool.files.frames import frame_as_table
from vocabtool.files.tables import Table, choose_sheets, from_typed, from_values, read_tables
from vocabtool.native.arrays import Strings
from vocabtool.vocabulary.contents import WORD_HEADERS, Contents
from vocabtool.vocabulary.settings import OURS


@dataclass(frozen=True)
class Importing:
    """How rows come in."""

    column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    rename: Mapping[str, str] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    set: Mapping[str, str] = field(default_factory=dict)
    add_columns: bool = False
    on_conflict: str = "hold"
    allow_rejected: bool = False

    @classmethod
    def of(cls, **given: Any) -> "Importing":
        """From keyword arguments, in which None stands for the default."""
        given = {name: value for name, value in given.items() if value is not None}
        given |= {name: str(given[name]) for name in given.keys() & {"column", "sheet"}}
        if isinstance(given.get("ignore"), str):
            given["ignore"] = [given["ignore"]]
        options = cls(**given)
        require_choice("on_conflict", options.on_conflict, ["hold", "replace"])
        return options


@dataclass(frozen=True)
class Source:
    table: Table
    word: int  # the position of the word column
    others: dict[str, int]  # the other columns, after --rename and --ignore


def flattened(inputs: Iterable[Any]) -> list[Any]:
    """Each input as a path or as data. A list of files stands for those files."""
    result: list[Any] = []
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            result.append(Path(given))
        elif not isinstance(given, Iterable) or isinstance(given, bytes):
            raise VocabtoolError(
                f"Words cannot come from {type(given).__name__}. Give a path, a DataFrame or a list."
            )
        elif hasattr(given, "iloc") or isinstance(given, Mapping):
            result.append(given)
        else:
            items = sorted(given, key=str) if isinstance(given, set | frozenset) else list(given)
            result += map(Path, items) if items and all(map(_names_a_file, items)) else [items]
    return result


def _names_a_file(item: object) -> bool:
    if isinstance(item, str):
        return suffix(Path(item)) in (*SUFFIXES, ".txt") and os.path.isfile(item)  # noqa: PTH113 (never raises)
    return isinstance(item, os.PathLike)


def read_input(given: Any, contents: Contents, options: Importing) -> list[Table]:
    if isinstance(given, Path):
        return read_tables(given, [*_wanted(contents, options), *options.rename], options.encoding)
    if isinstance(given, list) and not (given and isinstance(given[0], Mapping)):
        return [from_values(given, "the list")]
    import pandas as pd

    if isinstance(given, pd.Series):
        return read_input(
            given.astype(object).where(given.notna(), None).tolist(), contents, options
        )
    is_one_row = isinstance(given, Mapping) and any(
        isinstance(cell, str) for cell in given.values()
    )
    try:
        frame = (
            given
            if isinstance(given, pd.DataFrame)
            else pd.DataFrame([given] if is_one_row else given, dtype=object)
        )
    except (ValueError, TypeError, AttributeError) as error:
        raise VocabtoolError(
            f"The input does not make a table: {error}. Give a DataFrame or a list of words."
        ) from error
    return [from_typed(frame_as_table(frame), "the DataFrame")]


def _wanted(contents: Contents, options: Importing) -> list[str]:
    if options.column and not options.column.isdecimal():
        return [options.column]
    if contents.settings.key:
        return [contents.settings.key]
    own = [] if contents.is_new else [contents.cells.header[contents.columns.index(contents.word)]]
    return [*WORD_HEADERS, "lower", *own]


def choose_sources(
    tables: list[Table], contents: Contents, options: Importing, notes: list[str]
) -> list[Source]:
    """Of one input's tables. Sheets with a word header win: a single column beside them is likely to hold notes."""
    file, skipped = tables[0].file if tables else "the workbook", {}
    tables = choose_sheets(tables, options.sheet)
    if len(tables) > 1:
        skipped = {
            table.sheet: "hidden" if table.hidden else "empty"
            for table in tables
            if table.hidden or not table.columns
        }
        tables = [table for table in tables if table.sheet not in skipped]
    if len(tables) > 1:
        wanted = [*_wanted(contents, options), *options.rename]
        headed = [
            table for table in tables if any(headers.named(name, table.header) for name in wanted)
        ]
        if not headed:
            raise VocabtoolError(
                f"{tables[0].file}: none of the sheets {listed(table.sheet for table in tables)} has a column headed "
                f"{quoted(wanted[0])}. Choose one with --sheet, or name the column with --column."
            )
        skipped |= {
            table.sheet: "no word column"
            for table in tables
            if not any(table is other for other in headed)
        }
        tables = headed
    sources = [_source(table, contents, options) for table in tables if table.columns]
    if not sources:
        raise VocabtoolError(
            f"{file}: it is empty"
            + ", but for hidden sheets. Choose one with --sheet" * ("hidden" in skipped.values())
            + "."
        )
    for source in sources:
        notes += filter(None, [_describe(source)])
    if skipped:
        described = ", ".join(f"{quoted(name)} ({why})" for name, why in skipped.items())
        notes.append(f"{file}: skipped the sheet{'s' * (len(skipped) > 1)} {described}.")
    return sources


def _source(table: Table, contents: Contents, options: Importing) -> Source:
    names: dict[str, int] = {}
    for name, index in table.names().items():
        if headers.named(name, options.ignore) is None:
            old = headers.named(name, options.rename)
            new = name if old is None else options.rename[old]
            headers.column_names([*names, new], table.place)
            names[new] = index
    if not names and len(table.columns) == 1:
        return Source(table, 0, {})
    word = _word_column(table, [name for name in names if not is_ours(name)], contents, options)
    return Source(table, names.pop(word), names)


def is_ours(name: str) -> bool:
    return name.lower().startswith(OURS)


def _word_column(table: Table, names: list[str], contents: Contents, options: Importing) -> str:
    if options.column and not table.is_list:
        return headers.choose(options.column, names, table.place, "column", "column")
    wanted = _wanted(contents, options)
    found = list(dict.fromkeys(name for header in wanted if (name := headers.named(header, names))))
    found = [name for name in found if headers.header_key(name) != "lower"] or found
    if len(found) > 1:  # in an export, the other is one of the vocabulary's own columns
        found = [
            name for name in found if not headers.named(name, set(contents.columns) - {"word"})
        ] or found
    if len(found) > 1:
        raise VocabtoolError(
            f"{table.place}: the word column could be {listed(found)}. Choose one with --column."
        )
    if not found and len(names) != 1:
        what = (
            f"key column {quoted(contents.settings.key)}"
            if contents.settings.key
            else "word column"
        )
        raise VocabtoolError(
            f"{table.place}: no {what} among {listed(names)}. Choose one with --column."
        )
    return (found or names)[0]


def _describe(source: Source) -> str:
    table = source.table
    facts = [table.how] if table.how else []
    if table.titles:
        title = " ".join(" ".join(table.titles[0][1]).split())
        facts.append(
            f"skipped {len(table.titles)} above the header, starting with {quoted(title, 40)}"
        )
    if not table.header[source.word].strip() and not table.counts_blanks:
        first = next(
            (word for word in table.columns[source.word][:100].to_pylist() if word.strip()), ""
        )
        facts.append(f"no header, so the first word is {quoted(first.strip())}")
    return f"{table.place}: {'; '.join(facts)}." if facts else ""


def require_used(sources: list[Source], options: Importing) -> None:
    """A mistyped --ignore or --rename would let a column in."""
    names = list(dict.fromkeys(name for source in sources for name in source.table.names()))
    for option, given in [("--ignore", options.ignore), ("--rename", options.rename)]:
        for name in given:
            if headers.named(name, names) is None:
                raise VocabtoolError(
                    f"{option}: the input has no column {quoted(name)}, only {listed(names)}."
                )


def word_list(words: Iterable[str | Iterable[str]]) -> Strings:
    """From words, and from lists of them."""
    flat = [
        word
        for given in words
        for word in (
            given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        )
    ]
    return from_values(flat, "the words").columns[0]
