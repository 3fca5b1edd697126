"""The list of commands, and the one place where an error becomes a message."""

import io
import sys
from contextlib import suppress
from typing import Annotated

import typer

import vocabtool
from vocabtool.base.errors import VocabtoolError
from vocabtool.cli import analysing, demo, editing, terminal

app = typer.Typer(
    rich_markup_mode=None,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"vocabtool {vocabtool.__version__}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Extend a vocabulary from spreadsheets, and shorten corpora with it by TF-IDF. Try: vocabtool demo"""


for command in [*editing.COMMANDS, *analysing.COMMANDS, demo.demo]:
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with terminal.progress_bars():
            app(arguments, prog_name="vocabtool")
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return 130
    except (VocabtoolError, MemoryError) as error:
        terminal.say(
            str(error) if isinstance(error, VocabtoolError) else "There is not enough memory. Try a smaller input."
        )
        return 2
    finally:
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
    return 0
