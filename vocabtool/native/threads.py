"""Work on several cores, with results in order and a bounded number of them in memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from vocabtool.errors import VocabtoolError
from vocabtool.native.arrays import Strings, concat, slices

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each holds a few blocks in memory, and more would wait for the steps that run in order.
MOST_THREADS = 8


def thread_count() -> int:
    setting = os.environ.get("VOCABTOOL_THREADS", "")
    if not setting:
        return min(os.cpu_count() or 1, MOST_THREADS)
    if not setting.isdecimal() or int(setting) == 0:
        raise VocabtoolError(f"VOCABTOOL_THREADS is {setting}. Set it to a whole number above 0.")
    return int(setting)


def threaded(
    function: Callable[[Item], Result], items: Iterable[Item], *, serial: bool = False
) -> Iterator[Result]:
    """`map` on threads. With `serial`, one thread takes all, so the function may keep state."""
    workers = 1 if serial else thread_count()
    pool = ThreadPoolExecutor(workers)
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            try:
                running.append(pool.submit(function, item))
            except RuntimeError as error:  # a cap on address space leaves no room for its stack
                raise MemoryError("A thread cannot be started.") from error
            if len(running) > workers + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for a long call


def in_parts(
    function: Callable[[Strings], Strings], values: Strings, size: int = 1 << 20
) -> Strings:
    """Apply a string-by-string function on all cores."""
    if values.nbytes <= 2 * size:
        return function(values)
    return concat(threaded(function, slices(values, size)))
