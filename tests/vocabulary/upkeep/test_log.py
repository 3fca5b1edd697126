"""Who changed what, when and why."""

import getpass
from datetime import datetime, timedelta

import pytest
from support import read, write

from vocabtool.vocabulary.storage import search


def test_each_change_has_its_user_and_message(cli, vocabulary, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ada")
    cli("extend words.csv", write("a.txt", "Rad\nWelle\n"), "-m one")
    cli("remove words.csv Rad --message two")
    monkeypatch.setenv("LOGNAME", "bo")
    cli("undo words.csv -m three")
    write("words.csv", read("words.csv").replace(",5,", ",6,"))
    cli("check words.csv --fix -m four")
    vocabulary.remove("Rad", message="five\nand a half")
    logged = [(entry.user, entry.message) for entry in vocabulary.log().entries]
    assert logged[1:] == [("bo", "four"), ("bo", "three"), ("ada", "two"), ("ada", "one")]
    lines = cli("log words.csv rad").out.splitlines()
    assert lines[0].endswith('  bo  remove: removed "Rad"')
    assert lines[1:3] == ["     five", "     and a half"]


def test_a_user_without_a_name_can_make_changes(vocabulary, monkeypatch):
    def fail():
        raise OSError("No username set in the environment")

    monkeypatch.setattr(getpass, "getuser", fail)
    vocabulary.extend(["Rad"])
    assert vocabulary.log().entries[0].user == ""


def test_one_change_reads_as_the_diff_of_its_two_files(cli, vocabulary):
    vocabulary.extend(write("a.csv", "word,en,forms\nRad,,Rades\nWelle,shaft,\n"))
    write("old.csv", read("words.csv"))
    vocabulary.extend(write("b.csv", "word,en,forms\nRad,wheel,Räder\nNabe,hub,\n"), message="why")
    result = cli("log words.csv --change 2")
    assert result.out == cli("diff old.csv words.csv", status=1).out
    assert len(result.out.splitlines()) == 3
    assert "why" in result.err
    cli("log words.csv --change 2 -o change.csv")
    cli("diff old.csv words.csv -o diff.csv", status=1)
    assert read("change.csv") == read("diff.csv")


def test_a_removal_and_the_undo_of_everything(cli, vocabulary):
    vocabulary.extend(["Rad"])
    vocabulary.remove("Rad")
    vocabulary.undo()
    vocabulary.undo()
    listings = [list(vocabulary.log(change=number).listing()) for number in range(1, 5)]
    assert listings == [
        ["+ Rad"],
        ["- Rad", "rejected: Rad"],
        ["+ Rad", "no longer rejected: Rad"],
        ["- Rad"],
    ]
    assert cli("log words.csv --change 2 --json").json["entry"]["undone"]


def test_since_counts_from_its_moment(vocabulary):
    vocabulary.extend(["Rad"])
    made = datetime.fromisoformat(vocabulary.log().entries[0].time)
    local = made.replace(tzinfo=None)
    for since in [made, local, local.date(), f"{local:%Y-%m-%d %H:%M}"]:
        assert len(vocabulary.log("rad", since=since).entries) == 1
    assert not vocabulary.log(since=local + timedelta(seconds=1)).entries


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--since 1.3.2026", "year-month-day"),
        ("--since 2026-02-30", "year-month-day"),
        ("--change 2", "no change 2"),
        ("--change 0", "--change"),
        ("Rad --change 1", "whole change"),
        ("-o out.csv", "Choose it with --change"),
        ("--change 1 -o words.csv", "would be overwritten"),
    ],
)
def test_bad_options(refused, vocabulary, options, message):
    vocabulary.extend(["Rad"])
    assert message in refused(f"log words.csv {options}")


def test_a_word_is_found_in_every_batch_of_changes(vocabulary, monkeypatch):
    monkeypatch.setattr(search, "SEARCHED_AT_ONCE", 2)
    vocabulary.extend([{"word": "gehen", "forms": "geht|ging"}])
    vocabulary.extend(["Rad"])
    vocabulary.extend(["Nabe"])
    vocabulary.remove("ging")
    vocabulary.extend(["Welle"])
    assert {entry.number for entry in vocabulary.log("GING").entries} == {1, 4}
    assert [entry.number for entry in vocabulary.log("nabe").entries] == [3]
