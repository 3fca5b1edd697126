import csv
from pathlib import Path

import pytest
from support import read, shared, write

import vocabtool as vt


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
