"""`on_conflict="both"` keeps differing values as a list."""

import pandas as pd
import pytest
from support import column, counts, edit_sheet, snapshot, write

import vocabtool as vt


def test_values_are_kept_in_order_and_once(cli, vocabulary):
    write("new.csv", "word,en\nBucht,cove\nBucht,bay\nBucht,cove\nBucht,bay|inlet\n")
    cli("extend words.csv new.csv --on-conflict both")
    assert column("en") == ["cove|bay|inlet"]
    before = snapshot()
    for on_conflict in ["both", "hold"]:
        assert counts(vocabulary.extend("new.csv", on_conflict=on_conflict)) == {"unchanged": 4}
    assert snapshot() == before


def test_a_list_can_still_conflict_and_be_replaced(vocabulary):
    vocabulary.extend({"word": "Bucht", "en": "bay|cove"})
    assert counts(vocabulary.extend({"word": "Bucht", "en": "bay|gulf"})) == {"held": 1}
    vocabulary.extend({"word": "Bucht", "en": "bay"}, on_conflict="replace")
    assert column("en") == ["bay"]


@pytest.mark.parametrize("cells", [{"shorten": "drop"}, {"depth": "9"}])
def test_a_column_for_one_value_holds_the_row(cells):
    base = pd.DataFrame({"word": ["Bucht"], "en": ["bay"], "shorten": ["keep"], "depth": [7]})
    base["en"] = base["en"].astype("category")
    base.to_parquet("words.parquet")
    vocabulary = vt.Vocabulary("words.parquet")
    new = [{"word": "Bucht", "en": "gulf", **cells}, {"word": "Bucht", "en": "cove"}]
    frame, report = vt.extend_frame(base, new, on_conflict="both")
    assert counts(report) == {"held": 1, "updated": 1}
    assert counts(vocabulary.extend(new, on_conflict="both")) == {"held": 1, "updated": 1}
    for result in [frame, pd.read_parquet("words.parquet")]:
        assert result[["en", "shorten", "depth"]].to_numpy().tolist() == [["bay|cove", "keep", 7]]


def test_merge_keeps_what_both_sides_wrote(vocabulary):
    vocabulary.extend({"word": "Bucht", "en": "bight"})
    vocabulary.export("sheet.xlsx")
    edit_sheet("sheet.xlsx", lambda table: table[0].update(en="cove"))
    vocabulary.extend({"word": "Bucht", "en": "bay"}, on_conflict="replace")
    assert counts(vocabulary.merge("sheet.xlsx", on_conflict="both")) == {"updated": 1}
    assert column("en") == ["bay|cove"]
    assert not vocabulary.merge("sheet.xlsx", on_conflict="both").changed


def test_a_note_keeps_its_lines(vocabulary):
    rows = [{"word": "Bucht", "note": "a\nb"}, {"word": "Bucht", "note": "c\nd"}]
    vocabulary.extend(rows, on_conflict="both")
    assert column("note") == ["a\nb|c\nd"]
