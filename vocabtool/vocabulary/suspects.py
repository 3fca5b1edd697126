"""Entries that look wrong, and that only a person can judge."""

import re
from collections.abc import Iterator

import numpy as np

from vocabtool.errors import quoted
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.vocabulary.contents import Contents, are_bad_flags

LOOK_LATIN = (
    r"[\p{Cyrillic}ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοι]"  # not α, μ or Ω, which technical terms use on purpose
)
MIXED_SCRIPTS = rf"\p{{Latin}}\pM*{LOOK_LATIN}|{LOOK_LATIN}\pM*\p{{Latin}}"

# What OCR writes, and what may have been meant. Such a word is flagged if the other reading is an entry.
CONFUSIONS = {
    "rn": ["m"],
    "1": ["l", "i"],
    "0": ["o"],
    "I": ["l"],
    "^l": ["I"],
    "O": ["0"],
}
_PLACES = {
    "1": r"\pL1|1\pL",
    "0": r"\pL0|0\pL",
    "I": r"\p{Ll}I|\pLI\p{Ll}",
    "^l": "^l[b-df-hj-np-tv-z]",
    "O": r"\dO|O\d",
}
ODD_ANYWAY = r"\pL\p{Ll}[01]\p{Ll}{2}|\p{Ll}{2}[01]\p{Ll}|^0\p{Ll}{3}|\dO\d"


def mixed_scripts(words: Strings) -> Iterator[tuple[int, str]]:
    for row in np.flatnonzero(arrays.matches(words, MIXED_SCRIPTS)).tolist():
        yield row, "it mixes Latin letters with Cyrillic or Greek ones."


def likely_misreadings(contents: Contents, words: Strings) -> Iterator[tuple[int, str]]:
    found: dict[int, str] = {}
    for seen, meant in CONFUSIONS.items():
        at = np.flatnonzero(arrays.matches(words, _PLACES.get(seen, seen)))
        rows, readings = [], []
        for row, word in zip(at.tolist(), arrays.pick(words, at).to_pylist(), strict=True):
            for reading in _readings(word, seen, meant):
                rows.append(row)
                readings.append(reading)
        others = arrays.strings(readings)
        twins = contents.find(contents.settings.identities(others))
        for index in np.flatnonzero((twins >= 0) & (twins != rows)).tolist():
            twin = quoted(words[int(twins[index])].as_py())
            found.setdefault(
                rows[index], f"it differs from {twin} only in letters that OCR confuses."
            )
    for row in np.flatnonzero(arrays.matches(words, ODD_ANYWAY)).tolist():
        found.setdefault(row, "it has a 1, 0 or O where OCR puts one for l, o or 0.")
    yield from sorted(found.items())


def _readings(word: str, seen: str, meant: list[str]) -> set[str]:
    """With one confusion undone, or all of them. A final -ern beside -em is grammar: ändern, anderem."""
    places = [
        place
        for place in re.finditer(seen, word)
        if not (seen == "rn" and word[place.start() - 1 :] == "ern")
    ]
    single = {
        word[: place.start()] + text + word[place.end() :] for place in places for text in meant
    }
    return single | {re.sub(seen, text, word) for text in meant if len(places) > 1}


def bad_flags(contents: Contents) -> Iterator[tuple[int, str]]:
    flags = contents.column("shorten")
    for row in np.flatnonzero(are_bad_flags(flags)).tolist():
        yield row, f"shorten is {quoted(flags[row].as_py())}, not keep or drop."


def clashing_misreadings(contents: Contents) -> Iterator[tuple[int, str]]:
    items, rows = contents.items("misreadings")
    forms = contents.settings.identities(items)
    is_entry = contents.find(forms) >= 0
    for at in np.flatnonzero(is_entry | (rows[arrays.first_positions(forms)] != rows)).tolist():
        cause = "an entry too" if is_entry[at] else "listed for another entry too"
        yield int(rows[at]), f"its misreading {quoted(items[at].as_py())} is {cause}."
