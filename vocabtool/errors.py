"""The one exception that the library raises, and wording that messages share."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Integral

from vocabtool import interface
from vocabtool.interface import option

LIKENESS = 0.75  # of a name and its typing error, by difflib's ratio


class VocabtoolError(ValueError):
    """Bad input or usage. Nothing was written.

    The message names the place, the cause and the way out.
    """


@contextmanager
def os_errors(place: object, action: str) -> Iterator[None]:
    """Turn what the system refuses into a message: "x.csv: cannot read it: no such file"."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = (error.strerror or str(error)).rstrip(".")
        cause = cause[:1].lower() + cause[1:]
        if interface.on_windows and isinstance(error, PermissionError):
            cause += ". If it is open in Excel or another program, close it there"
        raise VocabtoolError(f"{place}: cannot {action}: {cause}.") from error


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency."""
    try:
        yield
    except ImportError as error:
        raise VocabtoolError(
            f"This needs {error.name or extra}, which is not installed. "
            f'In the vocabtool folder, run: pip install ".[{extra}]"'
        ) from error


def require_choice(keyword: str, value: object, choices: Collection[str]) -> None:
    if value not in list(choices):
        raise VocabtoolError(
            f"{option(keyword)} cannot be {quoted(value)}. Choose one of: {', '.join(choices)}."
        )


def require_whole(keyword: str, value: object, least: int) -> None:
    """None passes: it stands for no choice."""
    is_whole = isinstance(value, Integral) and int(value) >= least
    if value is not None and not is_whole:
        raise VocabtoolError(
            f"{option(keyword)} cannot be {quoted(value)}. Give a whole number of {least} or more."
        )


def require_version(place: object, found: int, newest: int) -> None:
    if found > newest:
        raise VocabtoolError(
            f"{place}: a newer vocabtool wrote this (format {found}). Upgrade vocabtool to open it."
        )


def quoted(text: object, limit: int = 60) -> str:
    """A user's text in quotes, cut to a readable length."""
    text = str(text)
    return f'"{text}"' if len(text) <= limit else f'"{text[:limit]}…"'


def listed(names: Iterable[object], limit: int = 12) -> str:
    """The first few in quotes, and how many more there are."""
    names = list(names)
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(map(quoted, names[:limit])) + more


def counted(number: int, noun: str, plural: str = "") -> str:
    """As in "1 row" and "1,204 rows"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def nearest(name: str, names: Iterable[str]) -> str | None:
    """The name that a typing error most likely stands for, if any is much like it."""
    # note_de is no typing error for note_en, nor is code1 for code2.
    sibling = re.compile(r"(.*?)(?:[\W_]+\w{1,3}\W*|\d+)|\w{1,3}[\W_]+(.*)")
    family = sibling.fullmatch(name.lower())

    def is_sibling(other: str) -> bool:
        its_family = sibling.fullmatch(other)
        return bool(family and its_family and family.groups() == its_family.groups())

    by_lower = {other.lower(): other for other in names if not is_sibling(other.lower())}
    matches = get_close_matches(name.lower(), by_lower, n=1, cutoff=LIKENESS)
    return by_lower[matches[0]] if matches else None
