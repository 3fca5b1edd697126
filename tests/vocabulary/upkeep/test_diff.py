"""Two versions of a vocabulary, compared."""

import shutil
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import read, write

import vocabtool as vt

HARBOUR = "word,en,forms\nAnker,anchor,Ankers\nDeich,dike,\nFähre,=1+1,Fähren\nZoll,0815,\n"


def listing(old, new):
    return list(vt.diff(write("old.csv", old), write("new.csv", new)).listing())


def test_entries_and_cells_go_to_standard_output(cli):
    write("old.csv", HARBOUR)
    write(
        "new.csv", "word,en,forms\nZoll,toll,Zölle\nBoje,,\nanker,anchor,Ankern\nFähre,=1+1,Fähren"
    )
    result = cli("diff old.csv new.csv", status=1)
    assert result.out.splitlines() == [
        '~ anker  word: "Anker" → "anker"',
        '~ anker  forms: + "Ankern" - "Ankers"',
        "+ Boje",
        '- Deich  en: "dike"',
        '~ Zoll  en: "0815" → "toll"',
        '~ Zoll  forms: + "Zölle"',
    ]
    assert result.err == "From old.csv to new.csv: 1 added, 1 removed, 2 updated\n"
    facts = cli("diff old.csv new.csv --json", status=1).json
    assert (facts["same"], facts["updated"]) == (False, 2)
    assert facts["differences"] == vt.diff("old.csv", "new.csv").to_pandas().to_dict("records")


@pytest.mark.parametrize("ending", ["csv", "tsv", "parquet", "ods", "xlsx"])
@pytest.mark.parametrize("options", [{"language": "de"}, {"key": "en"}])
def test_an_export_has_the_same_entries(cli, vocabulary, ending, options):
    vocabulary.extend(write("in.csv", HARBOUR), **options)
    vocabulary.export(f"export.{ending}")
    assert cli(f"diff words.csv export.{ending}").out == ""
    assert str(vt.diff(f"export.{ending}", vocabulary)).endswith("have the same entries.")


def test_order_encoding_separator_and_derived_cells_are_no_difference():
    write("old.csv", "word,length,forms\nFähre,9,a|b\nGrößenmaß,1,\n")
    Path("new.csv").write_bytes("forms;Wort\r\n;Größenmaß\r\nb|a;Fähre\r\n".encode("cp1252"))
    assert vt.diff("old.csv", "new.csv").same


def test_a_copy_goes_by_the_vocabularys_settings(vocabulary):
    vocabulary.extend(["mW"], case_sensitive=True, derived={"back": lambda words: words.str[::-1]})
    shutil.copy("words.csv", "old.csv")
    write("words.csv", read("words.csv").replace("mW", "MW"))
    assert list(vt.diff("old.csv", "words.csv").listing()) == ["- mW", "+ MW"]
    assert not Path("old.csv.vocabtool").exists()


def test_a_column_that_one_side_lacks_is_blank_there():
    write("old.csv", "word,en\nKai,quay\nTau,\n")
    report = vt.diff("old.csv", write("new.csv", "word,fr,it\nKai,quai,\nTau,,\n"))
    assert (report.columns_added, report.columns_removed) == (["fr", "it"], ["en"])
    assert list(report.listing()) == ['~ Kai  fr: "" → "quai"', '~ Kai  en: "quay" → ""']


def test_duplicates_pair_with_their_like():
    assert listing("word,en\nKai,a\nKai,b\nKai,b\n", "word,en\nKai,b\nKai,a\n") == [
        '- Kai  en: "b"'
    ]
    assert listing("word,en\nMW,a\nmW,b\n", "word,en\nmW,c\n") == [
        '- MW  en: "a"',
        '~ mW  en: "b" → "c"',
    ]


def test_empty_files():
    assert listing("", "word,en\nKai,quay\n") == ['+ Kai  en: "quay"']
    assert listing("word,forms\nKai,Kais\n", "word\n") == ['- Kai  forms: "Kais"']
    assert listing("", "") == []


ROWS = st.lists(st.tuples(st.sampled_from(["a", "A", "b", "c"]), st.sampled_from(["", "x", "y"])))


@settings(max_examples=40)
@given(ROWS, ROWS)
def test_the_differences_lead_from_old_to_new(old, new):
    def text(rows):
        return "word,en\n" + "".join(f"{word},{cell}\n" for word, cell in rows)

    assert listing(text(old), text(new)) == listing(text(old[::-1]), text(new[::-1]))
    report = vt.diff("old.csv", "new.csv")
    assert report.removed + report.updated == (Counter(old) - Counter(new)).total()
    assert report.added + report.updated == (Counter(new) - Counter(old)).total()
    old_keys = Counter(word.lower() for word, _ in old)
    new_keys = Counter(word.lower() for word, _ in new)
    assert report.added == (new_keys - old_keys).total()


def test_the_sheet_has_no_live_formula_and_replaces_no_input(cli, refused):
    write("old.csv", "word\nAnker\n")
    write("new.csv", HARBOUR)
    assert cli("diff old.csv new.csv -o review.csv", status=1).out == ""
    assert "added,Fähre,en,,'=1+1,," in read("review.csv")
    cli("diff old.csv new.csv -o review.xlsx", status=1)
    sheet = pd.read_excel("review.xlsx", engine="openpyxl", dtype=str, keep_default_na=False)
    assert sheet.to_dict("records") == vt.diff("old.csv", "new.csv").differences
    assert "also an input" in refused("diff old.csv new.csv -o old.csv")


def test_bad_input_is_not_a_difference(cli, refused, vocabulary):
    vocabulary.extend(["Kai"])
    assert "gone.csv" in refused("diff gone.csv words.csv")
    write("a.csv", "id,size\n1,2\n")
    write("b.csv", "id,size\n1,3\n")
    assert "--key" in refused("diff a.csv b.csv")
    assert cli("diff a.csv b.csv --key id", status=1).out == '~ 1  size: "2" → "3"\n'
    cli("extend parts.csv a.csv --key id")
    assert "cannot be paired" in refused("diff words.csv parts.csv")


def test_a_copy_without_its_ending_is_not_taken_for_a_word_list(refused):
    write("new.csv", HARBOUR)
    write("new.csv.bak", HARBOUR)
    assert "such as old.csv" in refused("diff new.csv.bak new.csv")


def test_several_values_in_a_column_of_text():
    old = "word,en\nBucht,bay\nKai,quay|pier\n"
    assert listing(old, "word,en\nBucht,bay|cove\nKai,pier|quay\n") == [
        '~ Bucht  en: + "cove"',
        '~ Kai  en: "quay|pier" → "pier|quay"',
    ]
