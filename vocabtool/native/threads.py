"""Work on several cores, with results in order and a bounded number of them in memory."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from vocabtool.errors import VocabtoolError
from vocabtool.native.arrays import Strings, concat, slices

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each holds a few blocks in memory, and more would wait for the steps that run in order.
MOST_THREADS = 8
SMALL = 1 << 15  # bytes or tokens, which take less time than starting a thread


def thread_count() -> int:
    setting = os.environ.get("VOCABTOOL_THREADS", "")
    if not setting:
        return min(_usable_cores(), MOST_THREADS)
    if not setting.isdecimal() or int(setting) == 0:
        raise VocabtoolError(f"VOCABTOOL_THREADS is {setting}. Set it to a whole number above 0.")
    return int(setting)


def _usable_cores() -> int:
    """A batch system, `taskset` or `start /affinity` may allow fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    if sys.platform == "win32":
        import ctypes

        this_process = ctypes.c_void_p(-1)
        allowed = ctypes.c_size_t()  # a bit for each core; it stays 0 if Windows cannot tell
        present = ctypes.c_size_t()
        ctypes.windll.kernel32.GetProcessAffinityMask(
            this_process, ctypes.byref(allowed), ctypes.byref(present)
        )
        if allowed.value:
            return allowed.value.bit_count()
    return os.cpu_count() or 1


def threaded(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    serial: bool = False,
    size: Callable[[Item], int] | None = None,
) -> Iterator[Result]:
    """`map` on threads. With `serial`, one thread takes all, so the function may keep state.

    With each item's `size`, the first one starts no thread if it is small. It may be the only one.
    """
    items = iter(items)
    head = list(islice(items, 1))
    if head and size and size(head[0]) <= SMALL:
        yield function(head.pop())
        head = list(islice(items, 1))
    if head:
        # An iterator lets go of its list, so the first item does not stay in memory.
        items = chain(iter(head), items)
        del head
        yield from _on_threads(function, items, serial)


def _on_threads(
    function: Callable[[Item], Result], items: Iterable[Item], serial: bool
) -> Iterator[Result]:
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
