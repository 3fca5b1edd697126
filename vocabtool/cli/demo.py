"""The story of the product on the sample data, told by the real commands."""

import shutil
from contextlib import chdir
from itertools import count
from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from vocabtool.base.errors import VocabtoolError, os_errors
from vocabtool.base.reports import shell_words

PACKAGE = Path(__file__).parents[1]
SHORTEN = "shorten texts.txt --vocab words.csv --threshold 2 -o"


def demo(
    context: Context,
    folder: Annotated[
        Path | None, Argument(metavar="[FOLDER]", help="A new folder; by default, vocabtool-demo.")
    ] = None,
) -> None:
    """Copy the sample data to a folder, and run the main commands on it."""
    names = (Path(f"vocabtool-demo-{number}".removesuffix("-1")) for number in count(1))
    folder = folder or next(name for name in names if not name.exists())
    with os_errors(folder, "write it"):
        if folder.exists() and any(folder.iterdir()):
            raise VocabtoolError(f"{folder}: the folder is not empty. Name a new one.")
        folder.mkdir(parents=True, exist_ok=True)
        for sample in next(filter(Path.exists, [PACKAGE / "sample_data", PACKAGE.parent / "sample_data"])).glob("*.*"):
            shutil.copyfile(sample, folder / sample.name)

    def run(story: str, command: str) -> None:
        print(f"{story}\n$ vocabtool {command}", flush=True)
        context.find_root().command.main(command.split(), "vocabtool", standalone_mode=False)

    with chdir(folder):
        run("1. Shorten the texts to the vocabulary's most telling words.", f"{SHORTEN} before.txt")
        run("\n2. An editor adds the missing words from a spreadsheet.", "extend words.csv new_words.ods")
        run("\n3. Shorten them again.", f"{SHORTEN} after.txt")
        print("\nThe first text:")
        for name in ("texts.txt", "before.txt", "after.txt"):
            print(f"  {name:<11} {Path(name).read_text(encoding='utf-8').splitlines()[0]}")
    print(f"\nGo on from here with: {shell_words('cd', folder)}")
