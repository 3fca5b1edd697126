"""KMeans over a range of k, on scikit-learn."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from vocabtool.analysis.samples import Samples, read_samples
from vocabtool.errors import VocabtoolError, needs_extra, quoted, require_whole
from vocabtool.files import output as outputs
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.frames import table_as_frame
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64
from vocabtool.progress import tracked
from vocabtool.reports import NOT_JSON, Report, aligned, percent

with needs_extra("cluster"):
    from sklearn.cluster import KMeans, MiniBatchKMeans
    from sklearn.decomposition import PCA, TruncatedSVD
    from sklearn.metrics import pairwise_distances, silhouette_samples
    from sklearn.preprocessing import StandardScaler, normalize

    from vocabtool.analysis.labels import Labels

if TYPE_CHECKING:
    import pandas as pd

STARTS = 20
MINI_BATCH_FROM = 4_000  # samples
SILHOUETTE_SAMPLES = 4_000
TEXT_COMPONENTS = 100
MOST_K = 200
NEARLY_BEST = 0.95


@dataclass(frozen=True)
class Fit:
    clusters: I64
    inertia: float
    silhouettes: F64  # of the sampled rows


@dataclass(repr=False, kw_only=True)
class ClusterReport(Report):
    samples: int
    summary: list[str]
    results: list[dict[str, Any]]  # k, inertia, silhouette and, with labels, majority_share
    elbow: int | None
    recommended_k: int
    explained_variance: list[float]  # by the first two principal components
    clusters: list[
        dict[str, Any]
    ]  # of the recommended k: size and, if there are any, labels and top terms
    accuracy: dict[str, Any] | None  # held out
    assignments: pa.Table = field(metadata=NOT_JSON)
    index: Any = field(metadata=NOT_JSON)

    def to_pandas(self) -> "pd.DataFrame":
        """Each sample's cluster, numbered from 1 by falling size. Data from pandas keeps its index."""
        frame = table_as_frame(self.assignments)
        return frame if self.index is None else frame.set_axis(self.index)

    def lines(self) -> Iterator[str]:
        yield from self.summary
        labelled = "majority_share" in self.results[0]
        rows = [
            [
                row["k"],
                f"{row['inertia']:,.{0 if self.results[-1]['inertia'] > 100 else 3}f}",
                f"{row['silhouette']:.3f}",
            ]
            + ([f"{row['majority_share']:.4f}"] if labelled else [])
            + [
                ", ".join(
                    ["elbow"] * (row["k"] == self.elbow)
                    + ["recommended"] * (row["k"] == self.recommended_k)
                )
            ]
            for row in self.results
        ]
        yield from aligned(
            [["k", "inertia", "silhouette", *["share with majority label"] * labelled, ""], *rows]
        )
        if max(row["silhouette"] for row in self.results) < 0.25:
            yield "No silhouette reaches 0.25: the clusters overlap, and the choice of k is weak."
        yield f"With k = {self.recommended_k}:"
        names = list(self.clusters[0].get("labels", {}))[:20]
        table = aligned(
            [
                ["cluster", "size", *(name[:16] for name in names)],
                *(
                    [row["cluster"], row["size"], *(row["labels"][name] for name in names)]
                    for row in self.clusters
                ),
            ]
        )
        yield from (
            f"{line}  {' '.join(row.get('top_terms', [])[:6])}".rstrip()
            for line, row in zip(table, [{}, *self.clusters], strict=True)
        )
        if self.accuracy:
            kmeans, forest, guess = (
                percent(self.accuracy[name])
                for name in ("kmeans", "random_forest", "commonest_label")
            )
            yield f"Held-out accuracy: KMeans {kmeans}, random forest {forest}, always the commonest label {guess}."


def cluster(
    data: Any,
    output: PathLike | None = None,
    *,
    label: Any = None,
    k: int | str | Iterable[int] = "2-10",
    components: int | None = None,
    standardize: bool = False,
    seed: int = 0,
    html: PathLike | None = None,
    **options: Any,
) -> ClusterReport:
    """Cluster a table of numbers, or a corpus with the options of `shorten`. Both come from files or from Python.

    `label` is a column's name, its number from 1, or a value for each sample.
    """
    wanted = _k_values(k)
    require_whole("components", components, 1)
    require_whole("seed", seed, 0)
    if output is not None:
        outputs.require_table_name(output)
        outputs.refuse_overwriting(html, [output])
    samples = read_samples(data, label, [output, html], options)
    labels = None if samples.labels is None else Labels.of(samples.labels)
    with warnings.catch_warnings(action="ignore"):  # scikit-learn's advice is for programmers
        seed %= 2**32
        points, method = _points(samples, components, standardize, seed)
        shown = np.sort(np.random.default_rng(seed).permutation(len(points))[:SILHOUETTE_SAMPLES])
        fits = _fits(points, wanted, shown, seed)
        elbow, best = _elbow(fits), max(fits, key=lambda k: fits[k].silhouettes.mean())
        chosen = (
            elbow
            if elbow
            and fits[elbow].silhouettes.mean() >= NEARLY_BEST * fits[best].silhouettes.mean()
            else best
        )
        projection = PCA(min(2, *points.shape), random_state=seed).fit(points)
        accuracy = (
            labels.accuracies(points, chosen, partial(_kmeans, seed=seed), seed) if labels else None
        )
    assigned = {"sample": samples.names, "cluster": fits[chosen].clusters + 1} | (
        {"label": samples.labels} if labels else {}
    )
    report = ClusterReport(
        samples=len(points),
        summary=[*samples.summary, method],
        results=[
            {"k": k, "inertia": fit.inertia, "silhouette": float(fit.silhouettes.mean())}
            | ({"majority_share": labels.majority_share(fit.clusters, k)} if labels else {})
            for k, fit in fits.items()
        ],
        elbow=elbow,
        recommended_k=chosen,
        explained_variance=projection.explained_variance_ratio_.tolist(),
        clusters=_described(samples, labels, fits[chosen].clusters, chosen),
        accuracy=accuracy,
        assignments=arrays.table(**assigned),
        index=samples.index,
    )
    if html is not None:
        from vocabtool.analysis import cluster_page

        cluster_page.write(
            Path(html), report, samples, labels, fits, shown, projection.transform(points)
        )
    if output is not None:
        outputs.write_sheet(Path(output), Sheet("clusters", report.assignments))
    return report


def _k_values(k: int | str | Iterable[int]) -> list[int]:
    values: list[Any] = []
    if isinstance(k, Iterable) and not isinstance(k, str):
        values = list(k)
    elif found := re.fullmatch(r"(\d{1,4})(?:\s*(?:-|\.\.|:)\s*(\d{1,4}))?", str(k).strip()):
        values = list(range(int(found[1]), int(found[2] or found[1]) + 1))
    if not values or not all(value in range(2, MOST_K + 1) for value in values):
        raise VocabtoolError(
            f"--k cannot be {quoted(k)}. Give a number or a range from 2 to {MOST_K}, such as 4 or 2-10."
        )
    return sorted({*map(int, values)})


def _points(
    samples: Samples, components: int | None, standardize: bool, seed: int
) -> tuple[F64, str]:
    """The space in which distances are measured, and how it was made."""
    points, steps = samples.values, []
    if len(samples.names) < 3:
        raise VocabtoolError(
            f"There are {len(samples.names)} samples. Clustering needs at least 3."
        )
    if standardize:
        points, steps = (
            StandardScaler(with_mean=not samples.are_texts).fit_transform(points),
            ["standardised"],
        )
    if samples.are_texts:
        points, components = normalize(points.astype(np.float32)), components or TEXT_COMPONENTS
    if components and components < min(points.shape):
        reducer = (TruncatedSVD if samples.are_texts else PCA)(components, random_state=seed)
        points, kind = (
            reducer.fit_transform(points),
            "truncated SVD" if samples.are_texts else "PCA",
        )
        explained = percent(reducer.explained_variance_ratio_.sum())
        steps.append(f"reduced by {kind} to {components} components ({explained} of the variance)")
    if samples.are_texts:  # so that a long text is not far from a short one on the same subject
        points = normalize(points.toarray() if hasattr(points, "toarray") else points)
        steps.append("scaled to length 1")
    algorithm = (
        "MiniBatchKMeans" if len(points) > MINI_BATCH_FROM else f"KMeans with {STARTS} starts"
    )
    sampled = f"; silhouettes of {SILHOUETTE_SAMPLES:,} samples" * (
        len(points) > SILHOUETTE_SAMPLES
    )
    return (
        points,
        f"{algorithm}, seed {seed}, on {'the values ' + ', '.join(steps) if steps else 'the raw values'}{sampled}",
    )


def _kmeans(points: F64, k: int, seed: int) -> Any:
    if len(points) > MINI_BATCH_FROM:
        return MiniBatchKMeans(k, n_init=STARTS // 2, batch_size=2048, random_state=seed).fit(
            points
        )
    return KMeans(k, n_init=STARTS, random_state=seed).fit(points)


def _fits(points: F64, wanted: list[int], shown: I64, seed: int) -> dict[int, Fit]:
    most = min(len(np.unique(points[shown], axis=0)), len(shown) - 1)
    if wanted[0] > most:
        raise VocabtoolError(f"The samples are too few or too much alike for {wanted[0]} clusters.")
    distances, fits = pairwise_distances(points[shown]), {}
    wanted = [k for k in wanted if k <= most]
    for k in tracked(wanted, "Clustering", len(wanted)):
        model = _kmeans(points, k, seed)
        clusters = np.argsort(np.argsort(-np.bincount(model.labels_, minlength=k), kind="stable"))[
            model.labels_
        ]
        several = len(np.unique(clusters[shown])) > 1
        silhouettes = (
            silhouette_samples(distances, clusters[shown], metric="precomputed")
            if several
            else np.zeros(len(shown))
        )
        fits[k] = Fit(clusters, float(model.inertia_), silhouettes)
    return fits


def _elbow(fits: dict[int, Fit]) -> int | None:
    """The k whose inertia lies farthest below the straight line from the first to the last."""
    ks, inertia = np.array(list(fits)), np.array([fit.inertia for fit in fits.values()])
    below = np.interp(ks, ks[[0, -1]], inertia[[0, -1]]) - inertia
    return int(ks[below.argmax()]) if len(ks) > 2 and below.max() > 0 else None


def _described(
    samples: Samples, labels: Labels | None, clusters: I64, k: int
) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [
        {"cluster": number + 1, "size": int(size)}
        for number, size in enumerate(np.bincount(clusters, minlength=k))
    ]
    for row, counts in zip(
        rows, labels.table(clusters, k).tolist() if labels else [], strict=False
    ):
        row["labels"] = dict(zip(labels.names if labels else [], counts, strict=True))
    if samples.are_texts:
        vectors = normalize(samples.values)
        overall = np.asarray(vectors.mean(axis=0)).ravel()
        for number, row in enumerate(rows):
            lift = vectors.T @ (clusters == number) / max(row["size"], 1) - overall
            row["top_terms"] = [
                samples.features[term][:60]
                for term in np.argsort(-lift, kind="stable")[:10]
                if lift[term] > 0
            ]
    return rows
