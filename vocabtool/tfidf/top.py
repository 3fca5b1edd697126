"""The best few terms of each text."""

import numpy as np

from vocabtool.native.arrays import F64, I64, U8
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper


@kernel
def mark_top(offsets: I64, scores: F64, heap: F64, passes: U8) -> int:
    """Mark each text's best `top` items in `passes[items]`. Of equal ones, the first win.

    `offsets[texts + 1]` cuts `scores[items]` into texts. `heap[top]` is working memory.
    """
    for text in range(len(offsets) - 1):
        first = offsets[text]
        end = offsets[text + 1]
        size = min(len(heap), end - first)
        for place in range(size):
            heap[place] = -np.inf
        for item in range(first, end):
            if scores[item] > heap[0]:
                replace_least(heap, size, scores[item])

        least = heap[0]
        ties = 0  # how many items with the least score still pass
        for place in range(size):
            ties += heap[place] == least
        for item in range(first, end):
            score = scores[item]
            passes[item] = score > least or (score == least and ties > 0)
            ties -= score == least
    return 0


@helper
def replace_least(heap: F64, size: int, score: float) -> None:
    """In a binary heap of the best scores so far, which has the least at 0."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and heap[child + 1] < heap[child]  # the lesser of the two
        if heap[child] >= score:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = score
