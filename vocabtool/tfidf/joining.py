"""Numbered tokens back into texts."""

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, U8, Strings
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import AHEAD, WORD, load_word, prefetch, store_word

SHORT = 2 * WORD  # bytes that are copied at once, whatever the length of a short spelling
SPACE = ord(" ")


def joined(written: Strings, spellings: I32, offsets: I64) -> Strings:
    """Text t is `written[spellings[offsets[t]:offsets[t + 1]]]`, with spaces between."""
    data, borders = arrays.buffers(written)
    spans = arrays.empty(2 * len(spellings), np.int64)
    size = find_spellings(spellings, borders, spans)
    texts = arrays.empty(size + SHORT, np.uint8)
    text_borders = np.zeros(len(offsets), np.int64)
    join_spellings(data, spans, offsets, texts, text_borders)
    return arrays.from_buffers(texts, text_borders)


@kernel
def find_spellings(spellings: I32, borders: I64, spans: I64) -> int:
    """Fill `spans[tokens, 2]` with the edges of `spellings[tokens]`, by `borders[spellings + 1]`.

    Returns their bytes, with one more for each.
    """
    size = 0
    for token in range(len(spellings)):
        start = borders[spellings[token]]
        end = borders[spellings[token] + 1]
        spans[2 * token] = start
        spans[2 * token + 1] = end
        size += end - start + 1
    return size


@kernel
def join_spellings(data: U8, spans: I64, offsets: I64, texts: U8, text_borders: I64) -> int:
    """Copy the `spans[tokens, 2]` of `data[bytes]` to `texts`, which has SHORT bytes to spare.

    `offsets[texts + 1]` cuts the tokens into texts, and `text_borders[texts + 1]` will cut `texts`.
    """
    free = 0
    last_token = len(spans) // 2 - 1
    for text in range(len(offsets) - 1):
        for token in range(offsets[text], offsets[text + 1]):
            prefetch(data, spans[2 * min(token + AHEAD, last_token)])
            start = spans[2 * token]
            length = spans[2 * token + 1] - start
            if length <= SHORT and start + SHORT <= len(data):  # the surplus gets overwritten
                store_word(texts, free, load_word(data, start))
                store_word(texts, free + WORD, load_word(data, start + WORD))
            else:
                for at in range(length):
                    texts[free + at] = data[start + at]
            texts[free + length] = SPACE
            free += length + 1
        if offsets[text] < offsets[text + 1]:
            free -= 1  # the last space
        text_borders[text + 1] = free
    return 0
