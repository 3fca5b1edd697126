"""Learn the edit costs of `suggest` from pairs that `misreadings.py` made.

usage: fit_costs.py PAIRS... > vocabtool/spelling/misreading_costs.tsv

The shipped table is from 14,552 German pairs (ngerman deu 500 1), 5,826 English ones
(american-english eng 400 2), and four copies of the first, third, fifth ... pair of
misreadings_de.tsv. Its other pairs are kept for measuring.

Each round aligns every pair at its least cost, and counts the edits. A cost is minus the logarithm
of an edit's count over the count of the letters that it applies to.
"""

import math
import sys
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Postfix, Prefix

from vocabtool.spelling.misreading_costs import ADDED, CHANGED, LETTERS, LOST

SHAPES = [(1, 1), (1, 0), (0, 1), (2, 1), (1, 2)]  # letters meant and letters seen
ROUNDS = 4


def alignment(meant, seen, costs, unlisted):
    best = {(0, 0): (0, ())}
    for i in range(len(meant) + 1):
        for j in range(len(seen) + 1):
            options = []
            for a, b in SHAPES:
                if a <= i and b <= j:
                    edit, (cost, edits) = (meant[i - a : i], seen[j - b : j]), best[i - a, j - b]
                    before = (
                        meant[i - a - 1]
                        if i > a and j > b and meant[i - a - 1] == seen[j - b - 1]
                        else ""
                    )
                    changed = cost + costs.get(edit, unlisted[a, b]), (*edits, (before, *edit))
                    options.append((cost, edits) if edit[0] == edit[1] else changed)
            best[i, j] = min(options, default=(0, ()))
    return best[len(meant), len(seen)][1]


def differing_parts(meant, seen):
    """Without the common start and end, but for one letter of each."""
    start = max(Prefix.similarity(meant, seen) - 1, 0)
    end = max(Postfix.similarity(meant[start:], seen[start:]) - 1, 0)
    return meant[start : len(meant) - end], seen[start : len(seen) - end]


def fit(pairs):
    chances = Counter(
        meant[at : at + size]
        for meant, _ in pairs
        for size in (0, 1, 2)
        for at in range(len(meant) - size + 1)
    )
    parts = Counter(differing_parts(*pair) for pair in pairs)
    costs = {}
    for number in range(ROUNDS):
        double = 12 if number < ROUNDS - 1 else math.inf
        unlisted = dict(zip(SHAPES, [CHANGED, LOST, ADDED, double, double], strict=True))
        counts = Counter()
        for (meant, seen), times in parts.items():
            for before, lost, added in alignment(meant, seen, costs, unlisted):
                counts[lost, added] += times
                if (
                    before and len(lost + added) == 1
                ):  # it may depend on the letter before, as in m read as mn
                    counts[before + lost, before + added] += times
        costs = {
            (meant, seen): -math.log((count - 0.7) / (chances[meant] + 30))
            for (meant, seen), count in counts.items()
            if count >= 2 and set(meant + seen) <= set(LETTERS)
        }
    return costs


if __name__ == "__main__":
    lines = [
        line
        for path in sys.argv[1:]
        for line in Path(path).read_text(encoding="utf-8").lower().splitlines()[1:]
    ]
    print("meant\tseen\tcost")
    for (meant, seen), cost in sorted(fit([line.split("\t")[::-1] for line in lines]).items()):
        print(meant, seen, f"{cost:.1f}", sep="\t")
