"""A word in its surroundings, for an editor to judge it by."""

import re
from collections.abc import Iterator
from itertools import islice

from vocabtool.corpus.texts import Texts
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.tfidf.division import rejoined
from vocabtool.tfidf.lookup import Lookup

WIDTH = 64  # characters, which a column of a sheet shows whole
LEAST_SIDE = 15
SLACK = 4  # characters that are shown in place of an ellipsis
MOST_PLACES = 20  # in one text, that are looked at for one with room on both sides
BLANKS_AND_CONTROLS = r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+"


def contexts_of(texts: Texts, lookup: Lookup, words: list[str], positions: I64) -> Strings:
    """Each word's surroundings in the text at its position. Reading stops after the last."""
    if not words:
        return arrays.strings([])
    rows_of_text: dict[int, list[int]] = {}
    for row, position in enumerate(positions.tolist()):
        rows_of_text.setdefault(position, []).append(row)
    waiting = sorted(rows_of_text, reverse=True)

    contexts = [""] * len(words)
    first = 0
    for block in texts.blocks():
        if block.type == arrays.TEXT:
            block = rejoined(block, lookup)  # or a divided word would not be found
        while waiting and waiting[-1] < first + len(block):
            position = waiting.pop()
            text = block[position - first].as_py()
            if not isinstance(text, str):
                text = " ".join(text)  # a list of tokens
            text = text.replace("\n", " ")  # a broken word may span two lines
            for row in rows_of_text[position]:
                contexts[row] = _around(text, words[row])
        if not waiting:
            break
        first += len(block)
    return arrays.strings(contexts)


def _around(text: str, word: str) -> str:
    """With the word in the middle, as far as the text has that room."""
    side = max((WIDTH - len(word)) // 2, LEAST_SIDE)

    def room(start: int) -> int:
        return min(start, len(text) - start - len(word), side)

    places = islice(_whole_words(text, word), MOST_PLACES)
    start = max(places, key=room, default=max(text.find(word), 0))
    end = start + len(word)
    # Where the text goes on, the word that was cut gives way to an ellipsis.
    before = re.sub(BLANKS_AND_CONTROLS, " ", text[max(start - side - SLACK, 0) : start])
    if start > side + SLACK:
        before = "… " + before[-side:].split(" ", 1)[-1]
    after = re.sub(BLANKS_AND_CONTROLS, " ", text[end : end + side + SLACK])
    if len(text) - end > side + SLACK:
        after = after[:side].rsplit(" ", 1)[0] + " …"
    return (before + word + after).strip()


def _whole_words(text: str, word: str) -> Iterator[int]:
    """Where it stands alone."""
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            yield start
        start = text.find(word, start + 1)
