"""The story of the product on the sample data, told by the real commands."""

import shutil
from contextlib import chdir
from itertools import count
from pathlib import Path

import click

from vocabtool.cli.options import FILE
from vocabtool.errors import VocabtoolError, os_errors
from vocabtool.interface import shell_words

PACKAGE = Path(__file__).parents[1]
SHORTEN = "shorten texts.txt --vocab words.csv --threshold 2 -o"


@click.command()
@click.argument("folder", type=FILE, required=False)
def demo(folder: Path | None) -> None:
    """Run the main commands on a copy of the sample data.

    FOLDER is a new folder for the copy; by default, vocabtool-demo.
    """
    names = (Path(f"vocabtool-demo-{number}".removesuffix("-1")) for number in count(1))
    folder = folder or next(name for name in names if not name.exists())
    with os_errors(folder, "write it"):
        if folder.exists() and any(folder.iterdir()):
            raise VocabtoolError(f"{folder}: the folder is not empty. Name a new one.")
        folder.mkdir(parents=True, exist_ok=True)
        for sample in next(
            filter(Path.exists, [PACKAGE / "sample_data", PACKAGE.parent / "sample_data"])
        ).glob("*.*"):
            shutil.copyfile(sample, folder / sample.name)

    def run(story: str, command: str) -> None:
        print(f"{story}\n$ vocabtool {command}", flush=True)
        click.get_current_context().find_root().command.main(
            command.split(), "vocabtool", standalone_mode=False
        )

    with chdir(folder):
        run("1. Shorten the texts to the vocabulary's most telling words.", f"{SHORTEN} before.txt")
        run(
            "\n2. An editor adds the missing words from a spreadsheet.",
            "extend words.csv new_words.ods",
        )
        run("\n3. Shorten them again.", f"{SHORTEN} after.txt")
        print("\nThe first text:")
        for name in ("texts.txt", "before.txt", "after.txt"):
            print(f"  {name:<11} {Path(name).read_text(encoding='utf-8').splitlines()[0]}")
    print(f"\nGo on from here with: {shell_words('cd', folder)}")
