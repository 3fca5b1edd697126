"""Dictionaries with affixes and compounds, beside Hunspell itself."""

import itertools
import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from support import counts, entries, program, read, snapshot, write

import vocabtool as vt
from vocabtool.files import lists
from vocabtool.files.formats import hunspell

RULES = """SET UTF-8
FORBIDDENWORD !
NEEDAFFIX h
ONLYINCOMPOUND o
CIRCUMFIX X
PFX U Y 1
PFX U 0 un .
PFX R N 1
PFX R 0 re .
PFX G Y 1
PFX G 0 ge/X .
SFX T Y 1
SFX T 0 t/GX .
SFX S Y 2
SFX S 0 s [^y]
SFX S y ies y
SFX A Y 1
SFX A 0 able/S .
SFX I Y 1
SFX I 0 ing/hS .
"""
STEMS = "lock/URSA city/S scissor/hS mach/T find/I inner/oS valfe/!S locks/! lock/I Bill bill/!"
COMPOUNDS = "SET UTF-8\nCOMPOUNDFLAG C\nFORBIDDENWORD !\nSFX S Y 1\nSFX S 0 s .\n"
MEMBERS = "Kühlung/C System/CS Schule/C Hof/C Stand/C Art/CS Standart/!S km\\/h"


def dictionary(rules, stems, encoding="utf-8"):
    write("a.aff", rules, encoding)
    return write("a.dic", "\n".join([str(len(stems.split())), *stems.split(), ""]), encoding)


def accepted(path, words):
    command = [program("hunspell"), "-i", "utf-8", "-d", Path(path).resolve().with_suffix(""), "-G"]
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run(
        command, input="\n".join(words), env=environment, capture_output=True, encoding="utf-8"
    )
    return set(done.stdout.split())


def words_of(path):
    found, _ = hunspell.read(path, None)
    rows = zip(found.words.to_pylist(), found.forms.to_pylist(), found.rows.tolist(), strict=True)
    return [
        [word, *lists.split_cell(forms)] for word, forms, row in rows if row == hunspell.Row.ENTRY
    ]


def kept(text, vocabulary, **options):
    return vt.Tfidf(vocabulary, **options).fit([text]).shorten([text], threshold=-1)[0]


def test_the_words_are_exactly_those_that_hunspell_accepts():
    path = dictionary(RULES, STEMS)
    stems = ["lock", "city", "cit", "scissor", "mach", "find", "inner", "valfe"]
    endings = ["", "s", "ies", "t", "able", "ables", "ing", "ings"]
    tried = ["".join(parts) for parts in itertools.product(["", "un", "re", "ge"], stems, endings)]
    assert set().union(*words_of(path)) == accepted(path, [*tried, "Bill", "bill"])


def test_every_row_is_accounted_for_and_twice_changes_nothing(vocabulary):
    path = dictionary(RULES, STEMS)
    report = vocabulary.extend(path)
    assert report.read == len(STEMS.split())
    assert counts(report)["rejected"] == 2
    assert set(entries()) == {"lock", "city", "scissors", "mach", "find", "Bill"}
    assert read("words.csv.vocabtool/rejected.txt").split() == ["locks", "valfe", "valfes"]
    assert "compounds" not in json.loads(read("words.csv.vocabtool/settings.json"))
    before = snapshot()
    assert counts(vocabulary.extend(path)) == {"unchanged": report.read}
    assert snapshot() == before
    text = "scissor scissors valfe locks gemacht macht Bill inner"
    assert kept(text, vocabulary) == kept(text, path) == "scissors gemacht Bill"


def test_a_table_with_a_key_gets_no_forbidden_word(vocabulary):
    report = vocabulary.extend(dictionary(RULES, "pump pomp/!"), key="word")
    assert counts(report) == {"added": 1, "unchanged": 1}


@pytest.mark.parametrize(
    ("rules", "stem", "words"),
    [
        ("FLAG long\nSFX Ab Y 1\nSFX Ab 0 s .\n", "pump/XyAb", "pump pumps"),
        ("FLAG num\nSFX 12 Y 1\nSFX 12 0 s .\nSFX 1 Y 1\nSFX 1 0 y .\n", "pump/7,12", "pump pumps"),
        ("FLAG num\nAF 1\nAF 5,7\nNEEDAFFIX 7\nSFX 5 Y 1\nSFX 5 0 s .\n", "pump/1", "pumps"),
        ("SET ISO8859-2\nSFX ł Y 1\nSFX ł a ą a\n", "łza/ł", "łza łzą"),
        ("IGNORE x\nSFX S Y 1\nSFX S 0 xs .\n", "puxmp/S", "pump pumps"),
        ("FULLSTRIP\nSFX S Y 1\nSFX S go went go\n", "go/S", "go went"),
        ("SET UTF-8\nICONV 1\nICONV ij ĳ\n", "ĳs", "ijs"),
    ],
)
def test_kinds_of_rules(rules, stem, words):
    path = dictionary(rules, stem, "iso8859-2" if "8859" in rules else "utf-8")
    assert words_of(path) == [words.split()]
    assert len(accepted(path, words.split())) == len(words.split())


def test_signs_in_rules_are_no_patterns():
    rules = "WORDCHARS +*()\nSFX * Y 3\nSFX * 0 ++ .\nSFX * 0 *in/( .\nSFX * 0 s b+\n"
    path = dictionary(rules + "PFX ( Y 1\nPFX ( 0 ( .\n", "ab/* b+/*")
    words = set().union(*words_of(path))
    assert words >= {"ab++", "ab*in", "(ab*in", "b+s"}
    assert words == accepted(path, [*words, "abs"])


@pytest.mark.parametrize(
    ("name", "text", "has_compounds"),
    [
        ("de_DE", "das kann eine Häusern Standart Weinachten Haustürschlüssel gingen", True),
        ("en_US", "batteries unlocked reworking batterys pumpvalve", False),
        ("es_ES", "cantábamos niñas deshacer dámelo cantabamos", False),
        ("sv_SE", "husen flickorna sprang järnvägsbro huusen", True),
    ],
)
def test_real_dictionaries(name, text, has_compounds):
    path = Path(f"/usr/share/hunspell/{name}.dic")
    if not path.exists():
        pytest.skip(f"{name} is not installed")
    assert hunspell.read(path, None)[0].allows_compounds == has_compounds
    words = [word for row in random.Random(0).sample(words_of(path), 1000) for word in row]
    words = {word for word in words if word.isalpha()}
    assert words <= accepted(path, words)
    assert set(kept(text, path).split()) == accepted(path, text.split())


@pytest.mark.parametrize(
    "rules",
    [
        "SFX S Y 2\nSFX S 0 s .\n",
        "SFX S Y many\n",
        "SFX S 0 s .\n",
        "SFX S Y 1\nSFX S 0 s [ab\n",
        "FLAG wide\n",
        "NEEDAFFIX\n",
        "SET KLINGON\n",
        "\0\1\2",
    ],
)
def test_damaged_rules(refused, rules):
    assert "a.aff" in refused("extend words.csv", dictionary(rules, "pump/S"))


def test_too_many_forms(refused, cli):
    endings = "".join(f"SFX S 0 s{number}/S .\n" for number in range(200))
    stems = " ".join(f"word{number}/S" for number in range(1000))
    path = dictionary(f"SFX S Y 200\n{endings}", stems)
    assert "more than 10,000,000 forms" in refused("extend words.csv", path)
    Path("a.aff").unlink()
    assert cli("extend words.csv a.dic --json").json["added"] == 1000


def test_the_cache_follows_the_rules(monkeypatch, tmp_path):
    monkeypatch.setattr(hunspell, "WORTH_CACHING", 0)
    monkeypatch.setenv("VOCABTOOL_CACHE", str(tmp_path / "cache"))
    for ending in ["s", "s", "ed"]:
        path = dictionary(f"SFX S Y 1\nSFX S 0 {ending} .\n", "pump/S")
        assert words_of(path) == [["pump", f"pump{ending}"]]
    assert len(list(Path("cache").glob("dictionary-*"))) == 2


def test_compounds_are_remembered_saved_and_exported(vocabulary, cli):
    good = "Kühlungssystem Schulhof Hofsystems"
    text = f"{good} Standart Standarts Hofxyz Hofschul"
    path = dictionary(COMPOUNDS, MEMBERS)
    vocabulary.extend(path)
    assert kept(text, vocabulary) == kept(text, path) == good
    assert kept(text, vocabulary, compounds=False) == ""

    vt.Tfidf(vocabulary).fit([text]).save("a.stats")
    assert vt.Tfidf.load("a.stats").shorten([text], threshold=-1) == [good]

    for _ in range(2):  # an export may replace its own flags
        vocabulary.export("out.dic")
    assert accepted("out.dic", [*text.split(), "km/h", "system"]) == {*good.split(), "km/h"}
    assert kept(text, "out.dic") == good

    cli("extend words.csv a.dic --no-compounds")
    cli("extend words.csv a.dic")
    assert kept(text, vocabulary) == ""
    assert kept(text, vocabulary, compounds=True) == good
    vocabulary.export("out.dic")
    assert "COMPOUND" not in read("out.aff")
    vocabulary.undo()
    assert kept(text, vocabulary) == good


def test_an_export_with_compounds_leaves_other_rules_alone(vocabulary, refused):
    vocabulary.extend(["Haus"], compounds=True)
    write("out.aff", RULES)
    assert "rules of its own" in refused("export words.csv out.dic")
