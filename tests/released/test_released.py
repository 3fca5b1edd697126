"""What users stored with a release opens whole. `make_fixture.py` had that release write it."""

import json
import shutil
from pathlib import Path

import pytest
from support import entries, read

import vocabtool as vt

EXPECTED = Path("expected")


@pytest.fixture(autouse=True)
def stored():
    shutil.copytree(Path(__file__).with_name("0.1.0"), ".", dirs_exist_ok=True)


def test_the_settings_and_rejected_words_still_count(vocabulary):
    report = vocabulary.extend(["washers", "sprocket"])
    assert entries()["washers"]["stem"] == "washer"
    assert [row.word for row in report.held_rows] == ["sprocket"]
    assert vocabulary.check().ok


@pytest.mark.parametrize(("word", "expected"), [("", "log.json"), (" pump", "log-pump.json")])
def test_the_history_reads_as_it_did(cli, word, expected):
    found = cli(f"log words.csv{word} --json").json["entries"]
    released = json.loads(read(EXPECTED / expected))["entries"]
    assert len(released) > 1
    for entry, released_entry in zip(found, released, strict=True):
        assert entry.items() >= released_entry.items()


def test_every_change_can_be_undone_also_without_its_backup(vocabulary):
    assert len(list(Path().rglob("*.backup"))) == 5
    for number in range(1, 7):
        vocabulary.undo()
        assert read("words.csv") == read(EXPECTED / f"undo-{number}.csv")
    vocabulary.undo()
    assert read("words.csv.vocabtool/rejected.txt") == ""
    with pytest.raises(vt.VocabtoolError, match="no change to undo"):
        vocabulary.undo()


@pytest.mark.parametrize(
    ("command", "sheet", "word", "cells"),
    [
        ("merge", "export.xlsx", "motor", {"field": "drives"}),
        ("merge", "export.ods", "O-Ring", {"field": "rubber"}),
        ("merge --on-conflict replace", "merge-held.xlsx", "valve", {"field": "armatures"}),
        ("extend", "review.xlsx", "hose", {"misreadings": "loud"}),
        ("extend", "review.csv", "impeller", {"stem": "impel"}),
        ("extend", "held.xlsx", "piston", {"field": "other"}),
        ("extend", "held.csv", "plunger", {"field": "other"}),
    ],
)
def test_an_edited_sheet_lands(cli, command, sheet, word, cells):
    assert cli(f"{command} words.csv {sheet} --json").json["held"] == 0
    assert entries()[word].items() >= cells.items()
    assert read("words.csv") == read(EXPECTED / f"after-{sheet}.csv")


def test_a_budget_from_statistics_without_lengths(cli):
    result = cli("shorten texts.txt --stats corpus.stats --keep 50%")
    assert "the budget comes from these texts" in result.err
    assert "lacks the factor lead" in result.err
    assert 0 < len(result.out.split()) <= len(read("texts.txt").split()) / 2
    cli("fit texts.txt --stats corpus.stats -o more.stats")
    assert "from these texts" in cli("shorten texts.txt --stats more.stats --keep 50%").err


def test_the_statistics_give_the_same_results(cli):
    assert cli("score texts.txt --stats corpus.stats").out == read(EXPECTED / "scores.csv")
    assert cli("shorten texts.txt --stats corpus.stats --top 2").out == read(EXPECTED / "short.txt")
    model = vt.Tfidf.load("corpus.stats").partial_fit(["the purnp is not loud"])
    assert model.shorten(["the purnp is not loud"], threshold=0) == ["pump is not loud"]
