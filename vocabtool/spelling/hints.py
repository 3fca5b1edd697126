"""What a word that the vocabulary lacks looks like: an old spelling, an inflection or a compound.

The rules are for German and English. They only suggest, and `explanations` weighs them.
"""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.spelling.compounds import LINKS, Compounds
from vocabtool.spelling.index import Index
from vocabtool.spelling.typography import plain_spellings
from vocabtool.words import keys

Rule = tuple[str, str]  # a pattern, and what replaces it


class Language(NamedTuple):
    commonest_words: list[str]
    spellings: list[Rule]  # from an old or regional one to today's
    inflections: list[Rule]  # from a form to its word


GERMAN = Language(
    commonest_words=["der", "die", "das", "und"],
    spellings=[
        ("th", "t"),  # Theil
        ("ey", "ei"),  # seyn
        ("ß", "ss"),  # daß
        ("ss", "ß"),  # gross
        ("ni(ß|ss)$", "nis"),
        ("c([^hk])", r"k\1"),  # direct
        ("c([eiä])", r"z\1"),  # Medicin
        ("(...)ir(en|t|e|ung)", r"\1ier\2"),  # citirt
        ("^ae", "ä"),
        ("^oe", "ö"),
        ("^ue", "ü"),
        ("([fgh])ie(b[st]|ng)", r"\1i\2"),  # giebt
        ("dt", "t"),  # todt
        ("ph", "f"),
        ("aa", "a"),  # Waare
    ],
    inflections=[
        ("^(.{3,})s$", r"\1"),
        ("^(.{4,})[ne]$", r"\1"),
        ("^(.{4,})(en|es|ens|ern)$", r"\1"),
        ("^(.{4,})e[rm]$", r"\1"),
        ("innen$", "in"),
        *((r"^(.{6,})e[nrsm]?$", rf"\1{end}") for end in ["e", "en"]),
    ],
)
ENGLISH = Language(
    commonest_words=["the", "and", "of", "to"],
    spellings=[
        ("(...)our", r"\1or"),  # colour
        ("(...)is(e|ing|at)", r"\1iz\2"),
        ("(...)re(s?)$", r"\1er\2"),  # centre
        ("(...)ll(ed|ing|er)", r"\1l\2"),
    ],
    inflections=[
        ("^(.{2,}[^s])s$", r"\1"),
        ("(..)ie[sd]$", r"\1y"),
        ("(s|x|ch|sh)es$", r"\1"),
        *((r"^(.{4,})(ed|ing)$", rf"\1{end}") for end in ["", "e"]),
    ],
)
LETTERS_PER_MEMBER = 4  # about; shorter words join too easily by chance


class Hints(NamedTuple):
    """For each word. An entry is one of the index, or -1."""

    spelling_of: I64
    inflection_of: I64
    compound: Strings  # its parts, or nothing


class Variants(NamedTuple):
    """Other ways to write some words."""

    words: I64  # the position of the word that each comes from
    keys: Strings


def language_of(words: Strings, counts: I64) -> Language:
    def tokens(language: Language) -> int:
        return counts[arrays.among(words, arrays.strings(language.commonest_words))].sum()

    return max([GERMAN, ENGLISH], key=tokens)


class Hinter:
    def __init__(self, index: Index, language: Language) -> None:
        self._index = index
        self._language = language
        self._compounds = Compounds(index.keys, index.terms.rejected)

    def hints(self, words: Strings) -> Hints:
        as_written = Variants(np.arange(len(words)), plain_spellings(keys(words)))
        spellings = as_written
        for rule in self._language.spellings:  # one word may need several
            spellings = _joined([spellings, _rewritten(spellings, rule)])
        bases = _joined([_rewritten(as_written, rule) for rule in self._language.inflections])

        entries = self._index.find(arrays.concat([spellings.keys, bases.keys]))
        spelled, inflected = np.split(entries, [len(spellings.words)])
        if self._language is GERMAN:
            # Denner is no inflection of denn, and Grazer none of Graz.
            is_small_entry = np.append(self._index.words.capitals, 0)[inflected] == 0
            inflected[arrays.matches(words, r"^\p{Lu}")[bases.words] & is_small_entry] = -1
            inflected[arrays.matches(words, r"^\p{Lu}.*e[rm]$")[bases.words]] = -1
        return Hints(
            spelling_of=_first_found(len(words), spellings.words, spelled),
            inflection_of=_first_found(len(words), bases.words, inflected),
            compound=self._as_compounds(len(words), spellings),
        )

    def _as_compounds(self, count: int, spellings: Variants) -> Strings:
        chosen: dict[int, list[str]] = {}
        all_parts = self._compounds.parts(spellings.keys)
        for word, parts in zip(spellings.words.tolist(), all_parts, strict=True):
            member_count = sum(part not in LINKS for part in parts)
            if parts and LETTERS_PER_MEMBER * member_count <= len("".join(parts)) + 1:
                chosen.setdefault(word, parts)

        # The members as the vocabulary writes them.
        members = list({part for parts in chosen.values() for part in parts} - set(LINKS))
        written = self._index.written(self._index.find(arrays.strings(members))).to_pylist()
        names = dict(zip(members, written, strict=True))
        named = ([names.get(part, part) for part in chosen.get(word, [])] for word in range(count))
        return arrays.strings(map(" + ".join, named))


def _rewritten(variants: Variants, rule: Rule) -> Variants:
    """Those that the rule changes."""
    rewritten = pc.replace_substring_regex(variants.keys, *rule)
    changed = ~arrays.equal(rewritten, variants.keys)
    return Variants(variants.words[changed], arrays.pick(rewritten, changed))


def _joined(parts: list[Variants]) -> Variants:
    words = np.concatenate([part.words for part in parts])
    return Variants(words, arrays.concat(part.keys for part in parts))


def _first_found(count: int, words: I64, entries: I64) -> I64:
    """For each of so many words, the entry of its first variant that has one; or -1."""
    found = np.flatnonzero(entries >= 0)[::-1]  # written backwards, the first wins
    result = np.full(count, -1)
    result[words[found]] = entries[found]
    return result
