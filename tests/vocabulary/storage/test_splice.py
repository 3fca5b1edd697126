"""Old rows keep their bytes, however the file is cut into chunks and write batches."""

import csv
import errno
import io
import os
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import read, write

import vocabtool as vt
from vocabtool.files.formats import decoding
from vocabtool.vocabulary.storage import csv_cells

WORDS = st.text("abcä", min_size=1, max_size=3)
NOTES = st.sampled_from(["", "x", '"quoted for no reason"', '"a,\nb"', " spaced "])


@given(
    stored=st.dictionaries(WORDS, NOTES, min_size=1, max_size=30),
    new=st.sets(WORDS, max_size=15),
    is_sorted=st.booleans(),
    adds_a_column=st.booleans(),
    batch=st.integers(1, 7),
    chunk=st.integers(24, 80),
)
def test_splicing_across_write_batches(
    monkeypatch, tmp_path_factory, stored, new, is_sorted, adds_a_column, batch, chunk
):
    monkeypatch.setattr(csv_cells, "WRITE_ROWS", batch)
    monkeypatch.setattr(decoding, "CHUNK_BYTES", chunk)
    lines = {word: f"{word},{stored[word]}" for word in (sorted(stored) if is_sorted else stored)}
    before = "".join(f"{line}\r\n" for line in ["word,note", *lines.values()])
    vocabulary = vt.Vocabulary(write(tmp_path_factory.mktemp("splice") / "words.csv", before))
    gone = min(stored)
    new = sorted(new - set(stored))

    vocabulary.remove(gone)
    report = vocabulary.extend(new, set={"n": "1"} if adds_a_column else None)

    del lines[gone]
    header = "word,note"
    if adds_a_column:
        header += ",n"
        lines = {word: f"{line}," for word, line in lines.items()}
    lines |= {word: f"{word},,1" if adds_a_column else f"{word}," for word in new}
    expected = "".join(f"{line}\r\n" for line in [header, *map(lines.get, sorted(lines))])
    assert read(vocabulary.path) == expected
    assert len(list(csv.reader(io.StringIO(expected, newline="")))) == len(lines) + 1
    if report.changed:
        vocabulary.undo()
    vocabulary.undo()
    assert read(vocabulary.path) == before


def test_splicing_at_the_real_batch_size(vocabulary):
    words = [f"w{number:06}" for number in range(3 * csv_cells.WRITE_ROWS)]
    write("words.csv", "word,note\n" + "".join(f'{word},"old"\n' for word in words[::2]))
    vocabulary.extend(words[1::2])
    lines = [f"{word}," if number % 2 else f'{word},"old"' for number, word in enumerate(words)]
    assert read("words.csv").splitlines() == ["word,note", *lines]


def test_the_backup_without_hard_links(vocabulary, monkeypatch):
    def as_on_fat(source, target):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", as_on_fat)
    before = 'word,note\n"Welle",x\nAchse,\n'
    write("words.csv", before)
    vocabulary.extend(["Rad"])
    history = Path("words.csv.vocabtool/history")
    assert read(history / "000001.backup") == before
    assert {path.name for path in history.iterdir()} - {"lock"} == {"000001.arrow", "000001.backup"}
    assert vocabulary.undo().exact
    assert read("words.csv") == before


def test_invalid_bytes_in_typed_tables_are_refused(refused, vocabulary):
    latin = pa.array(["größer".encode("latin-1")], pa.large_binary()).view(pa.large_string())
    pq.write_table(pa.table({"word": latin}), "bad.parquet")
    write("a.txt", "Welle\n")
    for command in [
        "extend words.csv bad.parquet",
        "extend bad.parquet a.txt",
        "shorten a.txt --top 1 --vocab bad.parquet",
        "suggest a.txt --from bad.parquet",
    ]:
        assert 'bad.parquet: a cell in the column "word" is not valid UTF-8' in refused(command)
    series = pd.read_parquet("bad.parquet")["word"]
    for call in [vocabulary.extend, vt.Tfidf, lambda words: vt.suggest(["a"], words)]:
        with pytest.raises(vt.VocabtoolError, match="not valid UTF-8"):
            call(series)
