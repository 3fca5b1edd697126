"""No row of a CSV or TSV is lost, joined to another or cut."""

import csv
import io
import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import write

import vocabtool
from vocabtool.errors import VocabtoolError
from vocabtool.files.formats import decoding
from vocabtool.files.formats.delimited import DelimitedFile
from vocabtool.files.headers import Expected
from vocabtool.vocabulary.terms import read_words


def read(path, content, keep_blank=False):
    path.write_bytes(content.encode())
    file = DelimitedFile(path, Expected(["word"], "words"))
    rows = []
    for stretch in file.stretches(keep_blank=keep_blank):
        columns = [stretch.column(at).to_pylist() for at in range(stretch.width)]
        rows += map(list, zip(*columns, strict=True))
    return rows


@pytest.mark.parametrize("chunk_bytes", [12, 1 << 20])
def test_blank_rows_are_kept_on_request(tmp_path, monkeypatch, chunk_bytes):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", chunk_bytes)
    content = "word,note\n\na,b\n" + "\n" * 30 + "c,d\n,\n" + "\n" * 30
    blank = ["", ""]
    kept = [blank, ["a", "b"], *[blank] * 30, ["c", "d"], blank]
    assert read(tmp_path / "a.csv", content, keep_blank=True) == kept
    assert read(tmp_path / "a.csv", content) == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "lines",
    [
        ["word\tnote", "bolt\tsteel", 'nut\t"', 'washer\t"', "rivet\tcopper"],
        ["word\tnote", 'nut\t"', "", "rivet\tcopper"],
        ["word\tnote", 'bolt\t"hex" head', '"smart" valve\t"so called"', 'nut\t""'],
        ["word\tnote", '"open\ta', "middle\tb", 'pipe 3/4"\tc'],
        ["word\tnote\tsize", 'nut\t"\t"', 'washer\t"\t"'],
        ["word\tnote\tsize", 'nut\t"', "rivet", 'washer\t"\t5', 'pin\t"\t"'],
        ["word\tnote", 'nut\t"open', "rivet", 'pipe\t3/4"'],
        ["word\tnote", "bolt", '"\tsteel', '"\tbrass'],
        ["word", '"open', "middle", 'shut"', '"smart" valve'],
        ["word\tnote", ";\t", ",\t", "\t;", '"\t'],
    ],
)
def test_quotes_in_a_tsv_are_text(tmp_path, lines, newline):
    width = lines[0].count("\t") + 1
    rows = [(line.split("\t") + [""] * width)[:width] for line in lines[1:] if line]
    assert read(tmp_path / "a.tsv", newline.join(lines)) == rows
    assert read(tmp_path / "a.tsv", newline.join(["New terms", "", *lines, ""])) == rows


CELLS = st.text('a5"\t\n ', max_size=5)
LIKE_DITTOS = r'(?=[\t\n])[\s\S]*\n[^"\n]*\t([^"\n]*5)?\Z'


@given(st.lists(st.tuples(CELLS.map("w{}".format), CELLS, CELLS)), st.booleans())
def test_a_quoted_tsv_reads_back(tmp_path, monkeypatch, rows, quote_all):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 24)
    rows = [*map(list, rows), ["pump", "two\nlines", ""]]
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter="\t", quoting=quoting).writerows([["word", "a", "b"], *rows])
    # Such a cell is two ditto marks just as well, and is asked about unless all are quoted.
    assume(quote_all or not any(re.match(LIKE_DITTOS, cell) for row in rows for cell in row))
    assert read(tmp_path / "a.tsv", text.getvalue()) == rows


@pytest.mark.parametrize(
    "cell", ['3/4"', '"', "a\tb", "a\nb", "size\nM8\t12", "\nb\n", "\nDIN 912", '"a"\n"b"']
)
def test_one_quoted_cell_is_enough(tmp_path, cell):
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows([["word", "a", "b"], ["pump", "", cell]])
    assert read(tmp_path / "a.tsv", text.getvalue()) == [["pump", "", cell]]


def test_a_broken_quote_in_a_quoted_tsv_is_refused(tmp_path):
    with pytest.raises(VocabtoolError, match="a quote opened in line 2"):
        read(tmp_path / "a.tsv", 'word\tnote\nnut\t"open\npump\t"two\nlines"\n')


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('text\n"one pump\ntwo pumps"\na valve\n', 2),
        ('text\n"one pump\na valve\na hose of 3/4"\n"smart" valves\n', 4),
        ('text\n"one pump\na valve\na hose of 3/4"\n', 3),
        ('text\n"one pump\nbuilt in 1990"\na valve\n', 2),
        ('text\n"\nthe pump P7"\na valve\n', 2),
        ('text\n"one pump\nof 12"\n"two\nvalves"\n', 2),
        ('text\n"one pump\nof 12"\n"smart" valves\n', 3),
        ('id\ttext\n1\t"one pump\n2\ta valve\n3\tshe said no"\n', 3),
    ],
)
def test_texts_of_a_tsv(tmp_path, content, texts):
    (tmp_path / "a.tsv").write_text(content)
    file = DelimitedFile(tmp_path / "a.tsv", Expected(["text"], "texts"))
    assert sum(len(stretch.rows) for stretch in file.stretches()) == texts


@pytest.mark.parametrize("note", ["plain", '5"', "two\nlines"])
@pytest.mark.parametrize("old", ["steel", '"so called"'])
def test_a_vocabulary_without_quoting_keeps_its_cells(tmp_path, old, note):
    path = tmp_path / "v.tsv"
    path.write_text(f'word\tnote\nbolt\t{old}\nnut\t"\nwasher\t"\n')
    vocabtool.Vocabulary(path).extend(pd.DataFrame({"word": ["pump"], "note": [note]}))
    content = path.read_text()
    assert read(path, content) == [["bolt", old], ["nut", '"'], ["pump", note], ["washer", '"']]
    assert ('nut\t"\n' in content) == (old == "steel" and "\n" not in note)


def exported(path):
    vocabtool.Vocabulary(path).export(path.with_name("out.parquet"))
    table = pd.read_parquet(path.with_name("out.parquet"))
    path.with_name("out.parquet").unlink()
    return table[["word", "note"]].to_numpy().tolist()


def test_a_vocabulary_that_we_wrote_is_quoted(tmp_path):
    path = tmp_path / "v.tsv"
    path.write_text("word\tnote\n")
    vocabtool.Vocabulary(path).extend(pd.DataFrame({"word": ["pump"], "note": ["one\nsee\ttwo"]}))
    assert exported(path) == [["pump", "one\nsee\ttwo"]]
    assert read_words(path).to_pylist() == ["pump"]


@pytest.mark.parametrize("first", ['"', '"open'])
@pytest.mark.parametrize("second", ['"', '3/4"'])
def test_marks_that_pair_up_survive_changes(tmp_path, first, second):
    path = tmp_path / "v.tsv"
    path.write_text(f"word\tnote\nnut\t{first}\npipe\t{second}\n")
    vocabtool.Vocabulary(path).extend(["valve"])
    assert exported(path) == [["nut", first], ["pipe", second], ["valve", ""]]
    vocabtool.Vocabulary(path).undo()
    assert exported(path) == [["nut", first], ["pipe", second]]


@pytest.mark.parametrize("chunk_bytes", [12, 1 << 20])
def test_a_doubled_cr_is_no_blank_row(tmp_path, monkeypatch, chunk_bytes):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", chunk_bytes)
    content = "\r\r\n".join(["word,note", "a,b", "c,d", "", "e,f", ""])
    kept = [["a", "b"], ["c", "d"], ["", ""], ["e", "f"]]
    assert read(tmp_path / "a.csv", content, keep_blank=True) == kept


def test_cells_of_other_separators(tmp_path):
    assert read(tmp_path / "a.csv", 'word;note\n,;\n;\n"";""\n";";\n') == [[",", ""], [";", ""]]
    assert read(tmp_path / "a.csv", "word,note\n;,\n , \n") == [[";", ""]]
    assert read(tmp_path / "a.csv", "word\n;\n,\npump\n") == [[";"], [","], ["pump"]]


@pytest.mark.parametrize("title", ["", "New terms\nof March\n\n"])
@pytest.mark.parametrize("name_length", [40, 700])
def test_a_long_header_is_whole(tmp_path, title, name_length):
    names = [f"{number:x>{name_length}}" for number in range(2000)]
    row = [*map(str, range(2000)), "pump"]
    content = title + ",".join([*names, "word"]) + "\n" + ",".join(row) + "\n"
    assert read(tmp_path / "a.csv", content) == [row]


@pytest.mark.parametrize("cells", [["\t", ""], ["", "\t"], ["\nM5", "x"], ["a\nb\t", "\nc"]])
def test_quoted_cells_that_are_no_dittos(tmp_path, cells):
    rows = [["nut", *cells], ["rim", *cells], ["pump", "two\nlines", ""]]
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows([["word", "a", "b"], *rows])
    assert read(tmp_path / "a.tsv", text.getvalue()) == rows


def test_a_first_cell_that_starts_with_a_line_break(tmp_path):
    assert read(tmp_path / "a.tsv", 'note\tword\n"\nDIN 912"\tbolt\n') == [["\nDIN 912", "bolt"]]


@pytest.mark.parametrize(
    "marks", ['nut\t5\t"\nrim\t6\t"', 'nut\t"\t5\nrim\t3"\t6', 'nut\t"\nrim\t"', 'nut\t"\t"']
)
def test_dittos_beside_a_long_cell_are_asked_about(tmp_path, marks):
    content = f'word\ta\tb\npump\t1\t"two\nlines"\n{marks}\n'
    with pytest.raises(VocabtoolError, match="line 4: its quote could be a ditto mark"):
        read(tmp_path / "a.tsv", content)


def test_a_paragraph_that_may_end_in_inches_is_asked_about(cli, refused):
    write("a.tsv", 'text\na valve\n"one pump\nsee page 12"\n')
    assert "line 3: its quote could start a text" in refused("shorten a.tsv --threshold 0")
    Path("a.tsv").rename("a.csv")
    assert cli("shorten a.csv --threshold 0").out == "text\na valve\none pump see page 12\n"


@pytest.mark.parametrize("size", ['"', '3/4"', '"hex" head', '"3/4"""'])
def test_a_corpus_keeps_its_way_of_quoting(cli, size):
    write("a.tsv", f"size\ttext\n{size}\tthe pump!\n{size}\t!\n")
    cli("shorten a.tsv --threshold 0 -o b.tsv")
    assert Path("b.tsv").read_text() == f"size\ttext\n{size}\tthe pump\n{size}\t\n"
