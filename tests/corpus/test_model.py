import copy
import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from support import SAMPLES, read, write

import vocabtool as vt

TEXTS = ["Oak oak elm", None, "oak yew"]
SHORT = ["Oak oak elm", "", "yew"]


@pytest.mark.parametrize(
    "form",
    [list, tuple, iter, np.array, lambda texts: pd.Series(texts, dtype="category")],
)
def test_any_iterable(form):
    assert list(vt.Tfidf().fit(form(TEXTS)).shorten(form(TEXTS), threshold=0.8)) == SHORT


@pytest.mark.parametrize("dtype", ["str", object, "string"])
def test_a_series_keeps_its_index(dtype):
    series = pd.Series(TEXTS, index=["x", "y", "x"], name="txt", dtype=dtype)
    model = vt.Tfidf().fit(series)
    pd.testing.assert_series_equal(
        model.shorten(series, threshold=0.8), pd.Series(SHORT, series.index, name="txt")
    )
    assert list(model.score(series)["text"]) == ["x"] * 4


def test_tokenised_texts_stay_lists():
    texts = [None, ["New York", "new york", "a.b"], [], ["a.b", ""]]
    short = vt.Tfidf().fit(texts).shorten(texts, threshold=1)
    assert short == [[], ["New York", "new york"], [], []]


def test_a_path_is_a_corpus():
    model = vt.Tfidf().fit(write("a.txt", "Oak oak elm\n\noak yew"))
    assert model.shorten(threshold=0.8, lowercase=True) == ["oak oak elm", "", "yew"]


def test_per_token():
    found = vt.Tfidf(["oak"]).fit(TEXTS).score(per="token")
    tokens = found[["text", "position", "token"]].to_numpy().tolist()
    assert tokens[:3] == [[0, 1, "Oak"], [0, 2, "oak"], [0, 3, "elm"]]
    assert found["number"].fillna(0).tolist() == [1, 1, 0, 1, 0]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: vt.Tfidf().shorten(TEXTS, top=1), "not fitted"),
        (lambda: vt.Tfidf().fit("one text"), "in a list"),
        (lambda: vt.Tfidf().fit(pd.DataFrame({"a": TEXTS, "b": TEXTS})), "no text column"),
        (lambda: vt.Tfidf().fit([b"bytes"]), "bytes"),
        (lambda: vt.Tfidf().fit(["a", ["b"]]), "one kind"),
        (lambda: vt.Tfidf().fit(["\ud800"]), "surrogate"),
        (lambda: vt.Tfidf().fit(TEXTS).shorten(), "keep='30%'"),
        (lambda: vt.Tfidf().fit(TEXTS).shorten(keep=30), "30% or 0.3"),
        (lambda: vt.Tfidf(stem=True), "language"),
        (lambda: vt.Tfidf(tf=lambda c: c / 0).fit(TEXTS).transform(), "finite"),
    ],
)
def test_bad_calls(call, cause):
    with pytest.raises(vt.VocabtoolError, match=cause):
        call()


@given(st.lists(st.lists(st.text("abc -", max_size=12), max_size=4), min_size=1, max_size=3))
def test_parts_merge_into_exactly_the_whole(parts):
    whole, stepwise, merged = (vt.Tfidf(["a-b", "c"]) for _ in range(3))
    whole.fit([text for part in parts for text in part])
    for part in parts:
        stepwise.partial_fit(part)
        merged.partial_fit(vt.Tfidf(["a-b", "c"]).fit(part))
    for name, model in enumerate([whole, stepwise, merged]):
        model.save(str(name))
    assert Path("0").read_bytes() == Path("1").read_bytes() == Path("2").read_bytes()

    cut = vt.Tfidf(["a-b", "c"], min_df=2)
    for part in parts:
        cut.partial_fit(part)
    expected = vt.Tfidf(["a-b", "c"], min_df=2).partial_fit(whole)
    pd.testing.assert_frame_equal(cut.terms, expected.terms)


def test_saved_statistics(cli, refused):
    write("a.txt", "oak oak elm\noak O-Ring\n")
    write("b.txt", "elm oak O-Ring pine\n")
    cli("fit a.txt -o stats --min-df 2 --unknown score --vocab", write("words.txt", "O-Ring\n"))
    assert cli("shorten b.txt --stats stats --threshold 0").out == "oak\n"
    assert cli("shorten b.txt --stats stats --threshold 0.6 --min-df 1").out == "elm O-Ring\n"
    assert "tokenizer words, not sklearn" in refused("score b.txt --stats stats --formula sklearn")
    assert "stemming off" in refused("score b.txt --stats stats --stem --language en")
    write("other.txt", "oak\n")
    assert "other phrases" in refused("score b.txt --stats stats --vocab other.txt")
    assert "corpus itself" in refused("shorten b.txt --stats stats --top 1 --average all")
    write("cut", Path("stats").read_bytes()[:-30])
    assert "not a statistics file" in refused("score b.txt --stats cut")
    cli("fit b.txt --stats stats -o both")
    assert vt.Tfidf.load("both").terms["df"].tolist() == [3, 2, 2]


def test_none_leaves_an_option_as_it_was_saved():
    write("a.txt", "pumps pump\nseals\n")
    vt.fit("a.txt", "stats", stem=True, language="en", norm="l1")
    vt.shorten("a.txt", "out.txt", threshold=0.9, stats="stats", stem=None, norm=None)
    assert read("out.txt") == "pumps pump\nseals\n"
    assert "norm l1" in vt.Tfidf.load("stats", stem=None, norm=None).formula
    with pytest.raises(vt.VocabtoolError, match=r"stemming en.*, not off"):
        vt.Tfidf.load("stats", stem=False)


def test_a_pickle_keeps_the_means_that_were_computed():
    model = vt.Tfidf().fit(TEXTS)
    terms = model.terms
    assert pickle.loads(pickle.dumps(model)).terms.equals(terms)


def test_an_own_function_must_be_given_again():
    model = vt.Tfidf(tf=np.sqrt).fit(TEXTS)
    model.save("stats")
    with pytest.raises(vt.VocabtoolError, match="Give tf again"):
        vt.Tfidf.load("stats")
    for other in (vt.Tfidf.load("stats", tf=np.sqrt), pickle.loads(pickle.dumps(model))):
        assert other.score(TEXTS).equals(model.score())


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"norm": None},
        {"min_df": 2, "max_df": 0.5},
        {"stop_words": "english"},
        {"vocabulary": {"valve": 0, "oil": 2, "zz": 1}},
    ],
)
def test_the_vectorizer_gives_scikit_learns_matrix(options):
    texts = read(SAMPLES / "texts.txt").splitlines()
    ours = vt.TfidfVectorizer(**options)
    theirs = TfidfVectorizer(**options)
    fitted = theirs.fit_transform(texts[:20]).toarray()
    assert ours.fit_transform(texts[:20]).toarray() == pytest.approx(fitted)
    unseen = theirs.transform(texts[20:]).toarray()
    assert ours.transform(texts[20:]).toarray() == pytest.approx(unseen)
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    assert ours.vocabulary_ == theirs.vocabulary_
    assert ours.idf_ == pytest.approx(theirs.idf_)


def test_the_vectorizer_in_a_search_and_on_disk():
    texts = ["pump leaks", "motor hums"] * 6
    labels = [0, 1] * 6
    vectorizer = vt.TfidfVectorizer(vocabulary=vt.Vocabulary(SAMPLES / "words.csv"))
    pipeline = clone(make_pipeline(vectorizer, LogisticRegression()))
    search = GridSearchCV(
        pipeline,
        {"tfidfvectorizer__formula": ["sklearn", "bm25"]},
        cv=2,
        n_jobs=2,
        error_score="raise",
    )
    joblib.dump(search.fit(texts, labels), "model")
    assert list(joblib.load("model", mmap_mode="r").predict(["the motor", "a pump"])) == [1, 0]


def test_partial_fit_leaves_a_copy_as_it_was():
    model = vt.Tfidf().fit(TEXTS)
    before = model.score(TEXTS)
    copy.copy(model).partial_fit(["oak pine"])
    assert model.score(TEXTS).equals(before)
    assert model.transform(["pine"]).nnz == 0
