"""Labels, keywords, and the ways from shortened texts to a model."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from support import rows, write

import vocabtool as vt

# Only the last word tells the label, and it is neither rare nor early.
FRAME = pd.DataFrame(
    [
        (f"part{number % 15} of line{number % 5} is {word}", label)
        for number, (word, label) in enumerate([("fine", "good"), ("broken", "bad")] * 30)
    ],
    columns=["text", "verdict"],
)
LAST_WORDS = ["fine", "broken"] * 30


@pytest.fixture(autouse=True)
def table():
    FRAME.to_csv("in.csv", index=False)


def test_labels_find_the_telling_word(cli):
    assert "fine" not in vt.Tfidf().fit(FRAME["text"]).shorten(max_tokens=1).tolist()
    result = cli("shorten in.csv --label Verdict --keep 20% -o out.csv")
    assert [row["text"] for row in rows("out.csv")] == LAST_WORDS
    assert "(20.0%) with --max-tokens 1" in result.err
    assert "labels · repeat" in result.err


def test_saved_weights_need_no_label(cli):
    cli("fit in.csv --label verdict -o in.stats")
    write("new.txt", "part1 of line2 is broken\n")
    assert cli("shorten new.txt --stats in.stats --keep 20%").out == "broken\n"


def test_a_series_of_labels_is_aligned_and_may_have_gaps():
    labels = FRAME["verdict"].mask(FRAME.index < 7).sample(frac=1, random_state=0)
    assert vt.Tfidf().fit(FRAME["text"], labels).shorten(max_tokens=1).tolist() == LAST_WORDS


def test_the_keywords_of_each_label(cli):
    cli("score in.csv --label verdict --per label --top 1 -o out.csv")
    expected = [["bad", "broken"], ["good", "fine"]]
    assert [[row["label"], row["term"]] for row in rows("out.csv")] == expected
    found = vt.Tfidf().fit(FRAME["text"], FRAME["verdict"]).score(per="label", top=1)
    assert found[["label", "term"]].to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("shorten in.csv --keep 20% --label nothing", 'no column "nothing"'),
        ("shorten in.csv --threshold 2 --label verdict", "would do nothing"),
        ("shorten in.csv --max-tokens 0", "--max-tokens"),
        ("shorten in.csv --threshold 130%", "from 0% to 100%"),
        ("shorten in.csv --max-tokens 9999999 -o out.npy", "past the limit"),
        ("score in.csv --per label", "Add --label"),
        ("score in.csv --per token --top 2", "Leave out --per"),
        ("score in.csv -o out.npy", "cannot be written"),
    ],
)
def test_bad_commands(refused, command, cause):
    assert cause in refused(command)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [(["a"] * 60, "two or more"), (range(60), "two or more"), (["a", "b"], "one for each")],
)
def test_bad_labels(labels, cause):
    with pytest.raises(vt.VocabtoolError, match=cause):
        vt.Tfidf().fit(FRAME["text"], labels)


def test_a_threshold_that_empties_texts_points_to_keep(cli):
    write("in.txt", "a a a b\nb\n")
    assert "emptied 1 of the texts. --keep" in cli("shorten in.txt --threshold 1").err
    assert "emptied" not in cli("shorten in.txt --threshold 0").err


def test_sequences_are_the_shortened_texts_as_numbers(cli):
    texts = ["b a a c a", "", "c unseen", "b"]
    model = vt.Tfidf().fit(["b a a c a", "b"])
    number = model.terms.set_index("term")["number"]
    array = model.sequences(texts, max_tokens=3)
    assert array.dtype == np.int32
    for row, short in zip(array.tolist(), model.shorten(texts, max_tokens=3), strict=True):
        assert row == [*number[short.split()], 0, 0, 0][:3]
    assert model.sequences(texts) == [[2, 1, 1, 3, 1], [], [3], [2]]
    assert model.sequences([], max_tokens=3).shape == (0, 3)

    model.save("model.stats")
    cli("shorten", write("in.txt", "\n".join(texts)), "--stats model.stats --max-tokens 3 -o x.npy")
    assert np.array_equal(np.load("x.npy"), array)
    cli("shorten in.txt --stats model.stats --threshold 0 -o x.npy")
    assert np.load("x.npy").shape == (4, 5)


def test_protected_words_do_not_widen_the_array():
    vocabulary = pd.DataFrame({"word": ["no", "a"], "shorten": ["keep", ""]})
    model = vt.Tfidf(vocabulary).fit(["no no a no", "a"])
    assert model.sequences(max_tokens=2).tolist() == [[1, 1], [2, 0]]


def test_a_grid_search_over_the_shortener():
    pipeline = make_pipeline(vt.Shortener(keep=0.2), TfidfVectorizer(), LinearSVC())
    search = GridSearchCV(pipeline, {"shortener__use_labels": [False, True]}, cv=2)
    search.fit(FRAME["text"], FRAME["verdict"])
    without, with_labels = search.cv_results_["mean_test_score"]
    assert without < with_labels == 1


def test_the_shortener_keeps_a_series_and_ignores_a_continuous_target():
    step = clone(vt.Shortener(max_tokens=2))
    expected = vt.Tfidf().fit(FRAME["text"]).shorten(max_tokens=2)
    pd.testing.assert_series_equal(step.fit_transform(FRAME["text"], np.arange(60) / 7), expected)


def test_an_array_of_all_tokens_is_as_wide_for_every_batch():
    model = vt.Tfidf().fit(["a b c", "a"])
    assert model.sequences(["a"], keep="100%").shape == (1, 3)
    assert model.sequences(["a b c a b"], keep="100%").shape == (1, 3)


def test_unknown_words_take_no_place_in_an_array():
    model = vt.Tfidf(["a"], unknown="keep").fit(["x y a", "a"])
    assert model.sequences(max_tokens=2).tolist() == [[1, 0], [1, 0]]
    assert model.report.tokens_out == 2


def test_a_few_labels_are_left_out():
    model = vt.Tfidf().fit(FRAME["text"], FRAME["verdict"].where(FRAME.index < 6))
    expected = vt.Tfidf().fit(FRAME["text"]).shorten(max_tokens=2)
    assert model.shorten(max_tokens=2).equals(expected)
    assert "leaves the labels out" in str(model.report)


def test_enough_labels_count_among_many_more_texts():
    many = pd.concat([FRAME] * 10, ignore_index=True)
    model = vt.Tfidf().fit(many["text"], many["verdict"].where(many.index < 120))
    assert model.shorten(FRAME["text"], max_tokens=1).tolist() == LAST_WORDS


@pytest.mark.parametrize(
    ("make_y", "is_used"),
    [
        (lambda: iter(FRAME["verdict"]), True),
        (lambda: FRAME[["verdict"]], True),
        (lambda: [np.nan, *FRAME["verdict"][1:]], True),
        (lambda: np.arange(60), False),
        (lambda: [0] * 60, False),
        (lambda: [["a"], ["a", "b"]] * 30, False),
    ],
)
def test_which_targets_the_shortener_takes_for_labels(make_y, is_used):
    step = vt.Shortener(max_tokens=1)
    assert (step.fit_transform(FRAME["text"], make_y()).tolist() == LAST_WORDS) == is_used
    assert step.model_.report.rank.endswith("from 2 labels") == is_used


def test_a_pipeline_names_its_features():
    pipeline = make_pipeline(vt.Shortener(max_tokens=1), TfidfVectorizer())
    pipeline.fit(FRAME["text"], FRAME["verdict"])
    assert pipeline.get_feature_names_out().tolist() == ["broken", "fine"]
