"""A model with the texts that it was fitted on: what `Tfidf` and the corpus commands work with."""

import os
from collections.abc import Iterator
from functools import cached_property, reduce
from operator import add
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pyarrow as pa

from vocabtool.corpus import saved
from vocabtool.corpus.parameters import TFIDF_OPTIONS, Average, Per, Words, given_options
from vocabtool.corpus.texts import Texts
from vocabtool.errors import VocabtoolError, require_choice
from vocabtool.files.formats.detect import PathLike
from vocabtool.interface import option
from vocabtool.native.arrays import F64
from vocabtool.tfidf import tables
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.options import Options
from vocabtool.tfidf.scores import means, score_sums
from vocabtool.tfidf.statistics import Statistics


class Scorer:
    """Options and a vocabulary; once it is fitted, also statistics. Fitting gives a new scorer.

    `fitted_texts` are the texts behind the statistics. They are at hand only after one plain fit:
    not with saved statistics, with statistics that were added up, or after pickling.
    """

    def __init__(
        self,
        options: Options,
        lookup: Lookup,
        statistics: Statistics | None = None,
        fitted_texts: Texts | None = None,
    ) -> None:
        self.options = options
        self.lookup = lookup
        self.statistics = statistics
        self.fitted_texts = fitted_texts

    @classmethod
    def new(cls, given: dict[str, Any]) -> "Scorer":
        """From the options that the user gave. The vocabulary and the stop words are read here."""
        values = given_options(given, TFIDF_OPTIONS)
        if "stop_words" in values:
            values["stop_words"] = _read_stop_words(values["stop_words"])
        options = Options(**values)
        vocabulary = None
        if given.get("vocabulary") is not None:
            from vocabtool.vocabulary.terms import read_terms

            vocabulary = read_terms(given["vocabulary"])
        return cls(options, Lookup(vocabulary, options))

    @classmethod
    def load(cls, path: PathLike, given: dict[str, Any]) -> "Scorer":
        """The given options override the saved ones, unless the counts depend on them."""
        stored = saved.read(Path(path))
        options = stored.options | {"vocabulary": stored.vocabulary}
        if given.get("formula", options["formula"]) != options["formula"]:
            options |= {"tf": None, "idf": None, "norm": None}  # they changed the other formula
        options |= given
        for part in ("tf", "idf"):
            if options[part] == saved.OWN_FUNCTION:
                raise VocabtoolError(
                    f"{path}: it was fitted with a {part} function, which is not saved. "
                    f"Give {part} again."
                )
        if not stored.statistics.texts:
            raise VocabtoolError(f"{path}: it was fitted on no texts. Fit it on a corpus.")
        scorer = cls.new(options)
        scorer.require_same_counting(stored.counting, place=str(path))
        return cls(scorer.options, scorer.lookup, stored.statistics)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out the texts, which are numbers in a temporary file."""
        state = vars(self) | {"fitted_texts": None}
        state.pop("model", None)  # with its caches; it is made again when it is needed
        return state

    @cached_property
    def model(self) -> Model:
        if self.statistics is None:
            raise VocabtoolError("This model is not fitted yet. Call fit(texts) first.")
        return Model(self.options, self.lookup, self.statistics)

    def fitted_on(self, texts: Texts) -> "Scorer":
        return Scorer(self.options, self.lookup, texts.count(self.lookup), texts)

    def followed_by(self, later: Statistics) -> "Scorer":
        """As if it had been fitted on its own texts, and then on those behind `later`."""
        earlier = self.statistics or Statistics.empty()
        return Scorer(self.options, self.lookup, earlier.followed_by(later))

    def ready_for(self, texts: Texts) -> "Scorer":
        """Read the texts, and fit on them unless there are saved statistics."""
        if self.statistics is None:
            return self.fitted_on(texts)
        texts.count(self.lookup)
        return self

    def require_same_counting(self, counting: dict[str, Any], place: str) -> None:
        """Refuse statistics that were counted in another way than this scorer counts."""
        for name, ours in saved.counting(self.lookup).items():
            theirs = counting[name]
            if ours == theirs:
                continue
            if name == "vocabulary":
                cause = "other phrases, misreadings or words to stem"
            else:
                cause = f"{name} {theirs or 'off'}, not {ours or 'off'}"
            raise VocabtoolError(
                f"{place}: it was fitted with {cause}. Leave out that option, or fit anew."
            )

    def averages(self, average: Average | None) -> F64 | None:
        """Each fitted term's mean score, if that is asked for."""
        if average is None:
            return None
        require_average(average)
        if self._score_sums is None:
            raise VocabtoolError(
                f"{option('average')} needs the fitted corpus itself, "
                "which saved statistics do not hold. Fit anew."
            )
        return means(self.model, self._score_sums, average)

    @cached_property
    def _score_sums(self) -> F64 | None:
        if self.fitted_texts is None:
            return None
        map_parts = self.fitted_texts.map_parts(self.model)
        return reduce(add, map_parts(score_sums))

    def term_table(self) -> pa.Table:
        """A row for each scored term. Entries that the fitted texts never had come last."""
        return tables.per_term(self.model, self._score_sums)

    def score_tables(self, texts: Texts, per: Per, average: Average | None) -> Iterator[pa.Table]:
        """The batches of a table of scores, for texts that have been read."""
        if per == "term":
            seen_terms = np.count_nonzero(self.model.table.count)
            return iter([self.term_table()[:seen_terms]])
        scores = texts.scores(self.model, self.averages(average))
        if per == "text":
            return tables.per_text(scores, texts.names)
        return tables.per_token(scores, texts.names)


def require_average(average: Average | None) -> None:
    if average is not None:
        require_choice("average", average, get_args(Average))


def _read_stop_words(given: Words) -> tuple[str, ...]:
    if isinstance(given, str | os.PathLike) or hasattr(given, "columns"):
        from vocabtool.vocabulary.terms import read_words

        return tuple(read_words(given).to_pylist())
    return tuple(sorted(map(str, given)))
