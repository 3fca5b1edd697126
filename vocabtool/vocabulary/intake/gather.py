"""The rows of all inputs as one DataFrame, cleaned and in the vocabulary's columns."""

from dataclasses import replace

import pandas as pd
import pyarrow as pa

from vocabtool.errors import listed
from vocabtool.files.cells import Kind
from vocabtool.files.formats.hunspell import Dictionary, Row
from vocabtool.files.tables import Table
from vocabtool.interface import option
from vocabtool.vocabulary.columns import Columns
from vocabtool.vocabulary.intake import damage
from vocabtool.vocabulary.intake.incoming import (
    CHOICE,
    DAMAGED,
    EXPORT_ID,
    EXPORT_LOWER,
    FATE,
    KEY,
    ROW,
    SHEET,
    STEERING,
    Fate,
    hold,
    same_fate,
)
from vocabtool.vocabulary.intake.inputs import (
    Importing,
    WordTable,
    require_known_names,
    word_list,
    word_tables,
)
from vocabtool.vocabulary.intake.matching import Matcher
from vocabtool.vocabulary.series import clean_words, from_python_lists, tidy_cells
from vocabtool.vocabulary.storage.change import FILE
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.words import key


def gather(
    inputs: list[list[Table]], vocabulary: Stored, options: Importing, notes: list[str]
) -> tuple[pd.DataFrame, Columns]:
    """Returns `incoming`, and the vocabulary's columns afterwards.

    Where one table lacks a column that another has, its cells are missing rather than blank.
    """
    sources = [one for tables in inputs for one in word_tables(tables, vocabulary, options, notes)]
    require_known_names(sources, options)
    matcher = Matcher(vocabulary, options)
    sources = sources or [WordTable(word_list([]), 0, {})]
    types: dict[str, pa.DataType] = {}
    parts = [_rows(source, matcher, notes, types) for source in sources]
    incoming = pd.concat(parts, ignore_index=True)
    del parts  # there may be millions of rows

    for name, value in matcher.defaults().items():
        incoming[name] = incoming[name].fillna("").replace("", value) if name in incoming else value
    # The rows of a table that is not a review sheet are to be added.
    blanks = dict.fromkeys([*STEERING.values(), EXPORT_LOWER], "") | {CHOICE: "add"}
    incoming = incoming.fillna(blanks)
    incoming[KEY] = vocabulary.keys_of(incoming[vocabulary.word_column])
    return incoming, replace(matcher.columns, brought_types=types)


def _rows(
    source: WordTable, matcher: Matcher, notes: list[str], types: dict[str, pa.DataType]
) -> pd.DataFrame:
    """One table's part of `incoming`. `types` gets its types, or text where tables differ."""
    table = source.table
    matched = matcher.match(source)
    columns = matcher.columns
    entering = {name: at for name, at in matched.items() if name not in columns.derived}
    steering = {STEERING[key(n)]: at for n, at in source.others.items() if key(n) in STEERING}
    if EXPORT_ID in steering and "lower" in matched:
        steering[EXPORT_LOWER] = matched["lower"]
    computed = [name for name in matched if name not in entering]
    afresh = [name for name in computed if name in columns.names]
    if afresh and EXPORT_ID not in steering:
        notes.append(f"{table.place}: {listed(afresh)} will be computed afresh.")
    left_out = [name for name in computed if name not in columns.names]
    if left_out:
        notes.append(
            f"{table.place}: left out {listed(left_out)}, which the vocabulary lacks. "
            f"{option('add_columns', True)} computes it for every word."
        )
    notes += damage.number_notes(table, source.word_position)

    written = table.to_pandas()
    words = clean_words(written[source.word_position])
    cells = {columns.word_column: words}
    for name, at in entering.items():
        tidy = tidy_cells(written[at])
        cells[name] = from_python_lists(tidy) if name in columns.lists else tidy
        own_type = table.types[at] if table.types else pa.string()
        if types.setdefault(name, own_type) != own_type:
            types[name] = pa.string()
    cells |= {name: clean_words(written[at]) for name, at in steering.items()}
    file = table.file.encode(errors="replace").decode()  # a file's name can be any bytes
    place = {FILE: file, SHEET: table.sheet, ROW: table.row_numbers}
    rows = pd.DataFrame(cells | place, copy=False).join(same_fate(Fate.OPEN, words.index))

    if table.dictionary:
        _mark_non_entries(rows, table.dictionary, can_reject=not columns.settings.key_column)

    hold(rows, damage.unusable_words(table, source.word_position, words))
    rows[DAMAGED] = rows[FATE] == Fate.HELD
    hold(rows, damage.unusable_cells(table, entering))
    return rows[_is_filled(table, words)]


def _mark_non_entries(rows: pd.DataFrame, dictionary: Dictionary, can_reject: bool) -> None:
    is_forbidden = dictionary.rows == Row.FORBIDDEN
    rows.loc[dictionary.rows == Row.IDLE, FATE] = Fate.UNCHANGED
    if can_reject:
        rows[CHOICE] = "add"
        rows.loc[is_forbidden, CHOICE] = "reject"
    else:
        rows.loc[is_forbidden, FATE] = Fate.UNCHANGED


def _is_filled(table: Table, words: pd.Series) -> pd.Series:
    """An empty row in a file is no row. In a list or a DataFrame it may be a word turned NaN."""
    is_filled = (words != "") | table.counts_blanks
    if is_filled.all():
        return is_filled
    wordless = table.to_pandas()[~is_filled]
    for position, kinds in enumerate(table.kinds):
        is_filled[wordless.index[clean_words(wordless[position]) != ""]] = True
        if kinds is not None:
            is_filled |= kinds == Kind.UNSAVED_FORMULA
    return is_filled if table.overlong is None else is_filled | table.overlong
