"""Where the tokens of a block of texts are. A tokenizer is a table with a class for each code point."""

import re
import string
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Bools, Strings, code_points, from_code_points
from vocabtool.native.cache import cached
from vocabtool.native.kernels import helper, kernel
from vocabtool.words import INVISIBLE

# Only TOKEN is odd, and the classes from JOINER up are those that the scan must stop for.
OTHER, TOKEN, SPACE, IGNORED, JOINER, ATOM = 0, 1, 2, 4, 6, 8
JOINERS = "\u200c\u200d\u00ad"
KERAS_SEPARATORS = string.punctuation.replace("'", "") + "\t\n "


@dataclass(frozen=True)
class Spans:
    """Token i is `data[starts[i]:ends[i]]`, and text t has the tokens from `offsets[t]` to `offsets[t + 1]`."""

    data: U8
    starts: I64
    ends: I64
    offsets: I64


@cache
def classes(tokenizer: str) -> U8:
    recipe = unicodedata.unidata_version.encode() + Path(__file__).read_bytes()
    return np.frombuffer(
        cached(f"{tokenizer}-classes", recipe, lambda: _classify(tokenizer).tobytes()), np.uint8
    )


def _classify(tokenizer: str) -> U8:
    everything = "".join(map(chr, range(0x110000)))
    table = np.zeros(len(everything), np.uint8)
    if tokenizer == "keras":
        table[:] = TOKEN
        table[code_points(KERAS_SEPARATORS)] = OTHER
    elif tokenizer == "sklearn":
        table[code_points("".join(re.findall(r"\w+", everything)))] = TOKEN
    else:
        table[[unicodedata.category(character)[0] in "LMN" for character in everything]] = TOKEN
        spaces = "".join(filter(str.isspace, everything))
        for characters, kind in [
            ("_", TOKEN),
            (spaces, SPACE),
            (INVISIBLE, IGNORED),
            (JOINERS, JOINER),
        ]:
            table[code_points(characters)] = kind
    return table


def find_tokens(texts: Strings, tokenizer: str, table: U8) -> Spans:
    if tokenizer == "words":
        return find_spans(texts, table)
    # These two lower-case a text before they split it. We lower-case each distinct token, which differs for İ and Σ.
    if tokenizer == "sklearn" and (arrays.buffers(texts)[0] == 0xC4).any():
        texts = pc.replace_substring(texts, "İ", "I\u0307")
    has_sigma = arrays.holds_byte(texts, b"\xce")
    spans = find_spans(
        arrays.patch(texts, has_sigma, lambda text: _with_settled_sigmas(text, table)), table
    )
    if tokenizer == "keras":
        return spans
    first = spans.data[spans.starts]
    longer = spans.ends - spans.starts > np.uint8(1) + (first >= 0xC0) + (first >= 0xE0) + (
        first >= 0xF0
    )
    offsets = spans.offsets - np.searchsorted(np.flatnonzero(~longer), spans.offsets)
    return Spans(spans.data, spans.starts[longer], spans.ends[longer], offsets)


def _with_settled_sigmas(text: str, table: U8) -> str:
    """Write in lower case each Σ whose small form depends on a letter outside its token."""
    if "Σ" not in text:
        return text
    codes = code_points(text).copy()
    isolated = from_code_points(np.where(table[codes] == TOKEN, codes, ord(" ")))
    in_text, in_token = (
        code_points(re.sub("[^σς]+", "", version.lower())) for version in (text, isolated)
    )
    differs = in_text != in_token
    codes[np.flatnonzero(np.isin(codes, code_points("Σσς")))[differs]] = in_text[differs]
    return from_code_points(codes)


def find_spans(texts: Strings, table: U8) -> Spans:
    data, borders = arrays.buffers(texts)
    room = len(data) + 1  # only the pages that get written take memory
    edges, offsets = arrays.empty(2 * room, np.int64), np.zeros(len(borders), np.int64)
    count = scan(data, borders, len(texts), table, edges, room, offsets)
    return Spans(data, edges[:count], edges[room : room + count], offsets)


def are_single_tokens(words: Strings, tokenizer: str) -> Bools:
    spans = find_tokens(words, tokenizer, classes(tokenizer))
    single = np.diff(spans.offsets) == 1
    first = spans.offsets[:-1][single]
    single[single] = spans.ends[first] - spans.starts[first] == arrays.sizes(words)[single]
    return single


@helper
def character(data: U8, at: int) -> tuple[int, int]:
    """The code point that starts here, and its bytes."""
    first = data[at] + 0
    if first < 0x80:
        return first, 1
    if first < 0xE0:
        return (first & 0x1F) << 6 | data[at + 1] & 0x3F, 2
    rest = (data[at + 1] & 0x3F) << 6 | data[at + 2] & 0x3F
    if first < 0xF0:
        return (first & 0x0F) << 12 | rest, 3
    return (first & 0x07) << 18 | rest << 6 | data[at + 3] & 0x3F, 4


@kernel
def scan(data: U8, borders: I64, texts: int, table: U8, edges: I64, room: int, offsets: I64) -> int:
    """Write each token's start to `edges[i]` and its end to `edges[room + i]`. Returns how many there are.

    Every position is written, and `edge` moves on only at a token's edge: a branch there would be mispredicted.
    """
    edge = 0
    for text in range(texts):
        at, end, inside = borders[text], borders[text + 1], 0
        while at < end:
            code, width = character(data, at)
            kind = table[code] + 0
            if kind >= JOINER:
                if kind == ATOM:
                    edges[room + (edge >> 1)] = at
                    edge += inside
                    edges[edge >> 1], edges[room + (edge >> 1)] = at, at + width
                    edge, inside, at = edge + 2, 0, at + width
                    continue
                while kind == JOINER and at + width < end:
                    code, step = character(data, at + width)
                    kind = table[code] + 0
                    width += step * (kind == JOINER)
                kind &= inside
            edges[(edge >> 1) + (room & -inside)] = at
            edge += kind & 1 ^ inside
            inside = kind & 1
            at += width
        edges[room + (edge >> 1)] = end
        edge += inside
        offsets[text + 1] = edge >> 1
    return edge >> 1
