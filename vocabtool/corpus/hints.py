"""What a word that the vocabulary lacks looks like: an inflection, a compound, or a misreading."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.tfidf.model import Model, at

# German and English.
ENDINGS = ["s", "n", "e", "en", "es", "er", "em", "ern", "ens", "nen", "ed", "ing"]
LINKS = ["s", "es", "n", "en"]  # between the members of a compound
SHORTEST_MEMBER = 3
MOST_MEMBERS = 4
LONGEST_COMPOUND = 60
DETOUR = 1.0  # what a link, a dropped e, an ending or a very short member takes from a merit
# The costs of a misreading, in nats.
SURE = 6.5
POSSIBLE = 11.0


class Nearest(NamedTuple):
    """The entry that a word is most easily a misreading of."""

    word: str
    cost: float
    occurrences: int  # in the corpus


class KnownWord(NamedTuple):
    word: str  # as the vocabulary spells it
    merit: float  # grows with its count in the corpus


class Compound(NamedTuple):
    """One way to read a word as entries. The better of two compares as greater."""

    merit: float
    pieces: list[str]  # the members, and the links between them


class Hints:
    def __init__(self, model: Model, words: list[str]) -> None:
        """All that may be asked of the vocabulary about these words is looked up at once."""
        lookup = model.lookup
        statistics = model.statistics
        wanted = list({piece for word in words for piece in _pieces(word.lower())})
        if lookup.case_sensitive:
            wanted += [piece.capitalize() for piece in wanted]
        pieces = arrays.strings(wanted)
        rows = lookup.entries(pieces)
        known = arrays.pick(pieces, rows >= 0)
        spellings = arrays.pick(lookup.vocabulary.words, rows[rows >= 0]).to_pylist()
        merits = np.log1p(at(statistics.count, statistics.index.find(known))).tolist()
        self._known = {
            piece.lower(): KnownWord(spelling, merit)
            for piece, spelling, merit in zip(known.to_pylist(), spellings, merits, strict=True)
        }

    def of(self, word: str, count: int, nearest: Nearest) -> str:
        """The hint for one of the words, which the corpus has so many times. It may be blank."""
        word = word.lower()
        if base := self._base(word):
            return f"inflection of {base.word}"
        compound = self._best_compound(word)
        misreading = f"likely misreading of {nearest.word}"

        # A misreading is rarer than the word that it stands for.
        is_rare = count < nearest.occurrences or (count <= 3 and not compound)
        if len(word) > 3 and nearest.cost <= SURE and is_rare:
            return misreading
        if compound:
            return f"compound: {' + '.join(compound.pieces)}"
        is_very_rare = 3 * count <= nearest.occurrences or count == 1
        if len(word) > 5 and nearest.cost <= POSSIBLE and is_very_rare:
            return misreading
        return ""

    def _base(self, word: str) -> KnownWord | None:
        """The entry of which this is an inflection."""
        for base in _possible_bases(word):
            if base in self._known:
                return self._known[base]
        return None

    def _best_compound(self, word: str) -> Compound | None:
        """The fewest known words that make it up, and of those the commonest."""
        if len(word) > LONGEST_COMPOUND:
            return None
        # Short words join easily by chance, so the members need about four letters each.
        most = min(MOST_MEMBERS, (len(word) + 1) // 4)
        for members in range(2, most + 1):
            if best := max(self._compounds(word, members), default=None):
                return best
        return None

    def _compounds(self, word: str, members: int) -> Iterator[Compound]:
        """Each way to read the word as so many entries."""
        if members == 1:
            yield from self._last_members(word)
            return
        for entry, link, rest, detours in self._first_members(word):
            start = [entry.word, link] if link else [entry.word]
            for end in self._compounds(rest, members - 1):
                yield Compound(entry.merit + end.merit - DETOUR * detours, start + end.pieces)

    def _last_members(self, word: str) -> Iterator[Compound]:
        if entry := self._known.get(word):
            yield Compound(entry.merit, [entry.word])
        elif len(word) > 5 and (base := self._base(word)):
            yield Compound(base.merit - DETOUR, [base.word])

    def _first_members(self, word: str) -> Iterator[tuple[KnownWord, str, str, int]]:
        """Each entry that can start the word, with its link, the rest, and the detours taken."""
        for end in range(SHORTEST_MEMBER, len(word)):
            start = word[:end]
            rest = word[end:]
            if entry := self._known.get(start):
                detours = 1 if end == SHORTEST_MEMBER else 0
                yield entry, "", rest, detours
                for link in LINKS:
                    # No link is needed where the entry and the link are an entry together.
                    is_needed = link == "s" or start + link not in self._known
                    if is_needed and rest.startswith(link):
                        yield entry, link, rest.removeprefix(link), detours + 1
            elif end > SHORTEST_MEMBER and start + "e" in self._known:  # Zell-bereich
                yield self._known[start + "e"], "", rest, 1


def _possible_bases(word: str) -> Iterator[str]:
    for ending in ENDINGS:
        if not word.endswith(ending):
            continue
        stem = word.removesuffix(ending)
        shortest = 3 if ending == "s" else 4
        if len(stem) >= shortest:
            yield stem
        if len(stem) > 5:
            yield from (stem + other for other in ("e", "en") if other != ending)


def _pieces(word: str) -> Iterator[str]:
    """Every string that `Hints` may look up for this word."""
    if len(word) > LONGEST_COMPOUND:
        return
    for start in [0, *range(SHORTEST_MEMBER, len(word))]:
        yield from _possible_bases(word[start:])
        for end in range(start + SHORTEST_MEMBER, len(word) + 1):
            yield word[start:end]
            yield word[start:end] + "e"
