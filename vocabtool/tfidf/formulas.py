"""Every formula, as data. `LEGEND` explains the letters.

To add one, give it a row in its table and a name in the `Literal` above that table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy import log

from vocabtool.interface import option
from vocabtool.reports import Report, aligned

LEGEND = [
    "score = tf · idf, then the norm over one text's scored terms.",
    "c is the term's count in the text, L the text's tokens, "
    "N the fitted texts and df those that hold the term.",
]


class Factor(NamedTuple):
    """A tf or an idf: how it is written, and how it is computed on NumPy arrays."""

    text: str
    function: Callable[..., Any]


class Formula(NamedTuple):
    """The names of a formula's four parts."""

    tokenizer: "TokenizerName"
    tf: "TfName"
    idf: "IdfName"
    norm: "NormName"


FormulaName: TypeAlias = Literal[
    "default", "keras", "sklearn", "textbook", "gensim", "quanteda", "spark", "bm25"
]
FORMULAS: dict[FormulaName, Formula] = {
    "default": Formula(tokenizer="words", tf="log", idf="keras", norm="none"),
    "keras": Formula(tokenizer="keras", tf="log", idf="keras", norm="none"),
    "sklearn": Formula(tokenizer="sklearn", tf="count", idf="sklearn", norm="l2"),
    "textbook": Formula(tokenizer="words", tf="share", idf="textbook", norm="none"),
    "gensim": Formula(tokenizer="words", tf="count", idf="gensim", norm="l2"),
    "quanteda": Formula(tokenizer="words", tf="count", idf="quanteda", norm="none"),
    "spark": Formula(tokenizer="words", tf="count", idf="spark", norm="none"),
    "bm25": Formula(tokenizer="words", tf="bm25", idf="bm25", norm="none"),
}

TfName: TypeAlias = Literal["log", "count", "share", "bm25", "log1p", "binary"]
TF: dict[TfName, Factor] = {
    "log": Factor("1 + ln c", lambda c: 1 + log(c)),
    "count": Factor("c", lambda c: c),
    "share": Factor("c/L", lambda c, L: c / L),
    "bm25": Factor(
        "c/(c + 1.5·(0.25 + 0.75·L/mean L))",
        lambda c, L, mean_L: c / (c + 1.5 * (0.25 + 0.75 * L / mean_L)),
    ),
    "log1p": Factor("ln(1 + c)", lambda c: log(1 + c)),
    "binary": Factor("1", lambda c: np.ones_like(c)),
}

IdfName: TypeAlias = Literal[
    "keras", "sklearn", "textbook", "gensim", "quanteda", "spark", "bm25", "df-plus-one", "log1p"
]
IDF: dict[IdfName, Factor] = {
    "keras": Factor("ln(1 + N/(df+1))", lambda df, N: log(1 + N / (df + 1))),
    "sklearn": Factor("ln((1+N)/(df+1)) + 1", lambda df, N: log((1 + N) / (df + 1)) + 1),
    "textbook": Factor("ln(N/df)", lambda df, N: log(N / df)),
    "gensim": Factor("log2(N/df)", lambda df, N: np.log2(N / df)),
    "quanteda": Factor("log10(N/df)", lambda df, N: np.log10(N / df)),
    "spark": Factor("ln((1+N)/(df+1))", lambda df, N: log((1 + N) / (df + 1))),
    "bm25": Factor(
        "ln(1 + (N−df+0.5)/(df+0.5))",
        lambda df, N: log(1 + (N - df + 0.5) / (df + 0.5)),
    ),
    "df-plus-one": Factor("ln(N/(df+1))", lambda df, N: log(N / (df + 1))),
    "log1p": Factor("ln(1 + N/df)", lambda df, N: log(1 + N / df)),
}

NormName: TypeAlias = Literal["none", "l1", "l2"]
# The power of the scores that sums to 1 in each text.
NORMS: dict[NormName, int] = {"none": 0, "l1": 1, "l2": 2}
NORM_TEXTS: dict[NormName, str] = {
    "none": "",
    "l1": "divided by the sum of sizes",
    "l2": "divided by the root of the sum of squares",
}

TokenizerName: TypeAlias = Literal["words", "sklearn", "keras"]
TOKENIZERS: dict[TokenizerName, str] = {
    "words": (
        "runs of letters, marks, digits and _; vocabulary entries such as O-Ring are one token"
    ),
    "sklearn": r"\b\w\w+\b on lower-cased text",
    "keras": "lower-cased text, split at space, tab, newline and ASCII punctuation other than '",
}


@dataclass(repr=False)
class FormulaTable(Report):
    formulas: list[dict[str, str]]  # formula, tokenizer, tf, idf, norm
    parts: list[dict[str, str]]  # option, name, is

    def lines(self) -> list[str]:
        return [*_table(self.formulas), "", *_table(self.parts), "", *LEGEND]


def _table(rows: list[dict[str, str]]) -> list[str]:
    header = list(rows[0])
    cells = [list(row.values()) for row in rows]
    return aligned([header, *cells], "<")


def formulas() -> FormulaTable:
    """List the named formulas, and the parts that can replace one of theirs.

    Returns a report that prints as two tables. Its `formulas` and `parts` are their rows.
    """
    named = [
        {
            "formula": name,
            "tokenizer": formula.tokenizer,
            "tf": TF[formula.tf].text,
            "idf": IDF[formula.idf].text,
            "norm": formula.norm,
        }
        for name, formula in FORMULAS.items()
    ]
    texts: dict[str, dict[Any, str]] = {
        "tokenizer": TOKENIZERS,
        "tf": {name: factor.text for name, factor in TF.items()},
        "idf": {name: factor.text for name, factor in IDF.items()},
        "norm": NORM_TEXTS,
    }
    parts = [
        {"option": option(keyword), "name": name, "is": text}
        for keyword, choices in texts.items()
        for name, text in choices.items()
    ]
    return FormulaTable(formulas=named, parts=parts)
