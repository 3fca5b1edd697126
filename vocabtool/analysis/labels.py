"""Do the labels reflect the structure?

Clusters against labels, and KMeans as a classifier beside a random forest.
"""

from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold

from vocabtool.corpus.labels import Labels
from vocabtool.errors import VocabtoolError
from vocabtool.interface import option
from vocabtool.native.arrays import F64, I64, Integers
from vocabtool.progress import tracked

MOST_LABELS = 1000
FOLDS = 5
MOST_FOLDED = 5_000  # samples; of more, only one fold is held out
MOST_JUDGED = 10_000  # samples; of more, so many are drawn


class ClusterLabels(Labels):
    """The samples' labels, as a judge of their clusters."""

    def require_few(self) -> None:
        if not 2 <= len(self.names) <= MOST_LABELS:
            raise VocabtoolError(
                f"{option('label')}: the column has {len(self.names):,} different values. "
                f"Choose one with 2 to {MOST_LABELS:,}."
            )

    def table(self, clusters: Integers, k: int, rows: Any = slice(None)) -> I64:
        """How many of these rows each cluster has of each label: k by the number of labels."""
        codes = self.codes[rows]
        cells = clusters.astype(np.int64) * len(self.names) + codes
        return np.bincount(cells[codes >= 0], minlength=k * len(self.names)).reshape(k, -1)

    def majority_share(self, clusters: Integers, k: int) -> float:
        """The share of the samples that have the commonest label of their cluster."""
        table = self.table(clusters, k)
        return float(table.max(axis=1).sum() / table.sum())

    def accuracies(
        self, points: F64, k: int, kmeans: Callable[[F64, int], Any], seed: int
    ) -> dict[str, Any] | None:
        """On samples that no classifier has seen. None if there are too few."""
        labelled = np.flatnonzero(self.codes >= 0)
        rows = np.random.default_rng(seed).permutation(labelled)[:MOST_JUDGED]
        if len(rows) < max(FOLDS, 2 * k):
            return None
        rounds = FOLDS if len(rows) <= MOST_FOLDED else 1
        folds = islice(KFold(FOLDS).split(rows), rounds)
        right: Counter[str] = Counter()
        tested = 0
        for train_positions, test_positions in tracked(folds, "Classifying", rounds):
            train = rows[train_positions]
            test = rows[test_positions]
            model = kmeans(points[train], k)
            majority_labels = self.table(model.labels_, k, train).argmax(axis=1)
            forest = RandomForestClassifier(random_state=seed, n_jobs=-1)
            forest.fit(points[train], self.codes[train])
            guesses = {
                "kmeans": majority_labels[model.predict(points[test])],
                "random_forest": forest.predict(points[test]),
                "commonest_label": np.bincount(self.codes[train]).argmax(),
            }
            for name, guess in guesses.items():
                right[name] += int((guess == self.codes[test]).sum())
            tested += len(test)
        return {name: count / tested for name, count in right.items()} | {"tested": tested}
