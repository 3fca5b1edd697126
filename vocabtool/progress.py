"""Long work reports here. The library shows nothing; the command line installs a display."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

Item = TypeVar("Item")
Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

display: Display | None = None


def task(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """A piece of work. Call what the context gives with each amount done."""
    if display is None:
        return nullcontext(lambda amount: None)
    return display(description, total)


def tracked(
    items: Iterable[Item],
    description: str,
    total: int | None,
    amount: Callable[[Item], int] = lambda item: 1,
) -> Iterator[Item]:
    """The items, as a task that advances when each has been dealt with."""
    with task(description, total) as advance:
        for item in items:
            yield item
            advance(amount(item))
