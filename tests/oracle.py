"""TF-IDF in plain Python, written from the definitions. The engine is held to it."""

import math
import re
import string
import unicodedata
from collections import Counter
from itertools import groupby

JOINERS = "\u200c\u200d\u00ad"


def key(word):
    cleaned = unicodedata.normalize(
        "NFC", " ".join(re.sub("[\u00ad\u200b\u2060\ufeff]", "", word).split())
    )
    return unicodedata.normalize("NFC", cleaned.lower())


def token_characters(text):
    """For each character, whether it is in a token. A joiner is if it stands between two that are."""
    classes = "".join(
        "j" if c in JOINERS else "t" if c == "_" or unicodedata.category(c)[0] in "LMN" else " "
        for c in text
    )
    return [kind == "t" for kind in re.sub("(?<=t)j+(?=t)", lambda run: "t" * len(run[0]), classes)]


def tokens(text, tokenizer="words", phrases=()):
    if tokenizer == "sklearn":
        return re.findall(r"\b\w\w+\b", text.lower())
    if tokenizer == "keras":
        separators = string.punctuation.replace("'", "") + "\t\n"
        return [
            token
            for token in text.lower().translate(dict.fromkeys(map(ord, separators), " ")).split(" ")
            if token
        ]
    inside, found, at = token_characters(text), [], 0

    def is_border(place):
        return not (0 < place < len(text) and inside[place - 1] and inside[place])

    while at < len(text):
        ends = [
            end
            for end in range(at + 1, len(text) + 1)
            if is_border(end) and not text[end - 1].isspace()
        ]
        ends = (
            [end for end in ends if not text[at].isspace() and key(text[at:end]) in phrases]
            if phrases
            else []
        )
        size = max(ends) - at if ends else len(list(next(groupby(inside[at:]))[1])) * inside[at]
        found += [" ".join(text[at : at + size].split())] * bool(size)
        at += size or 1
    return found


TF = {
    "default": lambda c, length, mean: 1 + math.log(c),
    "sklearn": lambda c, length, mean: c,
    "textbook": lambda c, length, mean: c / length,
    "bm25": lambda c, length, mean: c / (c + 1.5 * (0.25 + 0.75 * length / mean)),
}
IDF = {
    "default": lambda df, n: math.log(1 + n / (df + 1)),
    "sklearn": lambda df, n: math.log((1 + n) / (df + 1)) + 1,
    "textbook": lambda df, n: math.log(n / df),
    "bm25": lambda df, n: math.log(1 + (n - df + 0.5) / (df + 0.5)),
}


def scores(texts, formula="default", known=None):
    """From lists of terms: for each text, its scored terms in order of first sight."""
    df, mean = (
        Counter(term for text in texts for term in set(text)),
        sum(map(len, texts)) / max(len(texts), 1),
    )
    result = []
    for text in texts:
        counted = {term: c for term, c in Counter(text).items() if known is None or term in known}
        row = {
            term: TF[formula](c, len(text), mean) * IDF[formula](df[term], len(texts))
            for term, c in counted.items()
        }
        norm = math.hypot(*row.values()) if formula == "sklearn" else 1
        result.append({term: value / (norm or 1) for term, value in row.items()})
    return result


def shorten(texts, threshold=None, top=None, vocabulary=None):
    known = vocabulary and set(map(key, vocabulary))
    written = [tokens(text, phrases=known or ()) for text in texts]
    result = []
    for text, row in zip(
        written, scores([[*map(key, text)] for text in written], known=known), strict=True
    ):
        stay = (
            sorted(row, key=row.get, reverse=True)[:top]
            if top
            else [term for term in row if row[term] > threshold]
        )
        result.append(" ".join(token for token in text if key(token) in stay))
    return result
