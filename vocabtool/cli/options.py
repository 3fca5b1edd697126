"""The options that commands share. Each is declared once, under the name that the library has for it."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Argument, Option

from vocabtool.base.errors import VocabtoolError, quoted

Command = TypeVar("Command", bound=Callable[..., None])

VocabularyFile = Annotated[Path, Argument(metavar="VOCAB", help="The vocabulary: a CSV, TSV or Parquet file.")]
CorpusFiles = Annotated[
    list[Path], Argument(metavar="CORPUS...", help="Text files, a folder, a table, or - for standard input.")
]
Output = Annotated[
    Path | None, Option("-o", "--output", metavar="FILE", help="Write here; the ending picks the format.")
]
Json = Annotated[bool, Option("--json", help="Print the summary as JSON on standard output.")]


def _value(kind: Any, metavar: str, text: str, *names: str) -> tuple[Any, None]:
    option = Option(*names, metavar=metavar, help=text)
    return Annotated[kind | None, option], None


def _choice(choices: str, text: str) -> tuple[Any, None]:
    return Annotated[
        str | None,
        Option(
            metavar="NAME", help=f"{text} One of: {choices.replace(' ', ', ')}.", autocompletion=lambda: choices.split()
        ),
    ], None


def _flag(name: str, text: str) -> tuple[Any, bool]:
    return Annotated[bool, Option(name, help=text)], False


SHARED = {
    "column": _value(str, "NAME", "The column with the words or texts, by name or number."),
    "sheet": _value(str, "NAME", "The sheet to read, by name or number."),
    "encoding": _value(str, "NAME", "The input's encoding, where it is not found by itself."),
    "split": _choice("line paragraph file", "What one text is."),
    "language": _value(str, "CODE", "The language for stems, such as de."),
    "dry_run": _flag("--dry-run", "Show the change without making it."),
    "strict": _flag("--strict", "Change nothing, and exit with 1, if any row is held."),
    "held": _value(Path, "SHEET", "Write the held rows here, to correct and extend from again."),
    "on_conflict": _choice("hold replace", "What a differing value does; by default its row is held."),
    "add_columns": _flag("--add-columns", "Let in the columns that the vocabulary lacks."),
    "ignore": _value(list[str], "COL", "Leave out a column. Can be repeated."),
    "rename": _value(list[str], "OLD=NEW", "Read a column under another name. Can be repeated."),
    "set": _value(list[str], "COL=VALUE", "Fill the input's blanks in a column. Can be repeated."),
    "allow_rejected": _flag("--allow-rejected", "Let in words that were rejected earlier."),
    "vocabulary": _value(Path, "VOCAB", "A vocabulary or a word list, whose entries are the terms.", "--vocab"),
    "unknown": _choice("drop keep score", "What happens to words outside the vocabulary; by default they are dropped."),
    "stem": _flag("--stem", "Count a word as the entry that has its stem."),
    "formula": _value(str, "NAME", "A row of `vocabtool formulas`, such as default, sklearn or bm25."),
    "tokenizer": _value(str, "NAME", "Override the formula's tokenizer."),
    "tf": _value(str, "NAME", "Override the formula's tf."),
    "idf": _value(str, "NAME", "Override the formula's idf."),
    "norm": _choice("none l1 l2", "Override the formula's norm."),
    "min_length": _value(int, "N", "Drop terms of fewer characters."),
    "min_df": _value(str, "N|SHARE", "Drop terms that are in fewer texts, such as 5 or 1%."),
    "max_df": _value(str, "N|SHARE", "Drop terms that are in more texts, such as 90%."),
    "max_terms": _value(int, "N", "Use only so many of the commonest terms."),
    "stop_words": _value(Path, "FILE", "A list of words to drop."),
    "stats": _value(Path, "STATS", "Use the statistics that `vocabtool fit` saved."),
    "average": _choice("all containing", "Score each term by its mean over these texts."),
    "scheduler": _value(str, "ADDRESS", "Run on the workers of this Dask scheduler."),
    "html": _value(Path, "FILE", "Write a page that works offline."),
}
READING = ["column", "sheet", "encoding"]
INCOMING = ["on_conflict", "add_columns", "ignore", "rename", "allow_rejected", "held", "strict", "dry_run"]
TERMS = [
    "stem",
    "language",
    "formula",
    "tokenizer",
    "tf",
    "idf",
    "norm",
    "min_length",
    "min_df",
    "max_df",
    "stop_words",
]
MODEL = ["vocabulary", "unknown", *TERMS, "max_terms", "stats", "split", *READING]


def takes(*names: str) -> Callable[[Command], Command]:
    """Declare the shared options that a command's `**options` stands for."""

    def declare(command: Command) -> Command:
        own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "options"]
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=SHARED[name][0], default=SHARED[name][1])
            for name in names
        ]
        command.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *shared]}
        return command

    return declare


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Those that the user chose, as the library takes them."""
    chosen = {name: value for name, value in options.items() if value is not None and value is not False}
    for name in chosen.keys() & {"rename", "set"}:
        for pair in [pair for pair in chosen[name] if not all(part.strip() for part in pair.partition("="))]:
            raise VocabtoolError(
                f"--{name} cannot be {quoted(pair)}. Write it as {'OLD=NEW' if name == 'rename' else 'COL=VALUE'}."
            )
        chosen[name] = {
            left.strip(): right.strip() for left, _, right in (pair.partition("=") for pair in chosen[name])
        }
    return chosen
