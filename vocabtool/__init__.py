"""Extend a reference vocabulary from spreadsheets, and shorten corpora with it by TF-IDF.

Editors start at `Vocabulary`, analysts at `Tfidf`. Each name is imported when it is first used, so that
`import vocabtool` takes no time.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vocabtool.analysis.cluster import cluster as cluster
    from vocabtool.analysis.thresholds import thresholds as thresholds
    from vocabtool.corpus.commands import fit as fit
    from vocabtool.corpus.commands import score as score
    from vocabtool.corpus.commands import shorten as shorten
    from vocabtool.corpus.model import Tfidf as Tfidf
    from vocabtool.corpus.scan import scan as scan
    from vocabtool.corpus.vectorizer import TfidfVectorizer as TfidfVectorizer
    from vocabtool.errors import VocabtoolError as VocabtoolError
    from vocabtool.tfidf.formulas import formulas as formulas
    from vocabtool.vocabulary.api import Vocabulary as Vocabulary
    from vocabtool.vocabulary.api import extend_frame as extend_frame
    from vocabtool.vocabulary.suggest import suggest as suggest
    from vocabtool.words import clean as clean
    from vocabtool.words import key as key

__version__ = "0.1.0"

_HOMES = {
    "Vocabulary": "vocabulary.api",
    "extend_frame": "vocabulary.api",
    "suggest": "vocabulary.suggest",
    "Tfidf": "corpus.model",
    "TfidfVectorizer": "corpus.vectorizer",
    **dict.fromkeys(["shorten", "score", "fit"], "corpus.commands"),
    "scan": "corpus.scan",
    "thresholds": "analysis.thresholds",
    "cluster": "analysis.cluster",
    "formulas": "tfidf.formulas",
    **dict.fromkeys(["clean", "key"], "words"),
    "VocabtoolError": "errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'vocabtool' has no attribute {name!r}")
    return getattr(import_module(f"vocabtool.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
