"""The options that commands share. Each is declared once, under the name that the library has for it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from vocabtool.errors import VocabtoolError, quoted

Decorator = Callable[[Any], Any]

FILE = click.Path(path_type=Path, readable=False)  # the library says what is wrong with a file


def value(
    name: str, metavar: str, text: str, kind: Any = str, *other_names: str, **settings: Any
) -> Decorator:
    return click.option(name, *other_names, metavar=metavar, help=text, type=kind, **settings)


def choice(name: str, choices: str, text: str) -> Decorator:
    return click.option(name, type=click.Choice(choices.split(), case_sensitive=False), help=text)


def flag(name: str, text: str, *other_names: str) -> Decorator:
    return click.option(name, *other_names, is_flag=True, help=text)


def pairs(name: str, metavar: str, text: str) -> Decorator:
    def as_dictionary(
        context: click.Context, parameter: click.Parameter, given: tuple[str, ...]
    ) -> dict[str, str]:
        parts = [[part.strip() for part in pair.partition("=")] for pair in given]
        for wrong in [pair for pair in parts if not all(pair)]:
            raise VocabtoolError(
                f"{name} cannot be {quoted(''.join(wrong))}. Write it as {metavar}."
            )
        return {left: right for left, _, right in parts}

    return value(name, metavar, f"{text} Can be repeated.", multiple=True, callback=as_dictionary)


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


vocab = click.argument("vocab", type=FILE)
corpus = click.argument("corpus", type=FILE, nargs=-1, required=True)
output = value(
    "--output", "FILE", "Write here. The ending picks the format.", click.Path(readable=False), "-o"
)
json = flag("--json", "Print the summary as JSON on standard output.")
dry_run = flag("--dry-run", "Show the change without making it.")
language = value("--language", "CODE", "The language for stems, such as de.")
average = choice("--average", "all containing", "Score each term by its mean over these texts.")
scheduler = value("--scheduler", "ADDRESS", "Run on the workers of this Dask scheduler.")
html = value("--html", "FILE", "Write a page that works offline.", FILE)
reading = together(
    value("--column", "NAME", "The column with the words or texts, by name or number."),
    value("--sheet", "NAME", "The sheet to read, by name or number."),
    value("--encoding", "NAME", "The input's encoding, where it is not found by itself."),
)
incoming = together(
    choice(
        "--on-conflict", "hold replace", "What a differing value does. By default its row is held."
    ),
    flag("--add-columns", "Let in the columns that the vocabulary lacks."),
    value("--ignore", "COL", "Leave out a column. Can be repeated.", multiple=True),
    pairs("--rename", "OLD=NEW", "Read a column under another name."),
    flag("--allow-rejected", "Let in words that were rejected earlier."),
    value("--held", "SHEET", "Write the held rows here, to correct and extend from again.", FILE),
    flag("--strict", "Change nothing, and exit with 1, if any row is held."),
    dry_run,
)
terms = together(
    value(
        "--vocab",
        "VOCAB",
        "A vocabulary or a word list, whose entries are the terms.",
        FILE,
        "vocabulary",
    ),
    flag("--stem", "Count a word as the entry that has its stem."),
    language,
    value("--formula", "NAME", "A row of `vocabtool formulas`, such as default, sklearn or bm25."),
    *(
        value(f"--{part}", "NAME", f"Override the formula's {part}.")
        for part in ("tokenizer", "tf", "idf", "norm")
    ),
    value("--min-length", "N", "Drop terms of fewer characters.", int),
    value("--min-df", "N|SHARE", "Drop terms that are in fewer texts, such as 5 or 1%."),
    value("--max-df", "N|SHARE", "Drop terms that are in more texts, such as 90%."),
    value("--stop-words", "FILE", "A list of words to drop.", FILE),
    choice("--split", "line paragraph file", "What one text is."),
    reading,
)
model = together(
    terms,
    choice(
        "--unknown",
        "drop keep score",
        "What happens to words outside the vocabulary. By default they are dropped.",
    ),
    value("--max-terms", "N", "Use only so many of the commonest terms.", int),
    value("--stats", "STATS", "Use the statistics that `vocabtool fit` saved.", FILE),
)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Those that the user chose."""
    return {
        name: chosen
        for name, chosen in options.items()
        if chosen is not None and chosen is not False
    }
