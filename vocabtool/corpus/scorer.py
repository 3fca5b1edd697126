"""A model with the texts that it was fitted on: what `Tfidf` and the corpus commands work with."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, reduce
from operator import add
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pyarrow as pa

from vocabtool.corpus import saved
from vocabtool.corpus.labels import Labels
from vocabtool.corpus.parameters import TFIDF_OPTIONS, Average, Per, Words, given_options
from vocabtool.corpus.texts import Texts
from vocabtool.errors import VocabtoolError, needs_extra, require_choice, require_whole
from vocabtool.files.cells import as_text
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.objects import require_values
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import F64
from vocabtool.tfidf import tables
from vocabtool.tfidf.budget import Lengths, fitted_lengths
from vocabtool.tfidf.labels import best_terms
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.options import Options
from vocabtool.tfidf.scores import means, score_sums
from vocabtool.tfidf.statistics import NO_ROWS, Statistics, summed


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
        self.fitted_labels: Labels | None = None  # of those texts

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
        statistics = self.statistics and self.measured_model.statistics
        state = vars(Scorer(self.options, self.lookup, statistics))
        return state | {"_score_sums": vars(self).get("_score_sums")}

    @cached_property
    def model(self) -> Model:
        if self.statistics is None:
            raise VocabtoolError("This model is not fitted yet. Call fit(texts) first.")
        return Model(self.options, self.lookup, self.statistics)

    @cached_property
    def measured_model(self) -> Model:
        """With the fitted texts' lengths after the cuts, which only a budget or a save needs."""
        if self.fitted_texts is not None:
            self.model.statistics.lengths = self.fitted_texts.measure(self.model)
        return self.model

    @cached_property
    def _fitted_lengths(self) -> Lengths | None:
        return fitted_lengths(self.measured_model)

    def lengths_for(self, texts: Texts) -> Lengths:
        """What a budget is found from: the fitted texts, or failing those the texts at hand."""
        if self._fitted_lengths is not None:
            return self._fitted_lengths
        if not hasattr(texts, "statistics"):  # a Dask Series that is shortened lazily
            texts.count(self.lookup)
        at_hand = Lengths.of(texts.measure(self.model), texts.statistics.tokens)
        return replace(at_hand, source="at hand")

    def fitted_on(self, texts: Texts, label: Any = None) -> "Scorer":
        """`label` is a column's name, or a value for each text."""
        scorer = Scorer(self.options, self.lookup, texts.count(self.lookup), texts)
        if label is not None:
            scorer.fitted_labels = Labels.of_texts(label, texts)
            scorer.fitted_labels.require_groups()
            scorer._learn_labels(texts, scorer.fitted_labels)
        return scorer

    def also_fitted_on(self, texts: Texts, label: Any = None) -> "Scorer":
        """As if it had been fitted on its own texts, and then on these."""
        later = texts.count(self.lookup)
        labels = None if label is None else Labels.of_texts(label, texts)
        if labels is not None:
            labels.require_groups(least=0)  # a batch may hold one kind alone
        # The cuts depend on the whole, so the later texts are measured once that is known.
        scorer = self.followed_by(replace(later, lengths=NO_ROWS))
        whole = scorer.model.statistics
        if whole.lengths is not None:
            whole.lengths = summed([whole.lengths, texts.measure(scorer.model)])
        if labels is not None:
            scorer._learn_labels(texts, labels)
        return scorer

    def followed_by(self, later: Statistics) -> "Scorer":
        earlier = self.measured_model.statistics if self.statistics else Statistics.empty()
        return Scorer(self.options, self.lookup, earlier.followed_by(later))

    def _learn_labels(self, texts: Texts, labels: Labels) -> None:
        table = texts.count_by_label(self.model, labels.codes)
        self.model.statistics.add_labels(arrays.strings(labels.names), table)

    def ready_for(self, texts: Texts, label: Any = None) -> "Scorer":
        """Read the texts, and fit on them unless there are saved statistics."""
        if self.statistics is None:
            return self.fitted_on(texts, label)
        texts.count(self.lookup)
        return self

    def labels_of(self, texts: Texts, label: Any) -> Labels | None:
        """For texts that have been read: the given labels, or else those that were fitted."""
        if texts is self.fitted_texts and label is None:
            return self.fitted_labels
        return None if label is None else Labels.of_texts(label, texts)

    def require_same_counting(self, counting: dict[str, Any], place: str) -> None:
        """Refuse statistics that were counted in another way than this scorer counts."""
        for name, ours in saved.counting(self.lookup).items():
            theirs = counting[name]
            if ours == theirs:
                continue
            if name == "vocabulary":
                cause = "other phrases, forms, misreadings or words to stem"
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

    def score_tables(
        self, texts: Texts, per: Per, average: Average | None, top: int | None, label: Any
    ) -> Iterator[pa.Table]:
        """The batches of a table of scores, for texts that have been read."""
        if per == "term":
            seen_terms = np.count_nonzero(self.model.table.count)
            return iter([self.term_table()[:seen_terms]])
        scores = texts.scores(self.model, self.averages(average))
        if per == "token":
            return tables.per_token(scores, texts.names)
        if per == "label":
            labels = self.labels_of(texts, label)
            if labels is None:
                raise VocabtoolError(f"{option('per', 'label')} needs a label for each text.")
            return iter([best_terms(scores, arrays.strings(labels.names), labels.codes, top)])
        if top is not None:
            return tables.best_per_text(scores, texts.names, top)
        return tables.per_text(scores, texts.names)


def require_table(per: Per, top: int | None) -> None:
    """Check the options that choose a table of scores."""
    require_choice("per", per, get_args(Per))
    require_whole("top", top, 1)
    if top is not None and per not in ("text", "label"):
        raise VocabtoolError(
            f"{option('top')} lists the best terms of each text or label. "
            f"Leave out {option('per', per)}."
        )


def require_average(average: Average | None) -> None:
    if average is not None:
        require_choice("average", average, get_args(Average))


def _read_stop_words(given: Words) -> tuple[str, ...]:
    if isinstance(given, str) and given == "english":  # a file of that name is "./english"
        with needs_extra("cluster"):
            from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
        given = ENGLISH_STOP_WORDS
    if isinstance(given, list | tuple | set | frozenset):
        require_values(set(map(type, given)), "A stop word")
        return tuple(sorted(filter(None, as_text(list(given))[0].to_pylist())))
    from vocabtool.vocabulary.terms import read_words

    return tuple(read_words(list(given) if isinstance(given, Mapping) else given).to_pylist())
