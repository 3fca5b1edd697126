"""A library's name gives that library's numbers."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

import vocabtool as vt

TREES = ["oak oak oak elm fir", "oak elm elm ash", "oak yew", ""]
WORDS = [
    "Welle",
    "welle",
    "Maße",
    "İstanbul",
    "ΟΔΟΣ.ΑΒ",
    "οδος",
    "विद्युत",
    "ऊर्जा",
    "двигун",
    "机器",
    "a",
    "it's",
    "x_1",
    "m²",
    "Kühler",
    "a\xa0b",
    "c\rd",
    "3,5",
    "O-Ring",
    "ǅ",
    "😀",
]
rng = random.Random(3)
TEXTS = [" ".join(rng.choices(WORDS, k=rng.randrange(25))) for _ in range(40)]
TRICKY = st.lists(
    st.text("aAΣσςİı.' \n\u0301\u00ad²ǅ_", max_size=12) | st.text(max_size=12),
    min_size=1,
    max_size=5,
)


def scores(texts, **options):
    return {
        (row.text, row.term): row.score
        for row in vt.Tfidf(**options).fit(texts).score().itertuples()
        if row.score
    }


def by_cell(matrix, terms):
    return {
        (text, terms[term]): matrix[text, term]
        for text, term in zip(*matrix.nonzero(), strict=True)
    }


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [1.45464719, 0.84729786, 1.09861229]),
        ({"formula": "keras"}, [1.45464719, 0.84729786, 1.09861229]),
        ({"formula": "keras", "tf": "count"}, [2.0794415, 0.84729785, 1.0986123]),
        ({"formula": "sklearn"}, [0.83268324, 0.34284315, 0.43485307]),
        ({"formula": "sklearn", "norm": "none"}, [3.66943065, 1.51082562, 1.91629073]),
        ({"formula": "sklearn", "tf": "log"}, [0.72476257, 0.42657997, 0.54106260]),
        ({"formula": "sklearn", "vocabulary": ["elm", "fir", "zzz"]}, [0, 0.6191303, 0.78528828]),
        ({"formula": "gensim"}, [0.48649438, 0.39072323, 0.78144646]),
        ({"formula": "quanteda"}, [0.37481621, 0.30103, 0.60205999]),
        ({"formula": "spark"}, [0.66943065, 0.51082562, 0.91629073]),
        ({"formula": "bm25"}, [0.197405, 0.20264769, 0.35199204]),
        ({"formula": "textbook"}, [0.6 * math.log(4 / 3), 0.2 * math.log(2), 0.2 * math.log(4)]),
        ({"tf": "binary", "idf": "df-plus-one"}, [0, math.log(4 / 3), math.log(2)]),
        (
            {"tf": "log1p", "idf": "log1p"},
            [math.log(4) * math.log(7 / 3), math.log(2) * math.log(3), math.log(2) * math.log(5)],
        ),
        ({"tf": np.sqrt, "idf": lambda df, n: n / df}, [math.sqrt(3) * 4 / 3, 2, 4]),
        (
            {"tf": lambda c, length: c / length, "idf": lambda df, n: 1, "norm": "l1"},
            [0.6, 0.2, 0.2],
        ),
    ],
)
def test_reference_values(options, expected):
    found = scores(TREES, **options)
    assert [found.get((0, term), 0) for term in ("oak", "elm", "fir")] == pytest.approx(
        expected, abs=1e-6
    )


def test_reference_selections_and_means():
    model = vt.Tfidf(formula="keras").fit(TREES)
    assert model.shorten(threshold=1.0) == ["oak oak oak fir", "elm elm ash", "yew", ""]
    assert model.shorten(top=2) == ["oak oak oak fir", "elm elm ash", "oak yew", ""]
    terms = model.terms[:3]
    assert terms[["term", "number", "count", "df"]].to_numpy().tolist() == [
        ["oak", 1, 5, 3],
        ["elm", 2, 3, 2],
        ["fir", 3, 1, 1],
    ]
    assert [*terms["mean_all"], *terms["mean_containing"]] == pytest.approx(
        [0.710, 0.570, 0.275, 0.947, 1.141, 1.099], abs=1e-3
    )
    assert model.shorten(threshold=0.6, average="all") == ["oak oak oak", "oak", "oak", ""]
    assert model.shorten(threshold=1.1, average="containing") == ["elm", "elm elm", "", ""]


@given(TRICKY | st.just(TEXTS))
def test_scikit_learn(texts):
    texts = [*texts, "not empty"]
    theirs = TfidfVectorizer()
    expected = by_cell(theirs.fit_transform(texts), theirs.get_feature_names_out())
    assert scores(texts, formula="sklearn") == pytest.approx(expected, abs=1e-6)


@given(TRICKY | st.just(TEXTS))
def test_keras(texts):
    from keras_preprocessing.text import Tokenizer

    texts = [*texts, "not empty"]
    theirs = Tokenizer()
    theirs.fit_on_texts(texts)
    expected = by_cell(theirs.texts_to_matrix(texts, "tfidf"), theirs.index_word)
    assert scores(texts, formula="keras") == pytest.approx(expected, abs=1e-6)
    assert vt.Tfidf(formula="keras").fit(texts).sequences() == theirs.texts_to_sequences(texts)
    terms = vt.Tfidf(formula="keras").fit(texts).terms
    assert terms.set_index("term")["number"].to_dict() == theirs.word_index


@pytest.fixture
def tokenised():
    import oracle

    return [[*map(oracle.key, oracle.tokens(text))] for text in TEXTS]


def test_gensim(tokenised):
    from gensim.corpora import Dictionary
    from gensim.models import TfidfModel

    words = Dictionary(tokenised)
    bags = TfidfModel(dictionary=words)[[words.doc2bow(text) for text in tokenised]]
    expected = {(text, words[term]): value for text, bag in enumerate(bags) for term, value in bag}
    assert scores(TEXTS, formula="gensim") == pytest.approx(expected, abs=1e-6)


def test_bm25s(tokenised):
    import bm25s

    theirs = bm25s.BM25(method="lucene")
    theirs.index(tokenised, show_progress=False)
    expected = {
        (text, term): theirs.get_scores([term])[text]
        for text, terms in enumerate(tokenised)
        for term in terms
    }
    assert scores(TEXTS, formula="bm25") == pytest.approx(expected, abs=1e-6)


def test_new_texts_get_the_fitted_idf():
    model = vt.Tfidf(["oak", "pine"], "textbook").fit(TREES)
    found = model.score(["pine oak birch birch"])
    assert dict(zip(found["term"], found["score"], strict=True)) == pytest.approx(
        {"pine": math.log(4) / 4, "oak": math.log(4 / 3) / 4}
    )


def test_the_table_of_formulas(cli):
    assert "bm25      words      c/(c + 1.5" in cli("formulas").out
    assert len(cli("formulas --json").json["formulas"]) == 8
