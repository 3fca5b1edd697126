"""How well real OCR is read, against its ground truth and beside SymSpell. Prints a Markdown table.

usage: ocr.py WORDLIST CORPUS.jsonl...      a record has the fields text and truth

right first   of the non-words that stand for one listed word, the share whose first suggestion is
              that word. SymSpell gets the word counts of the corpus.
lost, wrong   for 100 true words, those that a text lacks, and those that it has in excess: as
              scanned, after `shorten --threshold 0`, and after the same with `scan --decide` and
              `extend` before it, and no person deciding anything.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from measure import row
from rapidfuzz.distance import Levenshtein
from symspellpy import SymSpell, Verbosity

import vocabtool as vt

OLD_LETTERS = {"ß": "ss", "ſ": "s", "æ": "ae", "œ": "oe", "ꝛ": "r", "ﬁ": "fi", "ﬂ": "fl"}
OLD_LETTERS |= {"a\u0364": "ä", "o\u0364": "ö", "u\u0364": "ü"}


def tokens(text):
    return re.findall(r"[\w\u0300-\u036f]+", text)


def fold(word):
    """Old and new ways to write a letter are not told apart."""
    word = word.lower()
    for old, new in OLD_LETTERS.items():
        word = word.replace(old, new)
    return word


def misreadings(text, truth, known):
    seen = tokens(text)
    meant = tokens(truth)
    for step in Levenshtein.opcodes([*map(fold, seen)], [*map(fold, meant)]):
        if step.tag != "replace":
            continue
        queries = seen[step.src_start : step.src_end]
        for query, word in zip(queries, meant[step.dest_start : step.dest_end], strict=False):
            is_near = Levenshtein.distance(fold(query), fold(word)) <= len(word) / 2
            is_fragment = len(query) < len(word) - 1 and fold(query) in fold(word)
            is_non_word = len(query) > 1 and fold(query) not in known
            if is_near and not is_fragment and is_non_word and fold(word) in known:
                yield query, word


def by_symspell(words, texts, queries):
    counts = Counter(token.lower() for text in texts for token in tokens(text))
    index = SymSpell(max_dictionary_edit_distance=2)
    for word in dict.fromkeys(map(str.lower, words)):
        index.create_dictionary_entry(word, 1 + counts[word])
    lookups = {query: index.lookup(query.lower(), Verbosity.TOP) for query in queries}
    return {query: found[0].term for query, found in lookups.items() if found}


def lost_and_wrong(truths, texts):
    def bag(text):
        return Counter(word for word in map(fold, tokens(text)) if word.isalpha() and len(word) > 1)

    pairs = [(bag(truth), bag(text)) for truth, text in zip(truths, texts, strict=True)]
    total = sum(true.total() for true, _ in pairs)
    lost = sum((true - got).total() for true, got in pairs)
    wrong = sum((got - true).total() for true, got in pairs)
    return f"{100 * lost / total:.1f}, {100 * wrong / total:.1f}"


def measure(word_list, corpus, vocabulary):
    records = [json.loads(line) for line in corpus.read_text(encoding="utf-8").split("\n") if line]
    texts = [record["text"] for record in records]
    truths = [record["truth"] for record in records]
    words = word_list.read_text(encoding="utf-8").split()
    known = set(map(fold, words))
    pairs = [pair for both in zip(texts, truths, strict=True) for pair in misreadings(*both, known)]
    queries = sorted({query for query, _ in pairs})

    def right(found):
        hits = sum(fold(found.get(query, "")) == fold(word) for query, word in pairs)
        return f"{hits / len(pairs):.1%}"

    def suggested(corpus):
        table = vt.suggest(vocabulary, queries, top=1, corpus=corpus).to_pandas()
        return dict(zip(table["query"], table["word"], strict=True))

    def shortened():
        return lost_and_wrong(truths, vt.Tfidf(vocabulary).fit(texts).shorten(threshold=0))

    vocabulary.extend(word_list)
    figures = [len(pairs), right(suggested(texts)), right(suggested(None))]
    figures += [
        right(by_symspell(words, texts, queries)),
        lost_and_wrong(truths, texts),
        shortened(),
    ]
    vocabulary.extend(vt.scan(texts, vocabulary, limit=100_000, decide=True).to_pandas())
    return [*figures, shortened()]


if __name__ == "__main__":
    right_first = ["--corpus", "without", "SymSpell"]
    row("corpus", "misreadings", *right_first, "as scanned", "shortened", "after --decide")
    row(*["---"] * 8)
    for path in map(Path, sys.argv[2:]):
        with tempfile.TemporaryDirectory() as folder:
            row(path.stem, *measure(Path(sys.argv[1]), path, vt.Vocabulary(Path(folder, "v.csv"))))
