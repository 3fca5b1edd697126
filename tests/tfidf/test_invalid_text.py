"""Bytes that Arrow takes for text, but that are not UTF-8, never reach a kernel."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import vocabtool as vt
from vocabtool.native import arrays
from vocabtool.spelling.index import Index
from vocabtool.tfidf.count import read_tokens
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.options import Options
from vocabtool.words import Terms

LATIN_1 = "höher größer öfter schön".encode("latin-1")
BAD = {
    "latin-1": [LATIN_1],
    "cut short": [b"sch\xc3"],
    "cut between two texts": [b"sch\xc3", b"\xb6n"],
    "beyond Unicode": [b"\xf7\xbf\xbf\xbf"],
    "surrogate": [b"\xed\xa0\x80"],
    "overlong": [b"\xc0\xaf"],
}


def test_a_parquet_column(refused):
    pq.write_table(pa.table({"text": arrays.from_bytes([b"fine", LATIN_1])}), "a.parquet")
    message = refused("score a.parquet")
    assert 'Text 2 of the corpus is not valid UTF-8: "h\\xf6her gr\\xf6\\xdfer' in message


@pytest.mark.parametrize("tokenizer", ["words", "sklearn", "keras"])
@pytest.mark.parametrize("bad", BAD.values(), ids=BAD)
def test_an_arrow_backed_series(bad, tokenizer):
    texts = pd.Series(pd.arrays.ArrowExtensionArray(arrays.from_bytes([b"fine", b"", *bad])))
    with pytest.raises(vt.VocabtoolError, match="Text 3 of the corpus is not valid UTF-8"):
        vt.Tfidf(tokenizer=tokenizer).fit(texts)


def test_texts_are_numbered_across_blocks():
    texts = arrays.from_bytes([b"fine"] * 1500 + [LATIN_1] * 500)
    blocks = [texts[start : start + 200] for start in range(0, len(texts), 200)]
    with pytest.raises(vt.VocabtoolError, match="Text 1,501 of"):
        read_tokens(blocks, Lookup(None, Options()))


def test_lists_of_tokens():
    tokens = arrays.from_bytes([b"a", b"b", b"c", LATIN_1])
    lists = pa.LargeListArray.from_arrays([0, 1, 3, 3, 4], tokens)
    with pytest.raises(vt.VocabtoolError, match="Text 4 of"):
        read_tokens([lists[:1], lists[1:]], Lookup(None, Options()))


def test_a_vocabulary():
    good = arrays.strings(["a", "b"])
    bad = arrays.from_bytes([b"a", LATIN_1])
    with pytest.raises(vt.VocabtoolError, match="Entry 2 of the vocabulary"):
        Terms.of(bad)
    with pytest.raises(vt.VocabtoolError, match="Entry 2 of the vocabulary"):
        Terms(words=good, keys=bad)
    with pytest.raises(vt.VocabtoolError, match="A misreading of entry 1"):
        Terms(words=good, keys=good, misreadings=bad, misread=[1, 0])


def test_a_query():
    index = Index(Terms.of(arrays.strings(["a"])))
    with pytest.raises(vt.VocabtoolError, match="Word 2 of those to look for"):
        index.queries(arrays.from_bytes([b"a", LATIN_1]))
