"""The rank and the budget against the plain Python oracle."""

import pickle
import random

import oracle
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vocabtool as vt

TEXTS = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=12), min_size=2, max_size=8)
FLAGGED = pd.DataFrame({"word": list("abcde"), "shorten": ["keep", "drop", "", "", ""]})
OPTIONS = st.sampled_from([{}, {"vocabulary": FLAGGED}, {"vocabulary": FLAGGED, "unknown": "keep"}])
CUTS = st.sampled_from([{"min_df": 2}, {"max_terms": 3}, {"stop_words": ["c"]}])


def alternating(texts):
    return [number % 2 for number in range(len(texts))]


def corpus(size, longest):
    rng = random.Random(3)
    return [
        [f"w{int(rng.paretovariate(0.7))}" for _ in range(rng.randrange(longest))]
        for _ in range(size)
    ]


@pytest.mark.parametrize("labels", [None, list("xyz") * 10])
def test_short_and_long_texts_against_the_oracle(labels):
    fitted = corpus(30, 700)
    model = vt.Tfidf().fit(fitted, labels)
    texts = [*fitted[:3], ["unseen", *reversed(fitted[3])]]
    expected = [oracle.within_budget(text, fitted, 25, labels) for text in texts]
    assert model.shorten(texts, max_tokens=25) == expected

    text = texts[0]
    ranks = oracle.ranks(text, fitted, labels)
    best = sorted(set(text), key=lambda term: -ranks[text.index(term)])[:5]
    keywords = model.score([text], top=5)
    assert keywords["term"].tolist() == best
    assert keywords["rank"].tolist() == [1, 2, 3, 4, 5]
    assert keywords["weight"].tolist() == pytest.approx([ranks[text.index(term)] for term in best])


@given(TEXTS, st.integers(1, 6), st.booleans())
def test_protected_words_stay_and_are_counted_first(texts, budget, has_labels):
    labels = alternating(texts) if has_labels else None
    found = vt.Tfidf(FLAGGED).fit(texts, labels).shorten(max_tokens=budget)
    expected = [oracle.within_budget(text, texts, budget, labels, "acde", "a") for text in texts]
    assert [list(text) for text in found] == expected


@given(TEXTS, st.integers(0, 100), OPTIONS | CUTS)
def test_keep_finds_the_largest_budget(texts, percent, options):
    model = vt.Tfidf(**options).fit(texts)
    whole = model.shorten(max_tokens=99)
    short = model.shorten(keep=f"{percent}%")
    report = model.report
    assert [bool(text) for text in short] == [bool(text) for text in whole]
    assert model.shorten(max_tokens=report.max_tokens) == short
    assert report.max_tokens == 1 or 100 * report.tokens_out <= percent * report.tokens_in
    if short != whole:
        model.shorten(max_tokens=report.max_tokens + 1)
        assert 100 * model.report.tokens_out > percent * report.tokens_in


@given(TEXTS, OPTIONS | CUTS, st.booleans())
def test_a_text_is_shortened_alike_wherever_it_stands(texts, options, has_labels):
    model = vt.Tfidf(**options).fit(texts, alternating(texts) if has_labels else None)
    pickled = pickle.loads(pickle.dumps(model))
    model.save("model.stats")
    expected = [list(text) for text in model.shorten(keep=0.4)]
    for other in (model, pickled, vt.Tfidf.load("model.stats")):
        assert [list(other.shorten([text], keep=0.4)[0]) for text in texts] == expected


@given(TEXTS, TEXTS, OPTIONS)
def test_parts_with_labels_add_up_to_one_fit(first, second, options):
    labels = [*alternating(first), *["other"] * len(second)]
    whole = vt.Tfidf(**options).fit(first + second, labels)
    parts = vt.Tfidf(**options).fit(first, alternating(first))
    parts.partial_fit(second, labels[len(first) :])
    assert parts.shorten(first + second, keep=0.4) == whole.shorten(keep=0.4)
    assert parts.report.max_tokens == whole.report.max_tokens


def test_other_cuts_than_the_saved_ones_get_an_estimate_from_the_fitted_texts():
    texts = corpus(200, 80)
    vt.Tfidf().fit(texts).save("model.stats")
    model = vt.Tfidf.load("model.stats", stop_words=["w1"])
    short = model.shorten(texts, keep=0.3)
    assert model.report.tokens_out / model.report.tokens_in == pytest.approx(0.3, abs=0.03)
    assert "estimate" in str(model.report)
    assert model.shorten(texts[:1], keep=0.3) == short[:1]


def test_a_negative_score_empties_no_text():
    model = vt.Tfidf(idf="df-plus-one").fit(["a b", "a", "a"])
    assert model.shorten(max_tokens=1) == ["b", "a", "a"]
