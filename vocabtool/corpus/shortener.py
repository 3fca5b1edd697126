"""Shortening as a scikit-learn step, from texts to texts."""

from __future__ import annotations  # help() then shows the types by their short names

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vocabtool.corpus.labels import Labels
from vocabtool.corpus.model import AnyTexts, Tfidf
from vocabtool.corpus.parameters import MODEL_OPTIONS, Words, documented, given_options
from vocabtool.corpus.scikit import TextStep, keep_parameters
from vocabtool.files.frames import series_as_text
from vocabtool.tfidf.formulas import FormulaName, NormName, TokenizerName
from vocabtool.tfidf.options import Amount, Idf, Selection, Share, Tf, Unknown

USUAL_SHARE = "30%"


@documented
class Shortener(TextStep, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """A scikit-learn step that shortens each text to a budget. It needs the extra "cluster".

    Put it before a vectorizer in a pipeline, and search over `keep`. Without `keep` and
    `max_tokens`, it keeps 30%.

    Args:
        use_labels: Weigh the terms by the classes in `y`. A `y` that is continuous, has several
            columns or forms no groups is never used.
        stop_words: Words to drop: a list, a file, or "english" for scikit-learn's list.
    """

    def __init__(
        self,
        keep: Share | None = None,
        *,
        max_tokens: int | None = None,
        lowercase: bool = False,
        use_labels: bool = True,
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
    ) -> None:
        names = ["keep", "max_tokens", "lowercase", "use_labels", *MODEL_OPTIONS]
        keep_parameters(self, locals(), names)

    def fit(self, raw_documents: AnyTexts, y: Any = None) -> Self:
        """Learn the terms' weights and the budget. Returns this step, with the `Tfidf` as `model_`.

        Args:
            raw_documents: Texts, as for `Tfidf.fit`.
            y: A class for each text, or None.
        """
        Selection(**self._selection())  # a wrong one is refused before the texts are read
        options = given_options(vars(self), MODEL_OPTIONS)
        self.model_ = Tfidf(**options).fit(raw_documents, self._classes(y))
        return self

    def transform(self, raw_documents: AnyTexts | None) -> Any:
        """Return the shortened texts: a Series for a Series, and otherwise a list.

        Args:
            raw_documents: Texts, as for `Tfidf.shorten`.
        """
        self._require_fitted()
        return self.model_.shorten(raw_documents, **self._selection())

    def fit_transform(self, raw_documents: AnyTexts, y: Any = None) -> Any:
        """Return the texts of `transform` after `fit`, having read them once.

        Args:
            raw_documents: Texts, as for `Tfidf.fit`.
            y: A class for each text, or None.
        """
        return self.fit(raw_documents, y).transform(None)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the name of the one column, so that a pipeline can ask the steps after it.

        Args:
            input_features: That name, if the texts have one.
        """
        return np.array(["text"] if input_features is None else input_features, object)

    def _selection(self) -> dict[str, Any]:
        chosen = given_options(vars(self), ["keep", "max_tokens"]) or {"keep": USUAL_SHARE}
        return chosen | {"lowercase": vars(self)["lowercase"]}

    def _classes(self, y: Any) -> Any:
        """By position, as scikit-learn takes them, and not by a Series' index."""
        if y is None or not vars(self)["use_labels"] or hasattr(y, "toarray"):
            return None
        columns = pd.DataFrame(np.asarray(list(y) if isinstance(y, Iterator) else y, object))
        if columns.shape[1] != 1 or not all(map(pd.api.types.is_scalar, columns[0])):
            return None
        target = columns[0].infer_objects()
        is_continuous = target.dtype.kind == "f" and (target % 1 > 0).any()
        labels = Labels.of(series_as_text(target))
        if is_continuous or labels.are_ids or len(labels.names) < 2:
            return None
        return target.array
