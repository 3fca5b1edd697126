"""The package as a programmer meets it: its names, signatures, help, types and messages."""

import dataclasses
import inspect
import os
import re
import subprocess
import sys
from collections.abc import Callable
from typing import Any, Literal, get_args, get_overloads, get_type_hints

import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from support import ROOT, SAMPLES, write

import vocabtool as vt
from vocabtool.files.corpora.corpus import Reading
from vocabtool.tfidf import formulas
from vocabtool.tfidf.options import Options, Selection

COMMANDS = [vt.shorten, vt.score, vt.fit, vt.scan, vt.thresholds, vt.cluster]
TAKE_TFIDF_OPTIONS = [vt.Tfidf, vt.Tfidf.load, vt.TfidfVectorizer, *COMMANDS]
TFIDF_METHODS = [
    "sequences",
    "fit",
    "fit_transform",
    "partial_fit",
    "save",
    "score",
    "shorten",
    "transform",
]
VECTORIZER_METHODS = ["fit", "fit_transform", "get_feature_names_out", "transform"]
METHODS = [
    *(getattr(vt.Tfidf, name) for name in TFIDF_METHODS),
    *(getattr(vt.TfidfVectorizer, name) for name in VECTORIZER_METHODS),
]
TEXTS = ["oak oak elm", "oak yew", "elm fir fir"]


def parameters(call):
    found = inspect.signature(call).parameters
    return {name: parameter for name, parameter in found.items() if name != "self"}


def types(call):
    function = call.__init__ if isinstance(call, type) else call
    return get_type_hints(function, localns={"pd": pd, "csr_matrix": csr_matrix})


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("names", "table"),
    [
        (formulas.FormulaName, formulas.FORMULAS),
        (formulas.TokenizerName, formulas.TOKENIZERS),
        (formulas.TfName, formulas.TF),
        (formulas.IdfName, formulas.IDF),
        (formulas.NormName, formulas.NORMS),
        (formulas.NormName, formulas.NORM_TEXTS),
    ],
)
def test_each_literal_lists_its_table(names, table):
    assert list(get_args(names)) == list(table)


@pytest.mark.parametrize("call", TAKE_TFIDF_OPTIONS)
def test_each_signature_has_the_options_as_they_are_defined(call):
    expected = {name: kind | None for name, kind in get_type_hints(Options).items()}
    expected["vocabulary"] = expected["stop_words"] = types(vt.Tfidf)["vocabulary"]
    defaults = dict.fromkeys(expected)
    if call is vt.TfidfVectorizer:  # it follows scikit-learn's conventions
        expected["norm"] |= Literal["formula"]
        expected["tokenizer"] |= Callable[..., Any]
        defaults |= dataclasses.asdict(Options(formula="sklearn"))
        defaults |= {"norm": "l2", "min_df": 1, "max_df": 1.0, "stop_words": None}
    if call is vt.scan:
        defaults["vocabulary"] = inspect.Parameter.empty
    assert {name: types(call)[name] for name in expected} == expected
    assert {name: parameters(call)[name].default for name in expected} == defaults


@pytest.mark.parametrize("call", COMMANDS)
def test_each_command_reads_files_alike(call):
    for name in ["stats", *get_type_hints(Reading)]:
        assert parameters(call)[name].default is None
        assert types(call)[name] == types(vt.shorten)[name]
    assert types(call)["split"] == get_type_hints(Reading)["split"]


@pytest.mark.parametrize("call", [vt.shorten, vt.Tfidf.shorten, *get_overloads(vt.Tfidf.shorten)])
def test_each_shorten_selects_alike(call):
    for field in dataclasses.fields(Selection):
        assert types(call)[field.name] == field.type
        assert parameters(call)[field.name].default == field.default
    assert types(call)["average"] == types(vt.score)["average"]


@pytest.mark.parametrize("call", [*TAKE_TFIDF_OPTIONS, *METHODS])
def test_each_parameter_is_spelled_out_and_explained(call):
    for parameter in parameters(call).values():
        assert parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
    description, _, arguments = inspect.getdoc(call).partition("Args:\n")
    assert re.findall(r"^    (\w+): \S", arguments, re.MULTILINE) == list(parameters(call))
    assert isinstance(call, type) or "Return" in description


@pytest.mark.parametrize("call", COMMANDS)
def test_each_command_hands_its_options_on(call):
    write("in.txt", "\n\n".join(TEXTS))
    own = {
        vt.shorten: {"output": "out.txt", "top": 1},
        vt.score: {"output": "out.csv"},
        vt.fit: {"output": "out.stats"},
        vt.scan: {"vocabulary": ["oak"]},
        vt.cluster: {"k": 2},
    }
    report = call("in.txt", **own.get(call, {}), formula="bm25", norm="l1", split="paragraph")
    assert str(report).startswith("3 texts, one per paragraph")
    formula = f"\nFormula {report.formula}" if call is vt.scan else str(report)
    assert re.search("\nFormula bm25, changed.*norm l1", formula)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="min_dv"):
        vt.thresholds(TEXTS, min_dv=2)


def test_tfidf_shows_only_what_the_manual_has():
    public = {name for name in dir(vt.Tfidf()) if not name.startswith("_")}
    assert public == {*TFIDF_METHODS, "load", "terms", "formula", "report"}


@pytest.mark.parametrize("prelude", ["", "import sys; sys.modules['sklearn'] = None"])
def test_help_and_the_star_have_every_public_name(prelude):
    shown = run_python(
        f"{prelude}\n"
        "import vocabtool\n"
        "help(vocabtool)\n"
        "from vocabtool import *\n"
        "assert set(vocabtool.__all__) <= set(globals())"
    )
    for name in vt.__all__:
        assert re.search(rf"^    (class )?{name}\(", shown, re.MULTILINE), name
        assert inspect.getdoc(getattr(vt, name)).splitlines()[0] in shown
    assert "min_df: Drop terms that are in fewer texts" in shown


@pytest.mark.parametrize("call", ["TfidfVectorizer()", "cluster([[1], [2], [3]])"])
def test_without_scikit_learn_a_call_says_what_to_install(call):
    message = run_python(
        "import sys; sys.modules['sklearn'] = None\n"
        "import vocabtool as vt\n"
        f"try: vt.{call}\n"
        "except vt.VocabtoolError as error: print(error)"
    )
    assert 'pip install ".[cluster]"' in message


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: vt.shorten("in.txt", "out"),
            "Choose one of keep=SHARE, max_tokens=N, threshold=T and top=K.",
        ),
        (lambda: vt.shorten("in.txt", "out", threshold="x"), "threshold cannot be"),
        (lambda: vt.shorten("in.txt", "out", keep=30), "keep cannot be"),
        (lambda: vt.Tfidf(min_df="x"), "min_df cannot be"),
        (lambda: vt.Tfidf().partial_fit(TEXTS).score(TEXTS, average="all"), "average needs"),
        (lambda: vt.score("in.txt", "out", split="line", column=1), "split is for text files"),
        (lambda: vt.score("in.txt", "out", stats="in.txt"), "Make one with vocabtool.fit."),
        (lambda: vt.scan("in.txt", None), "Name one with vocabulary."),
        (lambda: vt.cluster("in.txt", k=1), "k cannot be"),
        (lambda: vt.cluster("in.txt", label="x"), "or label='folder'."),
        (lambda: vt.cluster(TEXTS, label=[1, 1, 1]), "label: the column has 1"),
    ],
)
def test_messages_name_keywords(call, message):
    write("in.txt", "\n".join(TEXTS))
    with pytest.raises(vt.VocabtoolError, match=re.escape(message)) as error:
        call()
    assert "--" not in str(error.value)


def test_summaries_name_keywords_and_calls():
    model = vt.Tfidf().fit(TEXTS)
    model.shorten(threshold=1, average="all")
    assert "with threshold=1 average='all';" in str(model.report)
    write("words.csv", (SAMPLES / "words.csv").read_bytes())
    summary = str(vt.scan(TEXTS, "words.csv", "review.csv"))
    assert summary.endswith("Vocabulary('words.csv').extend('review.csv')")
    assert "--" not in str(vt.formulas())


RIGHT_CODE = """
from pathlib import Path
from typing import assert_type

import numpy as np
import pandas as pd
import vocabtool as vt

frame = pd.DataFrame({"text": ["a b"]})
model = vt.Tfidf(vt.Vocabulary("words.csv"), "sklearn", min_df="5%", tf=np.sqrt, stop_words=["a"])
model = vt.Tfidf.load("stats", vocabulary=frame, norm="l2").fit(frame["text"]).partial_fit(model)
assert_type(model.shorten(["a b", None], keep="30%"), list[str])
assert_type(model.shorten((text for text in ["a b"]), top=2), list[str])
assert_type(model.shorten(Path("texts.txt"), threshold=4, average="all"), list[str])
model.shorten([["a", "b"]], top=1).append(["c"])
model.shorten(frame["text"], keep=0.3).str.len()
assert_type(vt.shorten(["a.txt", Path("b.txt")], "out", top=3, column=2).tokens_out, int)
vt.scan(frame, ["a"], "review.ods", stem=True, language="de").to_pandas()
vt.thresholds(frame["text"], html="page.html", idf=lambda df, n: n / df)
vt.cluster(frame, label="room", k=range(2, 5))
vt.TfidfVectorizer(norm=None, stop_words="english").fit_transform(frame["text"], [1])
"""
WRONG_CODE = [
    'vt.Tfidf(formula="sklaern")',
    "vt.Tfidf(min_dff=2)",
    "vt.Tfdif",
    'vt.Tfidf.load("stats", min_dff=2)',
    'vt.TfidfVectorizer(formula="sklaern")',
    'vt.shorten("in.txt", "out.txt", top=1, formula="sklaern")',
    'vt.score("in.txt", "out.csv", per="word")',
    'vt.thresholds("in.txt", min_dff=2)',
    'model.shorten(["a b"], top=1).str',
]
# Without stubs, all of pandas is Any. Dask is skipped only to save time.
MYPY_SETTINGS = """
[mypy]
follow_imports = silent
ignore_missing_imports = True
[mypy-{skipped}]
follow_imports = skip
follow_imports_for_stubs = True
"""


@pytest.mark.parametrize("has_stubs", [False, True])
def test_mypy_finds_a_users_mistakes_and_no_others(has_stubs):
    pytest.importorskip("mypy")
    lines = [*RIGHT_CODE.splitlines(), *WRONG_CODE]
    skipped = "dask.*,distributed.*"
    if has_stubs:
        pytest.importorskip("pandas-stubs")
        lines.append('assert_type(model.shorten(pd.Series(["a b"]), top=1), "pd.Series[str]")')
    else:
        skipped += ",pandas.*"
    lines += [f"vt.{name}" for name in vt.__all__]
    write("user.py", "\n".join(lines))
    write("mypy.ini", MYPY_SETTINGS.format(skipped=skipped))
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "user.py"],
        env=os.environ | {"MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    faulty = re.findall(r"^user\.py:(\d+): error", done.stdout, re.MULTILINE)
    assert [lines[int(number) - 1] for number in faulty] == WRONG_CODE, done.stdout + done.stderr
