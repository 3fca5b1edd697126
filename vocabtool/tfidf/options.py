"""The choices that make a model, and those that shorten with it. Both are checked when they are made."""

import inspect
import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, TypeAlias

from vocabtool.errors import VocabtoolError, nearest, quoted, require_choice, require_whole
from vocabtool.tfidf.formulas import FORMULAS, IDF, NORMS, TF, TOKENIZERS, Part

Amount: TypeAlias = int | float | str  # 5 or "5" is a number of texts; 0.05 or "5%" is a share


@dataclass(frozen=True)
class Options:
    formula: str = "default"
    tokenizer: str | None = None
    tf: str | Callable[..., Any] | None = None
    idf: str | Callable[..., Any] | None = None
    norm: str | None = None
    unknown: str = "drop"
    stem: bool = False
    language: str | None = None
    min_length: int = 1
    min_df: Amount = 0
    max_df: Amount = "100%"
    max_terms: int | None = None
    stop_words: tuple[str, ...] = ()

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Options":
        """From keyword arguments, in which None stands for the default."""
        names = [field.name for field in fields(cls)]
        for name in given.keys() - names:
            close = nearest(name, [*names, "vocabulary", "stats", "column"])
            raise VocabtoolError(f"There is no option {quoted(name)}. Did you mean {close}?")
        return cls(**{name: value for name, value in given.items() if value is not None})

    def __post_init__(self) -> None:
        require_choice("formula", self.formula, FORMULAS)
        require_choice("unknown", self.unknown, ["drop", "keep", "score"])
        for name, choices in [
            ("tokenizer", [*TOKENIZERS]),
            ("tf", [*TF]),
            ("idf", [*IDF]),
            ("norm", [*NORMS]),
        ]:
            if not (name in ("tf", "idf") and callable(self.chosen(name))):
                require_choice(f"{name}", self.chosen(name), choices)
        require_whole("min_length", self.min_length, 0)
        require_whole("max_terms", self.max_terms, 1)
        self.df_range(0)

    def chosen(self, part: str) -> Any:
        """The tokenizer, tf, idf or norm: the formula's, unless it is overridden."""
        return getattr(self, part) or getattr(FORMULAS[self.formula], part)

    def part(self, name: str) -> Part:
        chosen = self.chosen(name)
        if callable(chosen):
            return Part(f"your function {getattr(chosen, '__name__', '')}", chosen)
        return (TF if name == "tf" else IDF)[chosen]

    def df_range(self, texts: int) -> tuple[int, int]:
        return math.ceil(_texts("--min-df", self.min_df, texts)), math.floor(
            _texts("--max-df", self.max_df, texts)
        )

    def describe(self) -> str:
        changed = any(
            self.chosen(part) != value for part, value in FORMULAS[self.formula]._asdict().items()
        )
        return (
            f"{self.formula}{', changed' * changed}: tf {self.part('tf').text}, idf {self.part('idf').text}, "
            f"norm {self.chosen('norm')}, tokenizer {self.chosen('tokenizer')}"
        )


@dataclass(frozen=True)
class Selection:
    threshold: float | None = None
    keep: float | str | None = None
    top: int | None = None
    lowercase: bool = False

    def __post_init__(self) -> None:
        if sum(choice is not None for choice in (self.threshold, self.keep, self.top)) != 1:
            raise VocabtoolError(
                "Choose one of --threshold T, --keep SHARE and --top K. A good start is --keep 30%."
            )
        if self.threshold is not None and not (
            isinstance(self.threshold, numbers.Real) and math.isfinite(self.threshold)
        ):
            raise VocabtoolError(
                f"--threshold cannot be {quoted(self.threshold)}. Give a number, such as 4."
            )
        require_whole("top", self.top, 1)
        if self.keep is not None:
            share("--keep", self.keep)


def share(option: str, value: Amount) -> Fraction:
    """Exactly as written: 0.3 of 10 tokens is 3."""
    text = str(value).strip().replace(",", ".")
    try:
        number = Fraction(repr(float(text.removesuffix("%")))) / (100 if text.endswith("%") else 1)
        if 0 <= number <= 1:
            return number
    except ValueError:
        pass
    raise VocabtoolError(
        f"{option} cannot be {quoted(value)}. Give a share from 0% to 100%, such as 30% or 0.3."
    )


def _texts(option: str, amount: Amount, texts: int) -> Fraction:
    return (
        Fraction(int(amount)) if str(amount).strip().isdecimal() else share(option, amount) * texts
    )


def arity(function: Callable[..., Any]) -> int:
    """How many arguments a tf or idf function asks for."""
    if hasattr(function, "nin"):  # a NumPy ufunc
        return function.nin
    return sum(
        parameter.default is parameter.empty
        for parameter in inspect.signature(function).parameters.values()
    )
