"""Where the tokens of some texts are. A tokenizer is a table with a class for each code point."""

import re
import string
import sys
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Bools, Strings, code_points, from_code_points
from vocabtool.native.cache import cached
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper
from vocabtool.words import INVISIBLE

# The classes. Only TOKEN and MARK are odd, so `kind & TOKEN` is 1 in a token and 0 outside. Those
# from JOINER up are rare, and one comparison finds them.
OTHER = 0
TOKEN = 1
SPACE = 2
IGNORED = 4  # ends a token, but does not part the atoms of a phrase
JOINER = 6  # belongs to a token if it stands inside one
MARK = 7  # an accent or a variation selector: belongs to the token or SIGN that it follows
SIGN = 8  # a span of its own, since some phrase has it: the - of O-Ring

HUGE_BYTES = 1 << 24  # only a single long text makes such a block
JOINERS = "\u200c\u200d\u00ad"  # zero-width non-joiner and joiner, soft hyphen
KERAS_SEPARATORS = string.punctuation.replace("'", "") + "\t\n "

# In UTF-8, a character's first byte tells its width. Each later byte is 10xxxxxx.
LEAST_LATER_BYTE = 0b1000_0000
FIRST_OF_TWO = 0b1100_0000
FIRST_OF_THREE = 0b1110_0000
FIRST_OF_FOUR = 0b1111_0000
LATER_BITS = 6
LATER_MASK = 0b0011_1111


class Spans(NamedTuple):
    """Token i is `data[starts[i]:ends[i]]`."""

    data: U8  # [bytes], valid UTF-8
    starts: I64  # [tokens]
    ends: I64  # [tokens]
    offsets: I64  # [texts + 1]; text t has the tokens from offsets[t] to offsets[t + 1]


@cache
def character_classes(tokenizer: str) -> U8:
    """The class of every code point."""
    recipe = unicodedata.unidata_version.encode() + Path(__file__).read_bytes()
    table = cached(f"{tokenizer}-classes", recipe, lambda: _classify(tokenizer).tobytes())
    return np.frombuffer(table, np.uint8)


def _classify(tokenizer: str) -> U8:
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    classes = np.full(len(everything), OTHER, np.uint8)
    if tokenizer == "keras":
        classes[:] = TOKEN
        classes[code_points(KERAS_SEPARATORS)] = OTHER
    elif tokenizer == "sklearn":
        classes[code_points("".join(re.findall(r"\w+", everything)))] = TOKEN
    else:
        categories = np.array([unicodedata.category(one)[0] for one in everything])
        classes[np.isin(categories, ["L", "N"])] = TOKEN
        classes[categories == "M"] = MARK
        classes[ord("_")] = TOKEN
        classes[code_points("".join(filter(str.isspace, everything)))] = SPACE
        classes[code_points(INVISIBLE)] = IGNORED
        classes[code_points(JOINERS)] = JOINER
    return classes


def find_tokens(texts: Strings, tokenizer: str, classes: U8) -> Spans:
    if tokenizer == "words":
        return find_spans(texts, classes)
    # Keras and scikit-learn lower-case a text before they split it. We lower-case each distinct
    # token, which is the same but for İ and Σ. A search for their first bytes rules most texts out.
    if tokenizer == "sklearn" and np.any(arrays.buffers(texts)[0] == "İ".encode()[0]):
        texts = pc.replace_substring(texts, "İ", "I\u0307")
    may_have_sigma = arrays.holds_byte(texts, "Σ".encode()[:1])
    texts = arrays.patch(texts, may_have_sigma, lambda text: _with_lower_sigmas(text, classes))
    spans = find_spans(texts, classes)
    return _without_single_characters(spans) if tokenizer == "sklearn" else spans


def _with_lower_sigmas(text: str, classes: U8) -> str:
    """Write in lower case each Σ whose small form depends on a letter outside its token."""
    if "Σ" not in text:
        return text
    codes = code_points(text).copy()
    tokens_alone = from_code_points(np.where(classes[codes] == TOKEN, codes, ord(" ")))
    in_text = code_points(re.sub("[^σς]+", "", text.lower()))
    in_token = code_points(re.sub("[^σς]+", "", tokens_alone.lower()))
    differs = in_text != in_token
    sigmas = np.flatnonzero(np.isin(codes, code_points("Σσς")))
    codes[sigmas[differs]] = in_text[differs]
    return from_code_points(codes)


def _without_single_characters(spans: Spans) -> Spans:
    first_bytes = spans.data[spans.starts]
    first_widths = np.ones(len(first_bytes), np.uint8)
    for least in (FIRST_OF_TWO, FIRST_OF_THREE, FIRST_OF_FOUR):
        first_widths += first_bytes >= least
    stays = spans.ends - spans.starts > first_widths
    dropped_before = np.searchsorted(np.flatnonzero(~stays), spans.offsets)
    return Spans(spans.data, spans.starts[stays], spans.ends[stays], spans.offsets - dropped_before)


def find_spans(texts: Strings, classes: U8) -> Spans:
    """The runs of TOKEN and each SIGN, with their marks. The texts must be valid UTF-8."""
    data, borders = arrays.buffers(texts)
    room = len(data) + 1  # only the pages that get written take memory
    if len(data) > HUGE_BYTES:  # but a cap on address space counts them all
        room = min(room, most_inner_spans(data, classes) + len(borders))
    edges = arrays.empty(2 * room, np.int64).reshape(2, room)
    offsets = np.zeros(len(borders), np.int64)
    count = scan(data, borders, classes, edges, offsets)
    return Spans(data, starts=edges[0, :count], ends=edges[1, :count], offsets=offsets)


def are_single_tokens(words: Strings, tokenizer: str) -> Bools:
    """Which words are one token from end to end. A stray mark does not make a word a phrase."""
    classes = character_classes(tokenizer).copy()
    classes[classes == MARK] = TOKEN
    spans = find_tokens(words, tokenizer, classes)
    single = np.diff(spans.offsets) == 1
    tokens = spans.offsets[:-1][single]
    single[single] = spans.ends[tokens] - spans.starts[tokens] == arrays.sizes(words)[single]
    return single


@helper
def class_at(data: U8, at: int, classes: U8) -> tuple[int, int]:
    """The class of the character that starts here, and its width in bytes."""
    code, width = decode(data, at)
    return classes[code], width


@helper
def decode(data: U8, at: int) -> tuple[int, int]:
    """The code point that starts here, and its width in bytes."""
    first = data[at]
    if first < LEAST_LATER_BYTE:
        return first, 1
    second = data[at + 1] & LATER_MASK
    if first < FIRST_OF_THREE:
        return ((first & ~FIRST_OF_TWO) << LATER_BITS) | second, 2
    middle = (second << LATER_BITS) | (data[at + 2] & LATER_MASK)
    if first < FIRST_OF_FOUR:
        return ((first & ~FIRST_OF_THREE) << (2 * LATER_BITS)) | middle, 3
    rest = (middle << LATER_BITS) | (data[at + 3] & LATER_MASK)
    return ((first & ~FIRST_OF_FOUR) << (3 * LATER_BITS)) | rest, 4


@kernel
def most_inner_spans(data: U8, classes: U8) -> int:
    """A bound on the spans in `data[bytes]`, but for a token at the start of each text.

    Any other token follows a character that is no TOKEN, and a SIGN is a span itself.
    """
    count = 0
    at = 0
    while at < len(data):
        kind, width = class_at(data, at, classes)
        if kind != TOKEN:
            count += 1
        if kind == SIGN:
            count += 1
        at += width
    return count


@kernel
def scan(data: U8, borders: I64, classes: U8, edges: I64, offsets: I64) -> int:
    """Find the spans of the texts that `borders[texts + 1]` cuts `data[bytes]` into.

    Fills `edges[2, more than the spans]` with a row of starts and a row of ends, and
    `offsets[texts + 1]` as in `Spans`. Returns the number of spans.

    A branch at each token's edge would be mispredicted. So every position is written to where the
    next edge belongs, and stays there only if it is one, because `found` then moves on.
    """
    ends_row = len(edges) // 2
    found = 0  # edges; each span has two, so the current span is found >> 1
    for text in range(len(borders) - 1):
        at = borders[text]
        end = borders[text + 1]
        inside = 0  # 1 within a token
        while at < end:
            kind, width = class_at(data, at, classes)
            if kind >= JOINER:
                if kind == SIGN:
                    edges[ends_row + (found >> 1)] = at  # ends the token before it, if any
                    found += inside
                    edges[found >> 1] = at
                    at = after_marks(data, at + width, end, classes)
                    edges[ends_row + (found >> 1)] = at
                    found += 2
                    inside = 0
                    continue
                if kind == JOINER:  # counts as what follows it
                    kind, width = after_joiners(data, at, width, end, classes)
                kind &= inside  # neither a joiner nor a mark starts a token
            row = ends_row & -inside  # -1 has all bits set: the ends if inside, else the starts
            edges[row + (found >> 1)] = at
            found += (kind & TOKEN) ^ inside
            inside = kind & TOKEN
            at += width
        edges[ends_row + (found >> 1)] = end
        found += inside
        offsets[text + 1] = found >> 1
    return found >> 1


@helper
def after_joiners(data: U8, at: int, width: int, end: int, classes: U8) -> tuple[int, int]:
    """For a joiner of this width: the class that follows its run, and the width of the run."""
    while at + width < end:
        kind, step = class_at(data, at + width, classes)
        if kind != JOINER:
            return kind, width
        width += step
    return OTHER, width


@helper
def after_marks(data: U8, at: int, end: int, classes: U8) -> int:
    """Where the marks end that start here, if any do."""
    while at < end:
        kind, width = class_at(data, at, classes)
        if kind != MARK:
            break
        at += width
    return at
