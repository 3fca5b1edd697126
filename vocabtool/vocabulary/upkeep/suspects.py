"""Entries that look wrong, and that only a person can judge.

Each function gives the problems as a Series, by the position of the row.
"""

import re
from typing import NamedTuple

import pandas as pd

from vocabtool.errors import quoted
from vocabtool.files import frames
from vocabtool.spelling.typography import plain_spellings
from vocabtool.vocabulary.columns import bad_flags
from vocabtool.vocabulary.series import first_positions, for_series, is_in, text_series
from vocabtool.vocabulary.storage.stored import Stored

LOOK_LATIN = r"[\p{Cyrillic}ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοι]"  # not α, μ or Ω, which technical terms use
MIXED_SCRIPTS = rf"\p{{Latin}}\pM*{LOOK_LATIN}|{LOOK_LATIN}\pM*\p{{Latin}}"
ODD_DIGITS = r"\pL\p{Ll}[01]\p{Ll}{2}|\p{Ll}{2}[01]\p{Ll}|^0\p{Ll}{3}|\dO\d"

# Short words often differ from a real one by rn for m: corn, Dornen, burned. Nothing tells them
# from misreadings, unless the rn stands where a language would not put it: rnotor, Purnpe.
VOWEL = "(?i:[aeiouyäöüàâéèêô])"
ENDINGS = r"(ed|ing)?('?s)?$"
SHORT_WORD = 6  # letters, without those endings
ODD_RN = re.compile(rf"(?<!{VOWEL})rn|rn(?!{VOWEL}|'?s|\b)")


class Confusion(NamedTuple):
    seen: str  # what OCR writes
    meant: list[str]
    where: str  # a pattern for the words in which that is worth a look


CONFUSIONS = [
    Confusion("rn", ["m"], "rn"),
    Confusion("1", ["l", "i"], r"\pL1|1\pL"),
    Confusion("0", ["o"], r"\pL0|0\pL"),
    Confusion("I", ["l"], r"\p{Ll}I|\pLI\p{Ll}"),
    Confusion("^l", ["I"], "^l[b-df-hj-np-tv-z]."),  # not lb or lx
    Confusion("O", ["0"], r"\dO|O\d"),
    Confusion("[Bβ]", ["ß"], r"\pL[aeiouäöü][Bβ]"),
]


def mixed_scripts(words: pd.Series) -> pd.Series:
    mixed = words.index[words.str.contains(MIXED_SCRIPTS)]
    return pd.Series("it mixes Latin letters with Cyrillic or Greek ones.", mixed)


def likely_misreadings(vocabulary: Stored, words: pd.Series) -> pd.Series:
    """Words that are another entry once a confusion is undone, or that have digits for letters."""
    problems = []
    for confusion in CONFUSIONS:
        candidates = words[words.str.contains(confusion.where)]
        readings = candidates.map(lambda word, confusion=confusion: _readings(word, confusion))
        readings = readings.explode().dropna()
        twins = vocabulary.find(vocabulary.keys_of(readings))
        twins = twins[(twins >= 0) & (twins != twins.index)]
        texts = [
            f"it differs from {quoted(twin)} only in letters that OCR confuses."
            for twin in words[twins]
        ]
        problems.append(text_series(texts, twins.index))
    odd = words.index[words.str.contains(ODD_DIGITS)]
    problems.append(pd.Series("it has a 1, 0 or O where OCR puts one for l, o or 0.", odd))
    found = pd.concat(problems)
    return found[~found.index.duplicated()].sort_index()


def _readings(word: str, confusion: Confusion) -> list[str]:
    """With the confusion undone in one place, or in all."""
    places = list(re.finditer(confusion.seen, word))
    if confusion.seen == "rn":
        places = [place for place in places if _may_be_an_m(word, place.start())]
    readings = []
    for meant in confusion.meant:
        readings += [word[: place.start()] + meant + word[place.end() :] for place in places]
        if len(places) > 1:
            readings.append(re.sub(confusion.seen, meant, word))
    return readings


def _may_be_an_m(word: str, start: int) -> bool:
    """Whether the rn that starts there is worth a look."""
    if word[start - 1 :] == "ern":  # grammar: ändern beside anderem
        return False
    stem = re.sub(ENDINGS, "", word)
    return len(stem) > SHORT_WORD or bool(ODD_RN.match(word, start))


def typographic_twins(vocabulary: Stored, words: pd.Series) -> pd.Series:
    """Words that differ from another entry only by a ligature, a curly apostrophe or the like."""
    keys = vocabulary.keys_of(words)
    plain_keys = vocabulary.keys_of(for_series(plain_spellings)(words))
    is_printed = plain_keys != keys
    if not is_printed.any():
        return text_series([])
    # With the plain words first, each group's first is the plain one if there is one.
    in_order = pd.concat([plain_keys[~is_printed], plain_keys[is_printed]])
    twins = pd.Series(in_order.index[first_positions(in_order)], in_order.index)[is_printed]
    twins = twins[keys[twins].to_numpy() != keys[twins.index].to_numpy()]
    problems = [f"it differs from {quoted(twin)} only in typography." for twin in words[twins]]
    return text_series(problems, twins.index)


def bad_shorten_cells(vocabulary: Stored) -> pd.Series:
    flags = bad_flags(vocabulary.column("shorten"))
    return flags.map(lambda flag: f"shorten is {quoted(flag)}, not keep or drop.")


def clashing_misreadings(vocabulary: Stored) -> pd.Series:
    misreadings = frames.as_series(*vocabulary.list_items("misreadings"))
    if misreadings.empty:
        return misreadings
    keys = vocabulary.keys_of(misreadings)
    form_keys = vocabulary.keys_of(frames.as_series(*vocabulary.forms))
    causes = pd.Series("", keys.index)
    causes[keys.index[first_positions(keys)] != keys.index] = "listed for another entry too"
    causes[is_in(keys, form_keys).to_numpy()] = "a form too"
    causes[(vocabulary.find(keys) >= 0).to_numpy()] = "an entry too"
    clashes = (causes != "").to_numpy()
    problems = [
        f"its misreading {quoted(misreading)} is {cause}."
        for misreading, cause in zip(misreadings[clashes], causes[clashes], strict=True)
    ]
    return text_series(problems, keys.index[clashes])
