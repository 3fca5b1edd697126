"""Corpora in every shape, in and out."""

import gzip
import json
import subprocess
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from support import SAMPLES, VOCABTOOL, read, rows, workbook, write

TEXTS = ["Öl öl, Wärme", "", "Öl Größe"]
SHORT = ["Öl öl Wärme", "", "Größe"]
LINES = "\n".join(TEXTS) + "\n"
SHORTEN = "shorten --threshold 0.8"


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.encode()[:-1],
        LINES.replace("\n", "\r\n").encode("utf-8-sig"),
        LINES.replace("\n", "\r").encode(),
        LINES.encode("cp1252"),
        LINES.encode("utf-16"),
        LINES.replace(" ", "\u2028\x0b\x0c\x85\x1c\r").encode(),
        gzip.compress(LINES.encode()),
    ],
)
def test_a_line_for_each_line(cli, content):
    result = cli(SHORTEN, write("in.txt", content))
    assert result.out.split("\n") == [*SHORT, ""]
    assert result.err.startswith("3 texts, one per line in in.txt")


def test_pipes():
    done = subprocess.run(
        [*VOCABTOOL, *SHORTEN.split(), "-"], input=LINES.encode(), capture_output=True
    )
    assert done.stdout.decode().splitlines() == SHORT
    write("long.txt", "a b\n" * 500_000)
    with subprocess.Popen(
        [*VOCABTOOL, "score", "long.txt"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_folder_gives_a_folder(cli, refused):
    names = ["a.txt", "b.txt", "sub/a.txt"]
    for name, text in zip(names, TEXTS, strict=True):
        write(f"in/{name}", text.replace(" ", "\n"))
    write("in/scan.png", b"\x89PNG")
    assert "skipped 1 other file" in cli(SHORTEN, "in -o out").err
    assert [read(f"out/{name}") for name in names] == [f"{text}\n" for text in SHORT]
    assert cli("score in").out.splitlines()[-1].startswith("sub/a.txt,größe,1,")
    assert "input folder" in refused(SHORTEN, "in -o in/out")
    assert "overwritten" in refused(SHORTEN, "in/a.txt in/b.txt -o in")


def test_split(cli):
    write("in.txt", "a a\nb\n \n\nb c\n")
    assert cli("shorten in.txt --top 1 --split paragraph").out == "a a\n\nc\n\n"
    assert cli("shorten in.txt --top 1 --split file").out == "a a\n"


def save_table(frame, name):
    if name.endswith(".parquet"):
        frame.to_parquet(name)
    elif name.endswith(".jsonl"):
        frame.to_json(name, orient="records", lines=True)
    elif name.endswith(".xlsx"):
        frame.to_excel(name, index=False)
    else:
        frame.to_csv(name, sep="\t" if name.endswith(".tsv") else ",", index=False)


def load_table(name):
    as_text = {"dtype": {"id": str}, "na_filter": False}
    if name.endswith(".parquet"):
        return pd.read_parquet(name)
    if name.endswith(".jsonl"):
        return pd.DataFrame(map(json.loads, read(name).splitlines()))
    if name.endswith(".xlsx"):
        return pd.read_excel(name, engine="openpyxl", **as_text)
    return pd.read_csv(name, sep="\t" if name.endswith(".tsv") else ",", **as_text)


@pytest.mark.parametrize("ending", ["csv", "tsv", "csv.gz", "parquet", "jsonl", "xlsx"])
def test_a_table_keeps_its_other_columns(cli, ending):
    frame = pd.DataFrame({"id": ["007", "null", "x"], "Body": TEXTS, "n": [1, 2, 3]})
    save_table(frame, f"in.{ending}")
    cli(SHORTEN, f"in.{ending} --column body -o out.{ending}")
    assert load_table(f"out.{ending}").to_dict("list") == frame.assign(Body=SHORT).to_dict("list")


def test_a_table_as_people_save_it(cli):
    write(
        "in.csv",
        "Meldungen\r\n\r\nNr;TEXT\r\n" + "".join(f"{n};{text}\r\n" for n, text in enumerate(TEXTS)),
        "cp1252",
    )
    assert cli(SHORTEN, "in.csv").out == "Nr;TEXT\n0;Öl öl Wärme\n1;\n2;Größe\n"


def test_a_single_column_keeps_its_empty_texts(cli):
    pd.DataFrame({"text": TEXTS}).to_csv("in.csv", index=False)
    cli(SHORTEN, "in.csv -o out.csv")
    assert [row["text"] for row in rows("out.csv")] == SHORT


def test_no_texts_and_huge_tokens(cli):
    assert cli("shorten --keep 30%", write("in.txt", "")).out == ""
    assert cli("score in.txt").out == "text,term,count,score\n"
    token = "ä" * 600_000
    write("in.txt", f"{token} b {token}\n")
    assert cli("shorten --top 1 in.txt").out == f"{token} {token}\n"


def test_score_tables(cli):
    write("in.txt", "=a b b\nb\n")
    per_text = cli("score in.txt --tf count --idf gensim").out
    assert per_text == "text,term,count,score\n1,a,1,1\n1,b,2,0\n2,b,1,0\n"
    assert cli("score in.txt --per term").out.startswith(
        "term,number,count,df,idf,mean_all,mean_containing\nb,1,3,2,"
    )
    cli("score in.txt --per token -o out.parquet")
    assert pd.read_parquet("out.parquet")["number"].tolist() == [2, 1, 1, 1]
    cli("score in.txt -o out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [cell.value for cell in sheet[2][:3]] == [1, "a", 1]


def test_the_summary(cli):
    command = ["shorten", SAMPLES / "texts.txt", "--vocab", SAMPLES / "words.csv"]
    report = cli(*command, "--threshold 30% -o a.txt --json").json
    assert report["tokens_out"] == len(read("a.txt").split()) <= 0.3 * report["tokens_in"]
    assert report["unknown_words"][0] == {"word": "impeller", "count": 2}
    printed = cli(*command, "--threshold 30%").err.partition("--threshold ")[2].partition(";")[0]
    assert cli(*command, "--threshold", printed).out == read("a.txt")
    assert "The scores run from" in cli("shorten --threshold 99", SAMPLES / "texts.txt").err
    summary = cli(*command, "--formula sklearn --top 1").err
    assert "1 entry of the vocabulary cannot match" in summary


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("shorten in.txt", "--keep 30%"),
        ("shorten in.txt --top 1 --threshold 2", "Choose one"),
        ("shorten in.txt --threshold nan", "Give a number"),
        ("shorten in.txt --top 1 --json", "-o FILE"),
        ("shorten in.txt --top 1 -o in.txt", "overwritten"),
        ("shorten in.txt --top 1 --vocab in.csv -o in.csv", "overwritten"),
        ("shorten in.txt --top 1 -o nowhere/out.txt", "no folder"),
        ("shorten absent.txt --top 1 -o out.txt", "no such file"),
        ("shorten in.txt --top 1 --vocab absent.csv", "no such file"),
        ("shorten in.csv --top 1 -o out.csv", '"a", "b"'),
        ("shorten in.csv --top 1 --column c", '"a", "b"'),
        ("shorten bad.txt --top 1 -o out.txt", "line 3"),
        ("score in.jsonl", "line 2"),
        ("score in.xlsx", "--sheet"),
        ("score in.txt --formula tfidf", "sklearn"),
        ("score in.txt --min-df x", "share"),
        ("score in.txt --encoding klingon", "unknown"),
        ("scan in.txt", "--vocab"),
    ],
)
def test_bad_input(refused, command, cause):
    write("in.txt", LINES)
    write("in.csv", "a,b\n1,2\n")
    write("bad.txt", "Größe Wärme\nÖl für\n".encode() + b"\xe4\n")
    write("in.jsonl", '{"text": "a"}\n{"text\n')
    workbook("in.xlsx", a=[["text"], ["x"]], b=[["text"], ["y"]])
    assert cause in refused(command)
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (",stars,review\n0,3,a a b\n1,5,c\n", "--column 3", ",stars,review\n0,3,a a\n1,5,c\n"),
        (",type,message\n0,text,a a b\n", "--column message", ",type,message\n0,text,a a\n"),
        ("a a b\nc c d\nInhalt\ne e f\n", "--column 1", "a a\nc c\nInhalt\ne e\n"),
        ("review\na a b\nc c d\n", "--min-df 1", "review\na a\nc c\n"),
        ("1,a a b\n2,c c d\n", "--column 2", "1,a a\n2,c c\n"),
        ("0,1\na a b,1\nc c d,0\n", "--column 0", "0,1\na a,1\nc c,0\n"),
    ],
)
def test_the_header_is_told_from_the_first_text(cli, content, options, expected):
    assert cli("shorten --top 1", write("in.csv", content), options).out == expected


def test_headers_in_sheets(cli, refused):
    workbook("in.xlsx", a=[["review"], ["a a b"], ["c c d"]])
    assert cli("shorten --top 1 in.xlsx").out == "review\na a\nc c\n"
    workbook("in.xlsx", a=[["a a b"], ["c c d"]])
    assert cli("shorten --top 1 in.xlsx").out == "text\na a\nc c\n"
    workbook("in.xlsx", a=[[None, "n", "r"], [0, 3, "a"]])
    assert cli("shorten --top 1 --column 3 in.xlsx").out == ",n,r\n0,3,a\n"
    workbook("in.xlsx", a=[[1, "a b"], [2, "c d"]])
    assert "header above" in refused("shorten --top 1 --column 2 in.xlsx")
    assert "no text column" in refused("score", write("in.csv", ",type,message\n0,text,a\n"))


def test_a_folder_of_parquet_parts(cli):
    write("in/_SUCCESS", "")
    pd.DataFrame({"text": TEXTS}).to_parquet("in/part-0.parquet")
    cli(SHORTEN, "in -o out")
    cli(SHORTEN, "in/part-0.parquet -o other/")
    assert list(pd.read_parquet("out")["text"]) == SHORT
    assert list(pd.read_parquet("other/part-0.parquet")["text"]) == SHORT


def test_a_header_with_one_filled_cell(cli):
    write("c.csv", "Mein Kommentar,\nthe pump is loud,\nthe valve is shut,\n")
    cli("shorten c.csv --column 1 --header --top 1 -o o.csv")
    assert [row["Mein Kommentar"] for row in rows("o.csv")] == ["pump", "valve"]
