"""The data of the cluster page."""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_selection import f_classif

from vocabtool.analysis.cluster_report import ClusterReport
from vocabtool.analysis.kmeans import Clustering
from vocabtool.analysis.page import LONGEST_LINE, clipped, write_page
from vocabtool.analysis.samples import Samples
from vocabtool.corpus.labels import Labels
from vocabtool.native.arrays import F64, I64

DRAWN_POINTS = 2000
PAIRS = 3  # of features, each drawn as a plane
PAIR_CANDIDATES = 12  # features
DISTRIBUTIONS = 64  # features
BOX_PERCENTILES = [5, 25, 50, 75, 95]
MOST_GROUPS = 20  # labels that are drawn apart; the rarer ones share a colour
PROFILE_POINTS = 150
PROFILE_REACH = 8  # how far from the recommended k another still gets a silhouette profile


class Groups(NamedTuple):
    """One way to colour the samples."""

    names: list[str]
    codes: I64  # each sample's position in `names`


class Features(NamedTuple):
    names: list[str]
    values: F64  # a row for each sample


def write(path: Path, report: ClusterReport, clustering: Clustering) -> None:
    k = clustering.recommended_k
    measured = clustering.measured_rows
    evenly = np.linspace(0, len(measured), min(DRAWN_POINTS, len(measured)), endpoint=False)
    drawn = measured[evenly.astype(np.int64)]
    features = _telling_features(clustering.samples, clustering.clusters)

    cluster_names = [f"cluster {number + 1}" for number in range(k)]
    colourings = {"cluster": Groups(cluster_names, clustering.clusters)}
    if clustering.labels:
        colourings["label"] = _label_groups(clustering.labels)
    groups = colourings.get("label", colourings["cluster"])

    box = partial(np.percentile, q=BOX_PERCENTILES)
    data = report.to_dict() | {
        "summary": [clipped(line, LONGEST_LINE) for line in report.summary],
        "clusters": [
            row | {"labels": _group_sizes(colourings.get("label"), clustering.clusters == number)}
            for number, row in enumerate(report.clusters)
        ],
        "colourings": {
            name: {"names": colouring.names, "codes": colouring.codes[drawn]}
            for name, colouring in colourings.items()
        },
        "planes": _planes(clustering, features, colourings["cluster"], drawn),
        "profiles": [
            {"k": other, "clusters": _profile(clustering, other)}
            for other in clustering.fits
            if abs(other - k) <= PROFILE_REACH
        ],
        "groups": groups.names,
        "distributions": [
            {"name": name, "boxes": _by_group(column, groups, box)}
            for name, column in zip(features.names, features.values.T, strict=True)
        ],
    }
    write_page(path, "cluster", "Clusters", data)


def _telling_features(samples: Samples, clusters: I64) -> Features:
    """Those that differ most between the clusters, the most telling first."""
    with warnings.catch_warnings(action="ignore"):  # of constant features
        f_values, _ = f_classif(samples.values, clusters)
    ranked = np.argsort(-np.nan_to_num(f_values), kind="stable")
    if samples.are_texts:
        ranked = ranked[:PAIR_CANDIDATES]
        values = samples.values[:, ranked].toarray()
    else:
        ranked = ranked[:DISTRIBUTIONS]
        values = samples.values[:, ranked]
    return Features([clipped(samples.features[feature], 40) for feature in ranked], values)


def _label_groups(labels: Labels) -> Groups:
    """The commonest labels, and one group for the other samples."""
    counts = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.names))
    kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_GROUPS])
    other = len(kept)
    group_of_label = np.full(len(labels.names) + 1, other)  # the last answers for the code -1
    group_of_label[kept] = np.arange(len(kept))
    codes = group_of_label[labels.codes]
    names = [clipped(labels.names[code], 30) for code in kept]
    if other in codes:
        names.append("other or none")
    return Groups(names, codes)


def _group_sizes(groups: Groups | None, rows: Any) -> list[int]:
    if groups is None:
        return []
    return np.bincount(groups.codes[rows], minlength=len(groups.names)).tolist()


def _by_group(values: F64, groups: Groups, function: Callable[[F64], Any]) -> list[Any]:
    """The function of each group's values, or None for an empty group."""
    members = (values[groups.codes == code] for code in range(len(groups.names)))
    return [function(rows) if len(rows) else None for rows in members]


def _planes(
    clustering: Clustering, features: Features, clusters: Groups, drawn: I64
) -> list[dict[str, Any]]:
    """The scatter plots: the principal components, then the best pairs of features."""

    def plane(title: str, axes: list[str], points: F64) -> dict[str, Any]:
        centres = _by_group(points, clusters, partial(np.mean, axis=0))
        return {"title": title, "axes": axes, "points": _rounded(points[drawn]), "centres": centres}

    projected = clustering.projection.transform(clustering.points)
    shares = np.nan_to_num(clustering.projection.explained_variance_ratio_).tolist()
    if len(shares) == 1:  # a single feature is drawn along a line
        projected = np.pad(projected, [(0, 0), (0, 1)])
        shares.append(0)
    axes = [
        f"component {number} ({share:.1%} of the variance)"
        for number, share in enumerate(shares, 1)
    ]
    planes = [plane("Principal components", axes, projected)]

    measured = clustering.measured_rows
    for x, y in _best_pairs(features.values[measured, :PAIR_CANDIDATES], clusters.codes[measured]):
        axes = [features.names[x], features.names[y]]
        planes.append(plane("Feature pair", axes, features.values[:, [x, y]]))
    return planes


def _best_pairs(values: F64, clusters: I64) -> list[tuple[int, int]]:
    """The features in whose plane the most samples lie nearest to their own cluster's centre."""
    spreads = values.std(axis=0)
    scaled = values / np.where(spreads > 0, spreads, 1)
    present = np.unique(clusters)
    centres = np.array([scaled[clusters == number].mean(axis=0) for number in present])
    squares = (scaled[:, None, :] - centres) ** 2  # by sample, centre and feature

    def misplaced(pair: tuple[int, int]) -> int:
        nearest = squares[:, :, pair].sum(axis=2).argmin(axis=1)
        return int((present[nearest] != clusters).sum())

    return sorted(combinations(range(values.shape[1]), 2), key=misplaced)[:PAIRS]


def _profile(clustering: Clustering, k: int) -> list[dict[str, Any]]:
    """For each of k clusters: its share of the samples, and its silhouettes in falling order."""
    fit = clustering.fits[k]
    clusters = fit.clusters[clustering.measured_rows]
    profile = []
    for number in range(k):
        silhouettes = fit.silhouettes[clusters == number]
        values = []
        if len(silhouettes):
            points = 2 + PROFILE_POINTS * len(silhouettes) // len(clusters)
            values = np.quantile(silhouettes, np.linspace(1, 0, points)).round(3).tolist()
        profile.append({"share": len(silhouettes) / len(clusters), "values": values})
    return profile


def _rounded(values: F64) -> list[list[float]]:
    return [[float(f"{value:.5g}") for value in row] for row in values.tolist()]
