"""No row is dropped as a header or a title on a mere guess."""

from pathlib import Path

import openpyxl
import pytest
from support import column, read, workbook, write

import vocabtool as vt
from vocabtool.files.numbers import as_numbers, number_table
from vocabtool.interface import shell_words


def saved(lines, ending):
    if ending == "csv":
        return write("in.csv", "\n".join(lines) + "\n")
    workbook("in.xlsx", Sheet=[line.split(",") for line in lines])
    return "in.xlsx"


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "lines",
    [
        ["axle,Achse,Lektion 1", "hub,Nabe,Lektion 1"],
        ["axle,", "hub,", "nut,Mutter", "rim,"],
        ["axle,Achse,Achse", "hub,Nabe,Nabe"],
        ["axle,", "hub,", "term,Begriff", "wheel,"],
        ["ad hoc", "ball bearing", "term", "wheel"],
    ],
)
def test_a_table_without_a_header_is_asked_about(cli, refused, lines, ending):
    name = saved(lines, ending)
    assert "--no-header" in refused("extend words.csv", name, "--column 1")
    cli("extend words.csv", name, "--column 1 --no-header")
    assert column("word") == [line.split(",")[0] for line in lines]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (["Bauteil,Lage", "axle,front", "hub,rear"], "--column 1 --header"),
        (["Bauteil,Lage", "axle,front", "hub,rear"], "--column Bauteil"),
        (["Teile,", "Bauteil,Lage", "axle,front", "hub,rear"], "--column 1 --header"),
        (["Bauteil,", "axle,", "hub,rear"], "--column 1 --header"),
        (["Bauteil", "axle", "hub"], "--header"),
        (["Teile,", "word,Lage", "axle,front", "hub,rear"], "--column 1"),
        (["New parts of March", "word", "axle", "hub"], "--column 1"),
        (["New parts", "", "word", "axle", "hub"], "--column 1"),
        (["axle", "hub"], "--column 1"),
    ],
)
def test_a_header_that_is_shown_or_stated(cli, lines, options, ending):
    cli("extend words.csv", saved(lines, ending), options)
    assert column("word") == ["axle", "hub"]


def test_a_column_of_the_vocabulary_shows_the_header(vocabulary):
    vocabulary.extend({"word": "rim", "field": "wheels"})
    vocabulary.extend(write("in.csv", "Bauteil,field\nhub,wheels\n"), column=1)
    assert column("word") == ["hub", "rim"]
    with pytest.raises(vt.VocabtoolError, match="header=False"):
        vocabulary.extend(write("in.csv", "length,wheels\n"), column=1)


def test_a_corpus_without_a_header(cli, refused):
    lines = ["bad,the pump leaks", "good,the pump runs"]
    command = "shorten --column 2 --threshold 0.6"
    assert "--no-header" in refused(command, saved(lines, "csv"))
    assert cli(command, "in.csv --no-header").out == "bad,leaks\ngood,runs\n"
    cli(command, saved(lines, "xlsx"), "--no-header -o out.xlsx")
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1:] == [
        ("bad", "leaks"),
        ("good", "runs"),
    ]
    cli(command, saved(["verdict,review", *lines], "csv"), "-o out.csv")
    assert read("out.csv") == "verdict,review\nbad,leaks\ngood,runs\n"


def test_numbers_with_a_header_of_numbers(cli):
    write("in.csv", "2020,2021\n1,2\n2,1\n8,9\n9,8\n")
    assert cli("cluster in.csv --json").json["samples"] == 5
    assert cli("cluster in.csv --header --json").json["samples"] == 4


def test_the_header_of_a_list_to_look_up(cli, vocabulary):
    vocabulary.extend(["axle"])
    write("in.csv", "Bauteil\naxel\n")
    assert "Bauteil" not in cli("suggest words.csv --from in.csv --header").out
    assert cli("suggest words.csv --from in.csv -o out.csv --json").json["words"] == 2


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize("below", [[], ["bad,the pump leaks", "good,the pump runs"]])
def test_a_first_text_of_one_word_is_no_header(refused, below, ending):
    name = saved(["fine,Great", *below], ending)
    assert "--no-header" in refused("shorten --column 2 --threshold 0", name)


def test_a_column_without_a_name_is_near_no_other(vocabulary, refused):
    vocabulary.extend(["rim"])
    write("in.csv", "axle,Achse\n")
    message = refused("extend words.csv in.csv --column 2 --no-header")
    assert shell_words("--ignore", "column A") in message
    assert "nearest" not in message


@pytest.mark.parametrize("gap", ["\xa0", "\u202f", " ", "'"])
def test_numbers_with_grouped_thousands(gap):
    path = Path(write("in.csv", f"1{gap}200,5;1\n900;2\n-2{gap}000{gap}000;3\n"))
    numbers = as_numbers(number_table(path, sheet=None, header=None, encoding=None), label=None)
    assert numbers.values.tolist() == [[1200.5, 1], [900, 2], [-2_000_000, 3]]


def test_a_no_break_space_parts_no_columns():
    path = Path(write("in.txt", "1\xa0200 1\n3\xa0400  2\n"))
    numbers = as_numbers(number_table(path, sheet=None, header=None, encoding=None), label=None)
    assert numbers.values.tolist() == [[1200, 1], [3400, 2]]


def test_numbers_with_two_kinds_of_marks():
    path = Path(write("in.csv", "a;b\n1,200.5;1.000.200,25\n7.5;7,5\n"))
    numbers = as_numbers(number_table(path, sheet=None, header=None, encoding=None), label=None)
    assert numbers.values.tolist() == [[1200.5, 1_000_200.25], [7.5, 7.5]]


@pytest.mark.parametrize(
    "lines",
    [
        ["question,Why", "answer,it is worn", "question,what is worn"],
        ["comment,The pump is loud", "bug,the valve leaks"],
    ],
)
def test_a_label_that_is_a_usual_name_shows_no_header(refused, lines):
    assert "--no-header" in refused("shorten --column 2 --threshold 0", saved(lines, "csv"))
