"""The one exception that the library raises, and wording that messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Integral


class VocabtoolError(Exception):
    """Bad input or usage. The message names the place, the cause and the way out; nothing was written."""


@contextmanager
def os_errors(place: object, action: str) -> Iterator[None]:
    """Turn what the operating system refuses into a message, as in "x.csv: cannot read it: no such file"."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = (error.strerror or str(error)).rstrip(".")
        raise VocabtoolError(f"{place}: cannot {action}: {cause[:1].lower()}{cause[1:]}.") from error


def quoted(text: object, limit: int = 60) -> str:
    """A user's text in quotes, cut to a readable length."""
    text = str(text)
    return f'"{text}"' if len(text) <= limit else f'"{text[:limit]}…"'


def listed(names: Iterable[object], limit: int = 12) -> str:
    names = list(names)
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(map(quoted, names[:limit])) + more


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def nearest(name: str, names: Iterable[str]) -> str | None:
    by_lower = {other.lower(): other for other in names}
    return next((by_lower[match] for match in get_close_matches(name.lower(), by_lower, 1, 0.0)), None)


def require_choice(option: str, value: object, choices: Iterable[str]) -> None:
    if value not in list(choices):
        raise VocabtoolError(f"{option} cannot be {quoted(value)}. Choose one of: {', '.join(choices)}.")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency."""
    try:
        yield
    except ImportError as error:
        raise VocabtoolError(
            f"This needs {error.name or extra}, which is not installed. In the vocabtool folder, run: "
            f'pip install ".[{extra}]"'
        ) from error


def require_whole(option: str, value: object, least: int) -> None:
    """None passes: it stands for no choice."""
    if value is not None and not (isinstance(value, Integral) and int(value) >= least):
        raise VocabtoolError(f"{option} cannot be {quoted(value)}. Give a whole number of {least} or more.")


def require_version(place: object, found: int, newest: int) -> None:
    if found > newest:
        raise VocabtoolError(f"{place}: a newer vocabtool wrote this (format {found}). Upgrade vocabtool to open it.")
