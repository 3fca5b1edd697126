"""The compiled engine against the plain Python oracle."""

import math
import random

import oracle
import pandas as pd
import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

import vocabtool as vt
from vocabtool.corpus import texts as corpus_texts
from vocabtool.tfidf import spool

TEXTS = st.lists(
    st.text("abAB  \n-_1ßΣİ\u0308\u00ad\u200d\u200b\u2028😀\0", max_size=30) | st.text(max_size=20),
    max_size=6,
)
SIMPLE = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=12).map(" ".join), max_size=8)
ENTRIES = st.lists(
    st.text("abA+-/ ", min_size=1, max_size=4).filter(str.strip), min_size=1, max_size=6
)
GERMAN = st.builds(
    "{}{}".format,
    st.sampled_from(["bar", "bär", "bör", "bor"]),
    st.sampled_from(["", "e", "en", "er", "es", "ern"]),
)


@given(TEXTS, st.sampled_from(["default", "sklearn", "textbook", "bm25"]))
def test_scores(texts, formula):
    terms = [[*map(oracle.term_of, oracle.tokens(text))] for text in texts]
    expected = oracle.scores(terms, formula)
    model = vt.Tfidf(formula=formula, tokenizer="words").fit(texts)
    found = model.score()
    places = [(text, term) for text, row in enumerate(expected) for term in row]
    assert list(zip(found["text"], found["term"], strict=True)) == places
    values = [value for row in expected for value in row.values()]
    assert list(found["score"]) == pytest.approx(values)
    cells = [row.get(term, 0) for row in expected for term in model.terms["term"]]
    assert model.transform().toarray().ravel() == pytest.approx(cells)


@given(TEXTS, st.sampled_from(["sklearn", "keras"]))
def test_the_other_tokenizers(texts, tokenizer):
    found = vt.Tfidf(tokenizer=tokenizer).fit(texts).shorten(threshold=0, lowercase=True)
    assert found == [" ".join(oracle.tokens(text, tokenizer)) for text in texts]


@given(TEXTS | SIMPLE, st.sampled_from([0, 0.71, 1.0, 1.5]), st.integers(1, 4))
def test_shortening(texts, threshold, top):
    model = vt.Tfidf().fit(texts)
    assert model.shorten(threshold=threshold) == oracle.shorten(texts, threshold)
    assert model.shorten(top=top) == oracle.shorten(texts, top=top)


@given(st.lists(st.text("abAB+-/.  \n", max_size=25), max_size=4), ENTRIES)
def test_phrases(texts, entries):
    expected = oracle.shorten(texts, 0, vocabulary=entries)
    assert vt.Tfidf(entries).fit(texts).shorten(threshold=0) == expected


@given(st.lists(GERMAN, min_size=1, max_size=8, unique=True), GERMAN)
def test_a_stem_leads_to_the_entry_with_the_longest_common_prefix(entries, word):
    stem = Stemmer.Stemmer("de").stemWord
    alike = sorted(entry for entry in entries if stem(entry) == stem(word))
    prefixes = [word[:length] for length in range(len(word) + 1)]
    expected = max(alike, key=lambda entry: sum(map(entry.startswith, prefixes)), default=word)
    model = vt.Tfidf(entries, stem=True, language="de", unknown="score").fit([word])
    assert list(model.score()["term"]) == [expected]


@given(
    SIMPLE, st.integers(0, 100), st.sampled_from([{}, {"formula": "bm25"}, {"idf": "df-plus-one"}])
)
def test_a_percentage_finds_the_lowest_threshold(texts, percent, options):
    model = vt.Tfidf(**options).fit(texts)
    short = model.shorten(threshold=f"{percent}%")
    report = model.report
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
        monkeypatch.setattr(spool, "MEMORY_BYTES", size)
        model = vt.Tfidf(["w1 w1", "w2", "w1-x"], norm="l2", unknown="score").fit(texts)
        results.append(
            (
                model.shorten(keep=0.3),
                model.shorten(threshold="30%"),
                model.shorten(top=2, average="all"),
                model.terms.to_dict(),
                model.score().to_dict(),
            )
        )
    assert results[0] == results[1] == results[2]


def kept(text, vocabulary=None, threshold=0, **options):
    model = vt.Tfidf(vocabulary, **options).fit([text, "other"])
    return model.shorten([text], threshold=threshold)[0]


def test_entries_are_whole_tokens():
    entries = ["C++", "O-Ring", "ad hoc", "km/h", "Ring", ".NET"]
    text = "c C++, ABC++ o-ring O-Ringe Ring ad\n hoc 5 km/h .net"
    assert kept(text, entries) == "C++ o-ring Ring ad hoc km/h .net"


@pytest.mark.parametrize(
    ("unknown", "threshold", "expected"),
    [
        ("drop", 0.8, ""),
        ("keep", 0.8, "b b"),
        ("score", 0.8, "b b"),
        ("keep", 9, "b b"),
        ("score", 9, ""),
    ],
)
def test_unknown_words(unknown, threshold, expected):
    assert kept("a b b", ["a"], threshold, unknown=unknown) == expected


def test_stemming_without_a_language_names_the_keywords():
    with pytest.raises(vt.VocabtoolError, match=r"stem=True needs a language.*language='de'"):
        vt.Tfidf(stem=True).fit(["Wellen"])


def test_flags_misreadings_and_stems():
    vocabulary = pd.DataFrame(
        {
            "word": ["nicht", "der", "Motor", "Welle", "wellig"],
            "shorten": ["keep", "DROP", "", "", ""],
            "misreadings": ["", "", "rnotor", "", ""],
        }
    )
    text = "der rnotor nicht Nichte Wellen"
    assert kept(text, vocabulary) == "Motor nicht"
    assert kept(text, vocabulary, 9, stem=True, language="de") == "nicht"
    model = vt.Tfidf(vocabulary, stem=True, language="de")
    found = model.fit(["Wellen Welle rnotor Motors wellige"]).score()
    counts = dict(zip(found["term"], found["count"], strict=True))
    assert counts == {"welle": 2, "motor": 2, "wellig": 1}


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
    model = vt.Tfidf(**options).fit(["all two x", "all two", "all one"])
    assert list(model.terms["term"]) == terms.split()


@pytest.mark.parametrize("vocabulary", [None, ["nicht", "Nichte", "diese", "kommt"]])
def test_stop_words_do_not_pass_through_stems(vocabulary):
    model = vt.Tfidf(
        vocabulary,
        stem=True,
        language="de",
        stop_words=pd.DataFrame({"word": ["nicht", "diese"]}),
        max_terms=2,
    )
    model.fit(["diese diese Nichten kommt nicht nicht"])
    assert model.shorten(threshold=0) == ["Nichten kommt"]
