"""Words that are divided at a line's end are put together, before the tokens are found.

Between the halves stand a hyphen and one line break. The first rule that fits decides:

    pota-|to      joined, if the vocabulary has the whole word
    O-|Ring       keeps its hyphen and loses the break, if a phrase has this pair
    Dreh-|moment  joined, if it looks like one word
    Ein-|und      stays as it is
"""

from typing import NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Bools, Strings
from vocabtool.spelling.typography import HYPHENS
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.tokenize import character_classes, find_spans

DIVIDERS = f"{HYPHENS}¬\u00ad-"  # the plain hyphen is last, where a pattern takes it literally
DASHES = "—–="  # what OCR makes of a hyphen. They divide only a word of the vocabulary.
BLANKS = " \t\u00a0\f"  # the form feed starts a page
LINE_BREAK = rf"[{BLANKS}]*\r?\n[{BLANKS}]*"
LAST_BYTES = [character.encode()[-1] for character in DIVIDERS + DASHES + BLANKS]

SMALL_LETTER = r"[\p{Ll}\p{Lo}]"  # or one of a script without capitals
# After these, the hyphen stands for a part that two words share.
CONJUNCTIONS = "und|vnd|vnnd|u|oder|bis|sowie|bzw|beziehungsweise|resp|and|or|to|versus|vs"


class Breaks(NamedTuple):
    """Line breaks within a text, each with the tokens on its two sides."""

    before: Strings
    gaps: Strings  # all that lies between the two
    after: Strings
    starts: I64  # of the gaps, in the block's bytes
    ends: I64


def rejoined(texts: Strings, lookup: Lookup) -> Strings:
    """The texts, which must be valid UTF-8, with their divided words whole."""
    if lookup.tokenizer != "words":
        return texts
    data, borders = arrays.buffers(texts)
    line_ends = _suspect_line_ends(data, borders)
    if not len(line_ends):
        return texts

    breaks = _breaks_at(texts, line_ends)
    has_hyphen = arrays.matches(breaks.gaps, f"^[{DIVIDERS}]{LINE_BREAK}$")
    has_dashes = arrays.matches(breaks.gaps, f"^[{DASHES}{DIVIDERS}]{{1,2}}{LINE_BREAK}$")
    is_known = has_dashes & _are_known_words(breaks, lookup)
    keeps_hyphen = has_hyphen & ~is_known & _are_in_phrases(breaks, lookup)
    closes = is_known | keeps_hyphen | (has_hyphen & _look_like_words(breaks))
    if not closes.any():
        return texts

    data = data.copy()
    data[breaks.starts[keeps_hyphen]] = ord("-")
    cut_starts = breaks.starts + keeps_hyphen
    return _without(data, borders, cut_starts[closes], breaks.ends[closes])


def _suspect_line_ends(data: U8, borders: I64) -> I64:
    """The line feeds that may follow a hyphen, by one byte. Most blocks have none."""
    line_ends = np.flatnonzero(data == ord("\n"))
    if not len(line_ends):
        return line_ends
    ends_text = borders[np.searchsorted(borders, line_ends + 1)] == line_ends + 1
    line_ends = line_ends[~ends_text]
    last = line_ends - 1
    last[data[last] == ord("\r")] -= 1
    return line_ends[np.isin(data[last], LAST_BYTES)]


def _breaks_at(texts: Strings, line_ends: I64) -> Breaks:
    data, starts, ends, offsets = find_spans(texts, character_classes("words"))
    after = np.unique(np.searchsorted(starts, line_ends))
    after = after[~np.isin(after, offsets)]  # a text's first token continues nothing
    before = after - 1
    return Breaks(
        before=arrays.spans(data, starts[before], ends[before]),
        gaps=arrays.spans(data, ends[before], starts[after]),
        after=arrays.spans(data, starts[after], ends[after]),
        starts=ends[before],
        ends=starts[after],
    )


def _are_known_words(breaks: Breaks, lookup: Lookup) -> Bools:
    """Not if a number or a word with a capital follows, since that is no syllable."""
    wholes = arrays.join([breaks.before, breaks.after])
    goes_on = arrays.matches(breaks.after, f"^{SMALL_LETTER}") | _are_in_capitals(breaks)
    return goes_on & (lookup.rows(lookup.keys(wholes)) >= 0)


def _are_in_phrases(breaks: Breaks, lookup: Lookup) -> Bools:
    if not lookup.phrases:
        return np.zeros(len(breaks.gaps), bool)
    return lookup.phrases.are_hyphenated(lookup.atoms(breaks.before), lookup.atoms(breaks.after))


def _look_like_words(breaks: Breaks) -> Bools:
    """Unlike x-ray, EU-weit, Nord-Ost and 1914-1918."""
    ends_small = arrays.matches(breaks.before, rf"\pL\pM*{SMALL_LETTER}\pM*$")
    starts_small = arrays.matches(breaks.after, f"^{SMALL_LETTER}")
    is_conjunction = arrays.matches(breaks.after, f"(?i)^({CONJUNCTIONS})$")
    return ((ends_small & starts_small) | _are_in_capitals(breaks)) & ~is_conjunction


def _are_in_capitals(breaks: Breaks) -> Bools:
    two_capitals = r"(\p{Lu}\pM*){2}"
    ends_so = arrays.matches(breaks.before, f"{two_capitals}$")
    return ends_so & arrays.matches(breaks.after, f"^{two_capitals}")


def _without(data: U8, borders: I64, starts: I64, ends: I64) -> Strings:
    """The texts without these spans of bytes, each of which is inside one text."""
    rest = arrays.spans(data, np.append(0, ends), np.append(starts, len(data)))
    cut_before = arrays.offsets_of(ends - starts)[np.searchsorted(starts, borders)]
    return arrays.from_buffers(arrays.buffers(rest)[0], borders - cut_before)
