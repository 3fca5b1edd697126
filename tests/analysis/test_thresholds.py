import shlex
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLES, read, write

import vocabtool as vt

FLAGGED = pd.DataFrame({"word": list("abcde"), "shorten": ["keep", "drop", "", "", ""]})
OPTIONS = [
    {},
    {"idf": "df-plus-one"},
    {"norm": "l2"},
    {"vocabulary": FLAGGED},
    {"vocabulary": FLAGGED, "unknown": "keep"},
]


@given(
    st.lists(st.lists(st.sampled_from("abcdefg"), max_size=9).map(" ".join), max_size=8),
    st.sampled_from(OPTIONS),
)
def test_each_row_is_what_shorten_does(texts, options):
    model = vt.Tfidf(**options).fit(texts)
    for row in vt.thresholds(texts, **options).thresholds:
        short = model.shorten(threshold=row["threshold"])
        kept = " ".join(short).split()
        assert row["tokens_kept"] == len(kept)
        assert row["terms_kept"] == len(set(kept))
        assert row["empty_texts"] == short.count("")
    for row in vt.thresholds(texts, **options).budgets:
        short = model.shorten(keep=row["keep"])
        assert model.shorten(max_tokens=row["max_tokens"]) == short
        kept = " ".join(short).split()
        assert row["tokens_kept"] == len(kept)
        assert row["terms_kept"] == len(set(kept))
        assert row["empty_texts"] == short.count("")


def random_texts(rng):
    return [" ".join(f"w{rng.randrange(3000)}" for _ in range(40)) for _ in range(300)]


def test_the_accuracy_shows_what_a_cut_costs(cli):
    labels = ["a", "b"] * 150
    texts = [f"{label} {text}" for text, label in zip(random_texts(Random(0)), labels, strict=True)]
    pd.DataFrame({"text": texts, "kind": labels}).to_csv("in.csv", index=False)
    report = cli("thresholds in.csv --label kind --json").json
    assert report["budgets"][-1]["accuracy"] == 1
    assert report["thresholds"][-1]["accuracy"] < 0.6
    assert "100.0%" in cli("thresholds in.csv --label kind").out


def test_held_out_labels_do_not_leak_into_the_weights():
    report = vt.thresholds(random_texts(Random(1)), label=["a", "b"] * 150)
    assert report.to_pandas("budgets")["accuracy"].max() < 0.6


def test_the_page_shows_what_its_command_does(cli, open_page):
    write("my texts.txt", "\n".join(read(SAMPLES / "texts.txt").splitlines()[:20]))
    cli(
        "thresholds",
        Path("my texts.txt"),
        "--html page.html --min-length 2 --norm l2 --vocab",
        SAMPLES / "words.csv",
    )
    page = open_page("page.html")
    shown = set()
    for key in ["Home", "ArrowRight", "ArrowRight", "PageUp", "End", "ArrowLeft", "ArrowLeft"]:
        page.press("#slider", key)
        report = cli(*map(Path, shlex.split(page.inner_text("#command"))[1:]), "--json").json
        kept = [
            " ".join(sample.locator(":not(.dropped)").all_text_contents())
            for sample in page.locator(".sample p").all()
        ]
        assert kept == read("my texts-short.txt").splitlines()
        token_count = f"({report['tokens_out']} of {report['tokens_in']})"
        assert page.inner_text("#token-count") == token_count
        assert page.inner_text("#empty") == str(report["empty_texts"])
        terms = set(" ".join(kept).lower().split())
        assert page.inner_text("#terms") == str(len(terms))
        assert set(page.locator("#staying bdi").all_inner_texts()) <= terms
        assert not set(page.locator("#gone bdi").all_inner_texts()) & terms
        shown.add(report["tokens_out"])
    assert len(shown) >= 5


@pytest.mark.parametrize("corpus", ["a.txt", ["a.txt", "b.txt"]])
def test_a_page_from_python_shows_a_call(open_page, corpus):
    write("a.txt", read(SAMPLES / "texts.txt"))
    write("b.txt", "The pump leaks.")
    vt.thresholds(corpus, html="page.html", min_length=4, stem=False, average="all")
    page = open_page("page.html")
    report = eval(page.inner_text("#command"), {"vocabtool": vt})
    assert page.inner_text("#token-count") == f"({report.tokens_out} of {report.tokens_in})"


def test_text_stays_text_in_dark_mode_and_from_right_to_left(open_page):
    markup = "</script><img src=x onerror=alert(1)>"
    vt.thresholds([markup, "שלום עולם"], vocabulary=[markup, "שלום"], html="page.html")
    page = open_page("page.html", color_scheme="dark")
    assert page.locator(".sample p").all_inner_texts() == [markup, "שלום עולם"]
    assert page.eval_on_selector_all(
        ".sample p", "ps => ps.map(p => getComputedStyle(p).direction)"
    ) == ["ltr", "rtl"]
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 21, 26)"


@pytest.mark.parametrize(
    "texts",
    [
        [],
        [""],
        ["one"],
        [" ".join(f"{'語' * 500}{n % (m + 1)}" for n in range(200)) for m in range(40)],
    ],
)
def test_any_corpus_gives_a_small_working_page(open_page, texts):
    vt.thresholds(texts, html="page.html")
    assert Path("page.html").stat().st_size < 3_000_000
    assert "threshold=" in open_page("page.html").inner_text("#command")
