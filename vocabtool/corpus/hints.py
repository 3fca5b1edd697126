"""What a word that the vocabulary lacks looks like: an old spelling, an inflection or a compound.

The rules are for German and English. They only suggest; `decisions` weighs them.
"""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Strings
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
        *((f"^(.{{4,}}){end}$", r"\1") for end in ["n", "e", "en", "es", "er", "em", "ern", "ens"]),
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
    habit: F64  # from 0 to 1: how well other words bear out that the corpus spells so
    inflection_of: I64
    compound: list[str]  # its parts, or nothing


class Variants(NamedTuple):
    """Other ways to write some words."""

    words: I64  # the position of the word that each comes from
    keys: Strings
    rules: I64  # the number of the last rule that made each; -1 for a word as it was


def language_of(words: Strings, counts: I64) -> Language:
    def tokens(language: Language) -> int:
        return counts[arrays.among(words, arrays.strings(language.commonest_words))].sum()

    return max([GERMAN, ENGLISH], key=tokens)


def hints_for(words: Strings, index: Index, language: Language) -> Hints:
    as_written = Variants(
        np.arange(len(words)), plain_spellings(keys(words)), np.full(len(words), -1)
    )
    spellings = as_written
    for number, rule in enumerate(language.spellings):  # one word may need several
        spellings = _joined([spellings, _rewritten(spellings, rule, number)])
    bases = _joined([_rewritten(spellings, rule, 0) for rule in language.inflections])

    entries = index.find(arrays.concat([spellings.keys, bases.keys]))
    spelled, inflected = np.split(entries, [len(spellings.words)])
    # A name such as Denner is no inflection of denn.
    has_capital = arrays.matches(words, r"^\p{Lu}")[bases.words]
    is_small_entry = np.append(index.words.capitals, 0)[inflected] == 0
    if language is GERMAN:
        inflected[has_capital & is_small_entry] = -1

    rules = _first_found(len(words), spellings.words, spelled, spellings.rules)
    words_by_rule = np.bincount(rules + 1, minlength=1)[rules + 1]
    return Hints(
        spelling_of=_first_found(len(words), spellings.words, spelled, spelled),
        habit=words_by_rule / (words_by_rule + 0.5),
        inflection_of=_first_found(len(words), bases.words, inflected, inflected),
        compound=_compounds(len(words), spellings, index),
    )


def _rewritten(variants: Variants, rule: Rule, number: int) -> Variants:
    """Those that the rule changes."""
    rewritten = pc.replace_substring_regex(variants.keys, *rule)
    changed = ~arrays.equal(rewritten, variants.keys)
    words = variants.words[changed]
    return Variants(words, arrays.pick(rewritten, changed), np.full(len(words), number))


def _joined(parts: list[Variants]) -> Variants:
    words, texts, rules = zip(*parts, strict=True)
    return Variants(np.concatenate(words), arrays.concat(texts), np.concatenate(rules))


def _first_found(count: int, words: I64, entries: I64, values: I64) -> I64:
    """For each of so many words, the value of its first variant that is an entry; or -1."""
    found = np.flatnonzero(entries >= 0)[::-1]  # written backwards, the first wins
    result = np.full(count, -1)
    result[words[found]] = values[found]
    return result


def _compounds(count: int, spellings: Variants, index: Index) -> list[str]:
    terms = index.terms
    all_parts = Compounds(index.keys, terms.rejected).parts(spellings.keys)
    chosen: dict[int, list[str]] = {}
    for word, parts in zip(spellings.words.tolist(), all_parts, strict=True):
        members = [part for part in parts if part not in LINKS]
        if parts and LETTERS_PER_MEMBER * len(members) <= len("".join(parts)) + 1:
            chosen.setdefault(word, parts)

    # The members as the vocabulary writes them.
    members = list({part for parts in chosen.values() for part in parts if part not in LINKS})
    written = index.written(index.find(arrays.strings(members))).to_pylist()
    names = dict(zip(members, written, strict=True))
    return [
        " + ".join(names.get(part, part) for part in chosen.get(word, [])) for word in range(count)
    ]
