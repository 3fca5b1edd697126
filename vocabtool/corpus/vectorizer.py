"""`Tfidf` as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np

from vocabtool.corpus.model import Tfidf
from vocabtool.errors import VocabtoolError, needs_extra
from vocabtool.native import arrays
from vocabtool.native.arrays import sort_order
from vocabtool.tfidf.options import Amount

with needs_extra("cluster"):
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
    from sklearn.utils.validation import check_is_fitted


class TfidfVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Takes the options of `Tfidf`. By default it gives scikit-learn's matrix, with its columns in the same order.

    As there, `norm=None` is no norm; "formula" is the one that the formula has.
    """

    def __init__(
        self,
        *,
        vocabulary: Any = None,
        formula: str = "sklearn",
        tokenizer: str | None = None,
        tf: Any = None,
        idf: Any = None,
        norm: str | None = "formula",
        unknown: str = "drop",
        stem: bool = False,
        language: str | None = None,
        min_length: int = 1,
        min_df: Amount = 0,
        max_df: Amount = 1.0,
        max_terms: int | None = None,
        stop_words: Any = None,
    ) -> None:
        self.vocabulary, self.formula, self.tokenizer, self.tf, self.idf = (
            vocabulary,
            formula,
            tokenizer,
            tf,
            idf,
        )
        self.norm, self.unknown, self.stem, self.language, self.min_length = (
            norm,
            unknown,
            stem,
            language,
            min_length,
        )
        self.min_df, self.max_df, self.max_terms, self.stop_words = (
            min_df,
            max_df,
            max_terms,
            stop_words,
        )

    def fit(self, raw_documents: Any, y: Any = None) -> Self:
        norm = None if self.norm == "formula" else self.norm or "none"
        stop_words = (
            ENGLISH_STOP_WORDS
            if isinstance(self.stop_words, str) and self.stop_words == "english"
            else self.stop_words
        )
        options = self.get_params(deep=False) | {"norm": norm, "stop_words": stop_words}
        self.model_ = Tfidf(**options).fit(raw_documents)
        terms, given = self.model_.model.table.terms, self.vocabulary
        if not len(terms):
            raise VocabtoolError(
                "No term is left to make a column of. Loosen min_df, max_df or the stop words."
            )
        self.order_ = sort_order(terms)
        if isinstance(given, list | tuple | dict | np.ndarray):  # its order is that of the columns
            words = arrays.strings(
                sorted(given, key=given.__getitem__) if isinstance(given, dict) else map(str, given)
            )
            self.order_ = np.argsort(
                arrays.index_in(terms, self.model_.lookup.keys(words)), kind="stable"
            )
        return self

    def transform(self, raw_documents: Any) -> Any:
        check_is_fitted(self)
        matrix = self.model_.transform(raw_documents)
        columns = np.empty(len(self.order_), matrix.indices.dtype)
        columns[self.order_] = np.arange(len(columns))
        return type(matrix)((matrix.data, columns[matrix.indices], matrix.indptr), matrix.shape)

    def fit_transform(self, raw_documents: Any, y: Any = None) -> Any:
        return self.fit(raw_documents).transform(None)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        return np.array(arrays.pick(self.model_.model.table.terms, self.order_).to_pylist(), object)

    @property
    def vocabulary_(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.get_feature_names_out())}

    @property
    def idf_(self) -> Any:
        return self.model_.model.idf(self.model_.model.table.df[self.order_])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
