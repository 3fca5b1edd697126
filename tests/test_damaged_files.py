"""Damaged settings and statistics get a message, or still work. Nothing else is raised."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from support import read, write

import vocabtool as vt

ODD_VALUES = [None, True, -1, 1.5, 10**30, "", "x", "\ud800", "hex", [], [1], ["\ud800"], {"a": 1}]
TEXTS = ["pump valve pump", "hose purnp", "not loud"]


@pytest.mark.parametrize(
    "name",
    [
        "version",
        "case_sensitive",
        "key",
        "language",
        "derived",
        "lists",
        "encoding",
        "compounds",
        "new",
    ],
)
def test_settings(vocabulary, name):
    write("words.csv.vocabtool/settings.json", '{"version": 1}')
    refused = 0
    for value in ODD_VALUES:
        write("words.csv", "word\nMaße\nÄpfel\nÜbung\nÖl\n", "cp1252")
        write("words.csv.vocabtool/settings.json", json.dumps({"version": 1, name: value}))
        try:
            vocabulary.extend(["Rad"])
            vocabulary.check()
        except vt.VocabtoolError:
            refused += 1
    assert refused >= 7


@pytest.mark.parametrize(
    ("name", "content"), [("settings.json", b"[" * 100_000), ("rejected.txt", b"Ma\xdfe\n")]
)
def test_unreadable_settings(refused, name, content):
    write("words.csv", "word\nRad\n")
    write(f"words.csv.vocabtool/{name}", content)
    assert name in refused("check words.csv")
    assert read("words.csv") == "word\nRad\n"


@pytest.fixture
def members():
    rows = "hose,drop,,\nnot,keep,,\npump,,purnp,\nvalve,,,valves\n"
    write("words.csv", f"word,shorten,misreadings,forms\n{rows}")
    write("words.csv.vocabtool/rejected.txt", "loud\n")
    vt.Tfidf(vocabulary="words.csv").fit(TEXTS, ["a", "b", "a"]).save("sound.stats")
    with np.load("sound.stats") as archive:
        return dict(archive)


def shortened(path):
    model = vt.Tfidf.load(path)
    return model.shorten(TEXTS, keep="50%"), model.partial_fit(TEXTS).shorten(TEXTS, top=1)


def is_refused(members):
    np.savez("odd.npz", **members)
    try:
        shortened("odd.npz")
    except vt.VocabtoolError:
        return True
    return False


def test_flipped_bits_in_statistics(members):
    sound = Path("sound.stats").read_bytes()
    expected = shortened("sound.stats")
    for at in range(0, len(sound), 11):
        damaged = bytearray(sound)
        damaged[at] ^= 1 << at % 8
        with suppress(vt.VocabtoolError):
            assert shortened(write("odd.stats", bytes(damaged))) == expected


def test_odd_arrays_in_statistics(members):
    for name, array in members.items():
        others = {other: members[other] for other in members if other != name}
        odd = [array[:0], array[1:], array[None], array.astype(int) + 999, -1 - array.astype(int)]
        refusals = [is_refused({**others, name: values}) for values in odd]
        assert any([*refusals, is_refused(others)]), name


@pytest.mark.parametrize("part", ["options", "counting", "statistics", "vocabulary"])
def test_odd_facts_in_statistics(members, part):
    facts = json.loads(members["facts"].tobytes())
    parts = [{**facts[part], name: value} for name in facts[part] for value in ODD_VALUES]
    refusals = []
    for odd in [*parts, *ODD_VALUES, {}]:
        text = json.dumps({**facts, part: odd})
        refusals.append(is_refused({**members, "facts": np.frombuffer(text.encode(), np.uint8)}))
    assert sum(refusals) > len(refusals) / 2
