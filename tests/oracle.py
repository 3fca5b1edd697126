"""TF-IDF in plain Python, written from the definitions. The engine is held to it."""

import math
import re
import string
import unicodedata
from collections import Counter
from itertools import pairwise

JOINERS = "\u200c\u200d\u00ad"


def key(word):
    visible = re.sub("[\u00ad\u200b\u2060\ufeff]", "", word)
    cleaned = unicodedata.normalize("NFC", " ".join(visible.split()))
    return unicodedata.normalize("NFC", cleaned.lower())


def plain(word):
    word = re.sub("[‘’ʼ]", "'", re.sub("[\u2010\u2011⸗]", "-", word))
    word = re.sub("[ﬀ-ﬆĲĳſ]", lambda found: unicodedata.normalize("NFKC", found[0]), word)
    word = re.sub("\u0308*\u0364[\u0308\u0364]*", "\u0308", unicodedata.normalize("NFD", word))
    word = re.sub("[\ufe0e\ufe0f]", "", word.replace("ꝛ", "r"))
    return unicodedata.normalize("NFC", word)


def term_of(token, entries=()):
    """The entry with its key, or the first with its plain spelling, or else that spelling."""
    if key(token) in entries:
        return key(token)
    typed = plain(key(token))
    if typed in entries:
        return typed
    return next((entry for entry in entries if plain(entry) == typed), typed)


def rejoined(text, entries=()):
    """With the words that are divided at a line's end put together."""
    typed = set(map(plain, entries))
    classes = "".join("t" if inside else " " for inside in token_characters(text))
    pieces = []
    done = 0
    for left, right in pairwise(re.finditer("t+", classes)):
        before = text[left.start() : left.end()]
        after = text[right.start() : right.end()]
        gap = text[left.end() : right.start()]
        pieces += [text[done : left.end()], gap_between(before, gap, after, typed)]
        done = right.start()
    return "".join(pieces) + text[done:]


def gap_between(before, gap, after, entries):
    hyphen = "[-\u2010\u2011⸗¬\u00ad]"
    line_break = "[ \t\u00a0\f]*\r?\n[ \t\u00a0\f]*"
    left, right = cases(before), cases(after)
    in_capitals = left.endswith("AA") and right.startswith("AA")
    is_known = (right[0] == "a" or in_capitals) and plain(key(before + after)) in entries
    if is_known and re.fullmatch(f"({hyphen}|[—–=]){{1,2}}{line_break}", gap):
        return ""
    if not re.fullmatch(hyphen + line_break, gap):
        return gap
    pair = re.escape(plain(key(f"{before}-{after}")))
    if any(re.search(rf"(?<!\w){pair}(?!\w)", entry) for entry in entries):
        return "-"
    in_small_letters = left.endswith(("aa", "Aa")) and right[0] == "a"
    is_conjunction = key(after) in ("und", "u", "oder", "bis", "and", "or", "to")  # and more
    return "" if (in_small_letters or in_capitals) and not is_conjunction else gap


def cases(token):
    """A for each capital, a for each other letter, and 0 for the rest, but for marks."""
    names = {"Lu": "A", "Ll": "a", "Lo": "a"}
    categories = map(unicodedata.category, token)
    return "".join(names.get(category, "0") for category in categories if category[0] != "M")


def character_class(character):
    if character in JOINERS:
        return "j"
    if unicodedata.category(character)[0] == "M":
        return "m"
    if character == "_" or unicodedata.category(character)[0] in "LN":
        return "t"
    return " "


def token_characters(text):
    """For each character, whether it is in a token. Marks follow, and joiners stand inside."""
    classes = "".join(map(character_class, text))
    classes = re.sub("t([tmj]*[tm])?", lambda run: "t" * len(run[0]), classes)
    return [kind == "t" for kind in classes]


def tokens(text, tokenizer="words", phrases=()):
    if tokenizer == "sklearn":
        return re.findall(r"\b\w\w+\b", text.lower())
    if tokenizer == "keras":
        separators = string.punctuation.replace("'", "") + "\t\n"
        spaced = text.lower().translate(dict.fromkeys(map(ord, separators), " "))
        return [token for token in spaced.split(" ") if token]

    text = rejoined(text, phrases)
    phrases = set(map(plain, phrases))
    inside = token_characters(text)
    found = []
    at = 0
    while at < len(text):
        end = max(phrase_ends(text, inside, at, phrases), default=at)
        if end == at:
            while end < len(text) and inside[end]:
                end += 1
        if end > at:
            found.append(" ".join(text[at:end].split()))
        at = max(end, at + 1)
    return found


def phrase_ends(text, inside, start, phrases):
    """Where the phrases that start here end. None ends within a token, or has blanks at an end."""
    if not phrases or not plain(key(text[start])):
        return
    for end in range(start + 1, len(text) + 1):
        cuts_token = end < len(text) and inside[end - 1] and inside[end]
        is_listed = plain(key(text[start:end])) in phrases
        if is_listed and not cuts_token and key(text[end - 1]):
            yield end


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
    df = Counter(term for text in texts for term in set(text))
    mean = sum(map(len, texts)) / max(len(texts), 1)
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
    entries = [key(word) for word in vocabulary or ()]
    written = [tokens(text, phrases=entries) for text in texts]
    terms = [[term_of(token, entries) for token in text] for text in written]
    rows = scores(terms, known=vocabulary and entries)
    result = []
    for text, row in zip(written, rows, strict=True):
        if top:
            stay = sorted(row, key=row.get, reverse=True)[:top]
        else:
            stay = [term for term in row if row[term] > threshold]
        result.append(" ".join(token for token in text if term_of(token, entries) in stay))
    return result


def ranks(text, fitted, labels=None, known=None):
    """The rank of each token of a text, given the fitted ones. All are lists of terms."""
    n = len(fitted)
    df = Counter(term for other in fitted for term in set(other))
    count = Counter(term for other in fitted for term in other)
    early = Counter()
    for other in fitted:
        for term in set(other):
            early[term] += 4096 * 4 // (4 + other.index(term)) / 4096
    mean_early = early.total() / max(df.total(), 1)

    result = []
    for position, term in enumerate(text):
        if term not in df or (known is not None and term not in known):
            result.append(None)
            continue
        score = TF["default"](text.count(term), 0, 0) * IDF["default"](df[term], n)
        focus = ((early[term] + 5 * mean_early) / ((df[term] + 5) * mean_early)) ** 1.5
        focus *= 1 + 8 * 4 / (4 + text.index(term))
        j = text[: position + 1].count(term)
        if labels:
            weight = (divergence(term, fitted, labels) + 1e-6) / j**3
        else:
            weight = df[term] / (df[term] + 1.5 * n**0.25) / j**2
            residual = math.log2(n / df[term]) + math.log2(1 - math.exp(-count[term] / n))
            focus *= math.log((n + 1) / df[term]) * math.sqrt(0.5 + max(residual, 0))
        result.append(score * weight * focus ** (1 / (1 + (len(text) / 300) ** 4)))
    return result


def divergence(term, fitted, labels):
    pairs = list(zip(fitted, labels, strict=True))
    usual = Counter(label for text, label in pairs for _ in set(text))
    own = Counter(label for text, label in pairs if term in text)
    total = 0
    for label in usual:
        expected = usual[label] / usual.total()
        found = (own[label] + 10 * expected) / (own.total() + 10)
        total += found * math.log(found / expected)
    return total


def within_budget(text, fitted, budget, labels=None, known=None, protected=()):
    """The tokens that stay, in order."""
    values = ranks(text, fitted, labels, known)
    stay = [at for at, term in enumerate(text) if term in protected]
    others = [at for at, value in enumerate(values) if value is not None and at not in stay]
    others.sort(key=lambda at: -values[at])
    stay += others[: max(budget - len(stay), 0)]
    return [text[at] for at in sorted(stay)]
