"""Reading workbooks."""

import datetime
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
from support import (
    INPUTS,
    SAMPLES,
    VOCABTOOL,
    column,
    counts,
    entries,
    workbook,
    write,
)

from vocabtool import VocabtoolError
from vocabtool.files.formats.workbooks import read_workbook


def patched(source, target, member, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if member in name else old.read(name))
    return Path(target)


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


def stray_cell(reference):
    book = openpyxl.Workbook()
    book.active["A1"] = "word"
    book.active["A2"] = "Welle"
    book.active[reference] = "stray"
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
    if status:
        assert "size limit" in done.stderr
    else:
        assert column("word") == ["stray", "Welle"]


@pytest.mark.parametrize(
    ("name", "member"),
    [("converted-cells.ods", "content"), ("converted-cells.xlsx", "sheet1"), ("legacy.xls", None)],
)
def test_mutated_workbooks_are_read_or_refused(name, member):
    rng = random.Random(4)
    outcomes = set()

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
