"""`TfidfVectorizer` against scikit-learn's, and with our own options."""

import os
import pickle
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from support import write

import vocabtool as vt
from vocabtool.corpus import counting

TEXTS = ["The O-Ring leaks", "the pump valve is a valve", "Ad hoc valve repair", ""]
WORDS = [
    *["the", "The", "of", "a", "pump", "Pump", "pumps", "oil", "x_1", "42", "O-Ring", "it's"],
    *[
        "İstanbul",
        "ΟΔΟΣ",
        "ΑΣ.Α",
        "Maß",
        "ẞß",
        "cafe\u0301",
        "ﬁn",
        "𐐀𐐀",
        "日本語",
        "a\ud800b",
        "m²",
    ],
]
SWAP = """
import sklearn.feature_extraction.text as text
import vocabtool

text.TfidfVectorizer = vocabtool.TfidfVectorizer
if {on_engine}:
    from vocabtool.corpus import counting
    counting.FEW_CHARACTERS = 1

def pytest_collection_modifyitems(items):
    assert items[0].module.TfidfVectorizer is vocabtool.TfidfVectorizer
"""


@pytest.fixture
def on_engine(monkeypatch):
    """Even a few texts go to the engine, in several blocks."""
    monkeypatch.setattr(counting, "FEW_CHARACTERS", 1)
    monkeypatch.setattr(counting, "BLOCK_BYTES", 150)


def assert_same(ours, theirs):
    assert (type(ours), ours.dtype) == (type(theirs), theirs.dtype)
    np.testing.assert_array_equal(ours.toarray(), theirs.toarray())


@pytest.mark.parametrize("on_engine", [False, True])
def test_scikit_learns_own_tests_pass(on_engine):
    write("swap.py", SWAP.format(on_engine=on_engine))
    tests = ["--pyargs", "sklearn.feature_extraction.tests.test_text"]
    paths = [str(Path.cwd()), str(Path(vt.__file__).parent.parent)]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "swap", "-p", "no:cacheprovider", *tests],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) > 100


def test_the_defaults_are_scikit_learns():
    assert TfidfVectorizer().get_params().items() <= vt.TfidfVectorizer().get_params().items()


@pytest.mark.filterwarnings("ignore:Your stop_words")
@pytest.mark.parametrize("seed", range(150))
def test_ngrams_on_the_engine_are_scikit_learns_to_the_bit(seed, on_engine):
    chance = random.Random(seed)

    def some_texts():
        sizes = chance.choices([0, 1, 2, 3, 8, 30], k=20)
        texts = [chance.choice(" ,\n").join(chance.choices(WORDS, k=size)) for size in sizes]
        return texts + ["pump oil pump oil pump"] * 2

    shortest = chance.randint(1, 3)
    options = {
        "ngram_range": (shortest, shortest + chance.randint(0, 2)),
        "stop_words": chance.choice([None, "english", ["the", "Pump", "maß"]]),
        "max_features": chance.choice([None, 3, 25]),
        "min_df": chance.choice([1, 2, 0.05]),
        "max_df": chance.choice([1.0, 0.9, 18]),
        "binary": chance.random() < 0.2,
        "sublinear_tf": chance.random() < 0.5,
        "dtype": chance.choice([np.float64, np.float32]),
        "vocabulary": chance.choice([None, None, None, ["pump oil", "zz", "oil", "oil pump oil"]]),
    }
    ours = vt.TfidfVectorizer(**options)
    theirs = TfidfVectorizer(**options)
    texts = some_texts()
    assert_same(ours.fit_transform(iter(texts)), theirs.fit_transform(texts))
    assert isinstance(ours._vocabulary, counting.Features) == (options["vocabulary"] is None)
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    ours = pickle.loads(pickle.dumps(ours))
    assert list(ours.vocabulary_.items()) == list(theirs.vocabulary_.items())
    assert ours.vocabulary_ is ours.vocabulary_
    for others in (some_texts(), ["", "a"]):
        assert_same(ours.transform(others), theirs.transform(others))


def test_a_subclass_keeps_its_analyzer(on_engine):
    class Initials(vt.TfidfVectorizer):
        def build_tokenizer(self):
            return lambda text: [word[0] for word in text.split()]

    assert list(Initials().fit(["pump oil"]).vocabulary_) == ["p", "o"]


@pytest.mark.parametrize("options", [{}, {"formula": "bm25"}])
def test_none_is_an_error_and_a_missing_value_an_empty_text(options):
    vectorizer = vt.TfidfVectorizer(**options).fit(TEXTS)
    for texts in (None, ["pump", None]):
        for call in (vectorizer.transform, clone(vectorizer).fit):
            with pytest.raises(vt.VocabtoolError, match="is None"):
                call(texts)
    for column in (pd.Series, pa.array, lambda texts: pd.Series(texts, dtype=object)):
        assert vectorizer.transform(column(["pump", None])).getnnz(axis=1).tolist() == [1, 0]


def test_texts_as_a_file_or_as_tokens():
    write("in.txt", "\n".join(TEXTS[:3]))
    expected = TfidfVectorizer().fit_transform(TEXTS[:3])
    assert_same(vt.TfidfVectorizer().fit_transform(Path("in.txt")), expected)
    assert vt.TfidfVectorizer().fit([["O-Ring", "a"]]).vocabulary_ == {"a": 0, "o-ring": 1}


def test_phrases_of_a_file_match_or_the_user_is_told():
    write("words.csv", "word\nO-Ring\nvalve\nunseen\n")
    with pytest.raises(NotFittedError):
        vt.TfidfVectorizer(vocabulary="words.csv").get_feature_names_out()
    with pytest.warns(UserWarning, match="1 entry .* cannot match.*tokenizer='words'"):
        vt.TfidfVectorizer(vocabulary="words.csv").fit(TEXTS)
    vectorizer = vt.TfidfVectorizer(vocabulary="words.csv", tokenizer="words")
    assert vectorizer.fit_transform(TEXTS)[0].toarray().tolist() == [[1, 0, 0]]
    assert vectorizer.vocabulary_ == {"o-ring": 0, "unseen": 1, "valve": 2}


@pytest.mark.parametrize(
    "options",
    [
        {"sublinear_tf": True},
        {"binary": True, "norm": "l1"},
        {"use_idf": False, "norm": None},
        {"smooth_idf": False, "dtype": np.float32},
        {"max_features": 2},
    ],
)
def test_their_weights_go_with_our_options(options):
    ours = vt.TfidfVectorizer(min_length=2, **options).fit_transform(TEXTS)
    theirs = TfidfVectorizer(**options).fit_transform(TEXTS)
    assert ours.dtype == theirs.dtype
    np.testing.assert_allclose(ours.toarray(), theirs.toarray(), rtol=1e-6)


def test_a_formula_has_its_own_norm_unless_one_is_chosen():
    unnormed = clone(vt.TfidfVectorizer(formula="bm25")).fit_transform(TEXTS)
    assert_same(unnormed, vt.TfidfVectorizer(formula="bm25", norm=None).fit_transform(TEXTS))
    normed = vt.TfidfVectorizer(formula="bm25", norm="l2").fit_transform(TEXTS)
    assert normed[0].power(2).sum() == pytest.approx(1)


def test_their_analysis_is_refused_with_our_options():
    vectorizer = vt.TfidfVectorizer(min_length=5).fit(TEXTS).set_params(ngram_range=(2, 2))
    with pytest.raises(vt.VocabtoolError, match="ngram_range does not go with this min_length"):
        vectorizer.fit(TEXTS)
    vectorizer.set_params(min_length=1, min_df=0, stop_words={"the"}).fit(TEXTS)
    assert "pump valve" in vectorizer.vocabulary_


def test_a_wrapped_generator_loses_no_text():
    class Progress:
        texts = iter(TEXTS)

        def __iter__(self):
            yield from self.texts

    assert vt.TfidfVectorizer().fit_transform(Progress()).shape[0] == len(TEXTS)


def test_the_analyzer_follows_our_options():
    write("words.csv", "word,forms\nO-Ring,\nleak,leaks\n")
    write("stop.txt", "the\nof\n")
    options = {"vocabulary": "words.csv", "tokenizer": "words", "stop_words": "stop.txt"}
    for vectorizer in (vt.TfidfVectorizer(**options), vt.TfidfVectorizer(**options).fit(TEXTS)):
        assert vectorizer.build_tokenizer()(TEXTS[0]) == ["The", "O-Ring", "leaks"]
        assert vectorizer.build_analyzer()(TEXTS[0]) == ["o-ring", "leak"]
        assert vectorizer.build_analyzer()("") == []
        assert vectorizer.get_stop_words() == {"the", "of"}


@pytest.mark.parametrize(
    "form", [set, tuple, np.array, pd.Series, lambda words: pd.DataFrame({"word": words})]
)
def test_stop_words_in_any_collection(form):
    ours = vt.TfidfVectorizer(stop_words=form(["the", "is"]))
    assert (
        ours.fit(TEXTS).vocabulary_
        == TfidfVectorizer(stop_words=["the", "is"]).fit(TEXTS).vocabulary_
    )
