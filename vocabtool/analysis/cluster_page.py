"""The data of the cluster page."""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_selection import f_classif

from vocabtool.analysis.cluster import ClusterReport, Fit
from vocabtool.analysis.labels import Labels
from vocabtool.analysis.page import clipped, write_page
from vocabtool.analysis.samples import Samples
from vocabtool.native.arrays import F64, I64

POINTS = 2000
CANDIDATES, PAIRS, DISTRIBUTIONS = 12, 3, 64  # features
MOST_GROUPS = 20  # labels that are drawn apart; the rarer ones share a colour
PROFILE_POINTS = 150


def write(
    path: Path,
    report: ClusterReport,
    samples: Samples,
    labels: Labels | None,
    fits: dict[int, Fit],
    shown: I64,
    projected: F64,
) -> None:
    """`shown` are the rows that have silhouettes, and `projected` has all rows' principal components."""
    k, clusters = report.recommended_k, fits[report.recommended_k].clusters
    drawn = shown[
        np.linspace(0, len(shown), min(POINTS, len(shown)), endpoint=False).astype(np.int64)
    ]
    names, values = _telling_features(samples, clusters)
    colourings = {"cluster": ([f"cluster {number + 1}" for number in range(k)], clusters)}
    colourings |= {"label": _groups(labels)} if labels else {}
    groups, codes = colourings["label" if labels else "cluster"]

    def plane(title: str, axes: list[str], points: F64) -> dict[str, Any]:
        centres = _by_group(points, clusters, k, partial(np.mean, axis=0))
        return {"title": title, "axes": axes, "points": _rounded(points[drawn]), "centres": centres}

    shares = [*np.nan_to_num(report.explained_variance), 0][:2]
    axes = [
        f"component {number + 1} ({share:.1%} of the variance)"
        for number, share in enumerate(shares)
    ]
    planes = [
        plane(
            "Principal components", axes, np.pad(projected, [(0, 0), (0, 2 - projected.shape[1])])
        )
    ]
    for a, b in _best_pairs(values[shown, :CANDIDATES], clusters[shown]):
        planes.append(plane("Feature pair", [names[a], names[b]], values[:, [a, b]]))
    box, nearby = (
        partial(np.percentile, q=[5, 25, 50, 75, 95]),
        [other for other in fits if abs(other - k) <= 8],
    )
    data = report.to_dict() | {
        "summary": [clipped(line, 600) for line in report.summary],
        "clusters": [
            row
            | {
                "labels": np.bincount(codes[clusters == number], minlength=len(groups))
                if labels
                else []
            }
            for number, row in enumerate(report.clusters)
        ],
        "colourings": {
            name: {"names": texts, "codes": cells[drawn]}
            for name, (texts, cells) in colourings.items()
        },
        "planes": planes,
        "profiles": [
            {"k": other, "clusters": _profile(fits[other], shown, other)} for other in nearby
        ],
        "groups": groups,
        "distributions": [
            {"name": name, "boxes": _by_group(column, codes, len(groups), box)}
            for name, column in zip(names, values.T, strict=True)
        ],
    }
    write_page(path, "cluster", "Clusters", data)


def _telling_features(samples: Samples, clusters: I64) -> tuple[list[str], F64]:
    """Those that differ most between the clusters, with their values."""
    with warnings.catch_warnings(action="ignore"):  # of constant features
        ranked = np.argsort(-np.nan_to_num(f_classif(samples.values, clusters)[0]), kind="stable")
    ranked = ranked[: CANDIDATES if samples.are_texts else DISTRIBUTIONS]
    values = samples.values[:, ranked].toarray() if samples.are_texts else samples.values[:, ranked]
    return [clipped(samples.features[feature], 40) for feature in ranked], values


def _by_group(values: F64, codes: I64, groups: int, function: Callable[[F64], Any]) -> list[Any]:
    return [
        function(values[codes == code]) if (codes == code).any() else None for code in range(groups)
    ]


def _groups(labels: Labels) -> tuple[list[str], I64]:
    counts = np.bincount(labels.codes + 1, minlength=len(labels.names) + 1)[1:]
    kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_GROUPS])
    renumbered = np.full(len(labels.names) + 1, len(kept))
    renumbered[kept] = np.arange(len(kept))
    codes = renumbered[labels.codes]
    return [clipped(labels.names[code], 30) for code in kept] + ["other or none"] * bool(
        (codes == len(kept)).any()
    ), codes


def _best_pairs(values: F64, clusters: I64) -> list[tuple[int, int]]:
    """Those in whose plane the most samples lie nearest to their own cluster's centre."""
    present, scaled = (
        np.unique(clusters),
        values / np.where(values.std(axis=0) > 0, values.std(axis=0), 1),
    )
    squares = (
        scaled[:, None, :]
        - np.array([scaled[clusters == number].mean(axis=0) for number in present])
    ) ** 2

    def misplaced(pair: tuple[int, int]) -> int:
        return int((present[squares[:, :, pair].sum(axis=2).argmin(axis=1)] != clusters).sum())

    return sorted(combinations(range(values.shape[1]), 2), key=misplaced)[:PAIRS]


def _profile(fit: Fit, shown: I64, k: int) -> list[dict[str, Any]]:
    parts = [fit.silhouettes[fit.clusters[shown] == number] for number in range(k)]
    return [
        {
            "share": len(part) / len(shown),
            "values": np.quantile(
                part, np.linspace(1, 0, 2 + PROFILE_POINTS * len(part) // len(shown))
            ).round(3)
            if len(part)
            else [],
        }
        for part in parts
    ]


def _rounded(values: F64) -> list[list[float]]:
    return [[float(f"{value:.5g}") for value in row] for row in values.tolist()]
