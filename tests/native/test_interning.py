import random

from hypothesis import given
from hypothesis import strategies as st

from vocabtool.native import arrays
from vocabtool.native.interning import Interner

TEXTS = st.lists(st.text("ab\0ä", max_size=30))


def add_to_dictionary(numbers, texts):
    return [numbers.setdefault(text, len(numbers)) for text in texts]


@given(st.lists(TEXTS), TEXTS)
def test_numbers_are_those_of_a_dictionary(batches, queries):
    interner = Interner()
    numbers = {}
    for batch in batches:
        assert interner.add(arrays.strings(batch)).tolist() == add_to_dictionary(numbers, batch)
    expected = [numbers.get(text, -1) for text in queries]
    assert interner.find(arrays.strings(queries)).tolist() == expected
    assert interner.strings().to_pylist() == list(numbers)


def test_growing_keeps_every_number():
    rng = random.Random(1)
    texts = [f"long prefix {rng.randrange(150_000)}"[rng.randrange(12) :] for _ in range(200_000)]
    expected = add_to_dictionary({}, texts)
    interner = Interner()
    assert interner.add(arrays.strings(texts)).tolist() == expected
    assert interner.find(arrays.strings(texts)).tolist() == expected


def test_long_strings_that_differ_only_in_the_middle():
    """So many share head, tail and length that some share their 27 bits of hash too."""
    texts = [f"the same{number:08}the same" for number in range(100_000)]
    assert Interner().add(arrays.strings(texts)).tolist() == list(range(len(texts)))
