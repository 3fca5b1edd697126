"""Words that a spreadsheet has saved as the bare value behind them."""

import pytest
from support import column, read, write


@pytest.mark.parametrize(
    ("word", "value"), [("1/2", "0.5"), ("50%", "0.5"), ("1-2", "46024"), ("12:30", "0.520833333")]
)
def test_fix_restores_them(vocabulary, word, value):
    vocabulary.extend([word])
    write("words.csv", read("words.csv").replace(f"{word},{word},", f"{value},{value},"))
    vocabulary.check(fix=True)
    assert column("word") == [word]
