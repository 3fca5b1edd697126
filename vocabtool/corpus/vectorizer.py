"""A replacement for scikit-learn's `TfidfVectorizer`, which also takes the options of `Tfidf`.

With scikit-learn's parameters alone it is their class, on our engine: see `counting`. With an
option that only we have, a `Tfidf` does the work, and is kept as `model_`.
"""

from __future__ import annotations  # help() then shows the types by their short names

import os
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from vocabtool.corpus.counting import WORD_PATTERN, EngineVectorizer, Features
from vocabtool.corpus.documents import (
    are_token_lists,
    as_strings,
    is_table,
    require_documents,
    without_none,
)
from vocabtool.corpus.model import AnyTexts, Tfidf
from vocabtool.corpus.parameters import MODEL_OPTIONS, Words, documented
from vocabtool.corpus.scikit import (
    ScikitVectorizer,
    keep_parameters,
    loosened_constraints,
)
from vocabtool.errors import VocabtoolError, counted
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64
from vocabtool.tfidf.count import Tokens, read_tokens
from vocabtool.tfidf.formulas import FormulaName, NormName, TokenizerName
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.options import Amount, Idf, Options, Tf, Unknown

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Each option that scikit-learn lacks, with the value that changes nothing.
OUR_OPTIONS = {
    "formula": "sklearn",
    "tf": None,
    "idf": None,
    "unknown": Options.unknown,
    "stem": Options.stem,
    "compounds": False,
    "language": None,
    "min_length": Options.min_length,
    "max_terms": None,
}
# The same for each of its parameters that `Tfidf` has no counterpart of.
THEIR_ANALYSIS = {
    "input": "content",
    "strip_accents": None,
    "lowercase": True,
    "preprocessor": None,
    "analyzer": "word",
    "token_pattern": WORD_PATTERN,
    "ngram_range": (1, 1),
}
THEIR_WEIGHTS = ["max_features", "binary", "dtype", "use_idf", "smooth_idf", "sublinear_tf"]
PARAMETERS = [*MODEL_OPTIONS, *THEIR_ANALYSIS, *THEIR_WEIGHTS, "encoding", "decode_error"]


class _Unchosen(str):
    """A default that reads as scikit-learn's, and yet can be told from the user's choice."""


FORMULAS_NORM: Any = _Unchosen("l2")


@documented
class TfidfVectorizer(EngineVectorizer):
    """scikit-learn's vectorizer, faster and with our options too. It needs the extra "cluster".

    It has every parameter, attribute and method of theirs, with their results. An option that only
    we have, such as a vocabulary file or `stem`, does not go with their n-grams or analyzers.

    Args:
        input: Whether each text is the "content", a "file" or a "filename".
        encoding: Of texts that are bytes or files.
        decode_error: "strict", "ignore" or "replace", for bytes that are not in that encoding.
        strip_accents: "ascii", "unicode" or a function.
        lowercase: Lower-case each text before it is split.
        preprocessor: A function of a text, in place of those two steps.
        tokenizer: A function from a text to its tokens, or "words", "sklearn" or "keras".
        analyzer: "word", "char", "char_wb", or a function from a text to its features.
        stop_words: Words to drop: a list, a file, or "english" for scikit-learn's list.
        token_pattern: The regular expression of a token.
        ngram_range: The least and the most words, or characters, of a feature.
        max_features: Use only so many of the commonest terms, with scikit-learn's ties.
        vocabulary: The columns, as a list or a mapping. Or our entries, as a `Vocabulary`, a file
            or a DataFrame.
        binary: Count a term once in a text.
        dtype: Of the matrix.
        norm: "l1" or "l2", or None for no norm. By default, and with "formula", the formula's.
        use_idf: Multiply by the idf.
        smooth_idf: Count one more text, which has every term.
        sublinear_tf: Take 1 + ln c for a count c.
        formula: A row of `formulas()`. It sets the tokenizer, tf, idf and norm.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = loosened_constraints()

    def __init__(
        self,
        *,
        input: Literal["content", "file", "filename"] = "content",
        encoding: str = "utf-8",
        decode_error: Literal["strict", "ignore", "replace"] = "strict",
        strip_accents: Literal["ascii", "unicode"] | Callable[..., Any] | None = None,
        lowercase: bool = True,
        preprocessor: Callable[..., Any] | None = None,
        tokenizer: TokenizerName | Callable[..., Any] | None = None,
        analyzer: Literal["word", "char", "char_wb"] | Callable[..., Any] = "word",
        stop_words: Words | None = None,
        token_pattern: str | None = WORD_PATTERN,
        ngram_range: tuple[int, int] = (1, 1),
        max_df: Amount | None = 1.0,
        min_df: Amount | None = 1,
        max_features: int | None = None,
        vocabulary: Words | None = None,
        binary: bool = False,
        dtype: Any = np.float64,
        norm: NormName | Literal["formula"] | None = FORMULAS_NORM,
        use_idf: bool = True,
        smooth_idf: bool = True,
        sublinear_tf: bool = False,
        formula: FormulaName | None = "sklearn",
        tf: Tf | None = None,
        idf: Idf | None = None,
        unknown: Unknown | None = Options.unknown,
        stem: bool | None = Options.stem,
        compounds: bool | None = None,
        language: str | None = None,
        min_length: int | None = Options.min_length,
        max_terms: int | None = None,
    ) -> None:
        keep_parameters(self, locals(), PARAMETERS)

    def fit(self, raw_documents: AnyTexts, y: Any = None) -> Self:
        """Learn the terms and their idf. Returns this vectorizer.

        Args:
            raw_documents: Texts, as for scikit-learn or for `Tfidf.fit`.
            y: Not used. A pipeline passes it.
        """
        self._fit_own_model(raw_documents)
        if not self._has_own_model:
            super().fit(self._for_scikit(raw_documents))
        return self

    def fit_transform(self, raw_documents: AnyTexts, y: Any = None) -> csr_matrix:
        """Return the matrix of `transform` after `fit`, having read the texts once.

        Args:
            raw_documents: Texts, as for `fit`.
            y: Not used. A pipeline passes it.
        """
        self._fit_own_model(raw_documents)
        if self._has_own_model:
            return self._in_column_order(self.model_.transform())
        return super().fit_transform(self._for_scikit(raw_documents))

    def transform(self, raw_documents: AnyTexts) -> csr_matrix:
        """Return a SciPy CSR matrix with a row for each text, and a column for each term.

        Args:
            raw_documents: Texts, as for `fit`.
        """
        require_documents(raw_documents)
        if self._has_own_model:
            return self._in_column_order(self.model_.transform(without_none(raw_documents)))
        texts = self._for_scikit(raw_documents)
        if "_tfidf" not in vars(self):
            return super().transform(texts)  # says that it is not fitted
        from sklearn import config_context

        # Their `transform` checks the fit and the norm again, which is slower than counting a text.
        counts = super(ScikitVectorizer, self).transform(texts)
        with config_context(skip_parameter_validation=True):
            return self._tfidf.transform(counts, copy=False)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the term of each column.

        Args:
            input_features: Not used. A pipeline passes it.
        """
        found = vars(self).get("_vocabulary")
        if isinstance(found, Features):
            terms = arrays.pick(found.terms, np.argsort(found.columns))
            return np.array(terms.to_pylist(), object)
        return super().get_feature_names_out(input_features)

    def build_analyzer(self) -> Callable[[Any], list[str]]:
        """Return a function from a text to its terms, in order and without the stop words."""
        if not self._our_choices():
            return super().build_analyzer()
        return partial(_terms_of, self._lookup())

    def build_tokenizer(self) -> Callable[[str], list[str]]:
        """Return a function from a text to its tokens."""
        if not self._our_choices():
            return super().build_tokenizer()
        return partial(_tokens_of, self._lookup())

    def get_stop_words(self) -> frozenset[str] | None:
        """Return the stop words, or None."""
        if _are_stored(self.stop_words):
            return frozenset(Tfidf(stop_words=self.stop_words)._scorer.options.stop_words)
        if hasattr(self.stop_words, "dtype"):  # scikit-learn would compare the column with a str
            return frozenset(self.stop_words)
        return super().get_stop_words()

    def _lookup(self) -> Lookup:
        if self._has_own_model:
            return self._model.lookup
        return Tfidf(**self._tfidf_options())._scorer.lookup

    @property
    def idf_(self) -> F64:
        """The idf of each column."""
        if self._has_own_model:
            return self._model.idf(self._model.table.df[self.order_])
        return super().idf_

    @idf_.setter
    def idf_(self, value: F64) -> None:
        ours = self._our_choices()
        if ours:
            raise VocabtoolError(f"idf_ cannot be set with {ours[0]}. Give a function as idf.")
        ScikitVectorizer.idf_.fset(self, value)

    def _validate_vocabulary(self) -> None:
        if _names_entries(self.vocabulary):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError("The vocabulary has not been read yet. Call fit.")
        super()._validate_vocabulary()

    def _has_own_functions(self) -> bool:
        return any(map(callable, [self.analyzer, self.preprocessor, self.tokenizer]))

    def _for_scikit(self, raw_documents: Any) -> Iterable[Any]:
        """What a user's function or subclass takes for a text is its own business."""
        is_subclass = type(self) is not TfidfVectorizer
        if self.input != "content" or self._has_own_functions() or is_subclass:
            return raw_documents
        if isinstance(raw_documents, str):
            return raw_documents  # which scikit-learn refuses
        return as_strings(raw_documents)

    def _our_choices(self) -> list[str]:
        """The parameters whose values scikit-learn has no meaning for."""
        is_ours = {
            name: getattr(self, name) not in (None, neutral)
            for name, neutral in OUR_OPTIONS.items()
        }
        is_ours["vocabulary"] = _names_entries(self.vocabulary)
        is_ours["tokenizer"] = isinstance(self.tokenizer, str)
        is_ours["norm"] = self.norm in ("formula", "none")
        is_ours["min_df"] = isinstance(self.min_df, str | None)
        is_ours["max_df"] = isinstance(self.max_df, str | None)
        is_ours["stop_words"] = _are_stored(self.stop_words)
        return [f"this {option(name)}" for name in is_ours if is_ours[name]]

    @property
    def _has_own_model(self) -> bool:
        return "model_" in vars(self)

    @property
    def _model(self) -> Model:
        return self.model_._scorer.model

    def _fit_own_model(self, raw_documents: Any) -> None:
        """Fit a `Tfidf` if the options or the texts need one, and else forget an earlier one."""
        require_documents(raw_documents)
        self.__dict__.pop("model_", None)
        self.__dict__.pop("order_", None)
        ours = self._our_choices()
        if are_token_lists(raw_documents) and self._splits_plain_words():
            ours.append("lists of tokens")
        if not ours:
            return
        self._refuse_their_analysis(ours[0])
        model = Tfidf(**self._tfidf_options()).fit(without_none(raw_documents))
        terms = model._scorer.model.table.terms
        if not len(terms):
            raise VocabtoolError(
                "No term is left to make a column of. Loosen min_df, max_df or the stop words."
            )
        self.model_ = model
        self.order_ = self._column_order()
        self.vocabulary_ = Features(terms, np.argsort(self.order_))
        self.fixed_vocabulary_ = self.vocabulary is not None
        self._warn_of_phrases()

    def _refuse_their_analysis(self, ours: str) -> None:
        theirs = [name for name, usual in THEIR_ANALYSIS.items() if getattr(self, name) != usual]
        theirs += self._replaced_methods()
        if callable(self.tokenizer):
            theirs.append("tokenizer")
        if theirs:
            raise VocabtoolError(
                f"scikit-learn's {option(theirs[0])} does not go with {ours}, which it lacks. "
                "Leave one out. A vocabulary or stop words go with it as a list."
            )

    def _warn_of_phrases(self) -> None:
        count = self._model.lookup.unmatchable
        if count:
            warnings.warn(
                f"{counted(count, 'entry', 'entries')} of the vocabulary cannot match, since this "
                "tokenizer splits phrases such as O-Ring, or skips single letters. "
                f"They match with {option('tokenizer', 'words')}.",
                stacklevel=4,
            )

    def _tfidf_options(self) -> dict[str, Any]:
        """The parameters, translated from scikit-learn's conventions."""
        options = {name: getattr(self, name) for name in MODEL_OPTIONS}
        if isinstance(self.norm, _Unchosen) or self.norm == "formula":
            options["norm"] = None
        elif not self.norm:
            options["norm"] = "none"
        if isinstance(self.min_df, int) and self.min_df == 1:
            options["min_df"] = 0  # an entry that is in no text keeps its column

        twins: dict[str, Any] = {}
        if self.max_features is not None:
            twins["max_terms"] = self.max_features
        if self.binary or self.sublinear_tf:
            twins["tf"] = "binary" if self.binary else "log"
        if not self.use_idf or not self.smooth_idf:
            twins["idf"] = _unsmoothed_idf if self.use_idf else _no_idf
        for name in twins:
            if options[name] is not None:
                raise VocabtoolError(
                    f"{option(name)} is also set by a parameter of scikit-learn's. Give only one."
                )
        return options | twins

    def _column_order(self) -> I64:
        """Each column's row in the model's terms: as in a given list, or else sorted."""
        terms = self._model.table.terms
        if isinstance(self.vocabulary, dict):  # from each word to its column
            words = sorted(self.vocabulary, key=self.vocabulary.__getitem__)
        elif isinstance(self.vocabulary, pa.Array | pa.ChunkedArray):
            words = [str(word) for word in self.vocabulary.to_pylist()]
        elif isinstance(self.vocabulary, list | tuple) or getattr(self.vocabulary, "ndim", 0) == 1:
            words = [str(word) for word in self.vocabulary]
        else:
            return arrays.sort_order(terms)
        keys = self._model.lookup.keys(arrays.strings(words))
        return np.argsort(arrays.index_in(terms, keys), kind="stable")

    def _in_column_order(self, matrix: csr_matrix) -> csr_matrix:
        column_of_term = np.empty(len(self.order_), matrix.indices.dtype)
        column_of_term[self.order_] = np.arange(len(self.order_))
        scores = matrix.data.astype(np.float32) if self.dtype == np.float32 else matrix.data
        return type(matrix)((scores, column_of_term[matrix.indices], matrix.indptr), matrix.shape)


def _names_entries(vocabulary: Any) -> bool:
    """A file, a `Vocabulary`, a table or Arrow's array, where scikit-learn takes Python's terms."""
    is_ours = isinstance(vocabulary, str | os.PathLike | pa.Array | pa.ChunkedArray)
    return is_ours or is_table(vocabulary)


def _are_stored(stop_words: Any) -> bool:
    """In a file or a table, where scikit-learn takes a collection or "english"."""
    if isinstance(stop_words, str):
        return stop_words != "english"
    return _names_entries(stop_words)


def _read(lookup: Lookup, text: str) -> tuple[Tokens, I32]:
    """One text as numbers, and the spelling of each of its tokens."""
    tokens = read_tokens([arrays.strings([text])], lookup)
    return tokens, tokens.spool.read(tokens.spool.places[0]).spellings


def _tokens_of(lookup: Lookup, text: str) -> list[str]:
    tokens, spellings = _read(lookup, text)
    return arrays.pick(tokens.spellings, spellings).to_pylist()


def _terms_of(lookup: Lookup, text: str) -> list[str]:
    tokens, spellings = _read(lookup, text)
    terms = arrays.pick(tokens.statistics.terms, tokens.term_of_spelling[spellings])
    return arrays.pick(terms, ~lookup.are_stop_words(terms)).to_pylist()


def _unsmoothed_idf(df: F64, texts: float) -> F64:
    return np.log(texts / df) + 1


def _no_idf(df: F64, texts: float) -> F64:
    return np.ones_like(df)
