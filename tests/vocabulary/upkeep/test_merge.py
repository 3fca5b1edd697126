import shutil

import pandas as pd
import pytest
from support import column, counts, edit_sheet, entries, libreoffice, read, snapshot, write

import vocabtool as vt


@pytest.fixture(autouse=True)
def exported(vocabulary):
    content = "word,field,note\nAchse,cars,a\nWele,drives,b\nRad,cars,c\n"
    content += 'Nabe,,"two  spaces\nand lines"\n0815,1.50,=x\n'
    vocabulary.extend(write("first.csv", content))
    vocabulary.export("sheet.xlsx")


def edit(**changes):
    def apply(table):
        for row in list(table):
            row.update(changes.get(row["word"], {}))
        table.reverse()

    edit_sheet("sheet.xlsx", apply)


def elsewhere(**cells):
    vt.Vocabulary("words.csv").extend([cells], on_conflict="replace")


@pytest.mark.parametrize(
    ("ending", "saved_as"), [("ods", "ods"), ("xlsx", "xlsx"), ("ods", "xlsx")]
)
def test_an_unedited_sheet_changes_nothing(vocabulary, ending, saved_as):
    vocabulary.export(f"out.{ending}")
    report = vocabulary.merge(libreoffice(f"out.{ending}", saved_as))
    assert (counts(report), report.changed) == ({"unchanged": 5}, False)


def test_a_weeks_work_lands_beside_that_of_others(vocabulary):
    edit(
        Achse={"note": None},
        Wele={"word": "Welle"},
        Rad={"field": "bikes", "note": "mine"},
        Nabe={"field": "hubs"},
    )
    edit_sheet(
        "sheet.xlsx", lambda table: table.extend([{"word": "Zahn"}, table[2] | {"word": "Kette"}])
    )
    elsewhere(word="Achse", field="trucks")
    elsewhere(word="Wele", note="theirs")
    elsewhere(word="Rad", field="trains")
    elsewhere(word="Feder")
    before, sheet = read("words.csv"), libreoffice("sheet.xlsx", "ods")
    report = vocabulary.merge(sheet)
    assert counts(report) == {"added": 2, "updated": 3, "unchanged": 1, "held": 1}
    assert '"bikes" here and "trains" in the vocabulary' in report.held_rows[0].reason
    found = {word: (row["field"], row["note"][:6]) for word, row in entries().items()}
    assert found == {
        "0815": ("1.50", "=x"),
        "Achse": ("trucks", ""),
        "Feder": ("", ""),
        "Kette": ("hubs", "two  s"),
        "Nabe": ("hubs", "two  s"),
        "Rad": ("trains", "c"),
        "Welle": ("drives", "theirs"),
        "Zahn": ("", ""),
    }
    assert vocabulary.check().ok
    assert not vocabulary.merge(sheet).changed
    vocabulary.undo()
    assert read("words.csv") == before


def test_missing_rows_are_removed_only_on_request_and_if_unchanged(vocabulary):
    edit_sheet("sheet.xlsx", lambda table: table.__delitem__(slice(1, 3)))
    elsewhere(word="Nabe", field="new")
    report = vocabulary.merge("sheet.xlsx")
    assert (report.missing, report.changed) == (["Achse", "Nabe"], False)
    assert vocabulary.merge("sheet.xlsx", remove_missing=True).removed == 1
    assert column("word") == ["0815", "Nabe", "Rad", "Wele"]


@pytest.mark.parametrize(
    ("changes", "held", "words"),
    [
        ({"Wele": {"word": "Rad"}}, 1, "Achse Nabe Rad Wele"),
        ({"Wele": {"word": "Rad"}, "Rad": {"word": "Wele"}}, 2, "Achse Nabe Rad Wele"),
        ({"Wele": {"word": "Rad"}, "Rad": {"word": "Reifen"}}, 0, "Achse Nabe Rad Reifen"),
        ({"Wele": {"word": "Zahn"}, "Rad": {"word": "Zahn"}}, 1, "Achse Nabe Rad Zahn"),
        ({"Wele": {"word": None}}, 1, "Achse Nabe Rad Wele"),
        ({"Wele": {"lower": "welle"}}, 1, "Achse Nabe Rad Wele"),
        ({"Rad": {"word": "RAD"}}, 0, "Achse Nabe RAD Wele"),
    ],
)
def test_corrections_never_lose_an_entry(vocabulary, changes, held, words):
    edit(**changes)
    assert vocabulary.merge("sheet.xlsx").held == held
    assert column("word") == ["0815", *words.split()]
    again = vocabulary.merge("sheet.xlsx")
    assert (again.changed, again.held) == (False, held)


def test_a_word_removed_since_stays_removed(vocabulary):
    edit(Rad={"note": "edited"})
    vocabulary.remove("Rad", "Nabe")
    assert counts(vocabulary.merge("sheet.xlsx")) == {"unchanged": 4, "held": 1}
    assert column("word") == ["0815", "Achse", "Wele"]


def test_lists_changed_on_both_sides_are_united(vocabulary):
    edit(Rad={"variants": "RAD"})
    vocabulary.extend(pd.Series(["rad"]))
    vocabulary.merge("sheet.xlsx")
    assert entries()["Rad"]["variants"] == "rad|RAD"


def test_it_works_on_a_clone_without_history(cli):
    edit(Rad={"note": "edited"})
    shutil.rmtree("words.csv.vocabtool")
    assert cli("merge words.csv sheet.xlsx --json").json["updated"] == 1


def test_extend_and_merge_send_each_other_their_files(cli, refused):
    assert "vocabtool merge words.csv sheet.xlsx" in refused("extend words.csv sheet.xlsx")
    assert "vocabtool extend words.csv first.csv" in refused("merge words.csv first.csv")
    write("other.csv", "word\nFremd\n")
    before = snapshot()
    assert "an export of words.csv" in refused("merge other.csv sheet.xlsx")
    assert snapshot() == before


@pytest.mark.parametrize(
    ("changes", "new_rows", "held", "expected"),
    [
        ({"Wele": {"word": "Welle"}}, [], 0, {"Welle": "We1e"}),
        ({"Wele": {"word": "Welle", "misreadings": "Wele"}}, [], 0, {"Welle": "Wele"}),
        ({"Wele": {"misreadings": None}, "Rad": {"misreadings": "We1e"}}, [], 0, {"Rad": "We1e"}),
        ({"Wele": {"misreadings": None}}, [{"word": "We1e"}], 0, {}),
        ({"Rad": {"misreadings": "We1e"}}, [{"word": "We1e"}], 2, {"Wele": "We1e"}),
        (
            {"Wele": {"misreadings": "Nabe"}, "Rad": {"misreadings": "We1e"}},
            [],
            2,
            {"Wele": "We1e"},
        ),
    ],
)
def test_misreadings_are_judged_as_they_will_be(vocabulary, changes, new_rows, held, expected):
    vocabulary.extend({"word": "Wele", "misreadings": "We1e"}, add_columns=True)
    vocabulary.export("sheet.xlsx")
    edit(**changes)
    edit_sheet("sheet.xlsx", lambda table: table.extend(new_rows))
    assert vocabulary.merge("sheet.xlsx").held == held
    assert {
        word: row["misreadings"] for word, row in entries().items() if row["misreadings"]
    } == expected
    again = vocabulary.merge("sheet.xlsx")
    assert (again.changed, again.held) == (False, held)


def test_edits_never_land_on_another_entry(vocabulary):
    edit(Wele={"word": "Nabe", "field": "mine"})
    vocabulary.remove("Wele")
    report = vocabulary.merge("sheet.xlsx")
    assert (report.held, report.changed) == (1, False)


def test_held_rows_are_merged_again(refused, vocabulary):
    edit(Wele={"word": "Welle", "field": "mine", "note": None})
    elsewhere(word="Wele", field="theirs")
    assert vocabulary.merge("sheet.xlsx", held="held.ods").held == 1
    assert "vocabtool merge words.csv held.ods" in refused("extend words.csv held.ods")
    assert counts(vocabulary.merge("held.ods", on_conflict="replace", remove_missing=True)) == {
        "updated": 1
    }
    assert column("word") == ["0815", "Achse", "Nabe", "Rad", "Welle"]
    assert (entries()["Welle"]["field"], entries()["Welle"]["note"]) == ("mine", "")


def test_a_new_export_keeps_edits_that_are_not_merged(vocabulary):
    assert vocabulary.export("sheet.xlsx").notes == []
    edit(Rad={"note": "a week's work"})
    assert "sheet-earlier-1.xlsx" in str(vocabulary.export("sheet.xlsx"))
    assert vocabulary.merge("sheet-earlier-1.xlsx").updated == 1


def test_a_correction_to_a_rejected_word_lets_it_in_again(vocabulary):
    vocabulary.extend(["Welle"])
    vocabulary.remove("Welle")
    edit(Wele={"word": "Welle"})
    assert vocabulary.merge("sheet.xlsx").held == 1
    assert vocabulary.merge("sheet.xlsx", allow_rejected=True).updated == 1
    assert read("words.csv.vocabtool/rejected.txt") == ""


def test_a_colleagues_copy_under_the_same_name_takes_nothing_back(vocabulary):
    shutil.copy("sheet.xlsx", "untouched.xlsx")
    edit(Achse={"note": "first"})
    edit_sheet("sheet.xlsx", lambda table: table.append({"word": "Felge"}))
    vocabulary.merge("sheet.xlsx")
    shutil.copy("untouched.xlsx", "sheet.xlsx")
    edit(Rad={"note": "second"})
    report = vocabulary.merge("sheet.xlsx")
    assert ("colleague's copy" in str(report), report.missing) == (True, [])
    assert not vocabulary.merge("sheet.xlsx").changed
    assert [entries()[word]["note"] for word in ("Achse", "Rad", "Felge")] == [
        "first",
        "second",
        "",
    ]


def test_a_new_export_has_no_memory_of_the_old_one(vocabulary):
    edit(Achse={"note": "x"})
    vocabulary.merge("sheet.xlsx")
    elsewhere(word="Achse", note="a")
    vocabulary.export("sheet.xlsx")
    edit(Achse={"note": "x"})
    vocabulary.merge("sheet.xlsx")
    assert entries()["Achse"]["note"] == "x"


def test_a_damaged_old_entry_stops_no_merge(vocabulary):
    elsewhere(word="Felge")
    write("words.csv.vocabtool/history/000001.arrow", "cut")
    edit(Achse={"note": "x"})
    assert vocabulary.merge("sheet.xlsx").updated == 1
