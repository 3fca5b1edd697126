"""`Tfidf`: fit on texts, then shorten, score or vectorise these or others."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa

from vocabtool.corpus import saved
from vocabtool.corpus.reports import ShortenReport, facts
from vocabtool.corpus.texts import FileTexts, PythonTexts, Texts, are_paths
from vocabtool.errors import VocabtoolError, require_choice
from vocabtool.files.corpora import Corpus, Reading
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.frames import table_as_frame
from vocabtool.files.output import refuse_overwriting
from vocabtool.native.arrays import F64
from vocabtool.reports import html_table
from vocabtool.tfidf import tables
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.options import Amount, Options, Selection, share
from vocabtool.tfidf.scores import means, score_sums
from vocabtool.tfidf.select import Totals, threshold_for
from vocabtool.tfidf.statistics import Statistics

if TYPE_CHECKING:
    import pandas as pd

AVERAGES = ["all", "containing"]


class Tfidf:
    """Texts are a Series, a list, a generator, lists of tokens, a `Path` or a Dask Series. Left out, the fitted ones.

    `vocabulary` is a `Vocabulary`, a path, a DataFrame or a list of words. `tf` and `idf` are names, or vectorised
    functions: `tf(c)`, `tf(c, L)` or `tf(c, L, mean_L)`, and `idf(df, N)`. `stop_words` is a path or a list.
    """

    def __init__(
        self,
        vocabulary: Any = None,
        formula: str | None = None,
        *,
        tokenizer: str | None = None,
        tf: str | Callable[..., Any] | None = None,
        idf: str | Callable[..., Any] | None = None,
        norm: str | None = None,
        unknown: str | None = None,
        stem: bool | None = None,
        language: str | None = None,
        min_length: int | None = None,
        min_df: Amount | None = None,
        max_df: Amount | None = None,
        max_terms: int | None = None,
        stop_words: PathLike | Iterable[str] | None = None,
    ) -> None:
        self.options = Options.of(
            {
                "formula": formula,
                "tokenizer": tokenizer,
                "tf": tf,
                "idf": idf,
                "norm": norm,
                "unknown": unknown,
            }
            | {
                "stem": stem,
                "language": language,
                "min_length": min_length,
                "min_df": min_df,
                "max_df": max_df,
            }
            | {"max_terms": max_terms, "stop_words": _stop_words(stop_words)}
        )
        if vocabulary is not None:
            from vocabtool.vocabulary.terms import read_terms

            vocabulary = read_terms(vocabulary)
        self.lookup = Lookup(vocabulary, self.options)
        self.report: ShortenReport | None = None  # of the last `shorten`
        self._set(None, None)

    def _set(self, statistics: Statistics | None, corpus: Texts | None) -> Self:
        self._model = Model(self.options, self.lookup, statistics) if statistics else None
        self._corpus = corpus
        self._sums: F64 | None = None
        return self

    def __getstate__(self) -> dict[str, Any]:
        model = self._model and Model(self.options, self.lookup, self._model.statistics)
        return vars(self) | {"_corpus": None, "_model": model}

    def __repr__(self) -> str:
        fitted = (
            f"fitted on {self._model.statistics.texts:,} texts" if self._model else "not fitted"
        )
        return f"Tfidf({self.formula}; {fitted})"

    def _repr_html_(self) -> str:
        return html_table(
            [],
            [
                ("formula", self.formula),
                ("fitted texts", self._model and self._model.statistics.texts),
            ],
        )

    @property
    def formula(self) -> str:
        """Its name and its parts."""
        return self.options.describe()

    @property
    def model(self) -> Model:
        if self._model is None:
            raise VocabtoolError("This model is not fitted yet. Call fit(texts) first.")
        return self._model

    def fit(self, texts: Any) -> Self:
        """Learn N, and each term's count and df."""
        corpus = as_texts(texts)
        return self._set(corpus.count(self.lookup), corpus)

    def partial_fit(self, texts: Any) -> Self:
        """Add texts, or another fitted model, to what was learnt. The result is that of one `fit` on all."""
        if isinstance(texts, Tfidf):
            _require_same_counting("The other model", saved.counting(texts.model), self)
            later = texts.model.statistics
        else:
            later = as_texts(texts).count(self.lookup, keep_tokens=False)
        return self._set(
            (self._model.statistics if self._model else Statistics.empty()).followed_by(later), None
        )

    def shorten(
        self,
        texts: Any = None,
        *,
        threshold: float | None = None,
        keep: float | str | None = None,
        top: int | None = None,
        average: str | None = None,
        lowercase: bool = False,
    ) -> Any:
        """The tokens that score above a threshold, in order. A Series keeps its index. See `report` afterwards."""
        selection, averages = Selection(threshold, keep, top, lowercase), self.averages(average)
        texts = getattr(self._corpus, "series", None) if texts is None else texts
        if hasattr(texts, "dask"):
            from vocabtool.corpus.distributed import DaskSeries

            series, self.report = DaskSeries(texts), None
            return series.shorten_lazily(
                self.model, averages, self._resolved(series, selection, averages)
            )
        corpus = self.read(texts)
        return corpus.shaped(self.shortened(corpus, selection, average))

    def shortened(
        self, corpus: Texts, selection: Selection, average: str | None
    ) -> Iterator[pa.Array]:
        """Blocks of shortened texts. `report` is set after the last."""
        averages, totals, wanted = self.averages(average), Totals(), selection.keep
        selection = self._resolved(corpus, selection, averages)
        yield from corpus.shortened(self.model, averages, selection, totals)
        self.report = report = ShortenReport(
            **facts(self.model, corpus),
            tokens_out=totals.tokens,
            empty_texts=totals.empty_texts,
            threshold=selection.threshold and float(selection.threshold),
            top=selection.top and int(selection.top),
            average=average,
        )
        if report.tokens_in and not totals.tokens:
            scores = f"The scores run from {totals.lowest:.4g} to {totals.highest:.4g}."
            report.notes.append(
                f"Nothing stays. {scores if totals.lowest <= totals.highest else 'No token is scored.'}"
            )
        if wanted is not None and totals.tokens > share("--keep", wanted) * report.tokens_in:
            report.notes.append(
                f"That is more than --keep {wanted}, since protected words stay at any threshold."
            )

    def _resolved(self, corpus: Texts, selection: Selection, averages: F64 | None) -> Selection:
        if selection.keep is None:
            return selection
        threshold = threshold_for(
            share("--keep", selection.keep), corpus.map_parts(self.model, averages)
        )
        return replace(selection, threshold=threshold, keep=None)

    def score(
        self, texts: Any = None, *, per: str = "text", average: str | None = None
    ) -> "pd.DataFrame":
        """A row for each term of each text, or for each token. `text` is a Series' index, or else a position from 0."""
        require_choice("per", per, ["text", "token", "term"])
        if per == "term":
            return self.terms
        corpus = self.read(texts)
        frame = table_as_frame(pa.concat_tables(self.score_tables(corpus, per, average)))
        if (index := getattr(corpus, "index", None)) is not None:
            frame["text"] = index.to_flat_index().take(frame["text"])
        return frame

    def score_tables(self, corpus: Texts, per: str, average: str | None) -> Iterator[pa.Table]:
        if per == "term":
            table = tables.per_term(self.model, self._score_sums())
            return iter([table[: int((self.model.table.count > 0).sum())]])
        scores = corpus.scores(self.model, self.averages(average))
        return (tables.per_text if per == "text" else tables.per_token)(scores, corpus.names)

    @property
    def terms(self) -> "pd.DataFrame":
        """A row for each column of `transform`: term, number, count, df, idf, mean_all and mean_containing."""
        return table_as_frame(tables.per_term(self.model, self._score_sums()))

    def transform(self, texts: Any = None) -> Any:
        """A SciPy CSR matrix with a row for each text."""
        return tables.matrix(self.read(texts).scores(self.model))

    def fit_transform(self, texts: Any) -> Any:
        return self.fit(texts).transform()

    def read(self, texts: Any) -> Texts:
        """The texts as numbers."""
        lookup = self.model.lookup
        if texts is None or texts is self._corpus:
            if self._corpus is None:
                raise VocabtoolError(
                    "This model has statistics, and not the texts behind them. Give it texts."
                )
            return self._corpus
        corpus = as_texts(texts)
        corpus.count(lookup)
        return corpus

    def averages(self, over: str | None) -> F64 | None:
        """Each fitted term's mean score."""
        if over is None:
            return None
        require_choice("average", over, AVERAGES)
        if (sums := self._score_sums()) is None:
            raise VocabtoolError(
                "--average needs the fitted corpus itself, which saved statistics do not hold. Fit anew."
            )
        return means(self.model, sums, over)

    def _score_sums(self) -> F64 | None:
        if self._sums is None and self._corpus is not None:
            self._sums = reduce(add, self._corpus.map_parts(self.model)(score_sums))
        return self._sums

    def save(self, path: PathLike) -> None:
        """The statistics, the options and the vocabulary."""
        refuse_overwriting(path, [])
        saved.write(Path(path), self.model)

    @classmethod
    def load(cls, path: PathLike, **options: Any) -> Self:
        """Options override the saved ones, unless the counts depend on them."""
        stored, given = (
            saved.read(Path(path)),
            {name: value for name, value in options.items() if value is not None},
        )
        parts = (
            dict.fromkeys(["tf", "idf", "norm"])
            if given.get("formula", stored.options["formula"]) != stored.options["formula"]
            else {}
        )
        chosen: dict[str, Any] = stored.options | parts | {"vocabulary": stored.vocabulary} | given
        for part in [name for name in ("tf", "idf") if chosen[name] == saved.OWN_FUNCTION]:
            raise VocabtoolError(
                f"{path}: it was fitted with a {part} function, which is not saved. Give {part} again."
            )
        if not stored.statistics.texts:
            raise VocabtoolError(f"{path}: it was fitted on no texts. Fit it on a corpus.")
        model = cls(**chosen)
        _require_same_counting(str(path), stored.counting, model)
        return model._set(stored.statistics, None)


def _require_same_counting(place: str, counted: dict[str, Any], tfidf: Tfidf) -> None:
    for name, value in saved.counting(
        Model(tfidf.options, tfidf.lookup, Statistics.empty())
    ).items():
        if value != counted[name]:
            cause = f"{name} {counted[name] or 'off'}, not {value or 'off'}"
            cause = "other phrases, misreadings or words to stem" if name == "vocabulary" else cause
            raise VocabtoolError(
                f"{place}: it was fitted with {cause}. Leave out that option, or fit anew."
            )


def _stop_words(given: PathLike | Iterable[str] | None) -> tuple[str, ...] | None:
    if isinstance(given, str | os.PathLike) or hasattr(given, "columns"):
        from vocabtool.vocabulary.terms import read_words

        return tuple(read_words(given).to_pylist())
    return None if given is None else tuple(sorted(map(str, given)))


def as_texts(given: Any) -> Texts:
    if isinstance(given, Texts):
        return given
    if hasattr(given, "dask"):
        from vocabtool.corpus.distributed import DaskSeries

        return DaskSeries(given)
    if are_paths(given, names_count=False):
        return FileTexts(Corpus.of(given, Reading()).open())
    return PythonTexts(given)
