"""Every formula, as data. score = tf · idf, then the norm over one text's scored terms.

c is the term's count in the text, L the text's tokens, N the fitted texts and df those that hold the term.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy import log

from vocabtool.reports import Report, aligned


class Part(NamedTuple):
    text: str
    function: Callable[..., Any]


class Formula(NamedTuple):
    tokenizer: str
    tf: str
    idf: str
    norm: str


FORMULAS = {
    "default": Formula("words", "log", "keras", "none"),
    "keras": Formula("keras", "log", "keras", "none"),
    "sklearn": Formula("sklearn", "count", "sklearn", "l2"),
    "textbook": Formula("words", "share", "textbook", "none"),
    "gensim": Formula("words", "count", "gensim", "l2"),
    "quanteda": Formula("words", "count", "quanteda", "none"),
    "spark": Formula("words", "count", "spark", "none"),
    "bm25": Formula("words", "bm25", "bm25", "none"),
}
TF = {
    "log": Part("1 + ln c", lambda c: 1 + log(c)),
    "count": Part("c", lambda c: c),
    "share": Part("c/L", lambda c, L: c / L),
    "bm25": Part(
        "c/(c + 1.5·(0.25 + 0.75·L/mean L))",
        lambda c, L, mean: c / (c + 1.5 * (0.25 + 0.75 * L / mean)),
    ),
    "log1p": Part("ln(1 + c)", lambda c: log(1 + c)),
    "binary": Part("1", lambda c: np.ones_like(c)),
}
IDF = {
    "keras": Part("ln(1 + N/(df+1))", lambda df, N: log(1 + N / (df + 1))),
    "sklearn": Part("ln((1+N)/(df+1)) + 1", lambda df, N: log((1 + N) / (df + 1)) + 1),
    "textbook": Part("ln(N/df)", lambda df, N: log(N / df)),
    "gensim": Part("log2(N/df)", lambda df, N: np.log2(N / df)),
    "quanteda": Part("log10(N/df)", lambda df, N: np.log10(N / df)),
    "spark": Part("ln((1+N)/(df+1))", lambda df, N: log((1 + N) / (df + 1))),
    "bm25": Part("ln(1 + (N−df+0.5)/(df+0.5))", lambda df, N: log(1 + (N - df + 0.5) / (df + 0.5))),
    "df-plus-one": Part("ln(N/(df+1))", lambda df, N: log(N / (df + 1))),
    "log1p": Part("ln(1 + N/df)", lambda df, N: log(1 + N / df)),
}
NORMS = {"none": 0, "l1": 1, "l2": 2}  # the power of the scores that sums to 1 in each text
TOKENIZERS = {
    "words": "runs of letters, marks, digits and _; vocabulary entries such as O-Ring are one token",
    "sklearn": r"\b\w\w+\b on lower-cased text",
    "keras": "lower-cased text, split at space, tab, newline and ASCII punctuation other than '",
}


@dataclass(repr=False)
class FormulaTable(Report):
    formulas: list[dict[str, str]]
    parts: list[dict[str, str]]

    def lines(self) -> list[str]:
        tables = [
            aligned([list(rows[0]), *(list(row.values()) for row in rows)], "<")
            for rows in vars(self).values()
        ]
        return [
            *tables[0],
            "",
            *tables[1],
            "",
            *(__doc__ or "").partition(". ")[2].replace("\n\n", "\n").splitlines(),
        ]


def formulas() -> FormulaTable:
    """The named formulas, and the parts that can replace one of theirs."""
    parts = {
        "--tokenizer": TOKENIZERS,
        "--tf": {name: part.text for name, part in TF.items()},
        "--idf": {name: part.text for name, part in IDF.items()},
        "--norm": {
            "none": "",
            "l1": "divided by the sum of sizes",
            "l2": "divided by the root of the sum of squares",
        },
    }
    return FormulaTable(
        [
            {
                "formula": name,
                "tokenizer": row.tokenizer,
                "tf": TF[row.tf].text,
                "idf": IDF[row.idf].text,
            }
            | {"norm": row.norm}
            for name, row in FORMULAS.items()
        ],
        [
            {"option": option, "name": name, "is": text}
            for option in parts
            for name, text in parts[option].items()
        ],
    )
