"""Tables and their types as analysts have them, and a vocabulary as a Python object."""

from datetime import date, datetime, timedelta
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import column, write

import vocabtool as vt

WORDS = {"word": ["Haus", "Auto"]}
TYPED = {
    "count": [3, 4],
    "share": [0.5, 2.0],
    "common": [True, False],
    "day": [date(2026, 3, 1), date(2026, 3, 2)],
    "seen": [datetime(2026, 3, 1, 12, 30), datetime(2026, 3, 2)],
    "took": [timedelta(seconds=90), timedelta(days=1)],
    "price": [Decimal("1.50"), Decimal("2.25")],
    "pages": [[1, 2], [3]],
    "tags": [["a"], ["b", "c"]],
}


@pytest.mark.parametrize(
    "words",
    [
        pl.DataFrame(WORDS),
        pl.LazyFrame(WORDS),
        pl.Series(WORDS["word"]),
        pa.table(WORDS),
        pa.array(WORDS["word"]),
    ],
)
def test_words_come_from_polars_and_arrow(vocabulary, words):
    vocabulary.extend(words)
    assert column("word") == ["Auto", "Haus"]
    vocabulary.remove(words)
    assert column("word") == []


def test_what_is_no_word_is_refused(vocabulary):
    spent = iter(["Haus"])
    next(spent)
    objects = pl.Series([object()], dtype=pl.Object)
    for given in ([object()], [pl.DataFrame(WORDS)], {"word": [object()]}, spent, objects):
        with pytest.raises(vt.VocabtoolError):
            vocabulary.extend(given)
    assert not vocabulary.path.exists()


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table])
def test_extend_frame_gives_back_the_kind_and_the_types(make):
    base = make(WORDS | TYPED)
    new = make({"word": ["Zug", "Rad"]} | TYPED)
    result, _ = vt.extend_frame(base, new, ["Ei"])
    assert type(result) is type(base)
    assert result.schema == base.schema
    assert pl.DataFrame(result)["count"].to_list() == [4, None, 3, 4, 3]


def test_polars_categories_stay_categories():
    base = pl.DataFrame(WORDS).with_columns(kind=pl.Series(["a", "b"], dtype=pl.Categorical))
    result, _ = vt.extend_frame(base, {"word": ["Rad", "Zug"], "kind": ["c", None]})
    assert result.schema == base.schema
    assert result["kind"].to_list() == ["b", "a", "c", None]
    base = base.with_columns(pl.col("kind").cast(pl.Enum(["z", "b", "a"])))
    result, _ = vt.extend_frame(base.lazy(), {"word": ["Rad"], "kind": ["c"]})
    assert result["kind"].dtype == pl.Enum(["z", "b", "a", "c"])


def test_a_blank_changes_no_type_in_pandas():
    base = pd.DataFrame(WORDS | TYPED | {"kind": pd.Categorical(["a", "b"])})
    base = base.astype({"count": "int32", "share": "float32"})
    result, _ = vt.extend_frame(base, {"word": ["Rad"], "share": [0.1], "kind": ["c"]}, ["Zug"])
    expected = base.dtypes.astype(str).to_dict() | {"count": "Int32", "common": "boolean"}
    assert result.dtypes.astype(str).to_dict() == expected
    assert result["kind"].cat.codes.tolist() == [1, 0, 2, -1]


def test_a_new_column_has_the_type_that_it_came_with():
    table = pa.table(WORDS | TYPED)
    vocabulary = vt.Vocabulary("words.parquet")
    vocabulary.extend(table)
    vocabulary.extend(["Zug"])
    stored = pq.read_table("words.parquet").select(list(TYPED))
    assert stored[:2].to_pylist() == table.select(list(TYPED)).to_pylist()[::-1]
    assert stored["share"].type == pa.float64()
    assert vocabulary.to_pandas()["count"].dtype == "Int64"
    result, _ = vt.extend_frame(pd.DataFrame({"word": ["Zug"]}), table, add_columns=True)
    assert list(result.dtypes[["count", "share", "common"]]) == ["Int64", float, "boolean"]


@pytest.mark.parametrize(
    ("function", "cells"),
    [
        (lambda words: words.str.len().sort_values(ascending=False), ["2", "4"]),
        (lambda words: words[words != "Ei"].str.len(), ["", "4"]),
        (lambda words: pd.Series({"Haus": 4, "Ei": 2}), ["2", "4"]),
        (lambda words: pd.Series([2, 4], index=[70, 30]), ["2", "4"]),
        (lambda words: pl.Series(words.tolist()).str.len_chars(), ["2", "4"]),
    ],
)
def test_derived_results_are_aligned(vocabulary, function, cells):
    vocabulary.extend(["Ei", "Haus"], derived={"n": function})
    assert column("n") == cells


@pytest.mark.parametrize("name", ["words.csv", "words.parquet"])
def test_derived_numbers_and_truth_values_come_back(name):
    derived = {
        "n": lambda words: words.str.len(),
        "half": lambda words: words.str.len() / 2,
        "long": lambda words: words.str.len() > 2,
        "code": lambda words: words.str.len().astype(str),
    }
    vt.Vocabulary(name, derived=derived).extend(["Ei"])
    vt.Vocabulary(name, derived=derived).extend(["Rad"])
    vt.Vocabulary(name).extend(["Zug"])
    frame = vt.Vocabulary(name).to_pandas()[list(derived)]
    assert frame[:2].values.tolist() == [[2, 1.0, False, "2"], [3, 1.5, True, "3"]]
    assert list(frame.dtypes[:3]) == ["Int64", float, "boolean"]


def test_a_vocabulary_is_a_sequence_of_words_and_finds_entries(vocabulary):
    assert "words.csv" in vocabulary._repr_html_()
    vocabulary.extend(write("a.csv", "word,forms,en\nHaus,Häuser,<b>house\nAuto,,car\n"))
    assert list(vocabulary) == vocabulary[:] == ["Auto", "Haus"]
    assert vocabulary[-1] == "Haus"
    assert vocabulary["häuser"] == vocabulary["Haus"]
    assert (vocabulary["auto"]["en"], vocabulary["auto"]["length"]) == ("car", 4)
    with pytest.raises(KeyError):
        vocabulary["Zug"]
    with pytest.raises(IndexError):
        vocabulary[2]
    assert "2 entries" in vocabulary._repr_html_()
    assert "&lt;b&gt;house" in vocabulary._repr_html_()

    copy = vt.Vocabulary("copy.csv")
    copy.extend(vocabulary)  # as a file, with its columns
    assert copy["Auto"]["en"] == "car"


def test_a_frames_column_widens_only_as_far_as_it_must():
    base = pl.DataFrame({"word": ["Auto"], "untyped": [None], "n": [1], "code": [1]})
    new = {"word": ["Rad"], "untyped": [3], "n": [1.5], "code": ["0815"]}
    result, _ = vt.extend_frame(base, new)
    assert result.rows() == [("Auto", None, 1.0, "1"), ("Rad", 3, 1.5, "0815")]
