"""What our scikit-learn steps share."""

from collections.abc import Iterable, Mapping
from typing import Any

from vocabtool.errors import needs_extra

__all__ = [
    "ScikitVectorizer",
    "TextStep",
    "keep_parameters",
    "loosened_constraints",
]

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.feature_extraction.text import TfidfVectorizer as ScikitVectorizer
except ImportError:
    # help(vocabtool) and `import *` need the classes even so. Making a step gives the install hint.
    class BaseEstimator:  # type: ignore[no-redef]
        pass

    class ScikitVectorizer:  # type: ignore[no-redef]
        pass

    class TransformerMixin:  # type: ignore[no-redef]
        def __init_subclass__(cls, auto_wrap_output_keys: None = None) -> None:
            pass


def keep_parameters(step: object, arguments: Mapping[str, Any], names: Iterable[str]) -> None:
    """scikit-learn wants each as an attribute, unchecked."""
    with needs_extra("cluster"):
        import sklearn  # noqa: F401
    for name in names:
        setattr(step, name, arguments[name])


def loosened_constraints() -> dict[str, Any]:
    """What scikit-learn's vectorizer allows, and also min_df=0 and any collection of stop words."""
    try:
        from sklearn.utils._param_validation import HasMethods, Options
    except ImportError:
        return {}
    constraints = dict(ScikitVectorizer._parameter_constraints)
    constraints["min_df"] = [*constraints["min_df"], Options(int, {0})]
    constraints["stop_words"] = [*constraints["stop_words"], HasMethods(["__iter__", "__len__"])]
    return constraints


class TextStep(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """A transformer whose input is texts."""

    def _require_fitted(self) -> None:
        from sklearn.utils.validation import check_is_fitted

        check_is_fitted(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
