"""Text files as words: lists, tables named .txt, dictionaries, and formats that hold none."""

from pathlib import Path

import pytest

from vocabtool import VocabtoolError, Vocabulary
from vocabtool.files.headers import Expected
from vocabtool.files.tables import read_tables
from vocabtool.vocabulary.terms import read_words

COUNTED = ["pump", "ball bearing", "DIN 912", "hose", "valve"]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text, name="in.txt", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def words(*arguments):
    return [word.strip() for word in read_words(write(*arguments)).to_pylist()]


def added(path, **options):
    Vocabulary("v.csv").extend(path, **options)
    return sorted(read_words("v.csv").to_pylist())


def test_comments_are_counted():
    text = "# tools\n#\nflange\ngasket\t# a seal\n#tag\nC# Compiler\n#\nnut\n  # more\n"
    assert words(text) == ["flange", "gasket", "#tag", "C# Compiler", "#", "nut"]
    assert "skipped 4 comments" in str(Vocabulary("v.csv").extend(write(text)))


@pytest.mark.parametrize("gap", [" ", "\t", "   "])
@pytest.mark.parametrize("counts", ["90 80 80 7 0", "12,310 1,800 920 92 1", "7.5 7.25 3 0.5 0.1"])
def test_frequency_lists(gap, counts):
    lines = [f"{word}{gap}{count}\r\n" for word, count in zip(COUNTED, counts.split(), strict=True)]
    (table,) = read_tables(write("".join(lines)), Expected(["word"], "words"))
    assert table.header == ["word", "count"]
    assert [column.to_pylist() for column in table.columns] == [COUNTED, counts.split()]


@pytest.mark.parametrize(
    "lines",
    [
        ["Windows 11", "Windows 10", "Windows 8", "Windows 7"],
        ["DIN 912", "DIN 933", "DIN 125", "DIN 84", "DIN 7"],
        ["DIN 933", "DIN 912", "DIN 125", "DIN 84", "DIN 7", "pump"],
        ["ball\tbearing", "pump", "hose"],
        ["<s>", "</s>", "<unk>", "pump"],
        ["<b>bold</b>", "pump", "<i>"],
        ["<b>", "<i>", "pump</i>"],
        ["[", "{", '"', "pump"],
    ],
)
def test_lines_that_stay_words(lines):
    assert words("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "text",
    [
        "# glossary\npump\tPumpe; Lenzer\n# lesson 2\nvalve\tVentil; Hahn\nhose\n",
        "#separator:tab\n#html:false\n#tags column:3\npump\tPumpe\nvalve\tVentil\nhose\t\n",
        "#separator:Semicolon\npump;Pumpe\nvalve;Ventil\nhose;Schlauch\n",
    ],
)
def test_tables_named_txt(text):
    with pytest.raises(VocabtoolError, match="Choose one with column"):
        added(write(text))
    with pytest.raises(VocabtoolError, match="Add a header"):
        words(text)
    options = {"column": 1, "header": False}
    assert added(write(text), **options) == ["hose", "pump", "valve"]


def test_a_word_header_needs_no_option():
    assert words("# glossary\nword\tnote\npump\n# of pins\n") == ["pump", "# of pins"]


def test_a_list_with_a_header():
    assert added(write("\nDeutsch\nPumpe\nVentil\n"), header=True) == ["Pumpe", "Ventil"]


@pytest.mark.parametrize(
    "given",
    [
        ["# of pins", "item # 5", "pump"],
        ["A 9", "B 8", "C 7", "D 6", "E 5"],
        ["A", "B 8", "C 7", "D 6", "E 5", "F 4"],
        ["#separator:tab", "pump"],
    ],
)
def test_an_exported_list_comes_back_whole(given):
    Vocabulary("old.csv").extend(given)
    Vocabulary("old.csv").export("out.txt")
    assert added("out.txt") == given


@pytest.mark.parametrize(
    ("text", "encoding", "expected"),
    [
        ("OOoUserDict1\nlang: de\ntype: positive\n---\nPum=pe\nkm/h\n", "utf-8", ["Pumpe", "km/h"]),
        ("OOoUserDict1\nlang: <none>\ntype: negative\n---\nPumbe==Pumpe\n", "utf-8", []),
        ("#LID 1031\r\nkm/h\r\n", "utf-16", ["km/h"]),
        ("4711\r\nI/O\r\n", "utf-16", ["4711", "I/O"]),
        ("Pumpe\r\nkm/h\r\n", "cp1252", ["Pumpe", "km/h"]),
        ("2024\nPumpe\nkm/h\n", "utf-8", ["2024", "Pumpe", "km/h"]),
        ("50000\nPumpe/N\nVentil/EPS\nund\n", "utf-8", ["Pumpe", "Ventil", "und"]),
        ("2\nPumpe/N\nkm\\/h\n", "utf-8", ["Pumpe", "km/h"]),
    ],
)
def test_dictionaries(text, encoding, expected):
    assert words(text, "in.dic", encoding) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("in.yml", "- pump\n", "YAML"),
        ("in.jsonl", '{"word": "pump"}\n', "JSON Lines"),
        ("in.txt", "<terms>\n  <term>pump</term>\n</terms>\n", "XML"),
        ("in.csv", "<!DOCTYPE html>\n<p>Not found\n", "HTML"),
        ("in.txt", '[\n  "pump",\n  "hose"\n]\n', "JSON"),
        ("in", "# terms\n@prefix s: <urn:example#> .\n", "Turtle"),
    ],
)
def test_other_formats_are_refused_by_name(name, text, kind, encoding):
    with pytest.raises(VocabtoolError, match=f"not read from {kind} files"):
        added(write(text, name, encoding))


@pytest.mark.parametrize(
    "lines",
    [
        ["Office 2019", "Word 2019", "Excel 2019", "Visio 2019", "Access 2019"],
        ["Windows 11", "Windows 10", "Windows 8", "Windows 7", "Windows 3"],
        ["ISO 4017", "DIN 934", "DIN 912", "EN 300", "BS 84"],
    ],
)
def test_equal_numbers_and_repeated_words_are_no_frequencies(lines):
    assert words("\n".join(lines)) == lines


def test_a_comment_above_the_count_of_a_dictionary():
    assert added(write("# c\n\n2\npump/S\n747\n", "in.dic")) == ["747", "pump"]


def counted_below(first_line):
    return "\n".join([first_line, *(f"{word} {9 - at}" for at, word in enumerate(COUNTED))])


@pytest.mark.parametrize("header", ["word count", "\nWort  Häufigkeit", "# a\ntoken freq"])
def test_a_frequency_list_with_a_header(header):
    assert words(counted_below(header)) == COUNTED


def test_an_unknown_line_above_a_frequency_list():
    path = write(counted_below("mot nombre"))
    with pytest.raises(VocabtoolError, match='line 1: "mot nombre" has no count'):
        added(path)
    assert added(path, header=True) == sorted(COUNTED)
    assert "mot nombre" in added(path, header=False)
