"""What a command does not change keeps its text and type."""

import datetime as dt
import json
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import libreoffice, read, write

import vocabtool as vt
from vocabtool.files.formats.json_records import json_lines

MIXED = [
    dt.datetime(2026, 3, 1),
    dt.datetime(2026, 3, 1, 12, 30, 5),
    dt.time(8, 15),
    dt.timedelta(hours=30),
    True,
    "0815",
    2.5,
    815,
]


def sheet_rows(path):
    """As LibreOffice understands the file."""
    return list(openpyxl.load_workbook(libreoffice(path, "xlsx"), data_only=True).active.rows)


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_the_cells_and_blank_rows_of_a_workbook(cli, ending):
    book = openpyxl.Workbook()
    for row in [["text", "other"], [], *(["a a b", value] for value in MIXED), [], ["c", 1.5]]:
        book.active.append(row)
    book.active["B10"].number_format = "0000"
    book.active["B12"].number_format = "0.00"
    book.active["A900"] = " "
    book.save("in.xlsx")
    cli(f"shorten in.xlsx --top 1 -o out.{ending}")
    cells = [row[1] for row in sheet_rows(f"out.{ending}")]
    assert [cell.value for cell in cells] == ["other", None, *MIXED, None, 1.5]
    assert [cells[9].number_format, cells[11].number_format] == ["0000", "0.00"]
    again = cli(f"shorten out.{ending} --top 1").out
    assert again.startswith("text,other\n,\na a,2026-03-01\na a,2026-03-01T12:30:05\na a,08:15:00")
    assert ",0815\n,\nc,1.50\n" in again


def test_dates_of_a_workbook_in_parquet(cli):
    book = openpyxl.Workbook()
    for row in [["text", "day", "time"], ["a", MIXED[0], MIXED[0]], ["b", None, MIXED[1]]]:
        book.active.append(row)
    book.save("in.xlsx")
    cli("shorten in.xlsx --top 1 -o out.parquet")
    columns = pq.read_table("out.parquet").to_pydict()
    assert (columns["day"], columns["time"]) == ([dt.date(2026, 3, 1), None], MIXED[:2])


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_numbers_that_a_workbook_lacks(cli, ending):
    columns = {
        "text": ["a", "b", "c"],
        "x": [float("nan"), float("-inf"), 0.5],
        "id": [2**62 + 1, None, 7],
    }
    pq.write_table(pa.table(columns), "in.parquet")
    cli(f"shorten in.parquet --top 1 -o out.{ending}")
    found = [[cell.value for cell in row[1:]] for row in sheet_rows(f"out.{ending}")[1:]]
    assert found == [[None, str(2**62 + 1)], ["-inf", None], [0.5, 7]]


def test_numbers_that_json_lacks():
    line = json_lines([{"a": float("nan"), "b": [float("inf")], "c": 2**62 + 1, "d": b"x"}])
    assert json.loads(line) == {"a": None, "b": ["inf"], "c": 2**62 + 1, "d": "x"}


def test_other_fields_of_json_lines(cli):
    record = '{ "m":{"text":"x}","n":1e5}, "text" : "%s","p":1.0570,"u":"\\u00e4" }\n'
    others = '{"text":null}\n{}\n'
    write("in.jsonl", record % "a a b" + others)
    assert cli("shorten in.jsonl --top 1").out == record % "a a" + others
    cli("shorten in.jsonl --top 1 -o out.csv")
    assert '1e5}",a a,1.0570,ä' in read("out.csv")


def test_blank_rows_of_a_csv(cli):
    write("in.csv", "id,text\n1,a\n,\n\n2,b\n")
    assert cli("shorten in.csv --top 1").out == "id,text\n1,a\n,\n,\n2,b\n"


def test_binary_text(cli):
    pq.write_table(pa.table({"text": ["öl öl b".encode(), None]}), "in.parquet")
    cli("shorten in.parquet --top 1 -o out.parquet")
    assert pq.read_table("out.parquet")["text"].to_pylist() == ["öl öl", ""]
    pq.write_table(pa.table({"word": ["Öl".encode()]}), "good.parquet")
    cli("extend words.csv good.parquet")
    assert "öl,Öl," in read("words.csv")
    pq.write_table(pa.table({"word": ["Öl".encode("latin-1")]}), "bad.parquet")
    for command in [
        "score bad.parquet",
        "extend words.csv bad.parquet",
        "extend bad.parquet words.csv",
    ]:
        assert "not valid UTF-8" in cli(command, status=2).err


@pytest.fixture
def typed_vocabulary():
    columns = {
        "word": ["hose", "pump"],
        "meta": [{"a": 1}, {"a": 2}],
        "parts": [[{"a": 1}], None],
        "vector": pa.array([[0.1, 2], [3, 4]], pa.list_(pa.float32())),
        "map": pa.array([[("k", 1)], []], pa.map_(pa.string(), pa.int8())),
        "wait": pa.array([1, 2], pa.duration("s")),
        "at": pa.array([1, 2], pa.timestamp("ns", "UTC")),
        "blob": [b"\xff", b"\x00"],
        "share": pa.array([0.1, 1 / 3], pa.float32()),
        "price": [Decimal("1.10"), None],
        "group": pa.array(["a", "b"]).dictionary_encode(),
        "n": [2**62 + 1, 2],
    }
    pq.write_table(pa.table(columns), "words.parquet")
    return vt.Vocabulary("words.parquet")


def test_other_columns_of_a_parquet_vocabulary(typed_vocabulary):
    before = pq.read_table("words.parquet")
    typed_vocabulary.extend(write("new.csv", "word,share,price\nvalve,0.70,2.5\nPump,,\n"))
    after = pq.read_table("words.parquet").select(before.column_names)
    assert after.schema == before.schema
    assert after.slice(0, 2).to_pylist() == before.to_pylist()
    assert after["price"][2].as_py() == Decimal("2.50")


@pytest.mark.parametrize("cell", ["many", "0815"])
def test_a_cell_that_a_type_cannot_hold(typed_vocabulary, cell):
    before = Path("words.parquet").read_bytes()
    with pytest.raises(vt.VocabtoolError, match=f'"n" has the type int64.*"{cell}"'):
        typed_vocabulary.extend(write("new.csv", f"word,n\na,1\nb,{cell}\nc,3\n"))
    with pytest.raises(vt.VocabtoolError, match="cannot hold"):
        typed_vocabulary.extend("new.csv", dry_run=True)
    assert Path("words.parquet").read_bytes() == before


def test_a_table_becomes_valid_json(cli):
    pq.write_table(pa.table({"text": ["pump"], "share": [float("nan")]}), "in.parquet")
    cli("shorten in.parquet --top 1 -o out.jsonl")
    assert Path("out.jsonl").read_text() == '{"text": "pump", "share": null}\n'


def test_a_parquet_export_of_a_parquet_vocabulary(typed_vocabulary):
    before = pq.read_table("words.parquet")
    pq.write_table(before.take([1, 0]), "words.parquet")
    typed_vocabulary.export("out.parquet")
    after = pq.read_table("out.parquet")
    assert after.drop_columns("word").schema == before.drop_columns("word").schema
    assert after.to_pylist() == before.to_pylist()


INF = float("inf")  # no JSON, but Python writes it
RECORDS = [
    {"text": "a", "n": 2**62 + 1, "x": 1, "ok": True, "day": "2026-03-01", "tags": [], "m": None},
    {
        "text": "b",
        "n": None,
        "x": 0.5,
        "ok": None,
        "day": None,
        "tags": [None, "ä"],
        "m": {"k": INF},
    },
    {"text": "c", "n": 1, "x": None, "ok": False, "day": "", "tags": None, "m": {"k": None}},
]


def write_records(records, between="\n"):
    write("in.jsonl", between.join(map(json.dumps, records)) + "\n")


def test_json_lines_in_parquet_and_in_a_workbook(cli):
    write_records(RECORDS)
    cli("shorten in.jsonl --top 1 -o out.parquet")
    assert pq.read_table("out.parquet").to_pylist() == RECORDS
    cli("shorten in.jsonl --top 1 -o out.xlsx")
    rows = list(openpyxl.load_workbook("out.xlsx").active.values)
    assert rows[1] == ("a", str(2**62 + 1), 1, True, "2026-03-01", "[]", None)


@pytest.mark.parametrize(
    "values", [[1, "x"], [2**64, 1], [2**53 + 1, 0.5], [True, 1], [{}, {}], [[1], ["x"]]]
)
def test_a_json_field_that_fits_no_type_is_text(cli, values):
    write_records({"text": "a", "other": value} for value in values)
    cli("shorten in.jsonl --top 1 -o out.parquet")
    expected = [value if isinstance(value, str) else json.dumps(value) for value in values]
    assert pq.read_table("out.parquet")["other"].to_pylist() == expected


def test_blank_lines_of_json_lines_stay_and_are_no_texts(cli):
    write_records(RECORDS, between="\n\n")
    result = cli("shorten in.jsonl --top 1")
    assert result.out == read("in.jsonl")
    assert "3 texts" in result.err
