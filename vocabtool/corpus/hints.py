"""What a word that the vocabulary lacks looks like: an inflection, a compound, or a misreading."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from vocabtool.base import arrays
from vocabtool.tfidf.lookup import Lookup

ENDINGS = ["s", "n", "e", "en", "es", "er", "em", "ern", "ens", "nen", "ed", "ing"]  # German and English
LINKS = ["", "s", "es", "n", "en"]
SHORTEST_PART, LONGEST_WORD = 3, 60
SURE, POSSIBLE = 6.5, 11.0  # costs of a misreading, in nats


@dataclass(frozen=True)
class Nearest:
    word: str
    cost: float
    count: int  # in the corpus


class Hints:
    def __init__(self, lookup: Lookup, words: list[str]) -> None:
        """The words are keys. All that may be asked of the vocabulary about them is looked up at once."""
        pieces = list({piece for word in words if len(word) <= LONGEST_WORD for piece in _pieces(word)})
        if lookup.case_sensitive:
            pieces += [piece.capitalize() for piece in pieces]
        rows = lookup.entries(arrays.strings(pieces))
        spellings = arrays.pick(lookup.vocabulary.words, rows[rows >= 0]).to_pylist()
        self._entries = dict(
            zip((piece.lower() for piece, row in zip(pieces, rows, strict=True) if row >= 0), spellings, strict=True)
        )

    def of(self, word: str, count: int, nearest: Nearest) -> str:
        word = word.lower()
        if base := self._inflected(word):
            return f"inflection of {base}"
        parts, is_rarer = self._parts(word), count < nearest.count
        if len(word) > 3 and nearest.cost <= SURE and (is_rarer or (count <= 3 and not parts)):
            return f"likely misreading of {nearest.word}"
        if parts:
            return f"compound: {' + '.join(parts)}"
        is_possible = len(word) > 5 and nearest.cost <= POSSIBLE and (3 * count <= nearest.count or count == 1)
        return f"likely misreading of {nearest.word}" if is_possible else ""

    def _inflected(self, word: str) -> str | None:
        return next((self._entries[base] for base in _bases(word) if base in self._entries), None)

    def _parts(self, word: str) -> list[str] | None:
        """The fewest known words that make it up, the last as long as can be. Short ones join too easily by chance."""

        @cache
        def split(start: int, most: int) -> list[str] | None:
            if start and (
                last := self._entries.get(word[start:]) or (len(word) - start > 5 and self._inflected(word[start:]))
            ):
                return [last]
            for end in range(start + SHORTEST_PART, len(word)) if most > 1 else ():
                first = self._entries.get(word[start:end]) or (
                    end - start > 3 and self._entries.get(word[start:end] + "e")
                )
                for link in LINKS if first else ():
                    if word.startswith(link, end) and (rest := split(end + len(link), most - 1)):
                        return [str(first), *filter(None, [link]), *rest]
            return None

        possible = (split(0, most) for most in range(2, min(5, (len(word) + 1) // 4 + 1)))
        return next(filter(None, possible), None) if len(word) <= LONGEST_WORD else None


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
