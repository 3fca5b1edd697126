"""Options and commands in the words of the interface that the user called.

A message says `--min-df 5` on the command line, and `min_df=5` in Python.
"""

import os
import re
import shlex
from collections.abc import Mapping

on_command_line = False  # the command line sets this while it runs
on_windows = os.name == "nt"

FLAGS = {"vocabulary": "--vocab", "source": "--from", "output": "-o"}  # the others follow a rule
VOCABULARY_METHODS = [
    "show",
    "set",
    "extend",
    "merge",
    "remove",
    "check",
    "export",
    "log",
    "undo",
    "suggest",
]


class Verbatim(str):
    """A value that a message shows without quotes, in Python too: the T of `threshold=T`."""

    __repr__ = str.__str__


def option(keyword: str, value: object = None) -> str:
    """An option, alone or with a value, as the user would type it."""
    if not on_command_line:
        return keyword if value is None else f"{keyword}={_literal(value)}"
    return shell_words(*flag_words(keyword, value))


def flag_words(keyword: str, value: object = None) -> list[object]:
    """A keyword argument as words of a command line."""
    flag = FLAGS.get(keyword, "--" + keyword.replace("_", "-"))
    if value is None or value is True:
        return [flag]
    if value is False:
        return [flag.replace("--", "--no-")]
    if isinstance(value, Mapping):
        value = [f"{left}={right}" for left, right in value.items()]
    items = value if isinstance(value, list) else [value]
    return [word for item in items for word in (flag, item)]


def command(name: str, *arguments: object, **options: object) -> str:
    """A command that the user can copy. Without arguments, only its name."""
    if on_command_line:
        flags = [word for item in options.items() for word in flag_words(*item)]
        return shell_words("vocabtool", name, *arguments, *flags)
    literals = [*map(_literal, arguments), *(option(*item) for item in options.items())]
    if name not in VOCABULARY_METHODS:
        function = f"vocabtool.{name}"
    elif arguments:
        function = f"Vocabulary({literals.pop(0)}).{name}"
    else:
        function = f"Vocabulary.{name}"
    return f"{function}({', '.join(literals)})" if arguments or options else function


def full_list(attribute: str) -> str:
    """Where the user finds all that a summary has cut short."""
    return "--json" if on_command_line else f"report.{attribute}"


def shell_words(*words: object) -> str:
    """Quoted as this system's shell needs them."""
    texts = [str(word) for word in words]
    if on_windows:
        return " ".join(map(_windows_word, texts))
    return shlex.join(texts)


def _windows_word(text: str) -> str:
    """For both cmd and PowerShell; where no spelling serves both, for PowerShell."""
    if re.fullmatch(r"[\w.:/\\=+%-]+", text):
        return text
    # Between double quotes, PowerShell reads $name, backticks and curly quotes as its own.
    if re.search(r"\$[\w{(?^$:]|[`“”„]", text):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"
    text = re.sub(r'(\\+)(?="|$)', r"\1\1", text)  # or they would escape the quote after them
    return '"' + text.replace('"', '""') + '"'


def _literal(value: object) -> str:
    return repr(os.fspath(value) if isinstance(value, os.PathLike) else value)
