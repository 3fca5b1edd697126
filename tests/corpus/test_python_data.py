"""Texts, labels and stop words as analysts have them."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from support import read, write

import vocabtool as vt

TEXTS = ["the pump hose leaks", None, "the pump valve is a valve", "the valve repair"]
TABLE = {"id": [1, 2, 3, 4], "story": TEXTS, "kind": ["a", "b", "b", "a"]}
TABLES = [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch]


def shortened():
    return vt.Tfidf().fit(TEXTS).shorten(top=1)


@pytest.mark.parametrize(
    "column",
    [
        pl.Series("story", TEXTS),
        pl.Series("story", TEXTS, pl.Categorical),
        pa.array(TEXTS),
        pa.chunked_array([TEXTS[:1], TEXTS[1:]], pa.large_string()),
    ],
)
def test_a_column_comes_back_as_its_own_kind(column):
    short = vt.Tfidf().fit(column).shorten(column, top=1)
    assert type(short) is type(column)
    if isinstance(column, pl.Series):
        assert (short.name, short.to_list()) == ("story", shortened())
    else:
        assert (short.type, short.to_pylist()) == (column.type, shortened())


def test_lists_of_tokens_stay_lists_in_polars():
    tokens = pl.Series([["pump", "hose"], None, ["pump"]])
    model = vt.Tfidf().fit(tokens)
    assert model.shorten(top=1).to_list() == [["hose"], [], ["pump"]]
    assert model.shorten(tokens[:0], top=1).dtype == tokens.dtype


@pytest.mark.parametrize("make", TABLES)
def test_a_table_is_read_by_its_column(make):
    table = make(TABLE)
    model = vt.Tfidf().fit(table, column="story")
    assert [str(text) for text in model.shorten(table, top=1)] == shortened()
    by_name = vt.Tfidf().fit(table, "kind", column=2).score(per="label")
    assert by_name.equals(vt.Tfidf().fit(TEXTS, TABLE["kind"]).score(per="label"))
    scanned = vt.scan(table, ["pump"], column="story").to_pandas()
    assert scanned.equals(vt.scan(TEXTS, ["pump"]).to_pandas())
    with pytest.raises(vt.VocabtoolError, match="no text column"):
        vt.Tfidf().fit(table)


def test_the_column_of_a_file_and_of_a_list():
    pd.DataFrame(TABLE).to_csv("a.csv", index=False)
    assert vt.Tfidf().fit(Path("a.csv"), column="story").shorten(top=1) == shortened()
    with pytest.raises(vt.VocabtoolError, match="no columns"):
        vt.Tfidf().fit(TEXTS, column="story")


def test_labels_without_an_index_go_by_order():
    texts = pd.Series(TEXTS, index=[3, 2, 0, 1])
    expected = vt.Tfidf().fit(TEXTS, TABLE["kind"]).score(per="label")
    for labels in (pl.Series(TABLE["kind"]), pa.array(TABLE["kind"])):
        assert vt.Tfidf().fit(texts, labels).score(per="label").equals(expected)


@pytest.mark.parametrize("make", [pl.DataFrame, pl.LazyFrame, pa.table])
def test_numbers_are_clustered_as_in_pandas(make):
    numbers = {"x": [0, 1, 0, 9, 8, 9], "y": [0.5, 0, 1, 7, 8, 9], "on": [True] * 3 + [False] * 3}
    expected = vt.cluster(pd.DataFrame(numbers), k=2)
    assert vt.cluster(make(numbers), k=2).to_dict() == expected.to_dict()


@pytest.mark.parametrize(
    "words", [pl.Series(["pump"]), pl.LazyFrame({"word": ["pump"]}), pa.array(["pump"])]
)
def test_vocabularies_stop_words_and_queries(words):
    assert list(vt.Tfidf(words).fit(TEXTS).terms["term"]) == ["pump"]
    assert list(vt.Tfidf(stop_words=words).fit(["pump hose"]).terms["term"]) == ["hose"]
    assert vt.suggest(words, words).to_pandas()[["query", "word"]].values.tolist() == [["pump"] * 2]


@pytest.mark.parametrize(
    "texts",
    [[object()], [pl.DataFrame(TABLE)], [["pump", object()]], pd.Series([len]), object(), [b"x"]],
)
def test_an_unknown_object_is_no_text(texts):
    with pytest.raises(vt.VocabtoolError, match="cannot"):
        vt.Tfidf().fit(texts)


@pytest.mark.parametrize(
    "make",
    [lambda: (text for text in TEXTS), lambda: iter(TEXTS), pa.table({"text": TEXTS}).to_reader],
)
def test_what_was_read_once_is_refused(make):
    texts = make()
    model = vt.Tfidf().fit(texts)
    assert len(model.shorten(top=1)) == len(TEXTS)
    with pytest.raises(vt.VocabtoolError, match="only once"):
        model.shorten(texts, top=1)
    assert model.shorten((text for text in []), top=1) == []


@pytest.mark.parametrize("vocabulary", [None, ["pump"]])
@pytest.mark.parametrize("formula", ["default", "sklearn", "bm25"])
def test_new_words_are_scored_but_have_no_column(vocabulary, formula):
    model = vt.Tfidf(vocabulary, formula, unknown="score").fit(TEXTS)
    new = ["Miller has the pump", "nozzle nozzle valve Miller"]
    assert model.shorten(new, max_tokens=9) == new
    assert model.shorten(new, max_tokens=2) == [
        model.shorten([one], max_tokens=2)[0] for one in new
    ]
    tokens = model.score(new, per="token").set_index("token")
    assert tokens.loc["has", "score"] > 0
    assert np.isnan(tokens.loc["has", "number"])
    dropping = vt.Tfidf(formula=formula).fit(TEXTS)
    assert (model.transform(new) != dropping.transform(new)).nnz == 0
    assert model.sequences(new) == dropping.sequences(new)


def test_english_is_scikit_learns_list_even_beside_a_file_of_that_name(cli):
    write("english", "pump\n")
    write("a.txt", "the pump whereupon\n")
    assert not vt.Tfidf(stop_words="english").fit(list(ENGLISH_STOP_WORDS)).terms.size
    assert list(vt.Tfidf(stop_words=Path("english")).fit(["the pump"]).terms["term"]) == ["the"]
    for name, kept in [("english", "pump\n"), ("./english", "the whereupon\n")]:
        cli(f"shorten a.txt --max-tokens 9 --stop-words {name} -o b.txt")
        assert read("b.txt") == kept


def test_our_error_is_a_value_error_that_keeps_its_cause():
    with pytest.raises(ValueError, match="cannot read it"):
        vt.Tfidf.load("missing.stats")


def test_the_vectorizer_takes_lazy_frames_and_arrows_arrays():
    def features(texts, **options):
        return list(vt.TfidfVectorizer(**options).fit(texts).get_feature_names_out())

    texts = pl.LazyFrame({"text": ["the pump hose", None]})
    assert features(texts) == ["hose", "pump", "the"]
    assert features(texts, vocabulary=pa.array(["pump", "hose"])) == ["pump", "hose"]
    assert features(texts, vocabulary=pl.LazyFrame({"word": ["pump"]})) == ["pump"]
    assert features(texts, stop_words=pa.array(["pump"])) == ["hose", "the"]
    assert features(texts, stop_words="english", tokenizer="words") == ["hose", "pump"]
    for tokens in (pl.Series([["pump", "hose"]]), pa.array([["pump", "hose"]])):
        assert features(tokens) == ["hose", "pump"]
