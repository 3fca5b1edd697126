"""`Tfidf` as a scikit-learn transformer."""

from __future__ import annotations  # help() then shows the types by their short names

from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from vocabtool.corpus.model import AnyTexts, Tfidf
from vocabtool.corpus.parameters import MODEL_OPTIONS, Words, documented
from vocabtool.corpus.scikit import TextStep, read_stop_words
from vocabtool.errors import VocabtoolError
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64
from vocabtool.tfidf.formulas import FormulaName, NormName, TokenizerName
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.options import Amount, Idf, Options, Tf, Unknown

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


@documented
class TfidfVectorizer(TextStep, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """A scikit-learn transformer with the options of `Tfidf`. It needs the extra "cluster".

    By default it gives the matrix of scikit-learn's own, with the columns in the same order.

    Args:
        formula: A row of `formulas()`. It sets the tokenizer, tf, idf and norm.
        norm: "l1" or "l2"; None for no norm, as in scikit-learn; or "formula" for the formula's.
        stop_words: Words to drop: a list, a file, or "english" for scikit-learn's list.
    """

    def __init__(
        self,
        *,
        vocabulary: Words | None = None,
        formula: FormulaName | None = "sklearn",
        tokenizer: TokenizerName | None = None,
        tf: Tf | None = None,
        idf: Idf | None = None,
        norm: NormName | Literal["formula"] | None = "formula",
        unknown: Unknown | None = Options.unknown,
        stem: bool | None = Options.stem,
        compounds: bool | None = None,
        language: str | None = None,
        min_length: int | None = Options.min_length,
        min_df: Amount | None = Options.min_df,
        max_df: Amount | None = 1.0,
        max_terms: int | None = None,
        stop_words: Words | None = None,
    ) -> None:
        self._keep_parameters(locals(), MODEL_OPTIONS)

    def fit(self, raw_documents: AnyTexts, y: Any = None) -> Self:
        """Learn the terms and their idf. Returns this vectorizer.

        Args:
            raw_documents: Texts, as for `Tfidf.fit`.
            y: Not used. A pipeline passes it.
        """
        self.model_ = Tfidf(**self._tfidf_options()).fit(raw_documents)
        if not len(self._model.table.terms):
            raise VocabtoolError(
                "No term is left to make a column of. Loosen min_df, max_df or the stop words."
            )
        self.order_ = self._column_order()
        return self

    def _tfidf_options(self) -> dict[str, Any]:
        """The parameters, translated from scikit-learn's conventions."""
        options = self.get_params(deep=False)
        if self.norm == "formula":
            options["norm"] = None
        elif not self.norm:
            options["norm"] = "none"
        options["stop_words"] = read_stop_words(self.stop_words)
        return options

    def _column_order(self) -> I64:
        """Each column's row in the model's terms: as in a given list, or else sorted."""
        terms = self._model.table.terms
        if isinstance(self.vocabulary, dict):  # from each word to its column
            words = sorted(self.vocabulary, key=self.vocabulary.__getitem__)
        elif isinstance(self.vocabulary, list | tuple | np.ndarray):
            words = [str(word) for word in self.vocabulary]
        else:
            return arrays.sort_order(terms)
        keys = self._model.lookup.keys(arrays.strings(words))
        return np.argsort(arrays.index_in(terms, keys), kind="stable")

    @property
    def _model(self) -> Model:
        return self.model_._scorer.model

    def transform(self, raw_documents: AnyTexts | None) -> csr_matrix:
        """Return a SciPy CSR matrix with a row for each text, and a column for each term.

        Args:
            raw_documents: Texts, as for `Tfidf.transform`.
        """
        self._require_fitted()
        matrix = self.model_.transform(raw_documents)
        column_of_term = np.empty(len(self.order_), matrix.indices.dtype)
        column_of_term[self.order_] = np.arange(len(self.order_))
        columns = column_of_term[matrix.indices]
        return type(matrix)((matrix.data, columns, matrix.indptr), matrix.shape)

    def fit_transform(self, raw_documents: AnyTexts, y: Any = None) -> csr_matrix:
        """Return the matrix of `transform` after `fit`, having read the texts once.

        Args:
            raw_documents: Texts, as for `Tfidf.fit`.
            y: Not used. A pipeline passes it.
        """
        return self.fit(raw_documents).transform(None)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the term of each column.

        Args:
            input_features: Not used. A pipeline passes it.
        """
        self._require_fitted()
        terms = arrays.pick(self._model.table.terms, self.order_)
        return np.array(terms.to_pylist(), object)

    @property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each term."""
        return {term: column for column, term in enumerate(self.get_feature_names_out())}

    @property
    def idf_(self) -> F64:
        """The idf of each column."""
        return self._model.idf(self._model.table.df[self.order_])
