"""Has a released vocabtool write a folder of everything that users store.

    python tests/released/make_fixture.py PATH/TO/RELEASED/vocabtool tests/released/VERSION

Run it once for a release, and commit the folder with `git add -f`, since a history ignores itself.
`expected/` holds what that release makes of the other files.
"""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import chdir
from pathlib import Path

import openpyxl

SAMPLES = Path(__file__).absolute().parents[2] / "sample_data"
FIRST = """\
word,field,shorten,misreadings
pump,machines,,purnp
valve,machines,,
O-Ring,seals,,
not,,keep,
the,,drop,
0815,"a, b",,
Größe,,,
motr,drives,,
hose,,,
"""
SHEETS = {
    "export.xlsx": "merge",
    "export.ods": "merge",
    "merge-held.xlsx": "merge --on-conflict replace",
    "review.xlsx": "extend",
    "review.csv": "extend",
    "held.xlsx": "extend",
    "held.csv": "extend",
}


def run(command):
    arguments = [program, *command.split()]
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout


def extend(name, content, options=""):
    Path(name).write_text(content, encoding="utf-8")
    run(f"extend words.csv {name} {options}")
    Path(name).unlink()


def edit_xlsx(name, edits):
    book = openpyxl.load_workbook(name)
    header, *rows = book.worksheets[0].rows
    names = [cell.value for cell in header]
    for row in rows:
        for column, value in edits.get(row[names.index("word")].value, {}).items():
            row[names.index(column)].value = value
    book.save(name)


def edit_ods(name, old, new):
    """Change a cell of the first sheet, and leave the rest of the XML as the release wrote it."""

    with zipfile.ZipFile(name) as archive:
        parts = {part: archive.read(part) for part in archive.infolist()}
    with zipfile.ZipFile(name, "w") as archive:
        for part, xml in parts.items():
            archive.writestr(part, xml.replace(f">{old}<".encode(), f">{new}<".encode(), 1))


def edit_text(name, old, new):
    Path(name).write_bytes(Path(name).read_bytes().replace(old.encode(), new.encode(), 1))


def write_history():
    extend("first.csv", FIRST)
    extend("second.txt", "Pump\nflange\nsprocket\n")
    extend("third.csv", "word,field\nhose,lines\nbearing,drives\n", "--language en")
    run("remove words.csv sprocket")
    extend("mistake.txt", "mistake\n")
    run("undo words.csv")
    extend("fourth.txt", "gasket\nshaft\n", "--set source=manual")
    run("export words.csv export.xlsx")
    run("export words.csv export.ods")
    shutil.copy("export.xlsx", "early.xlsx")
    edit_xlsx("early.xlsx", {"flange": {"field": "joints"}, "valve": {"field": "fittings"}})
    extend("fifth.csv", "word,field\nvalve,controls\n", "--on-conflict replace")
    run("merge words.csv early.xlsx --held merge-held.xlsx")
    Path("early.xlsx").unlink()


def write_edited_sheets():
    edit_xlsx("export.xlsx", {"motr": {"word": "motor"}, "hose": {"field": None}})
    edit_ods("export.ods", "seals", "rubber")
    edit_xlsx("merge-held.xlsx", {"valve": {"field": "armatures"}})
    for ending in ("xlsx", "csv"):
        run(f"scan texts.txt --vocab words.csv --limit 200 -o review.{ending}")
        extend("late.csv", "word,field\npump,other\n", f"--held held.{ending}")
    decisions = {
        "impeller": {"vocabtool decision": "add"},
        "because": {"vocabtool decision": "reject"},
        "loud": {"vocabtool decision": "misreading", "vocabtool nearest": "hose"},
    }
    edit_xlsx("review.xlsx", decisions)
    edit_text("review.csv", "\nimpeller,,", "\nimpeller,add,")
    edit_xlsx("held.xlsx", {"pump": {"word": "piston"}})
    edit_text("held.csv", "pump,other", "plunger,other")


def write_expected(expected):
    (expected / "log.json").write_bytes(run("log words.csv --json"))
    (expected / "log-pump.json").write_bytes(run("log words.csv pump --json"))
    (expected / "scores.csv").write_bytes(run("score texts.txt --stats corpus.stats"))
    (expected / "short.txt").write_bytes(run("shorten texts.txt --stats corpus.stats --top 2"))
    for sheet, command in SHEETS.items():
        run(f"{command} words.csv {sheet}")
        shutil.copy("words.csv", expected / f"after-{sheet}.csv")
        run("undo words.csv")
    for number in range(1, 7):
        run("undo words.csv")
        shutil.copy("words.csv", expected / f"undo-{number}.csv")


if __name__ == "__main__":
    program, folder = Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute()
    (folder / "expected").mkdir(parents=True)
    with chdir(folder):
        shutil.copy(SAMPLES / "texts.txt", ".")
        write_history()
        write_edited_sheets()
        run("fit texts.txt --vocab words.csv --unknown score -o corpus.stats")
        shutil.rmtree("words.csv.vocabtool/cache")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copytree(folder, ".", dirs_exist_ok=True)
        write_expected(folder / "expected")
