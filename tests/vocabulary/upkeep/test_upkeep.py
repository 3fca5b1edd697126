"""check, remove, log, undo and export."""

import subprocess
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from support import column, counts, entries, program, read, snapshot, write

import vocabtool as vt


def test_check_finds_and_fixes(cli, vocabulary):
    content = "lower,word,length,note\nwelle,Welle,5,\nWELLE,welle,5,x\n"
    content += "achse,Ach\u00adse,9,\nrad,,3,\n,,0,\n"
    write("words.csv", content)
    kinds = {
        "invisible characters": 1,
        "blank word": 2,
        "wrong key": 1,
        "wrong derived cell": 1,
        "duplicate": 1,
        "order": 1,
    }
    assert cli("check words.csv --json", status=1).json["counts"] == kinds
    cli("check words.csv --fix --dry-run", status=1)
    assert read("words.csv") == content
    cli("check words.csv --fix")
    assert (
        read("words.csv")
        == "lower,word,length,note,variants\nachse,Achse,5,,\nrad,rad,3,,\nwelle,Welle,5,x,welle\n"
    )
    before = snapshot()
    cli("check words.csv --fix")
    assert snapshot() == before
    vocabulary.undo()
    assert read("words.csv") == content


def test_fix_leaves_what_needs_judgement(vocabulary):
    content = "word,note,shorten,misreadings\n,lost,,\nRad,a,perhaps,\nRad,b,,\nWеlle,,,rad\n"
    write("words.csv", content)
    report = vocabulary.check(fix=True)
    assert set(report.counts) == {
        "blank word",
        "duplicate",
        "mixed scripts",
        "bad shorten cell",
        "clashing misreading",
    }
    assert (report.ok, read("words.csv")) == (False, content)


def test_check_flags_ocr_confusions_and_not_near_words(vocabulary):
    sound = [
        "Welle",
        "Wolle",
        "Wille",
        "Motor",
        "Industrie",
        "α-Helix",
        "μm",
        "CO2",
        "H2O",
        "mp3",
        "LehrerInnen",
        "Drehmoment",
    ]
    misread = ["Wel1e", "M0tor", "WeIle", "lndustrie", "Drehrnoment", "Kuge1lager"]
    vocabulary.extend(sound + misread)
    assert sorted(finding.word for finding in vocabulary.check().findings) == sorted(misread)


def test_check_tells_twins_from_good_words(vocabulary):
    sound = "burn bum burns bums corner comer horned homed Dorn Dom lb IB dB Straße daß Motor Pumpe"
    sound += " Automat Format filter isn't Wasser ﬂuid o‘clock"
    misread = ["StraBe", "daB", "rnotor", "Purnpe", "Autornat", "Forrnat"]
    twins = ["ﬁlter", "isn’t", "waſſer", "o’clock"]
    vocabulary.extend([*sound.split(), *misread, *twins])
    found = {finding.word: finding.kind for finding in vocabulary.check().findings}
    expected = dict.fromkeys(misread, "likely misreading")
    assert found == expected | dict.fromkeys(twins, "typographic twin")


@pytest.mark.parametrize("name", ["ngerman", "american-english"])
def test_check_finds_little_in_a_real_word_list(vocabulary, name):
    words = Path("/usr/share/dict", name)
    if not words.exists():
        pytest.skip(f"{words} is not installed")
    vocabulary.extend(words.read_text(encoding="utf-8").split())
    assert len(vocabulary.check().findings) <= 5


def test_a_removed_word_is_held_until_it_is_allowed(cli, refused, vocabulary):
    vocabulary.extend(["Welle", "Wele"])
    assert "no entry" in refused("remove words.csv Wele Wellle")
    cli("remove words.csv wele")
    assert (column("word"), read("words.csv.vocabtool/rejected.txt")) == (["Welle"], "Wele\n")
    assert not vocabulary.remove("Wele").changed
    assert counts(vocabulary.extend(["WELE"])) == {"held": 1}
    assert counts(vocabulary.extend(["WELE"], allow_rejected=True)) == {"added": 1}
    assert read("words.csv.vocabtool/rejected.txt") == ""
    vocabulary.undo()
    assert read("words.csv.vocabtool/rejected.txt") == "Wele\n"
    vocabulary.undo()
    assert (column("word"), read("words.csv.vocabtool/rejected.txt")) == (["Wele", "Welle"], "")


def test_a_words_history_names_its_files(cli, vocabulary, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ada")
    vocabulary.extend(write("a.txt", "Rad\n"), write("b.csv", "word,field\nWelle,\n"))
    vocabulary.extend(write("c.txt", "Nabe\n"), write("d.csv", "word,field\nWelle,drives\n"))
    vocabulary.remove("Welle")
    vocabulary.undo()
    lines = [line[23:] for line in cli("log words.csv welle").out.splitlines()]
    assert lines[-2:] == [
        'ada  extend d.csv: updated "Welle"  field: "" → "drives"',
        'ada  extend b.csv: added "Welle"',
    ]
    assert [entry.undone for entry in vocabulary.log().entries] == [False, True, False, False]


def test_undo_after_an_edit_by_hand_reverts_what_is_intact(vocabulary):
    vocabulary.extend(write("a.csv", "word,field\nAchse,\nWelle,\n"))
    vocabulary.extend(write("b.csv", "word,field\nAchse,one\nWelle,two\nRad,three\nNabe,four\n"))
    write(
        "words.csv",
        read("words.csv").replace("two", "mine").replace("four", "also mine")
        + "zahn,Zahn,4,zah|ahn,,\n",
    )
    report = vocabulary.undo()
    assert {word: row["field"] for word, row in entries().items()} == {
        "Achse": "",
        "Nabe": "also mine",
        "Welle": "mine",
        "Zahn": "",
    }
    assert (report.exact, len(report.left)) == (False, 2)


def test_undo_goes_back_past_the_backups(refused, vocabulary):
    versions = []
    for number in range(9):
        vocabulary.extend(
            [f"w{number}"], **{3: {"language": "de"}, 2: {"set": {"source": "x"}}}.get(number, {})
        )
        versions.append(read("words.csv"))
    assert len(list(Path().rglob("*.backup"))) == 5
    for version in reversed(versions):
        assert read("words.csv") == version
        vocabulary.undo()
    assert "no change to undo" in refused("undo words.csv")


@pytest.fixture
def exportable(vocabulary):
    words = [
        "Zahn",
        "Äpfel",
        "Apfel",
        "Arm",
        "km/h",
        "O-Ring",
        "0815",
        "null",
        "Welle",
        "WELLE",
        "Maße",
        "Mast",
    ]
    vocabulary.extend(pd.DataFrame({"word": words, "misreadings": ["Zabn"] + [""] * 11}))
    return words


@pytest.mark.parametrize("ending", ["ods", "xlsx", "csv", "tsv", "parquet"])
def test_an_exported_table_rebuilds_the_vocabulary(cli, exportable, ending):
    cli(f"export words.csv out.{ending}")
    cli(f"extend again.csv out.{ending}")
    assert read("again.csv") == read("words.csv")


def test_a_sheet_is_text_in_dictionary_order(vocabulary, exportable):
    vocabulary.export("out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [cell.value for cell in sheet["A"]][:9] == [
        "word",
        "0815",
        "Apfel",
        "Äpfel",
        "Arm",
        "km/h",
        "Maße",
        "Mast",
        "null",
    ]
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}
    assert sheet.freeze_panes == "A2"


def test_word_lists_have_variants_and_no_misreadings(vocabulary, exportable):
    vocabulary.export("out.txt")
    assert sorted(read("out.txt").split()) == sorted(exportable)


def test_hunspell_accepts_the_dictionary(vocabulary, exportable):
    vocabulary.export("out.dic")
    command = [program("hunspell"), "-i", "utf-8", "-d", "./out", "-l"]
    done = subprocess.run(
        command,
        input=" ".join([*exportable, "Zabn"]),
        capture_output=True,
        encoding="utf-8",
        env={"LC_ALL": "C.UTF-8"},
    )
    assert done.stdout.split() == ["Zabn"]


def test_export_refuses_the_vocabulary_and_unknown_formats(refused, exportable):
    assert "overwritten" in refused("export words.csv ./words.csv")
    assert ".ods" in refused("export words.csv out.pdf")


def test_a_newer_format_is_refused(vocabulary):
    vocabulary.extend(["Welle"])
    write("words.csv.vocabtool/settings.json", '{"version": 2}')
    with pytest.raises(vt.VocabtoolError, match="newer vocabtool"):
        vocabulary.extend(["Rad"])


def test_a_words_history_goes_past_the_undo_of_the_first_change(vocabulary):
    vocabulary.extend(["Rad"])
    vocabulary.undo()
    vocabulary.extend(["Rad"])
    summaries = [entry.summary for entry in vocabulary.log("rad").entries]
    added = 'extend the list: added "Rad"'
    assert summaries == [added, 'undo: removed "Rad"', added]
