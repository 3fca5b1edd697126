import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write

from vocabtool.errors import VocabtoolError
from vocabtool.files import lists
from vocabtool.files.formats import decoding
from vocabtool.files.formats.csv_parser import QuoteError, Records
from vocabtool.files.formats.delimited import render
from vocabtool.files.headers import Expected
from vocabtool.files.tables import read_tables
from vocabtool.native import arrays

CELLS = st.text('a,;"\n\r ä|\\', max_size=5)


@given(st.text('ab,""\n\r ä', max_size=30))
def test_parser_agrees_with_the_csv_module(text):
    text += "\n"
    try:
        expected = [row or [""] for row in csv.reader(io.StringIO(text, newline=""), strict=True)]
    except csv.Error:
        with pytest.raises(QuoteError):
            Records(text.encode(), ",")
        return
    records = Records(text.encode(), ",")
    columns = [records.column(index).to_pylist() for index in range(records.widths.max())]
    assert [
        list(row[:width])
        for row, width in zip(zip(*columns, strict=True), records.widths, strict=True)
    ] == expected
    assert "".join(records.lines().to_pylist()) == text


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from(",;\t"))
def test_rendered_rows_read_back(table, separator):
    text = arrays.as_str(
        render([arrays.strings(column) for column in zip(*table, strict=True)], separator)
    )
    assert [
        tuple(row) for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    ] == table


@given(
    st.lists(st.tuples(CELLS.map("w{}".format), CELLS)),
    st.integers(1, 20),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_chunk_size_does_not_matter(monkeypatch, table, size, encoding):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 24 + size)
    text = io.StringIO()
    csv.writer(text).writerows([("word", "note"), *table])
    (found,) = read_tables(
        write("in.csv", text.getvalue(), encoding), Expected(["word"], "words"), encoding
    )
    assert list(zip(*(column.to_pylist() for column in found.columns), strict=True)) == table


@given(
    st.binary(max_size=60) | st.text('word,;\t"\n\r\0ä =sep', max_size=40).map(str.encode),
    st.sampled_from(["csv", "txt", "dic", "ods"]),
)
def test_any_bytes_are_read_or_refused(content, ending):
    try:
        tables = read_tables(write(f"in.{ending}", content), Expected(["word"], "words"))
    except VocabtoolError as error:
        assert str(error).startswith(f"in.{ending}")
        return
    for table in tables:
        for column in table.columns:
            column.validate(full=True)
            assert len(column) == len(table.row_numbers)


@given(st.lists(st.lists(st.text("ab|\\'\",[ ", min_size=1, max_size=4), max_size=4)))
def test_lists_survive_both_syntaxes(cells):
    joined = arrays.strings(map(lists.join_cell, cells))
    assert lists.real_lists(joined).to_pylist() == cells
    assert lists.joined(lists.real_lists(joined)) == joined
    assert lists.from_python_syntax(arrays.strings(map(repr, cells))) == joined
