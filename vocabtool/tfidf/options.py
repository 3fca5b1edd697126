"""The choices that make a model, and those that shorten with it. Both are checked when made.

This is their one definition. The public calls take their help from the `Args` here.
"""

import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, TypeAlias, TypeGuard, get_args

from vocabtool.errors import VocabtoolError, quoted, require_choice, require_whole
from vocabtool.interface import Verbatim, option
from vocabtool.tfidf.formulas import (
    FORMULAS,
    IDF,
    NORMS,
    TF,
    TOKENIZERS,
    Factor,
    Formula,
    FormulaName,
    IdfName,
    NormName,
    TfName,
    TokenizerName,
)

Amount: TypeAlias = int | float | str  # 5 or "5" is a number of texts; 0.05 or "5%" is a share
Share: TypeAlias = float | str  # 0.3 or "30%"
Tf: TypeAlias = TfName | Callable[..., Any]
Idf: TypeAlias = IdfName | Callable[..., Any]
Unknown: TypeAlias = Literal["drop", "keep", "score"]


@dataclass(frozen=True)
class Options:
    """How texts are scored. The statistics file holds these fields by name.

    Args:
        formula: A row of `formulas()`, such as "default", "sklearn" or "bm25". It sets the
            tokenizer, tf, idf and norm.
        tokenizer: "words", "sklearn" or "keras", in place of the formula's.
        tf: In place of the formula's: a name from `formulas()`, such as "log" or "count", or a
            function of NumPy arrays: tf(c), tf(c, L) or tf(c, L, mean_L).
        idf: In place of the formula's: a name from `formulas()`, such as "textbook", or a function
            of NumPy arrays: idf(df, N).
        norm: "none", "l1" or "l2", in place of the formula's.
        unknown: What happens to a word outside the vocabulary: "drop" it, "keep" it unscored, or
            "score" it like an entry, even if the fitted texts never had it.
        stem: Count a word as the entry that has its stem; without a vocabulary, as its stem.
        compounds: Count a word that is made of entries as known, and as its own term. By default
            the vocabulary decides: it is on for one from a dictionary that allows compounds.
        language: The language for stems, such as "de", in place of the vocabulary's.
        min_length: Drop terms of fewer characters.
        min_df: Drop terms that are in fewer texts: 5 is a number, and "5%" and 0.05 are shares.
        max_df: Drop terms that are in more texts: a number or a share, as for `min_df`.
        max_terms: Use only so many of the commonest terms.
        stop_words: Words to drop, even those that the vocabulary marks keep: a list, a file, or
            "english" for scikit-learn's list.
    """

    formula: FormulaName = "default"
    tokenizer: TokenizerName | None = None
    tf: Tf | None = None
    idf: Idf | None = None
    norm: NormName | None = None
    unknown: Unknown = "drop"
    stem: bool = False
    compounds: bool | None = None
    language: str | None = None
    min_length: int = 1
    min_df: Amount = 0
    max_df: Amount = "100%"
    max_terms: int | None = None
    stop_words: tuple[str, ...] = ()  # a file has been read by now

    def __post_init__(self) -> None:
        require_choice("formula", self.formula, FORMULAS)
        require_choice("unknown", self.unknown, get_args(Unknown))
        require_choice("tokenizer", self.chosen("tokenizer"), TOKENIZERS)
        if not callable(self.tf):
            require_choice("tf", self.chosen("tf"), TF)
        if not callable(self.idf):
            require_choice("idf", self.chosen("idf"), IDF)
        require_choice("norm", self.chosen("norm"), NORMS)
        require_whole("min_length", self.min_length, 0)
        require_whole("max_terms", self.max_terms, 1)
        self.df_range(0)  # refuses what is neither a number nor a share

    def chosen(self, part: str) -> Any:
        """The tokenizer, tf, idf or norm: the formula's, unless it is overridden."""
        return getattr(self, part) or getattr(FORMULAS[self.formula], part)

    def part(self, name: str) -> Factor:
        """The "tf" or the "idf", ready to compute."""
        chosen = self.chosen(name)
        if callable(chosen):
            return Factor(f"your function {getattr(chosen, '__name__', '')}", chosen)
        return TF[chosen] if name == "tf" else IDF[chosen]

    def df_range(self, texts: int) -> tuple[int, int]:
        """The least and the most df that a scored term has, among so many texts."""
        least = _number_of_texts("min_df", self.min_df, texts)
        most = _number_of_texts("max_df", self.max_df, texts)
        return math.ceil(least), math.floor(most)

    def describe(self) -> str:
        """The formula's name and its parts."""
        in_use = Formula(*map(self.chosen, Formula._fields))
        name = self.formula if in_use == FORMULAS[self.formula] else f"{self.formula}, changed"
        return (
            f"{name}: tf {self.part('tf').text}, idf {self.part('idf').text}, "
            f"norm {in_use.norm}, tokenizer {in_use.tokenizer}"
        )


@dataclass(frozen=True)
class Selection:
    """Which tokens stay in a shortened text. Exactly one of the first four is set.

    Args:
        keep: Give each text the largest budget that keeps at most this share of the fitted
            corpus's tokens, such as "30%" or 0.3.
        max_tokens: The budget itself: keep so many of each text's best tokens.
        threshold: Keep the tokens that score above this. "30%" is the lowest threshold that keeps
            at most that share of all tokens.
        top: Keep all tokens of so many of each text's highest-scoring terms.
        lowercase: Write the tokens in lower case.
    """

    keep: Share | None = None
    max_tokens: int | None = None
    threshold: float | str | None = None
    top: int | None = None
    lowercase: bool = False

    def __post_init__(self) -> None:
        rules = [self.keep, self.max_tokens, self.threshold, self.top]
        if sum(rule is not None for rule in rules) != 1:
            raise VocabtoolError(
                f"Choose one of {option('keep', Verbatim('SHARE'))}, "
                f"{option('max_tokens', Verbatim('N'))}, {option('threshold', Verbatim('T'))} "
                f"and {option('top', Verbatim('K'))}. A good start is {option('keep', '30%')}."
            )
        require_whole("max_tokens", self.max_tokens, 1)
        require_whole("top", self.top, 1)
        if self.keep is not None:
            share("keep", self.keep)
        if is_percentage(self.threshold):
            share("threshold", self.threshold)
        elif self.threshold is not None and not _is_finite_number(self.threshold):
            raise VocabtoolError(
                f"{option('threshold')} cannot be {quoted(self.threshold)}. "
                "Give a number, such as 4, or a percentage, such as 30%."
            )

    @property
    def is_budget(self) -> bool:
        return self.keep is not None or self.max_tokens is not None


def is_percentage(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and value.strip().endswith("%")


def _is_finite_number(value: Any) -> bool:
    try:
        return math.isfinite(float(value))
    except (ValueError, TypeError, OverflowError):
        return False


def share(keyword: str, value: Share) -> Fraction:
    """Exactly as written: 0.3 of 10 tokens is 3."""
    return _share(keyword, str(value))


@lru_cache  # a service asks for the same one with every text
def _share(keyword: str, value: str) -> Fraction:
    text = value.strip().replace(",", ".")
    with suppress(ValueError):
        # The shortest digits of the float are those that were typed; its binary value is not.
        number = Fraction(repr(float(text.removesuffix("%"))))
        if text.endswith("%"):
            number /= 100
        if 0 <= number <= 1:
            return number
    raise VocabtoolError(
        f"{option(keyword)} cannot be {quoted(value)}. "
        "Give a share from 0% to 100%, such as 30% or 0.3."
    )


def _number_of_texts(keyword: str, amount: Amount, texts: int) -> Fraction:
    if str(amount).strip().isdecimal():
        return Fraction(int(amount))
    return share(keyword, amount) * texts


def arity(function: Callable[..., Any]) -> int:
    """How many arguments a tf or idf function asks for."""
    if hasattr(function, "nin"):  # a NumPy ufunc
        return function.nin
    parameters = inspect.signature(function).parameters.values()
    return sum(parameter.default is parameter.empty for parameter in parameters)
