"""What the Tab key offers. typer prints the shell's script, and answers when that script asks."""

import io
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from typing import Annotated, Literal

import typer
import typer.completion

REQUEST = "_VOCABTOOL_COMPLETE"  # the variable by which a script asks

Shell = Annotated[
    Literal["bash", "zsh", "fish"] | None,
    typer.Option(
        description="Print a completion script for this shell.",
        callback=typer.completion.show_callback,
    ),
]


def answering() -> AbstractContextManager[None]:
    """Wrap the app in this, so that it answers if a script is asking."""
    request = os.environ.get(REQUEST)
    if not request:
        return nullcontext()
    # This makes the shells known to typer, which an app with add_completion=False leaves out.
    typer.completion.get_completion_inspect_parameters()
    if request.endswith("_complete"):
        return _translating(shell=request.removesuffix("_complete"))
    return nullcontext()


@contextmanager
def _translating(shell: str) -> Iterator[None]:
    """Serve the scripts that 0.1.0 printed, which ask and listen in click's manner."""
    if shell == "fish":
        os.environ[REQUEST] = "complete_fish"
        os.environ["_TYPER_COMPLETE_FISH_ACTION"] = "get-args"
        os.environ["_TYPER_COMPLETE_ARGS"] = os.environ["COMP_WORDS"]
    else:
        os.environ[REQUEST] = "complete_bash"  # zsh's script sets the same variables as bash's
    answer = io.StringIO()
    try:
        with redirect_stdout(answer):
            yield
    finally:
        offers = [("plain", line) for line in answer.getvalue().splitlines() if line]
        # Without an offer, the shell is to list files. Only fish reads the word after "file".
        for kind, word in offers or [("file", os.environ["COMP_CWORD"])]:
            print(f"{kind}\n{word}\n_" if shell == "zsh" else f"{kind},{word}")
