import datetime
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    INPUTS,
    SAMPLES,
    VOCABTOOL,
    column,
    counts,
    entries,
    libreoffice,
    workbook,
    write,
)

from vocabtool import VocabtoolError
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.formats.workbooks import read_workbook
from vocabtool.files.output import write_sheet

AWKWARD = [
    "null",
    "0815",
    "1e5",
    "1.0570",
    "=Summe",
    "+GF+",
    "wahr",
    "_x0041_",
    "a<b>&",
    "two  spaces",
    "l1\nl2",
    "'q",
    "😀",
]


def patched(source, target, member, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if member in name else old.read(name))
    return Path(target)


@pytest.mark.parametrize("ending", ["ods", "xlsx"])
@given(cells=st.lists(st.text("a_x041<&> \t\nä\u2028", min_size=1, max_size=12), min_size=1))
def test_text_reads_back(ending, cells):
    write_sheet(Path(f"out.{ending}"), Sheet("sheet", pa.table({"text": cells})))
    assert read_workbook(Path(f"out.{ending}"))[0].columns[0].to_pylist() == ["text", *cells]


@pytest.mark.parametrize(("ending", "other"), [("ods", "xlsx"), ("xlsx", "ods")])
def test_libreoffice_keeps_text_and_the_drop_down(ending, other):
    write_sheet(
        Path(f"out.{ending}"),
        Sheet("sheet", pa.table({"text": AWKWARD}), choices={"text": ["yes", "no"]}),
    )
    saved = libreoffice(f"out.{ending}", other)
    (grid,) = read_workbook(saved)
    assert (grid.columns[0].to_pylist(), grid.kinds) == (["text", *AWKWARD], [None])
    sheet = openpyxl.load_workbook(saved if other == "xlsx" else libreoffice(saved, "xlsx")).active
    assert [rule.formula1 for rule in sheet.data_validations.dataValidation] == ['"yes,no"']


def test_converted_words_are_held_and_other_cells_become_text(vocabulary):
    day = datetime.date(2026, 3, 1)
    table = [
        ["word", "note"],
        [day],
        [True],
        [1.5],
        [1234567890123456],
        ["=A1"],
        [None, "alone"],
        ["Formel", "=1+1"],
    ]
    report = vocabulary.extend(
        workbook("new.xlsx", terms=[*table, [815, day], ["Welle", 0.1 + 0.2], ["Achse", 3.0]])
    )
    assert counts(report) == {"added": 3, "held": 7}
    causes = [
        "date",
        "truth",
        "fraction",
        "15 digits",
        "no saved result",
        "no word",
        "no saved result",
    ]
    assert all(cause in row.reason for cause, row in zip(causes, report.held_rows, strict=True))
    assert [row.row for row in report.held_rows] == list(range(2, 9))
    assert {word: row["note"] for word, row in entries().items()} == {
        "815": "2026-03-01",
        "Welle": "0.3",
        "Achse": "3",
    }
    assert "leading zeros" in str(report)


def test_what_a_sheet_cannot_hold_is_refused():
    for table, cause in [
        (pa.table({"a": ["x" * 32_768]}), "32,767"),
        (pa.table({"a": range(1_048_576)}), "1,048,576"),
    ]:
        with pytest.raises(VocabtoolError, match=cause):
            write_sheet(Path("out.xlsx"), Sheet("sheet", table))
    assert not list(Path().iterdir())


def stray_cell(reference):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active[reference] = "word", "Welle", "stray"
    book.save("in.xlsx")
    return "in.xlsx"


def repeated_ods(attribute, tag):
    start = f"<table:{tag}".encode()
    return patched(
        SAMPLES / "new_words.ods",
        "in.ods",
        "content",
        lambda xml: xml.replace(start + b">", start + b" >").replace(
            start + b" ", start + f' table:{attribute}="900000000" '.encode()
        ),
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap")
@pytest.mark.parametrize(
    ("make", "status"),
    [
        (lambda: stray_cell("A1048576"), 0),
        (lambda: stray_cell("CQ1048576"), 2),
        (lambda: repeated_ods("number-rows-repeated", "table-row"), 2),
        (lambda: repeated_ods("number-columns-repeated", "table-cell"), 2),
        (
            lambda: patched(
                SAMPLES / "new_words.xlsx",
                "in.xlsx",
                "sheet1",
                lambda xml: xml + b" " * (200 << 20),
            ),
            2,
        ),
    ],
)
def test_a_workbook_that_claims_much_room_is_read_or_refused_under_2_gb(make, status):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    done = subprocess.run(
        [*VOCABTOOL, "extend", "words.csv", make()], capture_output=True, text=True, preexec_fn=cap
    )
    assert done.returncode == status, done.stderr
    assert "size limit" in done.stderr if status else column("word") == ["stray", "Welle"]


@pytest.mark.parametrize(
    ("name", "member"),
    [("converted-cells.ods", "content"), ("converted-cells.xlsx", "sheet1"), ("legacy.xls", None)],
)
def test_mutated_workbooks_are_read_or_refused(name, member):
    rng, outcomes = random.Random(4), set()

    def mutate(data):
        at = rng.randrange(len(data))
        return (
            data[:at]
            + rng.choice([b"", b"9999", b"<", b'"', data[at - 40 : at]])
            + data[at + rng.randrange(9) :]
        )

    for _ in range(150):
        source = INPUTS / name
        path = (
            patched(source, name, member, mutate)
            if member
            else write(name, mutate(source.read_bytes()))
        )
        try:
            outcomes.add(bool(read_workbook(path)))
        except VocabtoolError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
