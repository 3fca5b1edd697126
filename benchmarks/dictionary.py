"""How well a vocabulary from a Hunspell dictionary agrees with Hunspell itself on real text.

    python benchmarks/dictionary.py /usr/share/hunspell/de_DE.dic TEXTS

TEXTS has a text a line. Tokens are its runs of letters, each judged alone: Hunspell accepts any
number, and a vocabulary has none.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import vocabtool as vt


def accepted(dictionary, words):
    """Those of the words that Hunspell accepts."""
    done = subprocess.run(
        ["hunspell", "-i", "utf-8", "-d", dictionary.with_suffix(""), "-G"],
        input="\n".join(words),
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return set(done.stdout.split()) & set(words)


def staying(vocabulary, words):
    shortened = vt.Tfidf(vocabulary).fit(words).shorten(words, threshold=-1)
    return {word for word, text in zip(words, shortened, strict=True) if text}


def main(dictionary, texts):
    counts = Counter(re.findall(r"[^\W\d_]+", texts.read_text(encoding="utf-8")))
    words = list(counts)
    good = accepted(dictionary, words)
    capitals = {word: {word.lower(), word.capitalize(), word.upper()} for word in words}
    good_somehow = good | accepted(dictionary, set().union(*capitals.values()))
    refused = {word for word in words if not good_somehow & {word, *capitals[word]}}

    def report(name, kept):
        stay = sum(counts[word] for word in kept & good) / sum(counts[word] for word in good)
        wrong = sum(counts[word] for word in kept & refused) / sum(counts[word] for word in kept)
        print(f"{name:22} {stay:.2%} of the accepted stay; {wrong:.2%} of those kept are refused")

    print(f"{counts.total():,} tokens")
    report("the .dic itself", staying(dictionary, words))
    with tempfile.TemporaryDirectory() as folder:
        vocabulary = vt.Vocabulary(Path(folder, "words.csv"))
        vocabulary.extend(dictionary)
        report("after extend", staying(vocabulary, words))
        export = Path(folder, "export.dic")
        vocabulary.export(export)
        report("Hunspell, our export", accepted(export, words))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
