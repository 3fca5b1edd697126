"""Extend a reference vocabulary from spreadsheets, and shorten corpora with it by TF-IDF.

Editors start at `Vocabulary`, analysts at `Tfidf`. Each name is imported when it is first used,
so that `import vocabtool` takes no time.
"""

# Importing `typing` takes milliseconds, in which the command line could not yet catch a Ctrl-C.
TYPE_CHECKING = False

__version__ = "0.1.0"

__all__ = [
    "Shortener",
    "Tfidf",
    "TfidfVectorizer",
    "VocabtoolError",
    "Vocabulary",
    "clean",
    "cluster",
    "diff",
    "extend_frame",
    "fit",
    "formulas",
    "key",
    "scan",
    "score",
    "shorten",
    "suggest",
    "thresholds",
]

if TYPE_CHECKING:
    from vocabtool.analysis.cluster import cluster
    from vocabtool.analysis.thresholds import thresholds
    from vocabtool.corpus.commands import fit, score, shorten
    from vocabtool.corpus.model import Tfidf
    from vocabtool.corpus.scan import scan
    from vocabtool.corpus.shortener import Shortener
    from vocabtool.corpus.suggest import suggest
    from vocabtool.corpus.vectorizer import TfidfVectorizer
    from vocabtool.errors import VocabtoolError
    from vocabtool.tfidf.formulas import formulas
    from vocabtool.vocabulary.api import Vocabulary, extend_frame
    from vocabtool.vocabulary.upkeep.diff import diff
    from vocabtool.words import clean, key
else:
    # A type checker must not see `__getattr__`, or it would accept every misspelt name.
    _MODULES = {
        "Shortener": "corpus.shortener",
        "Tfidf": "corpus.model",
        "TfidfVectorizer": "corpus.vectorizer",
        "VocabtoolError": "errors",
        "Vocabulary": "vocabulary.api",
        "clean": "words",
        "cluster": "analysis.cluster",
        "diff": "vocabulary.upkeep.diff",
        "extend_frame": "vocabulary.api",
        "fit": "corpus.commands",
        "formulas": "tfidf.formulas",
        "key": "words",
        "scan": "corpus.scan",
        "score": "corpus.commands",
        "shorten": "corpus.commands",
        "suggest": "corpus.suggest",
        "thresholds": "analysis.thresholds",
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _MODULES:
            raise AttributeError(f"module 'vocabtool' has no attribute {name!r}")
        return getattr(import_module(f"vocabtool.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
