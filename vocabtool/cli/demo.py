"""The story of the product on the sample data, told by the real commands."""

import shutil
from contextlib import chdir
from pathlib import Path
from typing import Annotated

from typer import Context

from vocabtool.cli.options import argument
from vocabtool.errors import VocabtoolError, os_errors
from vocabtool.interface import shell_words

PACKAGE = Path(__file__).parents[1]
SHORTEN = "shorten texts.txt --vocab words.csv --keep 40% -o"


def demo(context: Context, folder: Annotated[Path | None, argument("FOLDER", Path)] = None) -> None:
    """Run the main commands on a copy of the sample data.

    FOLDER is a new folder for the copy; by default, vocabtool-demo.
    """
    folder = folder or _unused_folder()
    _copy_samples(folder)
    with chdir(folder):
        print("1. Shorten each text to its most telling words of the vocabulary.")
        _run(context, f"{SHORTEN} before.txt")
        print("\n2. An editor adds the missing words from a spreadsheet.")
        _run(context, "extend words.csv new_words.ods")
        print("\n3. Shorten them again.")
        _run(context, f"{SHORTEN} after.txt")
        print("\nThe first text:")
        for name in ("texts.txt", "before.txt", "after.txt"):
            texts = Path(name).read_text(encoding="utf-8").splitlines()
            print(f"  {name:<11} {texts[0]}")
    print(f"\nGo on from here with: {shell_words('cd', folder)}")


def _unused_folder() -> Path:
    folder = Path("vocabtool-demo")
    number = 1
    while folder.exists():
        number += 1
        folder = Path(f"vocabtool-demo-{number}")
    return folder


def _copy_samples(folder: Path) -> None:
    samples = PACKAGE / "sample_data"
    if not samples.exists():  # only a wheel has them inside the package
        samples = PACKAGE.parent / "sample_data"
    with os_errors(folder, "write it"):
        if folder.exists() and any(folder.iterdir()):
            raise VocabtoolError(f"{folder}: the folder is not empty. Name a new one.")
        folder.mkdir(parents=True, exist_ok=True)
        for sample in samples.glob("*.*"):
            shutil.copyfile(sample, folder / sample.name)


def _run(context: Context, line: str) -> None:
    """Show a command and run it. An error or Ctrl-C in it ends the demo."""
    print(f"$ vocabtool {line}", flush=True)
    app = context.find_root().command
    with app.make_context("vocabtool", line.split()) as parsed:
        app.invoke(parsed)
