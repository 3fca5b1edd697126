"""What our scikit-learn steps share."""

from collections.abc import Iterable, Mapping
from typing import Any

from vocabtool.errors import needs_extra

try:
    from sklearn.base import BaseEstimator, TransformerMixin
except ImportError:
    # help(vocabtool) and `import *` need the classes even so. Making a step gives the install hint.
    class BaseEstimator:  # type: ignore[no-redef]
        pass

    class TransformerMixin:  # type: ignore[no-redef]
        def __init_subclass__(cls, auto_wrap_output_keys: None = None) -> None:
            pass


class TextStep(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """A transformer whose input is texts."""

    def _keep_parameters(self, arguments: Mapping[str, Any], names: Iterable[str]) -> None:
        """scikit-learn wants each as an attribute, unchecked."""
        with needs_extra("cluster"):
            import sklearn  # noqa: F401
        for name in names:
            setattr(self, name, arguments[name])

    def _require_fitted(self) -> None:
        from sklearn.utils.validation import check_is_fitted

        check_is_fitted(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def read_stop_words(given: Any) -> Any:
    """As in scikit-learn, "english" stands for its list."""
    if isinstance(given, str) and given == "english":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return ENGLISH_STOP_WORDS
    return given
