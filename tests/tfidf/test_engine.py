"""The compiled engine against the plain Python oracle."""

import math
import random

import oracle
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vocabtool as vt
from vocabtool.corpus import texts as corpus_texts
from vocabtool.tfidf import count

TEXTS = st.lists(
    st.text("abAB  \n-_1ßΣİ\u0308\u00ad\u200d\u200b\u2028😀\0", max_size=30) | st.text(max_size=20),
    max_size=6,
)
SIMPLE = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=12).map(" ".join), max_size=8)
ENTRIES = st.lists(
    st.text("abA+-/ ", min_size=1, max_size=4).filter(str.strip), min_size=1, max_size=6
)


@given(TEXTS, st.sampled_from(["default", "sklearn", "textbook", "bm25"]))
def test_scores(texts, formula):
    expected = oracle.scores([[*map(oracle.key, oracle.tokens(text))] for text in texts], formula)
    model = vt.Tfidf(formula=formula, tokenizer="words").fit(texts)
    found = model.score()
    assert list(zip(found["text"], found["term"], strict=True)) == [
        (n, term) for n, row in enumerate(expected) for term in row
    ]
    assert list(found["score"]) == pytest.approx(
        [value for row in expected for value in row.values()]
    )
    terms = list(model.terms["term"])
    assert model.transform().toarray().ravel() == pytest.approx(
        [row.get(term, 0) for row in expected for term in terms]
    )


@given(TEXTS | SIMPLE, st.sampled_from([0, 0.71, 1.0, 1.5]), st.integers(1, 4))
def test_shortening(texts, threshold, top):
    model = vt.Tfidf().fit(texts)
    assert model.shorten(threshold=threshold) == oracle.shorten(texts, threshold)
    assert model.shorten(top=top) == oracle.shorten(texts, top=top)


@given(st.lists(st.text("abAB+-/.  \n", max_size=25), max_size=4), ENTRIES)
def test_phrases(texts, entries):
    assert vt.Tfidf(entries).fit(texts).shorten(threshold=0) == oracle.shorten(
        texts, 0, vocabulary=entries
    )


@given(
    SIMPLE, st.integers(0, 100), st.sampled_from([{}, {"formula": "bm25"}, {"idf": "df-plus-one"}])
)
def test_keep_finds_the_lowest_threshold(texts, percent, options):
    model = vt.Tfidf(**options).fit(texts)
    short, report = model.shorten(keep=f"{percent}%"), model.report
    assert 100 * report.tokens_out <= percent * report.tokens_in
    assert model.shorten(threshold=report.threshold) == short
    if report.tokens_out < report.tokens_in:
        model.shorten(threshold=math.nextafter(report.threshold, -math.inf))
        assert 100 * model.report.tokens_out > percent * report.tokens_in


def test_threads_block_size_and_spilling_do_not_matter(monkeypatch):
    rng = random.Random(1)
    texts = [
        " ".join(f"w{int(rng.paretovariate(0.5))}" for _ in range(rng.randrange(60)))
        for _ in range(400)
    ]
    results = []
    for threads, size in [(1, 1 << 21), (2, 300), (5, 4000)]:
        monkeypatch.setenv("VOCABTOOL_THREADS", str(threads))
        monkeypatch.setattr(corpus_texts, "BLOCK_BYTES", size)
        monkeypatch.setattr(count, "MEMORY_BYTES", size)
        model = vt.Tfidf(["w1 w1", "w2", "w1-x"], norm="l2", unknown="score").fit(texts)
        results.append(
            (
                model.shorten(keep=0.3),
                model.shorten(top=2, average="all"),
                model.terms.to_dict(),
                model.score().to_dict(),
            )
        )
    assert results[0] == results[1] == results[2]


def kept(text, vocabulary=None, threshold=0, **options):
    return (
        vt.Tfidf(vocabulary, **options).fit([text, "other"]).shorten([text], threshold=threshold)[0]
    )


def test_entries_are_whole_tokens():
    entries = ["C++", "O-Ring", "ad hoc", "km/h", "Ring", ".NET"]
    assert (
        kept("c C++, ABC++ o-ring O-Ringe Ring ad\n hoc 5 km/h .net", entries)
        == "C++ o-ring Ring ad hoc km/h .net"
    )


def test_unknown_words():
    assert [kept("a b b", ["a"], 0.8, unknown=choice) for choice in ("drop", "keep", "score")] == [
        "",
        "b b",
        "b b",
    ]
    assert [kept("a b b", ["a"], 9, unknown=choice) for choice in ("keep", "score")] == ["b b", ""]


def test_flags_misreadings_and_stems():
    vocabulary = pd.DataFrame(
        {
            "word": ["nicht", "der", "Motor", "Welle", "wellig"],
            "shorten": ["keep", "DROP", "", "", ""],
            "misreadings": ["", "", "rnotor", "", ""],
        }
    )
    assert kept("der rnotor nicht Nichte Wellen", vocabulary) == "Motor nicht"
    assert (
        kept("der rnotor nicht Nichte Wellen", vocabulary, 9, stem=True, language="de") == "nicht"
    )
    found = (
        vt.Tfidf(vocabulary, stem=True, language="de")
        .fit(["Wellen Welle rnotor Motors wellige"])
        .score()
    )
    assert dict(zip(found["term"], found["count"], strict=True)) == {
        "welle": 2,
        "motor": 2,
        "wellig": 1,
    }


def test_a_case_sensitive_vocabulary(vocabulary):
    vocabulary.extend(["mW", "MW"], case_sensitive=True)
    found = vt.Tfidf(vocabulary).fit(["mW MW MW mw"]).score()
    assert dict(zip(found["term"], found["count"], strict=True)) == {"mW": 1, "MW": 2}


@pytest.mark.parametrize(
    ("options", "terms"),
    [
        ({"min_length": 3}, "all two one"),
        ({"min_df": 2}, "all two"),
        ({"min_df": "50%"}, "all two"),
        ({"max_df": 0.9}, "two x one"),
        ({"max_terms": 3}, "all two x"),
        ({"stop_words": ["ALL"], "max_terms": 1}, "two"),
    ],
)
def test_cuts(options, terms):
    assert (
        list(vt.Tfidf(**options).fit(["all two x", "all two", "all one"]).terms["term"])
        == terms.split()
    )


@pytest.mark.parametrize("vocabulary", [None, ["nicht", "Nichte", "diese", "kommt"]])
def test_stop_words_do_not_pass_through_stems(vocabulary):
    model = vt.Tfidf(
        vocabulary,
        stem=True,
        language="de",
        stop_words=pd.DataFrame({"word": ["nicht", "diese"]}),
        max_terms=2,
    )
    assert model.fit(["diese diese Nichten kommt nicht nicht"]).shorten(threshold=0) == [
        "Nichten kommt"
    ]
