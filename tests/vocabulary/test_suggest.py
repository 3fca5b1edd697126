import csv
import unicodedata
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import read, shared, write

import vocabtool as vt
from vocabtool.native import arrays
from vocabtool.spelling import misreading_costs as costs
from vocabtool.spelling.index import Index
from vocabtool.spelling.kernels import ACCENT, SWAP
from vocabtool.words import Terms

LEARNT = {
    (a, b): float(cost)
    for a, b, cost in (line.split("\t") for line in read(costs.TABLE).splitlines()[1:])
}
WORDS = st.text("rnmilaäжč", min_size=1, max_size=7)


@cache
def distance(meant, seen):
    options = []
    for a, b, unlisted in [
        (1, 1, costs.CHANGED),
        (1, 0, costs.LOST),
        (0, 1, costs.ADDED),
        (2, 1, 1e6),
        (1, 2, 1e6),
        (2, 2, 1e6),
    ]:
        if a <= len(meant) and b <= len(seen):
            x, y = meant[:a], seen[:b]
            cost = (
                0
                if x == y
                else SWAP / 100
                if a == b == 2 and x == y[::-1]
                else LEARNT.get((x, y), unlisted)
            )
            if (
                a == b == 1
                and unicodedata.normalize("NFD", x)[0] == unicodedata.normalize("NFD", y)[0]
            ):
                cost = min(cost, ACCENT / 100)
            options.append(cost + distance(meant[a:], seen[b:]))
    return min(options, default=0)


@given(st.lists(WORDS, max_size=25), st.lists(WORDS, min_size=1, max_size=3), st.integers(1, 4))
def test_a_small_vocabulary_is_ranked_as_by_brute_force(entries, queries, top):
    rows, found = Index(Terms.of(arrays.strings(entries))).nearest(arrays.strings(queries), top)
    for query, own_rows, own_costs in zip(queries, rows, found, strict=True):
        expected = sorted(distance(entry, query) for entry in set(entries))[:top]
        assert own_costs[own_rows >= 0] == pytest.approx(expected, abs=0.08)
        assert [distance(entries[row], query) for row in own_rows if row >= 0] == pytest.approx(
            expected, abs=0.08
        )


def test_the_command(cli, vocabulary):
    vocabulary.extend(
        [{"word": word} for word in ["Motor", "Rotor", "Öl", "a"]]
        + [{"word": "Welle", "misreadings": "Vvcllc"}]
    )
    lines = cli(
        "suggest words.csv rnotor Ol a --top 1 --from", write("more.txt", "MOTOR\nvvcllc\n")
    ).out.splitlines()
    assert lines[0] == "query,rank,word,score"
    assert [line.split(",")[2] for line in lines[1:]] == ["Motor", "Öl", "a", "Motor", "Welle"]
    assert lines[4] == "MOTOR,1,Motor,1"


def test_the_cached_index_is_never_stale(vocabulary):
    vocabulary.extend(["Welle", *(f"other{number}" for number in range(900))])
    assert vocabulary.suggest("Wclle", top=1)["word"].tolist() == ["Welle"]
    write("words.csv", read("words.csv").replace("Welle", "Achse"))
    assert vocabulary.suggest("Achsc", top=1)["word"].tolist() == ["Achse"]
    assert len(list(Path("words.csv.vocabtool/cache").glob("trigrams-*"))) == 1


def test_blank_and_very_long_words():
    table = vt.suggest(["a" * 900, "b"], ["", "a" * 5000, None], top=1).to_pandas()
    assert table["word"].tolist() == ["a" * 900]


def test_accuracy_on_pairs_that_the_costs_were_not_fitted_to():
    words = Path("/usr/share/dict/ngerman")
    if not words.exists():
        pytest.skip("wngerman is not installed")
    pairs = list(csv.reader(read(shared("misreadings_de.tsv")).splitlines()[2::2], delimiter="\t"))
    found = vt.suggest(words, [misread for misread, _ in pairs], top=1).to_pandas()["word"]
    assert sum(
        word.lower() == meant.lower() for word, (_, meant) in zip(found, pairs, strict=True)
    ) >= 0.82 * len(pairs)
