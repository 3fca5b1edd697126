"""`cluster`: KMeans over a range of k, for texts or numbers."""

from __future__ import annotations  # help() then shows the types by their short names

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from vocabtool.analysis.cluster_report import ClusterReport
from vocabtool.analysis.samples import read_samples
from vocabtool.corpus.parameters import Words, documented, given_options
from vocabtool.errors import VocabtoolError, needs_extra, quoted, require_whole
from vocabtool.files.corpora.corpus import Split
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.output import refuse_overwriting, require_table_name, write_sheet
from vocabtool.interface import option
from vocabtool.tfidf.formulas import FormulaName, NormName, TokenizerName
from vocabtool.tfidf.options import Amount, Idf, Tf, Unknown

MOST_K = 200
K_OR_RANGE = r"(?P<first>\d{1,4})(?:\s*(?:-|\.\.|:)\s*(?P<last>\d{1,4}))?"


@documented
def cluster(
    data: Any,
    output: PathLike | None = None,
    *,
    label: str | int | Iterable[Any] | None = None,
    k: int | str | Iterable[int] = "2-10",
    components: int | None = None,
    standardize: bool = False,
    seed: int = 0,
    html: PathLike | None = None,
    vocabulary: Words | None = None,
    formula: FormulaName | None = None,
    tokenizer: TokenizerName | None = None,
    tf: Tf | None = None,
    idf: Idf | None = None,
    norm: NormName | None = None,
    unknown: Unknown | None = None,
    stem: bool | None = None,
    compounds: bool | None = None,
    language: str | None = None,
    min_length: int | None = None,
    min_df: Amount | None = None,
    max_df: Amount | None = None,
    max_terms: int | None = None,
    stop_words: Words | None = None,
    stats: PathLike | None = None,
    split: Split | None = None,
    column: str | int | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> ClusterReport:
    """Cluster texts or a table of numbers with KMeans, and recommend a number of clusters.

    Returns a report with the results for each k. Its `to_pandas()` has each sample's cluster. This
    needs the extra "cluster". The options of TF-IDF are for texts only.

    Args:
        data: Numbers, as a file, a DataFrame, an array or a sparse matrix; or texts, as files or
            folders, a DataFrame, or what `Tfidf.fit` takes.
        output: A table to write, with each sample's cluster.
        label: What to compare the clusters with: a column's name, its number from 1, "folder" for
            the folder that each text file lies in, or a value for each sample.
        k: The numbers of clusters to try: 4, "2-10" or a list.
        components: Reduce the samples to so many dimensions. Texts get 100.
        standardize: Give each feature the same spread.
        seed: The seed for random choices.
        html: A page of plots to write. It works offline.
    """
    stem = stem or None  # a switch that is off is no reason to refuse a table of numbers
    options = given_options(locals())
    with needs_extra("cluster"):
        from vocabtool.analysis import cluster_page, kmeans
    wanted = _k_values(k)
    require_whole("components", components, 1)
    require_whole("seed", seed, 0)
    if output is not None:
        require_table_name(output)
        refuse_overwriting(html, [output])

    samples = read_samples(data, label, options, outputs=[output, html])
    clustering = kmeans.cluster_samples(
        samples, wanted, components=components, standardize=standardize, seed=seed
    )
    report = kmeans.report_of(clustering)
    if html is not None:
        cluster_page.write(Path(html), report, clustering)
    if output is not None:
        write_sheet(Path(output), Sheet("clusters", report.assignments))
    return report


def _k_values(k: int | str | Iterable[int]) -> list[int]:
    values: list[Any] = []
    if isinstance(k, Iterable) and not isinstance(k, str):
        values = list(k)
    elif found := re.fullmatch(K_OR_RANGE, str(k).strip()):
        last = found["last"] or found["first"]
        values = list(range(int(found["first"]), int(last) + 1))
    if not values or not all(value in range(2, MOST_K + 1) for value in values):
        raise VocabtoolError(
            f"{option('k')} cannot be {quoted(k)}. "
            f"Give a number or a range from 2 to {MOST_K}, such as 4 or 2-10."
        )
    return sorted({int(value) for value in values})
