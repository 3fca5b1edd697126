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
RANK_LEGEND = [
    "A budget goes by rank = score · the factors. One that fades has the power 1/(1 + (L/300)⁴).",
    "e = 4/(4 + the tokens before the term's first), Σe its sum over the term's fitted texts and "
    "ē its mean over all terms.",
    "C is the term's tokens in the fitted texts, and j numbers its tokens in one text.",
]


class Factor(NamedTuple):
    """A tf, an idf or a factor of the rank: how it is written, and its function of NumPy arrays."""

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

LABEL_PRIOR = 10  # imagined texts with the usual labels, which each term gets beside its own


def earliness(position: Any) -> Any:
    """1 for a text's first token, at position 0, and falling towards 0."""
    return 4 / (4 + position)


def fading(L: Any) -> Any:
    """Near 1 for a short text, which says little but its topic; near 0 for a long one.

    The topic of a long text survives any cut. Its budget is better spent on words that many texts
    share, which carry all else: tone, stance, genre.
    """
    return 1 / (1 + (L / 300) ** 4)


def _burstiness(df: Any, N: float, C: Any) -> Any:
    """From the residual idf: how much rarer a term is than if its tokens fell by chance."""
    by_chance = -N * np.expm1(-C / N)
    return np.sqrt(0.5 + np.log2(by_chance / df).clip(0))


# The factors of the rank. `LABEL_FACTORS` and `PLAIN_FACTORS` say which are used.
RANK: dict[str, Factor] = {
    "support": Factor("df/(df + 1.5·N^¼)", lambda df, N: df / (df + 1.5 * N**0.25)),
    "labels": Factor(
        f"KL(the labels of the term's texts and {LABEL_PRIOR} usual ones ‖ the usual labels)",
        lambda share, usual: share * log(share / usual),  # to be summed over the labels
    ),
    "repeat": Factor("1/j², with labels 1/j³", lambda j, labels: j ** (-3.0 if labels else -2.0)),
    "rarity": Factor("ln((N+1)/df)", lambda df, N: log((N + 1) / df)),
    "burstiness": Factor("√(0.5 + max(0, log2(N·(1 − exp(−C/N))/df)))", _burstiness),
    "lead": Factor(
        "((Σe + 5ē)/((df+5)·ē))^1.5",
        lambda df, sum_e, mean_e: ((sum_e + 5 * mean_e) / ((df + 5) * mean_e)) ** 1.5,
    ),
    "position": Factor("1 + 8e", lambda e: 1 + 8 * e),
}
PLAIN_FACTORS = ["support", "repeat", "rarity", "burstiness", "lead", "position"]
LABEL_FACTORS = ["labels", "repeat", "lead", "position"]
FADING_FACTORS = ["rarity", "burstiness", "lead", "position"]


@dataclass(repr=False)
class FormulaTable(Report):
    formulas: list[dict[str, str]]  # formula, tokenizer, tf, idf, norm
    parts: list[dict[str, str]]  # option, name, is
    factors: list[dict[str, str]]  # factor, used, fades, is

    def lines(self) -> list[str]:
        scores = [*_table(self.formulas), "", *_table(self.parts), "", *LEGEND]
        return [*scores, "", *_table(self.factors), "", *RANK_LEGEND]


def _table(rows: list[dict[str, str]]) -> list[str]:
    header = list(rows[0])
    cells = [list(row.values()) for row in rows]
    return aligned([header, *cells], "<")


def formulas() -> FormulaTable:
    """List the named formulas, the parts that can replace one of theirs, and the rank's factors.

    Returns a report that prints as three tables. `formulas`, `parts` and `factors` are their rows.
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
    factors = [
        {
            "factor": name,
            "used": _when_used(name),
            "fades": "yes" if name in FADING_FACTORS else "no",
            "is": factor.text,
        }
        for name, factor in RANK.items()
    ]
    return FormulaTable(formulas=named, parts=parts, factors=factors)


def _when_used(factor: str) -> str:
    if factor not in LABEL_FACTORS:
        return "without labels"
    return "always" if factor in PLAIN_FACTORS else "with labels"
