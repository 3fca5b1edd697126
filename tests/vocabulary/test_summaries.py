"""A summary says what happened, and its advice is safe to follow."""

from pathlib import Path

import openpyxl
import pytest
from support import entries, read, write

import vocabtool as vt


def test_a_new_vocabulary_is_named_as_such(vocabulary):
    assert "would be created" in str(vocabulary.extend(["a"], dry_run=True))
    assert "was created" in str(vocabulary.extend(["a"]))
    assert "created" not in str(vocabulary.extend(["b"]))


@pytest.mark.parametrize("is_stored", [True, False])
def test_cells_that_go_to_an_entry_with_other_capitals(vocabulary, is_stored):
    first = [{"word": word, "en": en} for word, en in [("arm", ""), ("weg", "away"), ("rad", "x")]]
    later = [
        {"word": word, "en": en} for word, en in [("Arm", "arm"), ("Weg", "way"), ("Rad", "x")]
    ]
    if is_stored:
        vocabulary.extend(first)
    summary = str(vocabulary.extend(later if is_stored else first + later))
    assert '1 row filled cells of an entry with other capitals: "Arm" into "arm".' in summary
    assert '1 row clashed with an entry with other capitals: "Weg" into "weg".' in summary
    assert "case_sensitive=True" in summary

    vocabulary.undo()
    vocabulary.extend(first + later, case_sensitive=True)
    assert (entries()["Arm"]["en"], entries()["arm"]["en"]) == ("arm", "")


def test_remove_names_the_other_capitals(vocabulary):
    vocabulary.extend(["arm", "Arm", "Bein"])
    assert "Capitals" not in str(vocabulary.remove("Bein"))
    assert '"arm" went too' in str(vocabulary.remove("Arm"))
    vocabulary.undo()
    vocabulary.extend(["arm", "Arm"], case_sensitive=True)
    vocabulary.remove("Arm")
    assert list(entries()) == ["arm"]


def test_merge_names_a_lost_column(vocabulary):
    vocabulary.extend([{"word": "Anker", "en": "anchor", "note": "n"}])
    vocabulary.export("s.xlsx")
    assert "lost" not in str(vocabulary.merge("s.xlsx"))
    book = openpyxl.load_workbook("s.xlsx")
    book.active.delete_cols([cell.value for cell in book.active[1]].index("en") + 1)
    book.save("s.xlsx")
    assert 'has lost the column "en"' in str(vocabulary.merge("s.xlsx"))
    assert entries()["Anker"]["en"] == "anchor"


@pytest.mark.parametrize(
    ("columns", "advised"),
    [
        (["Deposit"], "NEW"),
        (["note_de"], "NEW"),
        (["code2"], "NEW"),
        (["Korean_decsr"], "Korean_descr"),
        (["Korean_decsr", "Korean_descr"], "NEW"),
    ],
)
def test_a_rename_is_advised_only_for_a_like_name(cli, vocabulary, columns, advised):
    vocabulary.extend([{"word": "a", "Korean_descr": "k", "note_en": "n", "code1": "c"}])
    with pytest.raises(vt.VocabtoolError) as refusal:
        vocabulary.extend([{"word": "b", **dict.fromkeys(columns, "x")}])
    assert f"rename={{'{columns[0]}': '{advised}'}}" in str(refusal.value)


@pytest.mark.parametrize("held", ["held.csv", "held.xlsx", "held.ods"])
@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("Nr;Deutsch;Englisch\n", "--column Deutsch --ignore Nr --rename Englisch=en"),
        ("Nr;Deutsch;Englisch\n", "--column 2 --header --ignore Nr --rename Englisch=en"),
        ("", "--column 2 --no-header --ignore column~A --rename column~C=en"),
    ],
)
def test_a_held_sheet_goes_back_with_the_options_of_its_input(
    cli, vocabulary, held, header, options
):
    vocabulary.extend([{"word": "Tür", "en": "door"}])
    Path("in.csv").write_bytes(f"{header}1;Tür;gate”\n2;Öl;oil\n".encode("cp1252"))
    options += " --encoding cp1252"
    arguments = [Path(part.replace("~", " ")) for part in options.split(" ")]
    cli(f"extend words.csv in.csv --held {held}", *arguments)
    if held.endswith("csv"):
        assert read(held).lstrip("\ufeff").startswith("word,vocabtool reason,en,")
    assert (
        "1 row read: 0 added, 1 updated"
        in cli(f"extend words.csv {held} --on-conflict replace", *arguments).err
    )
    assert entries()["Tür"]["en"] == "gate”"


def test_a_held_sheet_goes_back_with_the_name_of_its_inputs_sheet(vocabulary):
    book = openpyxl.Workbook()
    book.active.title = "Terms"
    for row in [["word", "en"], ["a", "x"], ["a", "y"]]:
        book.active.append(row)
    book.save("in.xlsx")
    vocabulary.extend("in.xlsx", sheet="Terms", held="held.xlsx")
    assert vocabulary.extend("held.xlsx", sheet="Terms", on_conflict="replace").updated == 1


def test_a_scan_shows_no_formula():
    report = vt.scan(["a b"], write("v.txt", "a\n"))
    assert "ormula" not in str(report)
    assert "idf" in report.formula


def test_the_log_names_the_word_that_was_set(vocabulary):
    vocabulary.extend([{"word": "Deich", "en": "dike"}])
    vocabulary.set("deich", {"en": "dyke"})
    assert vocabulary.log().entries[0].summary == "set Deich: 1 updated"


def test_the_log_of_a_word_names_no_source_for_set(vocabulary):
    vocabulary.extend([{"word": "Deich", "en": "dike"}])
    vocabulary.set("Kai", {"en": "quay"})
    assert vocabulary.log("Kai").entries[0].summary.startswith('set: added "Kai"')


def test_differing_cells_get_their_way_out_once(vocabulary):
    rows = [{"word": "Kai", "en": en} for en in ["quay", "wharf", "pier"]]
    assert str(vocabulary.extend(rows)).count("keep both values") == 1
    assert "keep both values" not in str(vocabulary.extend([{"word": "", "en": "x"}]))
    assert vocabulary.extend(rows, on_conflict="both").held == 0


def test_a_held_sheet_is_not_advised_to_one_who_asked_for_it(vocabulary):
    rows = [{"word": "Kai", "en": f"quay {number}"} for number in range(15)]
    assert "writes them all" in str(vocabulary.extend(rows))
    assert "writes them all" not in str(vocabulary.extend(rows, held="held.csv"))


def test_a_dry_undo_does_not_say_that_it_took_back(vocabulary):
    vocabulary.extend(["a"])
    assert "would take back change 1" in str(vocabulary.undo(dry_run=True))
