"""Files as editors save them."""

import json

import pandas as pd
import pytest
from support import INPUTS, SAMPLES, column, counts, entries, read, rows, snapshot, workbook, write

from vocabtool import VocabtoolError

CASES = json.loads((INPUTS / "cases.json").read_text(encoding="utf-8"))
CASES += [case | {"args": []} for case in CASES if "--encoding" in case.get("args", [])]
CAUSES = {
    "no-word-column.csv": '"Deutsch", "Englisch"',
    "two-word-columns.csv": '"Wort", "Term"',
    "duplicate-header.csv": 'same header, "Hinweis"',
    "unclosed-quote.csv": "line 3 is never closed",
    "empty.csv": "empty",
    "really-pdf.csv": "a PDF",
    "truncated.xlsx": "damaged or incomplete",
    "cut-content.ods": "damaged or incomplete",
}
TABLE = "Wort,Gebiet\nWärmetauscher,Heizung\nStoßdämpfer,\nÖlwanne,Motor\n"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(case, cli, refused):
    command = ["extend words.csv --json", INPUTS / case["file"], *case.get("args", [])]
    if "refuse" in case:
        assert CAUSES[case["file"]] in refused(*command)
        return
    assert cli(*command).json["held"] == case.get("held", 0)
    found = entries()
    assert sorted(found) == sorted(case["words"])
    for word, cells in case.get("cells", {}).items():
        assert {name: found[word][name] for name in cells} == cells
    before = snapshot()
    cli(*command)
    assert snapshot() == before


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", "|").encode("utf-8-sig"),
        TABLE.replace(",", ", ").replace("Wort", " WORT ").encode(),
        TABLE.replace("\n", ",,\n,,,\n").encode(),
        ("Neue Begriffe, Stand März\n\n" + TABLE).encode(),
        ("Neue Begriffe\nvon der Redaktion\n" + TABLE).encode(),
        pd.DataFrame([line.split(",") for line in TABLE.split()[1:]], columns=["Wort", "Gebiet"])
        .to_csv()
        .encode(),
    ],
)
def test_other_forms_give_the_same_vocabulary(vocabulary, content):
    vocabulary.extend(write("new.csv", content))
    assert [(row["word"], row["Gebiet"]) for row in rows()] == [
        ("Stoßdämpfer", ""),
        ("Wärmetauscher", "Heizung"),
        ("Ölwanne", "Motor"),
    ]
    assert len(rows()[0]) == 6


def test_the_sample_formats_agree(cli):
    for ending in ("ods", "xlsx", "csv"):
        cli(f"extend {ending}.csv", SAMPLES / f"new_words.{ending}")
    assert read("ods.csv") == read("xlsx.csv") == read("csv.csv")


def test_the_summary_says_how_files_were_read(vocabulary):
    names = ["several-sheets.xlsx", "windows-1252.csv", "one-column-no-header.csv"]
    summary = str(vocabulary.extend([INPUTS / name for name in names]))
    for fact in [
        "(hidden)",
        "(no word column)",
        "cp1252, semicolons",
        'first word is "Nockenwelle"',
    ]:
        assert fact in summary
    assert len(vocabulary.log().entries) == 1


def test_sheet_and_column_choices(vocabulary):
    book = workbook("new.xlsx", a=[["Welle"], ["Achse"]], b=[["de", "en"], ["Rad", "wheel"]])
    with pytest.raises(VocabtoolError, match="Choose one with sheet"):
        vocabulary.extend(book)
    vocabulary.extend(book, sheet="B", column=2, header=True)
    vocabulary.extend(book, sheet="a")
    assert column("word") == ["Achse", "Welle", "wheel"]
    with pytest.raises(VocabtoolError, match="no column"):
        vocabulary.extend(write("one.csv", "Deutsch\nNabe\n"), column="Englisch")


def test_python_inputs(vocabulary):
    inputs = [
        ["a", None, float("nan")],
        pd.Series(["b"], name="x"),
        pd.DataFrame({"foo": ["c"]}),
        (w for w in "d"),
    ]
    assert counts(vocabulary.extend(*inputs, [{"word": "e", "n": 7}], {"f"})) == {
        "added": 6,
        "held": 2,
    }
    assert column("word") == list("abcdef")


def test_suspect_rows_are_held(vocabulary):
    content = f"word,note\nWelle,a,b\nword,note\nLÃ¼fter,\n{'x' * 1001},\nAchse,\n"
    assert counts(vocabulary.extend(write("new.csv", content))) == {"added": 1, "held": 4}


def test_held_rows_can_be_corrected_and_extended_from(cli, vocabulary):
    cli("extend words.csv", INPUTS / "converted-cells.xlsx", "--held held.csv")
    assert column("word", "held.csv") == ["", "", ""]
    assert counts(vocabulary.extend("held.csv")) == {"held": 3}
    write("held.csv", read("held.csv").replace("\n,", "\n1-3,", 1))
    assert counts(vocabulary.extend("held.csv")) == {"added": 1, "held": 2}
    assert not [name for name in rows()[0] if name.startswith("vocabtool")]


def test_an_unnamed_column_of_part_numbers_is_not_taken_for_an_index(vocabulary):
    vocabulary.extend(write("new.csv", ",word\n4711,Welle\n0815,Rad\n"))
    assert column("column A") == ["0815", "4711"]
