import pytest
from hypothesis import given
from hypothesis import strategies as st

from vocabtool import words
from vocabtool.native import arrays

PAIRS = [
    (words.clean, words.cleaned),
    (words.key, words.keys),
    (words.tidy, words.tidied),
    (str.lower, words.lowered),
]


@pytest.mark.parametrize(
    ("written", "cleaned", "key"),
    [
        (" Schalt\u00adschrank\u200b ", "Schaltschrank", "schaltschrank"),
        ("ad\u00a0\n hoc", "ad hoc", "ad hoc"),
        ("Ku\u0308hler", "Kühler", "kühler"),
        ("Maße", "Maße", "maße"),
        ("m²", "m²", "m²"),
        ("Auf\u200clage", "Auf\u200clage", "auf\u200clage"),
        ("İzmir", "İzmir", "i\u0307zmir"),
        ("ΟΔΟΣ", "ΟΔΟΣ", "οδος"),
    ],
)
def test_definitions(written, cleaned, key):
    assert (words.clean(written), words.key(written)) == (cleaned, key)


@pytest.mark.parametrize(("definition", "vectorised"), PAIRS[:2])
def test_vectorised_agrees_on_every_code_point(definition, vectorised):
    texts = [f"A{chr(code)}" for code in range(0x110000) if not 0xD800 <= code < 0xE000]
    assert vectorised(arrays.strings(texts)).to_pylist() == [definition(text) for text in texts]


@given(st.lists(st.text() | st.text("aAΣİ \u0308\u00ad\u1100\u1161가\r\n")))
def test_vectorised_agrees_on_any_text(texts):
    for definition, vectorised in PAIRS:
        assert vectorised(arrays.strings(texts)).to_pylist() == [definition(text) for text in texts]
