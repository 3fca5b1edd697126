"""`set` adds a word or changes its cells."""

import pandas as pd
import pytest
from support import column, entries, read, snapshot, write

import vocabtool as vt


@pytest.fixture
def harbour(vocabulary):
    write("new.csv", "word,en,misreadings\nAnker,anchor,Ankcr\nBucht,bay|cove,\nZoll,customs,\n")
    vocabulary.extend("new.csv", language="de")
    vocabulary.remove("Zoll")
    return vocabulary


@pytest.mark.parametrize(
    ("edit", "word", "cells"),
    [
        ("Kai", "Kai", {"lower": "kai", "en": ""}),
        ("Kai en=quay forms+=Kais", "Kai", {"en": "quay", "forms": "Kais"}),
        ("bucht EN=a=b|c", "Bucht", {"en": "a=b|c", "variants": ""}),
        ("Bucht en=", "Bucht", {"en": ""}),
        ("Bucht en+=gulf en+=bay|bight en-=cove", "Bucht", {"en": "bay|gulf|bight"}),
        ("Bucht shorten=keep", "Bucht", {"shorten": "keep"}),
        ("Bucht fr=baie --add-columns", "Bucht", {"fr": "baie"}),
        ("Bucht word=Häfen en+=port", "Häfen", {"lower": "häfen", "stem": "haf"}),
        ("Anker word=Ankcr misreadings-=Ankcr", "Ankcr", {"trigrams": "ank|nkc|kcr"}),
        ("Zoll --allow-rejected", "Zoll", {"length": "4"}),
        ("Bucht forms+=Zoll --allow-rejected", "Bucht", {"forms": "Zoll"}),
    ],
)
def test_an_edit_lands_once_and_can_be_undone(cli, harbour, edit, word, cells):
    original = read("words.csv")
    before = snapshot()
    assert cli("set words.csv", edit, "--dry-run --json").json["changed"]
    assert snapshot() == before
    cli("set words.csv", edit)
    assert {name: entries()[word][name] for name in cells} == cells
    assert harbour.check().findings == []
    assert harbour.show("Zoll").rejected == ([] if "Zoll" in edit else ["Zoll"])
    after = snapshot()
    assert "Nothing changed" in cli("set words.csv", edit).err
    assert snapshot() == after
    harbour.undo()
    assert read("words.csv") == original


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("Bucht word=anker", "an entry already"),
        ("Bucht word=", "blank"),
        ("Bucht word=Zoll", "--allow-rejected"),
        ("Bucht length=3", "computed"),
        ("Bucht eng=gulf", 'The nearest is "en"'),
        ("Bucht gulf", "COL=VALUE"),
        ("Bucht en=a EN=b", "twice"),
        ("Bucht shorten=yes", "keep or drop"),
        ("Bucht shorten+=keep", "one value"),
        ("Bucht misreadings+=Anker", "is an entry"),
        ("Bucht misreadings+=Ankcr", 'of "Anker" already'),
        ("Ankcr", "listed as a misreading"),
        ("Zoll", "--allow-rejected"),
        ("MÃ¼ll", "another encoding"),
        ("en=gulf", "where the word belongs"),
        ("Buhct en=", "no entry"),
        ("Buhct word=Golf", "no entry"),
        ("Buhct word=Anker en=gulf", "no entry"),
    ],
)
def test_refusals(refused, harbour, edit, message):
    assert message in refused("set words.csv", edit)


def test_a_mistyped_name_makes_no_vocabulary(refused):
    assert "no such file" in refused("set wrods.csv Kai")


def test_what_did_not_happen_is_said(harbour):
    report = harbour.set("bucht", add={"forms": "Zoll"}, remove={"en": "gulf"})
    assert not report.changed
    for part in ['rejected earlier: "Zoll"', 'the entry "Bucht"', 'no item "gulf"']:
        assert part in str(report)


def test_all_rows_of_a_duplicate_change(vocabulary):
    write("words.csv", "lower,word,en\nwerft,Werft,shipyard\nwerft,Werft,dockyard\n")
    assert vocabulary.set("Werft", {"word": "Dock", "en": "dock"}).updated == 2
    assert vocabulary.check(fix=True).ok
    assert read("words.csv") == "lower,word,en\ndock,Dock,dock\n"


def test_python_values_and_own_functions(harbour):
    derived = vt.Vocabulary("words.csv", derived={"first": lambda words: words.str[0]})
    derived.set("Anker", {"word": "Tau", "en": None}, add={"forms": ["a|b", 7]}, message="why")
    assert [entries()["Tau"][name] for name in ("first", "en", "forms")] == ["T", "", r"a\|b|7"]
    assert "why" in str(harbour.log())


def test_parquet_keeps_its_types():
    pd.DataFrame({"word": ["Bucht"], "depth": [1.5]}).to_parquet("words.parquet")
    vocabulary = vt.Vocabulary("words.parquet")
    with pytest.raises(vt.VocabtoolError, match="cannot hold"):
        vocabulary.set("Bucht", {"depth": "deep"})
    assert vocabulary.set("Bucht", {"depth": "2.50"}).changed
    assert not vocabulary.set("Bucht", {"depth": "2.50"}).changed
    assert pd.read_parquet("words.parquet")["depth"].tolist() == [2.5]


def test_a_table_with_a_key(cli):
    write("parts.csv", "id,word\nA1,x\na1,y\n")
    cli("set parts.csv A1 word=z id=B2 --key id")
    assert column("id", "parts.csv") == ["B2", "a1"]
    assert column("word", "parts.csv") == ["z", "y"]
