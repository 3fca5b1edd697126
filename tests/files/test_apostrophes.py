"""Held and review sheets have no live formula, and come back as they were."""

import openpyxl
import pytest
from support import entries, libreoffice, read, rows, write

import vocabtool as vt

NOTES = [
    *["=1+1", "+49 30", "-ung", "@home", "a;=1+1", "'=1+1", "''-x", "'tis", "'7", "7", "true"],
    *["0815", "1.0570", "1e5", "12345678901234567890", "1/2", "2026-03-01", "12:30", "5%", "$5"],
    *["1,000", "(5)", "1-Mar", "SEPT2", "=A1\n=A2"],
]
WORDS = {f"word{number}": note for number, note in enumerate(NOTES)} | {"=2+2": "b", "007": "b"}


def hold_all(vocabulary, name):
    vocabulary.extend([{"word": word, "=note": "a"} for word in WORDS])
    changed = [{"word": word, "=note": note} for word, note in WORDS.items()]
    assert vocabulary.extend(changed, held=name).held == len(WORDS)


def brought_back(vocabulary, path):
    vocabulary.extend(path, on_conflict="replace")
    return {word: row["=note"] for word, row in entries().items()}


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "ods", "parquet"])
def test_a_held_sheet_comes_back_as_it_was(vocabulary, ending):
    hold_all(vocabulary, f"held.{ending}")
    assert brought_back(vocabulary, f"held.{ending}") == WORDS


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_through_libreoffice(vocabulary, ending):
    hold_all(vocabulary, "held.csv")
    saved = libreoffice("held.csv", ending)
    if ending == "xlsx":
        cells = [cell for row in openpyxl.load_workbook(saved).active for cell in row]
        assert [cell.value for cell in cells if cell.data_type == "f"] == []
    assert brought_back(vocabulary, saved) == WORDS


def test_a_review_sheet(vocabulary):
    vocabulary.extend(["pump"])
    vt.scan(write("in.txt", "=SUM(1) 1e5 pump\n"), vocabulary, "review.csv")
    assert {row["vocabtool context"] for row in rows("review.csv")} == {"'=SUM(1) 1e5 pump"}
    vocabulary.extend(write("decided.csv", read("review.csv").replace("'1e5,,", "'1e5,add,")))
    assert sorted(entries()) == ["1e5", "pump"]


def test_data_stays_exact(vocabulary):
    vocabulary.extend(write("in.csv", "word,note\n=1+1,'=2+2\n"))
    vocabulary.export("out.csv")
    assert entries("out.csv")["=1+1"]["note"] == "'=2+2"
