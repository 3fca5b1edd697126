"""What the signatures of the public calls share: the options that the user gave, and their help.

Each call spells its parameters out, so that editors and type checkers see them. It hands them on
with `given_options(locals())`, and gets their help from `@documented`.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any, Literal, TypeAlias, TypeVar

from vocabtool.files.corpora.corpus import Reading
from vocabtool.files.formats.detect import PathLike
from vocabtool.tfidf.options import Options, Selection

Call = TypeVar("Call", bound=Callable[..., Any])

Paths: TypeAlias = PathLike | Sequence[PathLike]
Words: TypeAlias = PathLike | Iterable[Any]  # a `Vocabulary` is a path, and a DataFrame is iterable
Average: TypeAlias = Literal["all", "containing"]
Per: TypeAlias = Literal["text", "token", "term", "label"]

TFIDF_OPTIONS = [field.name for field in fields(Options)]
READING_OPTIONS = [field.name for field in fields(Reading)]
MODEL_OPTIONS = ["vocabulary", *TFIDF_OPTIONS]  # those of `Tfidf`
CORPUS_OPTIONS = [*MODEL_OPTIONS, "stats", *READING_OPTIONS]  # those of every corpus command


def given_options(
    arguments: Mapping[str, Any], names: Iterable[str] = CORPUS_OPTIONS
) -> dict[str, Any]:
    """Of the named options, those that the user chose.

    None is no choice. It leaves the option to the saved statistics, or else to its default.
    """
    return {name: arguments[name] for name in names if arguments.get(name) is not None}


# The other shared parameters are explained in `Options`, `Selection` and `Reading`.
HELP = """
Args:
    vocabulary: The entries that are the terms: a `Vocabulary`, a file, a DataFrame or a list of
        words. Without one, every word is a term.
    stats: A file from `fit` or `Tfidf.save`, whose statistics are used in place of the corpus's.
        Its vocabulary and options hold where you give none.
    texts: A column or a table of pandas, Polars, Arrow or Dask, a list, a generator, lists of
        tokens or a `Path`. A missing value is an empty text.
    average: Score each term by its mean over "all" texts, or over those "containing" it.
    per: A row for each term of each "text", for each "token", for each "term" of the corpus, or
        for each telling term of each "label".
    label: The column of the texts' labels, or "folder" for the folder of each file. A term then
        weighs by how unevenly it falls over them.
    labels: A label for each text; a missing one is allowed. A term then weighs by how unevenly it
        falls over them. A Series is aligned by its index with a Series of texts.
    scheduler: A Dask scheduler's address, or a client, on whose workers the work runs.
"""


def documented(call: Call) -> Call:
    """Complete the `Args` at the end of a docstring with the shared parameters that it lacks."""
    if call.__doc__ is None:  # Python runs with -OO
        return call
    description = inspect.cleandoc(call.__doc__).partition("\n\nArgs:")[0]
    explanations = _shared_explanations() | _explanations(call.__doc__)
    parameters = inspect.signature(call).parameters
    arguments = [explanations[name] for name in parameters if name not in ("self", "cls")]
    call.__doc__ = "\n".join([description, "", "Args:", *arguments])
    return call


def _shared_explanations() -> dict[str, str]:
    shared = _explanations(HELP)
    for definition in (Options, Selection, Reading):
        shared |= _explanations(definition.__doc__ or "")
    for field in fields(Options):
        if field.default not in (None, ()):
            shared[field.name] += f"\n        Default: {field.default!r}."
    return shared


def _explanations(docstring: str) -> dict[str, str]:
    """Each parameter's lines under `Args`: "name: text", and those that are indented further."""
    section = inspect.cleandoc(docstring).partition("Args:\n")[2]
    entries = re.finditer(r"^ {4}(\w+):.*(\n {8}.*)*", section, re.MULTILINE)
    return {entry[1]: entry[0] for entry in entries}
