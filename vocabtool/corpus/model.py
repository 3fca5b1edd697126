"""`Tfidf`: fit on texts, then shorten, score or vectorise these or others."""

from __future__ import annotations  # help() then shows the types by their short names

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeAlias, TypeVar, overload

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from vocabtool.corpus import saved
from vocabtool.corpus.opening import as_texts
from vocabtool.corpus.parameters import Average, Per, Words, documented, given_options
from vocabtool.corpus.reports import ShortenReport
from vocabtool.corpus.scorer import Scorer, require_average, require_table
from vocabtool.corpus.shortening import Shortening
from vocabtool.corpus.texts import FileTexts, Texts
from vocabtool.errors import VocabtoolError
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.frames import table_as_frame
from vocabtool.files.interchange import Frame
from vocabtool.files.output import refuse_overwriting
from vocabtool.reports import html_table
from vocabtool.tfidf import tables
from vocabtool.tfidf.budget import NO_LIMIT
from vocabtool.tfidf.formulas import FormulaName, NormName, TokenizerName
from vocabtool.tfidf.options import Amount, Idf, Selection, Share, Tf, Unknown

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csr_matrix


class SeriesLike(Protocol):
    """A Series of pandas or Dask. Without pandas-stubs, `pd.Series` would match a list too."""

    @property
    def index(self) -> Any: ...

    def to_frame(self) -> Any: ...


class PolarsSeries(Protocol):
    def to_arrow(self) -> Any: ...

    def to_frame(self) -> Any: ...


Series = TypeVar("Series", bound=SeriesLike | PolarsSeries)
AnyTexts: TypeAlias = Iterable[Any] | os.PathLike[str] | SeriesLike | PolarsSeries | Frame
AnyLabels: TypeAlias = Iterable[Any] | SeriesLike


@documented
class Tfidf:
    """A TF-IDF model: `fit` it on texts, then `shorten`, `score` or `transform` these or others.

    Leave the texts out of those three, and they use the fitted ones without reading them again.
    After `shorten`, the attribute `report` says what it did. An option that is None takes its
    default.
    """

    def __init__(
        self,
        vocabulary: Words | None = None,
        formula: FormulaName | None = None,
        *,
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
    ) -> None:
        self._scorer = Scorer.new(given_options(locals()))
        self._column: str | None = None  # of the table that it was fitted on
        self.report: ShortenReport | None = None

    @classmethod
    @documented
    def load(
        cls,
        path: PathLike,
        *,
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
    ) -> Self:
        """Return the fitted model that a file holds.

        An option that is None stays as it was saved. Any other overrides the saved one, unless
        the counts depend on it: another tokenizer or stemming, or a vocabulary with other phrases
        or misreadings, is refused.

        Args:
            path: A file from `save`, or from the function `fit`.
        """
        scorer = Scorer.load(path, given_options(locals()))
        model = cls()
        model._scorer = scorer
        return model

    def save(self, path: PathLike) -> None:
        """Write the statistics, the options and the vocabulary, for `load`. Returns nothing.

        Args:
            path: The file to write. Your own tf and idf functions are not saved in it.
        """
        refuse_overwriting(path, [])
        saved.write(Path(path), self._scorer.measured_model)

    @documented
    def fit(
        self, texts: AnyTexts, labels: AnyLabels | None = None, *, column: str | int | None = None
    ) -> Self:
        """Learn the statistics of these texts, in place of any before. Returns this model.

        Args:
            column: A table's column of texts, by name or by number from 1. The other methods
                read the same column of the tables that they get.
        """
        name = None if column is None else str(column)
        found = as_texts(texts, name)
        if name is not None and found.table is None and not isinstance(found, FileTexts):
            raise VocabtoolError("These texts have no columns. Give a table, or leave out column.")
        self._scorer = self._scorer.fitted_on(found, labels)
        self._column = name
        return self

    @documented
    def partial_fit(self, texts: AnyTexts | Tfidf, labels: AnyLabels | None = None) -> Self:
        """Add to what was learnt, with the result of one `fit` on all. Returns this model.

        Args:
            texts: Texts as for `fit`, or another fitted model.
        """
        if not isinstance(texts, Tfidf):
            self._scorer = self._scorer.also_fitted_on(as_texts(texts, self._column), labels)
            return self
        if labels is not None:
            raise VocabtoolError("A model takes no labels afterwards. Give them to its own fit.")
        other = texts._scorer.measured_model
        self._scorer.require_same_counting(saved.counting(other.lookup), "The other model")
        self._scorer = self._scorer.followed_by(other.statistics)
        return self

    @overload
    def shorten(
        self,
        texts: Series,
        *,
        keep: Share | None = None,
        max_tokens: int | None = None,
        threshold: float | str | None = None,
        top: int | None = None,
        average: Average | None = None,
        lowercase: bool = False,
    ) -> Series: ...

    @overload
    def shorten(
        self,
        texts: Frame | None = None,
        *,
        keep: Share | None = None,
        max_tokens: int | None = None,
        threshold: float | str | None = None,
        top: int | None = None,
        average: Average | None = None,
        lowercase: bool = False,
    ) -> Any: ...

    @overload
    def shorten(
        self,
        texts: Iterable[str | None] | os.PathLike[str],
        *,
        keep: Share | None = None,
        max_tokens: int | None = None,
        threshold: float | str | None = None,
        top: int | None = None,
        average: Average | None = None,
        lowercase: bool = False,
    ) -> list[str]: ...

    @overload
    def shorten(
        self,
        texts: Iterable[object],
        *,
        keep: Share | None = None,
        max_tokens: int | None = None,
        threshold: float | str | None = None,
        top: int | None = None,
        average: Average | None = None,
        lowercase: bool = False,
    ) -> list[Any]: ...

    @documented
    def shorten(
        self,
        texts: AnyTexts | None = None,
        *,
        keep: Share | None = None,
        max_tokens: int | None = None,
        threshold: float | str | None = None,
        top: int | None = None,
        average: Average | None = None,
        lowercase: bool = False,
    ) -> Any:
        """Keep each text's best tokens, in order. Give `keep`, or one of the three after it.

        Returns a column of the same kind for a column or a table of pandas, Polars or Arrow, and
        otherwise a list. A Series keeps its index, and lists of tokens stay lists. See `report`
        afterwards, except for a Dask Series, which is shortened lazily.
        """
        selection = Selection(keep, max_tokens, threshold, top, lowercase)
        require_average(average)
        if texts is None:  # a fitted Dask Series is shortened like one that is given
            texts = getattr(self._scorer.fitted_texts, "dask_series", None)
        if hasattr(texts, "dask"):
            return self._shorten_lazily(texts, selection, average)
        counted = self._read(texts)
        shortening = Shortening(self._scorer, counted, selection, average)
        shortened = counted.shaped(shortening.blocks())
        self.report = shortening.report()
        return shortened

    def _shorten_lazily(self, series: Any, selection: Selection, average: Average | None) -> Any:
        from vocabtool.corpus.distributed import DaskSeries

        texts = as_texts(series, self._column)
        assert isinstance(texts, DaskSeries)
        shortening = Shortening(self._scorer, texts, selection, average)
        self.report = None
        return texts.shorten_lazily(shortening.model, shortening.means, shortening.selection)

    @overload
    def sequences(
        self, texts: AnyTexts | None = None, *, keep: None = None, max_tokens: None = None
    ) -> list[list[int]]: ...

    @overload
    def sequences(
        self,
        texts: AnyTexts | None = None,
        *,
        keep: Share | None = None,
        max_tokens: int | None = None,
    ) -> NDArray[np.int32]: ...

    @documented
    def sequences(
        self,
        texts: AnyTexts | None = None,
        *,
        keep: Share | None = None,
        max_tokens: int | None = None,
    ) -> Any:
        """Return the texts as the numbers that their terms have in `terms`, for a neural network.

        With a budget, they are shortened and padded with zeros at the end: an array with a row
        for each text, as wide as the budget. Without one, they are whole, as lists.
        """
        is_whole = keep is None and max_tokens is None
        selection = Selection(keep=keep, max_tokens=NO_LIMIT if is_whole else max_tokens)
        shortening = Shortening(self._scorer, self._read(texts), selection, None, as_numbers=True)
        if is_whole:
            return [row for rows in shortening.blocks() for row in rows.to_pylist()]
        _, width = shortening.array_shape()
        array = np.concatenate([np.zeros((0, width), np.int32), *shortening.padded(width)])
        self.report = shortening.report()
        return array

    @documented
    def score(
        self,
        texts: AnyTexts | None = None,
        *,
        per: Per = "text",
        top: int | None = None,
        average: Average | None = None,
        labels: AnyLabels | None = None,
    ) -> pd.DataFrame:
        """Return the scores as a DataFrame.

        Per text, its columns are text, term, count and score; `top` adds rank and weight. Per
        token, they are text, position, token, term, number and score. Per term, it is `terms`. Per
        label, they are label, rank, term, df and weight. The column text holds a Series' index,
        or else a position from 0.

        Args:
            top: List only so many keywords of each text or label, the best first.
            labels: For `per="label"`, a label for each text. The fitted texts have their own.
        """
        require_table(per, top)
        if labels is not None and per != "label":
            raise VocabtoolError(
                'Here labels are for per="label". To weigh terms, give them to fit.'
            )
        if per == "term":
            return self.terms
        counted = self._read(texts)
        batches = self._scorer.score_tables(counted, per, average, top, labels)
        frame = table_as_frame(pa.concat_tables(batches))
        if counted.index is not None and "text" in frame:
            frame["text"] = counted.index.to_flat_index().take(frame["text"])
        return frame

    @documented
    def transform(self, texts: AnyTexts | None = None) -> csr_matrix:
        """Return a SciPy CSR matrix with a row for each text, and a column for each of `terms`."""
        return tables.matrix(self._read(texts).scores(self._scorer.model))

    @documented
    def fit_transform(self, texts: AnyTexts, *, column: str | int | None = None) -> csr_matrix:
        """Return the matrix of `transform` after `fit`, having read the texts once."""
        return self.fit(texts, column=column).transform()

    @property
    def terms(self) -> pd.DataFrame:
        """A row for each column of `transform`. Entries that the fitted texts lack come last.

        The columns are term, number, count, df, idf, mean_all and mean_containing.
        """
        return table_as_frame(self._scorer.term_table())

    @property
    def formula(self) -> str:
        """The formula's name and its parts."""
        return self._scorer.options.describe()

    def _read(self, given: AnyTexts | None) -> Texts:
        """The given texts, or else the fitted ones, as numbers."""
        model = self._scorer.model  # refuses if it is not fitted
        if given is not None:
            texts = as_texts(given, self._column)
            texts.count(model.lookup)
            return texts
        if self._scorer.fitted_texts is None:
            raise VocabtoolError(
                "This model has statistics, and not the texts behind them. Give it texts."
            )
        return self._scorer.fitted_texts

    def __repr__(self) -> str:
        statistics = self._scorer.statistics
        fitted = f"fitted on {statistics.texts:,} texts" if statistics else "not fitted"
        return f"Tfidf({self.formula}; {fitted})"

    def _repr_html_(self) -> str:
        statistics = self._scorer.statistics
        fitted_texts = statistics.texts if statistics else None
        return html_table([], [("formula", self.formula), ("fitted texts", fitted_texts)])
