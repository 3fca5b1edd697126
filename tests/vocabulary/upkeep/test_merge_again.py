"""One sheet, edited and merged again and again, and copies of it under the same name."""

import random
import shutil

import pytest
from support import column, counts, edit_sheet, entries, snapshot, write

WORDS = ["Achse", "Nabe", "Rad"]


@pytest.fixture(autouse=True)
def exported(vocabulary):
    vocabulary.extend(write("first.csv", "word,note\nAchse,a\nNabe,a\nRad,a\n"))
    vocabulary.export("sheet.xlsx")
    shutil.copy("sheet.xlsx", "untouched.xlsx")


def save(notes):
    """The export with exactly these words and notes. Other words than its own are typed in."""

    def fill(table):
        exported = {row["word"]: row for row in table}
        table[:] = [exported.get(word, {}) | {"word": word, "note": notes[word]} for word in notes]

    shutil.copy("untouched.xlsx", "sheet.xlsx")
    edit_sheet("sheet.xlsx", fill)


def merge(vocabulary, options=None, **edits):
    """None deletes a row."""
    notes = dict.fromkeys(WORDS, "a") | edits
    save({word: note for word, note in notes.items() if note is not None})
    return vocabulary.merge("sheet.xlsx", **options or {})


def stored_notes():
    return {word: row["note"] for word, row in entries().items()}


def test_a_merge_without_effect_says_that_it_is_not_remembered(vocabulary):
    vocabulary.extend({"word": "Rad", "note": "x"}, on_conflict="replace")
    before = snapshot()
    report = merge(vocabulary, Rad="x")
    assert "not on record" in str(report)
    assert {name for name, content in snapshot().items() if before[name] != content} == {
        name for name in before if str(name).endswith("sheet.xlsx")
    }


def test_taking_back_every_edit_beside_a_new_one_needs_a_word(vocabulary):
    merge(vocabulary, Achse="x")
    report = merge(vocabulary, Rad="y")
    assert counts(report) == {"updated": 1, "unchanged": 1, "held": 1}
    assert "colleague's copy" in report.held_rows[0].reason
    assert merge(vocabulary, Rad="y", Nabe="z").held == 1
    assert merge(vocabulary, Achse="x").held == 2  # the first copy again
    assert stored_notes() == {"Achse": "x", "Nabe": "z", "Rad": "y"}
    merge(vocabulary, {"on_conflict": "replace"}, Rad="y")
    assert stored_notes() == {"Achse": "a", "Nabe": "a", "Rad": "y"}


def test_a_removed_row_can_be_restored(vocabulary):
    merge(vocabulary, {"remove_missing": True}, Rad=None)
    assert counts(merge(vocabulary)) == {"added": 1, "unchanged": 2}
    assert merge(vocabulary, Rad="x").updated == 1


def test_a_colleagues_copy_restores_no_row(vocabulary):
    merge(vocabulary, {"remove_missing": True}, Rad=None)
    assert merge(vocabulary, Nabe="x").held == 1
    assert stored_notes() == {"Achse": "a", "Nabe": "x"}


def test_a_typed_row_edits_an_older_entry_and_never_removes_it(vocabulary):
    vocabulary.extend(["Felge"])
    merge(vocabulary, Felge="x")
    assert counts(merge(vocabulary, Felge="y")) == {"updated": 1, "unchanged": 3}
    assert merge(vocabulary, {"remove_missing": True}).removed == 0
    assert stored_notes()["Felge"] == "y"


def test_a_typo_in_a_typed_row_is_corrected(vocabulary):
    merge(vocabulary, Rad="x", Flege="f")
    assert counts(merge(vocabulary, Rad="x", Felge="f")) == {"updated": 1, "unchanged": 3}
    assert column("word") == ["Achse", "Felge", "Nabe", "Rad"]
    assert not merge(vocabulary, Rad="x", Felge="f").changed


def test_a_colleagues_similar_word_replaces_none(vocabulary):
    merge(vocabulary, Felge="f")
    assert merge(vocabulary, Folge="f").held == 1
    assert "Felge" in stored_notes()


@pytest.mark.parametrize("seed", range(4))
def test_the_vocabulary_follows_one_editors_sheet(vocabulary, seed):
    rng = random.Random(seed)
    sheet = dict.fromkeys(WORDS, "a")
    for _ in range(8):
        for word in rng.sample([*WORDS, "Felge", "Zug"], rng.randint(1, 2)):
            sheet[word] = rng.choice(["a", "a", "x", "", None])
        sheet["Achse"] = sheet["Achse"] or "a"  # a sheet needs a row
        report = merge(vocabulary, {"remove_missing": True}, **sheet)
        if "colleague's copy" in str(report):
            merge(vocabulary, {"remove_missing": True, "on_conflict": "replace"}, **sheet)
        assert stored_notes() == {word: note for word, note in sheet.items() if note is not None}


@pytest.mark.parametrize("seed", range(4))
def test_copies_under_one_name_keep_each_others_work(vocabulary, seed):
    rng = random.Random(seed)
    copies = [({}, ["Achse", "Felge"]), ({}, ["Nabe", "Rad", "Zug"])]
    expected = dict.fromkeys(WORDS, "a")
    for step in range(8):
        edits, own_words = rng.choice(copies)
        edits[rng.choice(own_words)] = f"note {step}"
        merge(vocabulary, {"remove_missing": True}, **edits)
        expected |= edits
        assert stored_notes() == expected


def test_a_similar_word_with_other_cells_is_another_entry(vocabulary):
    merge(vocabulary, Rad="x", **{"DIN 912": "cap screw"})
    report = merge(vocabulary, Rad="x", **{"DIN 913": "grub screw"})
    assert stored_notes()["DIN 912"] == "cap screw"
    assert stored_notes()["DIN 913"] == "grub screw"
    assert 'missing from the sheet: "DIN 912"' in str(report)


def test_the_summary_names_a_typed_word_that_is_corrected(vocabulary):
    merge(vocabulary, Rad="x", Flege="f")
    assert '"Flege"' in str(merge(vocabulary, Rad="x", Felge="f"))
