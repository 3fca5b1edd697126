"""A huge text gets room for the spans that it can have, and not for one at every byte."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vocabtool.native import arrays
from vocabtool.tfidf import tokenize


@given(st.lists(st.text("aя語 -\u00ad\u200b.", max_size=8), min_size=1))
def test_the_bound_leaves_room_for_every_span(texts):
    classes = np.array(tokenize.character_classes("words"))
    classes[ord("-")] = tokenize.SIGN
    spans = tokenize.find_spans(arrays.strings(texts), classes)
    assert len(spans.starts) <= tokenize.most_inner_spans(spans.data, classes) + len(texts)


def test_a_huge_text_has_the_same_spans(monkeypatch):
    texts = arrays.strings(["помпа pump", "", "valve"])
    monkeypatch.setattr(tokenize, "HUGE_BYTES", 0)
    spans = tokenize.find_spans(texts, tokenize.character_classes("words"))
    assert spans.starts.tolist() == [0, 11, 15]
    assert spans.ends.tolist() == [10, 15, 20]
    assert spans.starts.base.size < len(spans.data)
