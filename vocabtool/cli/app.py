"""The list of commands, and the one place where an error becomes a message."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

import vocabtool
from vocabtool import interface, reports
from vocabtool.cli import (
    INTERRUPTED,
    analysing,
    completion,
    demo,
    editing,
    entries,
    streams,
    terminal,
)
from vocabtool.errors import VocabtoolError, os_errors

BAD_INPUT = 2

# Help, errors and tracebacks are plain text: rich is slow to load, and takes [x] for markup.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,  # typer's own --show-completion cannot be told the shell
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
for command in [*entries.COMMANDS, *editing.COMMANDS, *analysing.COMMANDS, demo.demo]:
    app.command()(command)


def _show_version(context: typer.Context, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:  # the latter is set during completion
        print(f"vocabtool {vocabtool.__version__}", flush=True)
        raise typer.Exit


Version = Annotated[
    bool,
    typer.Option(
        "--version", description="Show the version and exit.", callback=_show_version, is_eager=True
    ),
]


@app.callback()
def _before_the_command(version: Version = False, show_completion: completion.Shell = None) -> None:
    """Extend a vocabulary from spreadsheets, and shorten corpora with it by TF-IDF.

    Try: vocabtool demo
    """


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    streams.set_encoding()
    interface.on_command_line = True
    reports.files_have_landed = False
    try:
        status = _run_app(arguments)
    finally:
        interface.on_command_line = False
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
    if status == INTERRUPTED:
        terminal.say("")  # so that the prompt does not follow the ^C
    return status


def _run_app(arguments: list[str]) -> int:
    try:
        # The library words its own errors. This is for the rest, such as help on a full disk.
        with os_errors("vocabtool", "finish"), terminal.progress_bars(), completion.answering():
            app(arguments, prog_name="vocabtool")
    except SystemExit as stop:  # how typer ends, also for wrong usage and for a closed pipe
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except VocabtoolError as error:
        terminal.say(str(error))
        return BAD_INPUT
    except MemoryError:
        terminal.say("There is not enough memory. Try a smaller input.")
        return BAD_INPUT
    return 0
