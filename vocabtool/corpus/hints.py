"""What a word that the vocabulary lacks looks like: an inflection, a compound, or a misreading."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.tfidf.model import Model, at

ENDINGS = [
    "s",
    "n",
    "e",
    "en",
    "es",
    "er",
    "em",
    "ern",
    "ens",
    "nen",
    "ed",
    "ing",
]  # German and English
LINKS = ["", "s", "es", "n", "en"]
SHORTEST_PART, LONGEST_WORD = 3, 60
DETOUR = 1.0  # what a link, a dropped e or an ending takes from the merit of a split
SURE, POSSIBLE = 6.5, 11.0  # costs of a misreading, in nats


@dataclass(frozen=True)
class Nearest:
    word: str
    cost: float
    count: int  # in the corpus


class Part(NamedTuple):
    word: str
    merit: float  # grows with its count in the corpus


class Hints:
    def __init__(self, model: Model, words: list[str]) -> None:
        """All that may be asked of the vocabulary about these words is looked up at once."""
        lookup, statistics = model.lookup, model.statistics
        texts = list(
            {piece for word in words if len(word) <= LONGEST_WORD for piece in _pieces(word)}
        )
        pieces = arrays.strings(
            [*texts, *(map(str.capitalize, texts) if lookup.case_sensitive else [])]
        )
        rows = lookup.entries(pieces)
        pieces, spellings = (
            arrays.pick(pieces, rows >= 0),
            arrays.pick(lookup.vocabulary.words, rows[rows >= 0]),
        )
        merits = np.log1p(at(statistics.count, statistics.index.find(pieces))).tolist()
        parts = map(Part, spellings.to_pylist(), merits)
        self._entries = dict(zip(map(str.lower, pieces.to_pylist()), parts, strict=True))

    def of(self, word: str, count: int, nearest: Nearest) -> str:
        word = word.lower()
        if base := self._inflected(word):
            return f"inflection of {base.word}"
        parts, is_rarer = self._parts(word), count < nearest.count
        if len(word) > 3 and nearest.cost <= SURE and (is_rarer or (count <= 3 and not parts)):
            return f"likely misreading of {nearest.word}"
        if parts:
            return f"compound: {' + '.join(parts)}"
        is_possible = (
            len(word) > 5
            and nearest.cost <= POSSIBLE
            and (3 * count <= nearest.count or count == 1)
        )
        return f"likely misreading of {nearest.word}" if is_possible else ""

    def _inflected(self, word: str) -> Part | None:
        return next((self._entries[base] for base in _bases(word) if base in self._entries), None)

    def _parts(self, word: str) -> list[str] | None:
        """The fewest known words that make it up, and of those the commonest. Short ones join easily by chance."""
        for most in range(2, min(5, (len(word) + 1) // 4 + 1)) if len(word) <= LONGEST_WORD else ():
            if found := max(self._splits(word, most), default=None):
                return found[1]
        return None

    def _splits(self, word: str, count: int) -> Iterator[tuple[float, list[str]]]:
        """Each way to read the word as so many entries, with its merit."""
        if count == 1:
            if last := self._entries.get(word):
                yield last.merit, [last.word]
            elif len(word) > 5 and (last := self._inflected(word)):
                yield last.merit - DETOUR, [last.word]
            return
        for end in range(SHORTEST_PART, len(word)):
            whole = self._entries.get(word[:end])
            first = whole or (
                self._entries.get(word[:end] + "e") if end > 3 else None
            )  # Zell-bereich
            for link in LINKS if whole else [""] if first else []:
                is_needed = link in ("", "s") or word[:end] + link not in self._entries
                if first and is_needed and word.startswith(link, end):
                    detours = DETOUR * (bool(link) + (whole is None) + (end == SHORTEST_PART))
                    for merit, rest in self._splits(word[end + len(link) :], count - 1):
                        yield (
                            first.merit + merit - detours,
                            [first.word, *filter(None, [link]), *rest],
                        )


def _bases(word: str) -> Iterator[str]:
    for ending in ENDINGS:
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= 4 - (ending == "s"):
            yield stem
            if len(stem) > 5:
                yield from (stem + other for other in ("e", "en") if other != ending)


def _pieces(word: str) -> Iterator[str]:
    word = word.lower()
    for start in [0, *range(SHORTEST_PART, len(word))]:
        yield from _bases(word[start:])
        for end in range(start + SHORTEST_PART, len(word) + 1):
            yield from (word[start:end], word[start:end] + "e")
