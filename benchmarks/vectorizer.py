"""Time `TfidfVectorizer` beside scikit-learn's in one process, and check that the matrices agree.

usage: vectorizer.py CORPUS [ROUNDS]
The corpus has a text on each line, or is Parquet with a column "text". The best round counts.
"""

import sys
import time
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

import vocabtool as vt

CASES = [
    {},
    {"ngram_range": (1, 2)},
    {"ngram_range": (1, 2), "stop_words": "english", "max_features": 20_000},
]


def timed(job, vectorizer):
    wall = time.perf_counter()
    cpu = time.process_time()
    result = job(vectorizer)
    return time.perf_counter() - wall, time.process_time() - cpu, result


def compare(name, job, ours, theirs, rounds):
    our_times = []
    their_times = []
    for _ in range(rounds):
        *our_time, our_matrix = timed(job, ours)
        *their_time, their_matrix = timed(job, theirs)
        assert (our_matrix != their_matrix).nnz == 0
        our_times.append(our_time)
        their_times.append(their_time)
    print(name)
    for at, clock in enumerate(["wall", "CPU"]):
        our_best = min(times[at] for times in our_times)
        their_best = min(times[at] for times in their_times)
        print(
            f"  {clock}: {our_best:.3f} s against {their_best:.3f} s, {their_best / our_best:.2f}x"
        )


def main(path, rounds):
    if path.suffix == ".parquet":
        texts = pd.read_parquet(path)["text"].tolist()
    else:
        texts = path.read_text(encoding="utf-8").split("\n")

    def fit_transform(vectorizer):
        return vectorizer.fit_transform(texts)

    def one_at_a_time(vectorizer):
        rows = [vectorizer.transform([text]) for text in texts[:200]]
        return rows[-1]

    vt.TfidfVectorizer().fit(texts[:2000])  # loads the kernels
    for options in CASES:
        ours = vt.TfidfVectorizer(**options)
        theirs = TfidfVectorizer(**options)
        compare(f"fit_transform with {options}", fit_transform, ours, theirs, rounds)
        compare("transform of 200 texts, one at a time", one_at_a_time, ours, theirs, rounds + 2)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 3)
