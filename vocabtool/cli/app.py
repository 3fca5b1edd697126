"""The list of commands, and the one place where an error becomes a message."""

import io
import sys
from contextlib import suppress

import click

import vocabtool
from vocabtool import interface
from vocabtool.cli import analysing, demo, editing, terminal
from vocabtool.errors import VocabtoolError


def _show_completion(context: click.Context, parameter: click.Parameter, shell: str | None) -> None:
    if shell:
        from click.shell_completion import shell_complete

        context.exit(shell_complete(app, {}, "vocabtool", "_VOCABTOOL_COMPLETE", f"{shell}_source"))


class _InGivenOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InGivenOrder,
    commands=[*editing.COMMANDS, *analysing.COMMANDS, demo.demo],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
@click.version_option(vocabtool.__version__, message="vocabtool %(version)s")
@click.option(
    "--show-completion",
    type=click.Choice(["bash", "zsh", "fish"]),
    callback=_show_completion,
    expose_value=False,
    help="Print a completion script for this shell.",
)
def app() -> None:
    """Extend a vocabulary from spreadsheets, and shorten corpora with it by TF-IDF. Try: vocabtool demo"""


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    interface.on_command_line = True
    try:
        with terminal.progress_bars():
            app(arguments, prog_name="vocabtool", standalone_mode=False)
    except SystemExit as stop:
        return int(stop.code or 0)
    except (KeyboardInterrupt, click.Abort):
        return 130
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (VocabtoolError, MemoryError) as error:
        terminal.say(
            str(error)
            if isinstance(error, VocabtoolError)
            else "There is not enough memory. Try a smaller input."
        )
        return 2
    finally:
        interface.on_command_line = False
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
    return 0
