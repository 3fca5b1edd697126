"""Nearest vocabulary word without the product. Prints query,word for each query.

usage: suggest.py symspell|rapidfuzz WORDLIST QUERIES      both files hold one word a line
"""

import sys
from pathlib import Path


def symspell(words, queries):
    from symspellpy import SymSpell, Verbosity

    index = SymSpell(max_dictionary_edit_distance=2)
    for word in words:
        index.create_dictionary_entry(word, 1)
    for query in queries:
        yield next((found.term for found in index.lookup(query, Verbosity.TOP)), "")


def rapidfuzz(words, queries):
    """Edit distance to every word, on every core."""
    import numpy as np
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    for at in range(0, len(queries), 500):
        distances = cdist(
            queries[at : at + 500], words, scorer=Levenshtein.distance, dtype=np.uint8, workers=-1
        )
        yield from (words[best] for best in distances.argmin(axis=1))


if __name__ == "__main__":
    words, queries = (Path(path).read_text().lower().split() for path in sys.argv[2:4])
    for query, word in zip(queries, globals()[sys.argv[1]](list(dict.fromkeys(words)), queries)):
        print(query, word, sep=",")
