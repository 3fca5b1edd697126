"""The options that commands share, each declared once.

A command names each parameter as the library does. So `chosen` can hand them all on, and typer
makes `--min-df` of `min_df`.
"""

import glob
import os
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from vocabtool.errors import VocabtoolError, quoted


def chosen(context: typer.Context, but: Collection[str] = ()) -> dict[str, Any]:
    """The options that the user gave, as keywords for the library.

    The others are left out, so that the library's defaults and saved statistics decide them.
    The command itself deals with its arguments, with `output` and `json`, and with those in `but`.
    """
    keywords = {}
    for parameter in context.command.params:
        name = parameter.name
        if parameter.param_type_name == "argument" or name in ("output", "json", *but):
            continue
        given = context.params[name]
        is_unset_flag = given is False and not parameter.secondary_opts  # unlike --no-header
        if given is not None and not is_unset_flag:
            keywords[name] = given
    return keywords


def argument(metavar: str, parser: type = str) -> Any:
    """It has no line in the help, since the command's description explains it."""
    return typer.Argument(metavar=metavar, parser=parser, hidden=True)


def input_files(metavar: str) -> Any:
    """An argument of several files, in whose names * and ? are wildcards."""
    return typer.Argument(metavar=metavar, parser=Path, hidden=True, callback=_expand_wildcards)


def _expand_wildcards(paths: list[Path]) -> list[Path]:
    """The shells of Windows leave this to the program. Words and options must stay as typed."""
    expanded = []
    for path in paths:
        has_wildcard = "*" in str(path) or "?" in str(path)
        if not has_wildcard or os.path.lexists(path):
            expanded.append(path)
            continue
        pattern = str(path).replace("[", "[[]")  # brackets are common in names
        matches = map(Path, sorted(glob.glob(pattern)))  # noqa: PTH207
        files = [match for match in matches if not match.name.startswith("~$")]  # Excel's locks
        if not files:
            raise VocabtoolError(f"{path}: no file has such a name. Check the folder and ending.")
        expanded += files
    return expanded


def value(metavar: str, description: str, *names: str) -> Any:
    return typer.Option(..., *names, metavar=metavar, description=description)


def file(metavar: str, description: str, *names: str) -> Any:
    """With `parser`, typer does not look at the file: the library says what is wrong with one."""
    return typer.Option(..., *names, metavar=metavar, description=description, parser=Path)


def choice(description: str) -> Any:
    return typer.Option(description=description, case_sensitive=False)


def flag(name: str, description: str, *aliases: str) -> Any:
    """The name is spelled out, or typer would add its opposite, --no-name."""
    return typer.Option(name, *aliases, description=description)


def pairs(metavar: str, description: str) -> Any:
    """A repeated LEFT=RIGHT, which reaches the library as a dictionary."""
    return typer.Option(
        metavar=metavar, description=f"{description} Can be repeated.", callback=_as_dictionary
    )


def _as_dictionary(parameter: typer.CallbackParam, texts: list[str] | None) -> Any:
    if not texts:
        return None
    dictionary = {}
    for text in texts:
        left, _, right = text.partition("=")
        if not left.strip() or not right.strip():
            raise VocabtoolError(
                f"{parameter.opts[0]} cannot be {quoted(text)}. Write it as {parameter.metavar}."
            )
        dictionary[left.strip()] = right.strip()
    return dictionary


# Where results go. The output is a str, since a Path would lose the slash that asks for a folder.
Output = Annotated[
    str | None, value("FILE", "Write here. The ending picks the format.", "--output", "-o")
]
Label = Annotated[str | None, value("COLUMN", 'The labels: a name, a number from 1, or "folder".')]
Html = Annotated[Path | None, file("FILE", "Write a page that works offline.")]
Json = Annotated[bool, flag("--json", "Print the summary as JSON on standard output.")]

# Reading an input
Column = Annotated[
    str | None, value("NAME", "The column with the words or texts, by name or number.")
]
Sheet = Annotated[str | None, value("NAME", "The sheet to read, by name or number.")]
Header = Annotated[
    bool | None, flag("--header/--no-header", "Whether a table has one, where nothing shows it.")
]
Encoding = Annotated[
    str | None, value("NAME", "The input's encoding, where it is not found by itself.")
]
Language = Annotated[str | None, value("CODE", "The language for stems, such as de.")]

# Changing a vocabulary
Vocab = Annotated[Path, argument("VOCAB", Path)]
OnConflict = Annotated[
    Literal["hold", "replace", "both"] | None,
    choice("What a differing value does. By default its row is held; both makes a list."),
]
AddColumns = Annotated[bool, flag("--add-columns", "Let in the columns that the vocabulary lacks.")]
Ignore = Annotated[list[str] | None, value("COL", "Leave out a column. Can be repeated.")]
Rename = Annotated[list[str] | None, pairs("OLD=NEW", "Read a column under another name.")]
AllowRejected = Annotated[
    bool, flag("--allow-rejected", "Let in words that were rejected earlier.")
]
Held = Annotated[
    Path | None, file("SHEET", "Write the held rows here, to correct and extend from again.")
]
Strict = Annotated[bool, flag("--strict", "Change nothing, and exit with 1, if any row is held.")]
Message = Annotated[
    str | None, value("TEXT", "Why you make the change, for the log.", "--message", "-m")
]
DryRun = Annotated[bool, flag("--dry-run", "Show the change without making it.")]

# Scoring a corpus
Corpus = Annotated[list[Path], input_files("CORPUS")]
Vocabulary = Annotated[
    Path | None,
    file("VOCAB", "A vocabulary or a word list, whose entries are the terms.", "--vocab"),
]
Stem = Annotated[bool, flag("--stem", "Count a word as the entry that has its stem.")]
Compounds = Annotated[
    bool | None,
    flag("--compounds/--no-compounds", "Count a word that is made of entries as known."),
]
Formula = Annotated[
    str | None, value("NAME", "A row of `vocabtool formulas`, such as default, sklearn or bm25.")
]
Tokenizer = Annotated[str | None, value("NAME", "Override the formula's tokenizer.")]
Tf = Annotated[str | None, value("NAME", "Override the formula's tf.")]
Idf = Annotated[str | None, value("NAME", "Override the formula's idf.")]
Norm = Annotated[str | None, value("NAME", "Override the formula's norm.")]
MinLength = Annotated[int | None, value("N", "Drop terms of fewer characters.")]
MinDf = Annotated[
    str | None, value("N|SHARE", "Drop terms that are in fewer texts, such as 5 or 1%.")
]
MaxDf = Annotated[str | None, value("N|SHARE", "Drop terms that are in more texts, such as 90%.")]
StopWords = Annotated[
    str | None,  # a Path would not tell english from ./english
    typer.Option(
        metavar="FILE", description="A list of words to drop, or english for scikit-learn's."
    ),
]
Split = Annotated[Literal["line", "paragraph", "file"] | None, choice("What one text is.")]
Unknown = Annotated[
    Literal["drop", "keep", "score"] | None,
    choice("What happens to words outside the vocabulary. By default they are dropped."),
]
MaxTerms = Annotated[int | None, value("N", "Use only so many of the commonest terms.")]
Stats = Annotated[Path | None, file("STATS", "Use the statistics that `vocabtool fit` saved.")]
Average = Annotated[
    Literal["all", "containing"] | None, choice("Score each term by its mean over these texts.")
]
Scheduler = Annotated[str | None, value("ADDRESS", "Run on the workers of this Dask scheduler.")]
