"""Do the labels reflect the structure? Clusters against labels, and KMeans as a classifier beside a random forest."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold

from vocabtool.errors import VocabtoolError
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Integers, Strings
from vocabtool.progress import tracked

MOST_LABELS = 1000
FOLDS = 5
MOST_FOLDED, MOST_JUDGED = (
    5_000,
    10_000,
)  # samples: above the first, one fold is held out; above the second, a sample


@dataclass(frozen=True)
class Labels:
    names: list[str]
    codes: I64  # -1 for a sample without one

    @classmethod
    def of(cls, cells: Strings) -> "Labels":
        names = sorted(
            set(cells.unique().to_pylist()) - {""},
            key=lambda name: (len(name) if name.isdecimal() else 99, name),
        )
        if not 2 <= len(names) <= MOST_LABELS:
            raise VocabtoolError(
                f"--label: the column has {len(names):,} different values. Choose one with 2 to {MOST_LABELS:,}."
            )
        return cls(names, arrays.index_in(cells, arrays.strings(names)))

    def table(self, clusters: Integers, k: int, rows: Any = slice(None)) -> I64:
        """How many of these rows each cluster has of each label."""
        codes = self.codes[rows]
        cells = (clusters.astype(np.int64) * len(self.names) + codes)[codes >= 0]
        return np.bincount(cells, minlength=k * len(self.names)).reshape(k, -1)

    def majority_share(self, clusters: Integers, k: int) -> float:
        table = self.table(clusters, k)
        return float(table.max(axis=1).sum() / table.sum())

    def accuracies(
        self, points: F64, k: int, kmeans: Callable[[F64, int], Any], seed: int
    ) -> dict[str, Any] | None:
        """On samples that neither classifier has seen. None if there are too few."""
        rows = np.random.default_rng(seed).permutation(np.flatnonzero(self.codes >= 0))[
            :MOST_JUDGED
        ]
        if len(rows) < max(FOLDS, 2 * k):
            return None
        folds = FOLDS if len(rows) <= MOST_FOLDED else 1
        right, tested = np.zeros(3), 0
        for train, test in tracked(islice(KFold(FOLDS).split(rows), folds), "Classifying", folds):
            train, test = rows[train], rows[test]
            model = kmeans(points[train], k)
            by_cluster = self.table(model.labels_, k, train).argmax(axis=1)[
                model.predict(points[test])
            ]
            forest = RandomForestClassifier(random_state=seed, n_jobs=-1).fit(
                points[train], self.codes[train]
            )
            guesses = (
                by_cluster,
                forest.predict(points[test]),
                np.bincount(self.codes[train]).argmax(),
            )
            right, tested = (
                right + [(guess == self.codes[test]).sum() for guess in guesses],
                tested + len(test),
            )
        return dict(
            zip(
                ["kmeans", "random_forest", "commonest_label"],
                (right / tested).tolist(),
                strict=True,
            )
        ) | {"tested": tested}
