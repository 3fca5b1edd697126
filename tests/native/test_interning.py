import random

from hypothesis import given
from hypothesis import strategies as st

from vocabtool.native import arrays
from vocabtool.native.cache import cached
from vocabtool.native.interning import Interner

TEXTS = st.lists(st.text("ab\0ä", max_size=30))


@given(st.lists(TEXTS), TEXTS)
def test_numbers_are_those_of_a_dictionary(batches, queries):
    interner, numbers = Interner(), {}
    for batch in batches:
        assert interner.add(arrays.strings(batch)).tolist() == [
            numbers.setdefault(text, len(numbers)) for text in batch
        ]
    assert interner.find(arrays.strings(queries)).tolist() == [
        numbers.get(text, -1) for text in queries
    ]
    assert interner.strings().to_pylist() == list(numbers)


def test_growing_keeps_every_number():
    rng = random.Random(1)
    texts, numbers = (
        [f"long prefix {rng.randrange(150_000)}"[rng.randrange(12) :] for _ in range(200_000)],
        {},
    )
    expected, interner = [numbers.setdefault(text, len(numbers)) for text in texts], Interner()
    assert (
        interner.add(arrays.strings(texts)).tolist()
        == interner.find(arrays.strings(texts)).tolist()
        == expected
    )


def test_a_damaged_or_unwritable_cache_is_made_anew(tmp_path, monkeypatch):
    monkeypatch.setenv("VOCABTOOL_CACHE", "cache")
    assert (
        cached("name", b"recipe", lambda: b"first")
        == cached("name", b"recipe", lambda: b"second")
        == b"first"
    )
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(file.read_bytes()[:-1])
    assert cached("name", b"recipe", lambda: b"third") == b"third"
    monkeypatch.setenv("VOCABTOOL_CACHE", str(file / "below a file"))
    assert cached("name", b"recipe", lambda: b"fourth") == b"fourth"
