"""A workbook is read as its editor sees it."""

import shutil
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from openpyxl.comments import Comment
from support import libreoffice

import vocabtool as vt
from vocabtool.files.formats.workbooks import read_workbook

NUMBERS = [  # value, format, text
    (815, "0000", "0815"),
    (4711, "0000", "4711"),
    (0, "000", "000"),
    (-3, "000;[Red]-000", "-003"),
    (1.057, "0.0000", "1.0570"),
    (0.1 + 0.2, "0.00", "0.30"),
    (0.00001, "0.000000", "0.000010"),
    (7.5, "00.0", "07.5"),
    (1.057, "0.00", "1.057"),
    (1200, "#,##0", "1200"),
    (1200.5, "#,##0.00", "1200.50"),
    (1.2, "[$-407]0.000", "1.200"),
    (1200, "[$-407]#,##0", "1200"),
    (1.5, "#,##0.00 [$€-407]", "1.50"),
    (2.5, '_(* #,##0.00_);_(* \\(#,##0.00\\);_(* "-"??_);_(@_)', "2.50"),
    (7, '"DIN "0000', "0007"),
    (5, '0.0 "m2"', "5.0"),
    (2, '0.0 "m2"', "2.0"),
    (8, '"M8x"000', "008"),
    (5, '0.0 "%"', "5.0"),
    (5, '0.0 "l/100km"', "5.0"),
    (0.5, "#.00", "0.50"),
    (0, "#.00", "0.00"),
    (-0.5, "#.00", "-0.50"),
    (0.5, "#.##", "0.5"),
    (815, '"Nr."0000', "0815"),
    (0, "0.00%", "0"),
    (0.5, "0 ?/?", "0.5"),
    (2, "0.0#", "2.0"),
    (0.5, "0.00%", "0.5"),
    (3, "0.00E+00", "3"),
    (2000, "0.0,", "2000"),
    (100, "General", "100"),
    ("12", "0000", "12"),
]


def texts(path):
    return [column.to_pylist() for column in read_workbook(Path(path))[0].columns]


@pytest.mark.parametrize("saved_as", [None, "ods", "xlsx", "xls"])
def test_zeros_and_a_far_space(saved_as):
    book = openpyxl.Workbook()
    sheet = book.active
    for row, (value, code, _) in enumerate(NUMBERS, 1):
        sheet.cell(row, 1, value).number_format = code
    sheet["A1"].comment = Comment("12", "editor")
    sheet["A60000" if saved_as == "xls" else "AMJ90000"] = "  "
    book.save("a.xlsx")
    path = libreoffice("a.xlsx", saved_as) if saved_as else "a.xlsx"
    assert texts(path) == [[text for _, _, text in NUMBERS]]


def test_a_word_enters_with_its_zeros(vocabulary):
    book = openpyxl.Workbook()
    book.active.append(["word"])
    book.active.cell(2, 1, 815).number_format = "0000"
    book.active.cell(3, 1, 1.057).number_format = "0.0000"
    book.active["F9"] = " "
    book.save("a.xlsx")
    assert "zeros may be lost" not in str(vocabulary.extend("a.xlsx"))
    assert pd.read_csv("words.csv", dtype=str)["word"].tolist() == ["0815", "1.0570"]


def test_floats_that_pandas_wrote_gain_no_zero():
    pd.DataFrame({"n": [1.0, 2.5]}).to_excel("a.ods", index=False)
    assert texts("a.ods") == [["n", "1", "2.5"]]


@pytest.mark.parametrize("name", ["a.xlsb", "a.xlsx"])
def test_xlsb_is_refused_by_name(vocabulary, name):
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("xl/workbook.bin", b"\x83\x01\x00")
    with pytest.raises(vt.VocabtoolError, match="XLSB"):
        vocabulary.extend(name)


@pytest.mark.parametrize("ending", ["ods", "xlsx", "xls"])
def test_a_password_is_refused_by_name(vocabulary, ending):
    """One cell, locked with "word" by LibreOffice, or for XLSX by msoffcrypto-tool."""
    shutil.copy(Path(__file__).with_name("locked") / f"locked.{ending}", f"a.{ending}")
    with pytest.raises(vt.VocabtoolError, match="protected by a password"):
        vocabulary.extend(f"a.{ending}")
