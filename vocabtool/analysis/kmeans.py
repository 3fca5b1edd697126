"""KMeans over a range of k, on scikit-learn, and the choice of one k."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.metrics import pairwise_distances, silhouette_samples
from sklearn.preprocessing import StandardScaler, normalize

from vocabtool.analysis.cluster_report import ClusterReport
from vocabtool.analysis.labels import ClusterLabels
from vocabtool.analysis.samples import Samples
from vocabtool.errors import VocabtoolError
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64
from vocabtool.progress import tracked
from vocabtool.reports import percent

STARTS = 20
MINI_BATCH_FROM = 4_000  # samples
SILHOUETTE_SAMPLES = 4_000
TEXT_COMPONENTS = 100
NEARLY_BEST = 0.95  # of the best silhouette
TOP_TERMS = 10
LONGEST_TERM = 60


@dataclass(frozen=True)
class Fit:
    """The result for one k."""

    clusters: I64  # of each sample, numbered from 0 by falling size
    inertia: float
    silhouettes: F64  # of the measured rows

    @property
    def silhouette(self) -> float:
        return float(self.silhouettes.mean())


@dataclass(frozen=True, kw_only=True)
class Clustering:
    """All that was computed, for the report and the page."""

    samples: Samples
    labels: ClusterLabels | None
    method: str  # in words
    points: F64  # the samples, in the space in which distances are measured
    measured_rows: I64  # those that have silhouettes
    fits: dict[int, Fit]  # by k
    elbow: int | None
    recommended_k: int
    projection: PCA  # of the points onto a plane
    accuracy: dict[str, Any] | None

    @property
    def clusters(self) -> I64:
        """Of each sample, with the recommended k."""
        return self.fits[self.recommended_k].clusters


def cluster_samples(
    samples: Samples, wanted: list[int], *, components: int | None, standardize: bool, seed: int
) -> Clustering:
    """Fit each wanted k that the samples allow, and choose one."""
    labels = None if samples.labels is None else ClusterLabels.of(samples.labels)
    if labels:
        labels.require_few()
    size = len(samples.names)
    if size < 3:
        raise VocabtoolError(f"There are {size} samples. Clustering needs at least 3.")
    seed %= 2**32  # the range that scikit-learn takes
    with warnings.catch_warnings(action="ignore"):  # scikit-learn's advice is for programmers
        points, steps = _points(samples, components, standardize, seed)
        shuffled = np.random.default_rng(seed).permutation(size)
        measured_rows = np.sort(shuffled[:SILHOUETTE_SAMPLES])
        fits = _fits(points, wanted, measured_rows, seed)
        elbow = _elbow(fits)
        k = _recommended_k(fits, elbow)
        accuracy = None
        if labels:
            accuracy = labels.accuracies(points, k, partial(_kmeans, seed=seed), seed)
        return Clustering(
            samples=samples,
            labels=labels,
            method=_method(size, steps, seed),
            points=points,
            measured_rows=measured_rows,
            fits=fits,
            elbow=elbow,
            recommended_k=k,
            projection=PCA(min(2, *points.shape), random_state=seed).fit(points),
            accuracy=accuracy,
        )


def _points(
    samples: Samples, components: int | None, standardize: bool, seed: int
) -> tuple[F64, list[str]]:
    """The space in which distances are measured, and the steps that made it."""
    points = samples.values
    steps = []
    if standardize:
        # Centring would fill a sparse matrix.
        points = StandardScaler(with_mean=not samples.are_texts).fit_transform(points)
        steps.append("standardised")
    if samples.are_texts:
        points = normalize(points.astype(np.float32))
        components = components or TEXT_COMPONENTS
    if components and components < min(points.shape):
        if samples.are_texts:
            name = "truncated SVD"
            reducer = TruncatedSVD(components, random_state=seed)
        else:
            name = "PCA"
            reducer = PCA(components, random_state=seed)
        points = reducer.fit_transform(points)
        explained = percent(reducer.explained_variance_ratio_.sum())
        steps.append(f"reduced by {name} to {components} components ({explained} of the variance)")
    if samples.are_texts:  # so that a long text is not far from a short one on the same subject
        points = normalize(points.toarray() if hasattr(points, "toarray") else points)
        steps.append("scaled to length 1")
    return points, steps


def _method(size: int, steps: list[str], seed: int) -> str:
    algorithm = "MiniBatchKMeans" if size > MINI_BATCH_FROM else f"KMeans with {STARTS} starts"
    values = f"the values {', '.join(steps)}" if steps else "the raw values"
    method = f"{algorithm}, seed {seed}, on {values}"
    if size > SILHOUETTE_SAMPLES:
        method += f"; silhouettes of {SILHOUETTE_SAMPLES:,} samples"
    return method


def _kmeans(points: F64, k: int, seed: int) -> Any:
    if len(points) > MINI_BATCH_FROM:
        model = MiniBatchKMeans(k, n_init=STARTS // 2, batch_size=2048, random_state=seed)
    else:
        model = KMeans(k, n_init=STARTS, random_state=seed)
    return model.fit(points)


def _fits(points: F64, wanted: list[int], measured_rows: I64, seed: int) -> dict[int, Fit]:
    measured = points[measured_rows]
    most = min(len(np.unique(measured, axis=0)), len(measured) - 1)
    possible = [k for k in wanted if k <= most]
    if not possible:
        raise VocabtoolError(f"The samples are too few or too much alike for {wanted[0]} clusters.")
    distances = pairwise_distances(measured)
    fits = {}
    for k in tracked(possible, "Clustering", len(possible)):
        model = _kmeans(points, k, seed)
        clusters = _numbered_by_size(model.labels_, k)
        silhouettes = _silhouettes(distances, clusters[measured_rows])
        fits[k] = Fit(clusters, float(model.inertia_), silhouettes)
    return fits


def _numbered_by_size(clusters: I64, k: int) -> I64:
    largest_first = np.argsort(-np.bincount(clusters, minlength=k), kind="stable")
    new_numbers = np.argsort(largest_first)
    return new_numbers[clusters]


def _silhouettes(distances: F64, clusters: I64) -> F64:
    if len(np.unique(clusters)) == 1:  # there is no other cluster to be far from
        return np.zeros(len(clusters))
    return silhouette_samples(distances, clusters, metric="precomputed")


def _elbow(fits: dict[int, Fit]) -> int | None:
    """The k whose inertia lies farthest below the straight line from the first to the last."""
    ks = np.array(list(fits))
    inertia = np.array([fit.inertia for fit in fits.values()])
    line = np.interp(ks, ks[[0, -1]], inertia[[0, -1]])
    below = line - inertia
    return int(ks[below.argmax()]) if len(ks) > 2 and below.max() > 0 else None


def _recommended_k(fits: dict[int, Fit], elbow: int | None) -> int:
    """The elbow if its silhouette is nearly the best, and otherwise the k with the best."""
    best = max(fits, key=lambda k: fits[k].silhouette)
    if elbow and fits[elbow].silhouette >= NEARLY_BEST * fits[best].silhouette:
        return elbow
    return best


def report_of(clustering: Clustering) -> ClusterReport:
    samples = clustering.samples
    labels = clustering.labels
    results = []
    for k, fit in clustering.fits.items():
        result = {"k": k, "inertia": fit.inertia, "silhouette": fit.silhouette}
        if labels:
            result["majority_share"] = labels.majority_share(fit.clusters, k)
        results.append(result)
    assignments = {"sample": samples.names, "cluster": clustering.clusters + 1}
    if labels:
        assignments["label"] = samples.labels
    return ClusterReport(
        samples=len(samples.names),
        summary=[*samples.summary, clustering.method],
        results=results,
        elbow=clustering.elbow,
        recommended_k=clustering.recommended_k,
        explained_variance=clustering.projection.explained_variance_ratio_.tolist(),
        clusters=_described_clusters(clustering),
        accuracy=clustering.accuracy,
        assignments=arrays.table(**assignments),
        index=samples.index,
    )


def _described_clusters(clustering: Clustering) -> list[dict[str, Any]]:
    k = clustering.recommended_k
    clusters = clustering.clusters
    labels = clustering.labels
    sizes = np.bincount(clusters, minlength=k).tolist()
    rows = [{"cluster": number, "size": size} for number, size in enumerate(sizes, 1)]
    if labels:
        for row, counts in zip(rows, labels.table(clusters, k).tolist(), strict=True):
            row["labels"] = dict(zip(labels.names, counts, strict=True))
    if clustering.samples.are_texts:
        for row, terms in zip(rows, _top_terms(clustering.samples, clusters, sizes), strict=True):
            row["top_terms"] = terms
    return rows


def _top_terms(samples: Samples, clusters: I64, sizes: list[int]) -> list[list[str]]:
    """For each cluster, the terms whose mean score there is most above their mean in all texts."""
    vectors = normalize(samples.values)
    overall = np.asarray(vectors.mean(axis=0)).ravel()
    result = []
    for number, size in enumerate(sizes):
        lift = vectors.T @ (clusters == number) / max(size, 1) - overall
        best = np.argsort(-lift, kind="stable")[:TOP_TERMS]
        result.append([samples.features[term][:LONGEST_TERM] for term in best if lift[term] > 0])
    return result
