"""scikit-learn's vectorizer, with its words and n-grams counted by our engine.

Its `fit_transform` calls three steps: count, sort and limit. They are replaced here where the
engine gives the same result to the bit. All else runs on scikit-learn's code.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np

from vocabtool.corpus.scikit import ScikitVectorizer
from vocabtool.errors import VocabtoolError
from vocabtool.files.corpora.reading import BLOCK_BYTES
from vocabtool.native import arrays
from vocabtool.native.arrays import Integers, Strings
from vocabtool.tfidf.ngrams import count_ngrams

WORD_PATTERN = r"(?u)\b\w\w+\b"
FEW_CHARACTERS = 100_000  # scikit-learn counts these in the time that the engine takes to start
ANALYZER_METHODS = [
    "decode",
    "build_analyzer",
    "build_preprocessor",
    "build_tokenizer",
    "_word_ngrams",
]


@dataclass
class Features:
    """`vocabulary_` before it is asked for. As a dict it takes longer than the counting."""

    terms: Strings
    columns: Integers


class EngineVectorizer(ScikitVectorizer):  # type: ignore[misc]
    @property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each term."""
        if "_vocabulary" not in vars(self):
            raise AttributeError("vocabulary_ is missing, since this is not fitted. Call fit.")
        found = self._vocabulary
        if isinstance(found, Features):
            found = dict(zip(found.terms.to_pylist(), found.columns.tolist(), strict=True))
            self._vocabulary: dict[str, int] | Features = found
        return found

    @vocabulary_.setter
    def vocabulary_(self, value: dict[str, int] | Features) -> None:
        self._vocabulary = value

    def _replaced_methods(self) -> list[str]:
        """The steps of the analyzer that a user's subclass or assignment has replaced."""
        replaced = []
        for name in ANALYZER_METHODS:
            module = getattr(getattr(self, name), "__module__", None) or ""
            if name in vars(self) or not module.startswith(("sklearn.", "vocabtool.")):
                replaced.append(name)
        return replaced

    def _splits_plain_words(self) -> bool:
        """Whether the analyzer is the default one, but for stop words and n-grams."""
        return (
            self.input == "content"
            and self.analyzer == "word"
            and self.token_pattern == WORD_PATTERN
            and self.tokenizer is None
            and self.preprocessor is None
            and self.lowercase
            and not self.strip_accents
            and 1 <= self.ngram_range[0] <= self.ngram_range[1]
            and not self._replaced_methods()
        )

    def _count_vocab(self, raw_documents: Iterable[Any], fixed_vocab: bool) -> tuple[Any, Any]:
        if not self._splits_plain_words():
            return super()._count_vocab(raw_documents, fixed_vocab)
        rest = iter(raw_documents)
        first, size = _take(rest, FEW_CHARACTERS)
        if size < FEW_CHARACTERS:
            return super()._count_vocab(first, fixed_vocab)

        terms, matrix = self._count_on_engine(map(self.decode, chain(first, rest)))
        if fixed_vocab:
            return self.vocabulary_, _in_columns(matrix, terms, self.vocabulary_)
        if not len(terms):
            raise VocabtoolError("empty vocabulary; the texts have no word that is no stop word.")
        return Features(terms, np.arange(len(terms))), matrix

    def _count_on_engine(self, texts: Iterator[str]) -> tuple[Strings, Any]:
        from scipy.sparse import csr_matrix

        self.build_analyzer()  # warns of stop words that cannot match
        stop_words = [word for word in self.get_stop_words() or () if isinstance(word, str)]
        shortest, longest = self.ngram_range
        terms, rows = count_ngrams(_blocks(texts), range(shortest, longest + 1), _utf8(stop_words))
        parts = (rows.counts.astype(self.dtype), rows.numbers, arrays.offsets_of(rows.sizes))
        return terms, csr_matrix(parts, shape=(len(rows.sizes), len(terms)))

    def _sort_features(self, X: Any, vocabulary: Any) -> Any:
        if not isinstance(vocabulary, Features):
            return super()._sort_features(X, vocabulary)
        order = arrays.sort_order(vocabulary.terms)
        new_column = np.empty(len(order), X.indices.dtype)
        new_column[vocabulary.columns[order]] = np.arange(len(order))
        vocabulary.columns[order] = np.arange(len(order))
        return type(X)((X.data, new_column[X.indices], X.indptr), X.shape)

    def _limit_features(self, X: Any, vocabulary: Any, high: Any, low: Any, limit: Any) -> Any:
        if not isinstance(vocabulary, Features):
            return super()._limit_features(X, vocabulary, high, low, limit)
        if low <= 1 and high >= X.shape[0] and limit is None:
            return X
        df = np.bincount(X.indices, minlength=X.shape[1])
        kept = np.flatnonzero((low <= df) & (df <= high))
        if not len(kept):
            raise VocabtoolError("After pruning, no terms remain. Loosen min_df or max_df.")
        if limit is not None and len(kept) > limit:
            # Ties fall as in scikit-learn only with this unstable sort, on this type of number.
            totals = np.asarray(X.sum(axis=0)).ravel()
            kept = np.sort(kept[np.argsort(-totals[kept])[:limit]])
        new_column = np.full(X.shape[1], -1)
        new_column[kept] = np.arange(len(kept))
        columns = new_column[vocabulary.columns]
        vocabulary.terms = arrays.pick(vocabulary.terms, columns >= 0)
        vocabulary.columns = columns[columns >= 0]
        return X[:, kept]


def _take(texts: Iterator[Any], characters: int) -> tuple[list[Any], int]:
    """The next texts, until they have so many characters, and how many they have."""
    taken = []
    size = 0
    for text in texts:
        taken.append(text)
        size += len(text) + 1
        if size >= characters:
            break
    return taken, size


def _blocks(texts: Iterator[str]) -> Iterator[Strings]:
    while batch := _take(texts, BLOCK_BYTES)[0]:
        yield _utf8(batch)


def _utf8(texts: list[str]) -> Strings:
    """A lone surrogate becomes a question mark, which parts words just as it does."""
    return arrays.from_bytes([text.encode(errors="replace") for text in texts])


def _in_columns(matrix: Any, terms: Strings, vocabulary: dict[str, int]) -> Any:
    """From a column for each of these terms to the columns of the vocabulary."""
    column_of_term = np.fromiter(map(vocabulary.get, terms.to_pylist(), repeat(-1)), np.int32)
    columns = column_of_term[matrix.indices]
    known = columns >= 0
    parts = (matrix.data[known], columns[known], arrays.offsets_of(known)[matrix.indptr])
    matrix = type(matrix)(parts, shape=(matrix.shape[0], len(vocabulary)))
    matrix.sort_indices()
    return matrix
