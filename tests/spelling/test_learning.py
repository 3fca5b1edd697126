"""What `suggest` and `scan` learn from a corpus."""

import json
import random
import re
from pathlib import Path

import pytest
from support import read, shared, write

import vocabtool as vt

NGERMAN = Path("/usr/share/dict/ngerman")


def first(vocabulary, word, corpus=None):
    return vt.suggest(vocabulary, word, corpus=corpus, top=1).to_pandas()["word"][0]


def test_the_commoner_word_wins(cli):
    write("v.txt", "pump\npulp\n")
    for common, rare in [("pump", "pulp"), ("pulp", "pump")]:
        write("t.csv", "\n".join(["id,ocr", *[f"1,{common}"] * 200, f"2,{rare} puxp"]))
        found = cli("suggest v.txt puxp --corpus t.csv --column ocr --top 1").out
        assert found.splitlines()[1].split(",")[2] == common


@pytest.mark.parametrize("letters", ["bdgklmnprstaeiou", "бдгклмнпрстаеиоу"])
@pytest.mark.parametrize("confused", [0, 1])
def test_the_confusions_of_the_corpus_decide_between_equals(letters, confused):
    rng = random.Random(1)
    words = ["".join(rng.choices(letters, k=7)) for _ in range(300)]
    rivals = [letters[0] + letters[11:14], letters[1] + letters[11:14]]
    seen = letters[2]
    misread = [word.replace(letters[confused], seen) for word in words]
    corpus = [" ".join(words + rivals)] * 5 + [" ".join(misread)]
    assert first(words + rivals, seen + letters[11:14], corpus) == rivals[confused]


def test_a_form_is_suggested_as_it_is_written():
    write("v.csv", "word,forms\nHaus,Häuser\nMaus,\n")
    assert first("v.csv", "Häuscr") == "Häuser"


def test_an_output_does_not_replace_the_corpus():
    with pytest.raises(vt.VocabtoolError, match="input"):
        vt.suggest(["a"], "b", "t.csv", corpus=write("t.csv", "text\na b\n"))
    assert read("t.csv") == "text\na b\n"


def test_a_frequent_misreading_of_one_word_is_no_new_word():
    lines = read(shared("ocr/en-icdar.jsonl")).split("\n")
    texts = [json.loads(line)["text"] for line in lines if line]
    words = {
        word for line in lines if line for word in re.findall(r"\w+", json.loads(line)["truth"])
    }
    sheet = vt.scan(texts, sorted(words), decide=True).to_pandas().set_index("word")
    assert sheet.loc["tlie", ["vocabtool decision", "vocabtool nearest"]].str.lower().tolist() == [
        "misreading",
        "the",
    ]


@pytest.mark.skipif(not NGERMAN.exists(), reason="wngerman is not installed")
def test_real_ocr():
    records = [json.loads(line) for line in read(shared("ocr/de-dta2.jsonl")).split("\n") if line]
    sheet = vt.scan([record["text"] for record in records], NGERMAN, decide=True).to_pandas()
    corrected = sheet[sheet["vocabtool decision"] == "misreading"].set_index("word")
    targets = corrected["vocabtool nearest"].str.lower()
    assert targets[["ünd", "ber", "dit"]].tolist() == ["und", "der", "die"]
    truth = re.findall(r"\w+", " ".join(record["truth"] for record in records).lower())
    assert len(corrected) > 800
    assert corrected.index.str.lower().isin(truth).mean() < 0.05  # a true word is left alone
