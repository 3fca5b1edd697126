"""What `cluster` returns, and its summary."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from vocabtool.files.frames import table_as_frame
from vocabtool.reports import NOT_JSON, Report, aligned, percent

if TYPE_CHECKING:
    import pandas as pd

WEAK_SILHOUETTE = 0.25
SHOWN_LABELS = 20
LONGEST_LABEL = 16
SHOWN_TERMS = 6


@dataclass(repr=False, kw_only=True)
class ClusterReport(Report):
    samples: int
    summary: list[str]
    results: list[dict[str, Any]]  # k, inertia, silhouette and, with labels, majority_share
    elbow: int | None
    recommended_k: int
    explained_variance: list[float]  # by the first two principal components
    # Those of the recommended k: cluster, size and, where there are any, labels and top_terms.
    clusters: list[dict[str, Any]]
    accuracy: dict[str, Any] | None  # held out
    assignments: pa.Table = field(metadata=NOT_JSON)
    index: Any = field(metadata=NOT_JSON)

    def to_pandas(self) -> "pd.DataFrame":
        """Each sample's cluster, numbered from 1 by falling size. pandas data keeps its index."""
        frame = table_as_frame(self.assignments)
        return frame if self.index is None else frame.set_axis(self.index)

    def lines(self) -> Iterator[str]:
        yield from self.summary
        yield from self._table_of_results()
        if max(result["silhouette"] for result in self.results) < WEAK_SILHOUETTE:
            yield (
                f"No silhouette reaches {WEAK_SILHOUETTE}: "
                "the clusters overlap, and the choice of k is weak."
            )
        yield f"With k = {self.recommended_k}:"
        yield from self._table_of_clusters()
        if self.accuracy:
            yield (
                f"Held-out accuracy: KMeans {percent(self.accuracy['kmeans'])}, "
                f"random forest {percent(self.accuracy['random_forest'])}, "
                f"always the commonest label {percent(self.accuracy['commonest_label'])}."
            )

    def _table_of_results(self) -> list[str]:
        has_labels = "majority_share" in self.results[0]
        decimals = 0 if self.results[-1]["inertia"] > 100 else 3
        marked = {"elbow": self.elbow, "recommended": self.recommended_k}
        header = ["k", "inertia", "silhouette"]
        if has_labels:
            header.append("share with majority label")
        rows = [[*header, ""]]
        for result in self.results:
            row = [result["k"], f"{result['inertia']:,.{decimals}f}", f"{result['silhouette']:.3f}"]
            if has_labels:
                row.append(f"{result['majority_share']:.4f}")
            row.append(", ".join(mark for mark, k in marked.items() if k == result["k"]))
            rows.append(row)
        return aligned(rows)

    def _table_of_clusters(self) -> Iterator[str]:
        labels = list(self.clusters[0].get("labels", {}))[:SHOWN_LABELS]
        rows = [["cluster", "size", *(label[:LONGEST_LABEL] for label in labels)]]
        for cluster in self.clusters:
            counts = [cluster["labels"][label] for label in labels]
            rows.append([cluster["cluster"], cluster["size"], *counts])
        header, *lines = aligned(rows)
        yield header
        for line, cluster in zip(lines, self.clusters, strict=True):
            terms = " ".join(cluster.get("top_terms", [])[:SHOWN_TERMS])
            yield f"{line}  {terms}".rstrip()
