"""No output costs anybody their work."""

import os
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from support import edit_sheet, read, snapshot, symlink, write

import vocabtool as vt


@pytest.fixture(autouse=True)
def files(in_empty_folder, vocabulary):
    vocabulary.extend(write("first.csv", "word,note\npump,a\nvalve,a\n"))
    write("texts/a.txt", "pump pump flange\n")
    write("texts/deep/b.txt", "valve valve gasket\n")


def copies():
    return sorted(path.name for path in Path().glob("*-earlier-*"))


WRITERS = [
    "shorten texts/a.txt --top 1 -o",
    "score texts/a.txt -o",
    "fit texts/a.txt -o",
    "scan texts/a.txt --vocab first.csv -o",
    "suggest first.csv pump -o",
    "extend other.csv first.csv --held",
    "export first.csv",
]


@pytest.mark.parametrize("command", WRITERS)
def test_protected_places(refused, command):
    symlink("link.csv", "words.csv")
    symlink("folder", "words.csv.vocabtool")
    symlink("inside.csv", "words.csv.vocabtool/settings.json")
    symlink("loop.csv", "loop.csv")
    symlink("dictionary.csv", write("de.dic", "1\nRad/S\n"))
    assert "is a vocabulary" in refused(command, "link.csv")
    assert "history" in refused(command, "folder/new.csv")
    assert "history" in refused(command, "inside.csv")
    assert "loop" in refused(command, "loop.csv")
    assert "dictionary" in refused(command, "dictionary.csv")


@pytest.mark.parametrize("command", WRITERS)
def test_a_read_only_output(refused, command):
    write("locked.csv", "mine").chmod(0o444)
    assert "read-only" in refused(command, "locked.csv")


@pytest.mark.parametrize("name", ["bare.csv", "bare.parquet"])
def test_a_vocabulary_without_a_folder(refused, name):
    vt.Vocabulary(name).extend(["pump"])
    shutil.rmtree(f"{name}.vocabtool")
    assert "is a vocabulary" in refused("score texts -o", name)


def test_each_file_of_a_folder_is_guarded(refused):
    write("out/deep/b.txt", "mine").chmod(0o444)
    assert "read-only" in refused("shorten texts --top 1 -o out")
    write("tables/words.csv", "text\npump valve\n")
    assert "is a vocabulary" in refused("shorten tables --top 1 -o .")


def test_a_link_in_a_folder_is_followed(cli):
    symlink("a.txt", write("elsewhere.txt", "old"))
    cli("shorten texts --top 1 -o .")
    assert (read("elsewhere.txt"), read("deep/b.txt")) == ("pump pump\n", "valve valve\n")
    assert not list(Path().rglob("*.tmp"))


def test_a_folder_lands_whole_or_not_at_all(refused):
    write("texts/c/new.txt", "hose\n")
    write("out/a.txt", "old")
    write("out/deep", "a file where a folder is needed")
    refused("shorten texts --top 1 -o out")
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.txt", "deep"]


def test_a_dictionary_lands_with_its_affixes(vocabulary, monkeypatch):
    before = snapshot()
    move = os.replace

    def fail_on_affixes(source, target):
        if Path(target).suffix == ".aff":
            raise OSError("No space left on device")
        move(source, target)

    monkeypatch.setattr(os, "replace", fail_on_affixes)
    with pytest.raises(vt.VocabtoolError, match="no space"):
        vocabulary.export("out.dic")
    assert snapshot() == before


def test_the_dictionary_that_words_came_from(cli, refused, vocabulary):
    vocabulary.extend(write("de.dic", "1\nRad\n"))
    assert "came from" in refused("export words.csv de.dic")
    assert "came from" in refused("export first.csv de.dic")
    assert "affix flags" in refused("export words.csv", write("en.dic", "1\nwheel/S\n"))
    vocabulary.extend(["km/h"])
    Path("out").mkdir()
    for _ in range(2):
        assert "earlier" not in cli("export words.csv out/de.dic").err


@pytest.mark.parametrize("ending", ["xlsx", "ods", "csv", "csv.gz", "txt", "dic", "parquet"])
def test_only_a_changed_export_is_copied(vocabulary, ending):
    path = Path(f"out.{ending}")
    vocabulary.export(path)
    vocabulary.extend(["hose"])
    assert vocabulary.export(path).notes == []
    changed = path.read_bytes() + b"\n"
    write(path, changed)
    assert f"out-earlier-1.{ending}" in str(vocabulary.export(path))
    assert Path(f"out-earlier-1.{ending}").read_bytes() == changed


def test_a_mere_comment_is_kept_from_any_command(cli, vocabulary):
    vocabulary.export("sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    book.active["A2"].comment = openpyxl.comments.Comment("ask Ann", "me")
    book.save("sheet.xlsx")
    cli("score texts -o sheet.xlsx")
    cli("score texts --top 1 -o sheet.xlsx")
    assert copies() == ["sheet-earlier-1.xlsx"]
    assert openpyxl.load_workbook("sheet-earlier-1.xlsx").active["A2"].comment.text == "ask Ann"


def test_a_held_sheet_that_we_have_no_record_of(vocabulary):
    vocabulary.extend([{"word": "pump", "note": "b"}], held="held.xlsx")
    edit_sheet("held.xlsx", lambda rows: rows[0].update(note="c"))
    Path("held.xlsx").rename("moved.xlsx")
    report = vocabulary.extend(["hose"], held="moved.xlsx", dry_run=True)
    assert "moved-earlier-1.xlsx" in str(report)
    assert "c" in list(openpyxl.load_workbook("moved-earlier-1.xlsx").active.values)[1]


def test_no_held_sheet_lands_with_a_refused_change(refused, vocabulary):
    vocabulary.export("sheet.xlsx")
    edit_sheet("sheet.xlsx", lambda rows: rows[0].update(note="c"))
    write("new.txt", "hose\n")
    write("held.xlsx", "mine")
    write(".~lock.words.csv#", "")
    assert "is open" in refused("extend words.csv new.txt --held held.csv")
    assert "is open" in refused("merge words.csv sheet.xlsx --held held.xlsx")


def test_a_held_sheet_that_fails_after_the_change(vocabulary, monkeypatch):
    move = os.replace

    def fail(source, target):
        if Path(target).name == "held.csv":
            raise OSError("No space left on device")
        move(source, target)

    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(vt.VocabtoolError, match="no space"):
        vocabulary.extend(["hose"], held="held.csv", dry_run=True)
    assert "held rows are not there" in str(vocabulary.extend(["hose"], held="held.csv"))
    assert "hose" in vocabulary
    assert not list(Path().glob("*held*"))


@pytest.mark.parametrize("target", ["out.csv", "out.parquet"])
def test_a_result_with_a_vocabularys_columns(cli, refused, vocabulary, target):
    command = f"shorten words.csv --column note --top 1 -o {target}"
    cli(command)
    cli(command)
    assert copies() == []
    vocabulary.export(target)
    assert "is a vocabulary" in refused(command)


def test_such_a_result_in_a_folder_is_protected_once_it_is_edited(cli, refused):
    write("tables/a.csv", "lower,trigrams,text\npump,pum|ump,a\n")
    for _ in range(2):
        cli("shorten tables --top 1 -o out")
    write("out/a.csv", read("out/a.csv") + "hose,hos|ose,b\n")
    assert "is a vocabulary" in refused("shorten tables --top 1 -o out")


def test_a_round_trip_through_our_own_dictionary(vocabulary):
    vocabulary.export("out.dic")
    other = vt.Vocabulary("other.csv")
    other.extend("out.dic", ["hose"])
    assert other.export("out.dic").notes == []
    edited = read("out.dic") + "gasket\n"
    other.extend(write("out.dic", edited))
    other.export("out.dic")
    assert read("out-earlier-1.dic") == edited


@pytest.mark.parametrize("command", [name for name in WRITERS if not name.startswith("fit")])
def test_a_workbook_is_not_gzipped(refused, command):
    command = command.replace("shorten texts/a.txt", "shorten first.csv --column word")
    assert "Leave .gz off" in refused(command, "out.xlsx.gz")


def test_the_advice_for_a_frame_can_be_followed():
    frame = pd.DataFrame({"word": ["pump", "Pump"]})
    _, report = vt.extend_frame(frame, ["hose"])
    assert "Vocabulary(path).check(), after saving" in str(report)
    frame.to_parquet("saved.parquet")
    assert not vt.Vocabulary("saved.parquet").check().ok
    frame = pd.DataFrame({"word": ["pump"], "lower": ["hose"]})
    with pytest.raises(vt.VocabtoolError, match=r"Vocabulary\(path\).check\(fix=True\), after"):
        vt.extend_frame(frame, ["hose"])
