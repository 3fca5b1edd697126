"""What several test files use."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

ROOT = Path(__file__).parents[1]
INPUTS = ROOT / "tests" / "inputs"
SAMPLES = ROOT / "sample_data"
VOCABTOOL = [sys.executable, "-m", "vocabtool"]


def write(name, content, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def symlink(name, target):
    """Windows has them only in developer mode, and Wine pretends to make one."""
    try:
        Path(name).symlink_to(target)
    except OSError:
        if sys.platform != "win32":
            raise
    if not Path(name).is_symlink():
        pytest.skip("needs symbolic links")


def read(name):
    return Path(name).read_bytes().decode()


def rows(name="words.csv", encoding="utf-8-sig", **dialect):
    with Path(name).open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file, **dialect))


def column(name, file="words.csv"):
    return [row[name] for row in rows(file)]


def entries(file="words.csv"):
    return {row["word"]: row for row in rows(file)}


def snapshot():
    """Every file below the working folder."""
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def counts(report):
    fates = ["added", "updated", "unchanged", "held", "rejected", "undecided"]
    assert report.read == sum(getattr(report, fate) for fate in fates)
    return {fate: getattr(report, fate) for fate in fates if getattr(report, fate)}


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        for row in table:
            sheet.append(row)
    book.save(name)
    return Path(name)


def edit_sheet(name, change):
    """`change` gets the first sheet's rows as dictionaries, and changes that list."""
    book = openpyxl.load_workbook(name)
    sheet = book.worksheets[0]
    header, *cells = sheet.values
    table = [dict(zip(header, row, strict=True)) for row in cells]
    change(table)
    sheet.delete_rows(2, sheet.max_row)
    for number, row in enumerate(table, 2):
        for index, title in enumerate(header, 1):
            cell = sheet.cell(number, index, row.get(title))
            cell.data_type = cell.data_type.replace("f", "s")  # openpyxl takes =x for a formula
    book.save(name)


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
        f"{names[0]} is not installed"
    )


def libreoffice(path, ending):
    """Open a file in LibreOffice, and save it in this format."""
    folder = Path(f"saved-{len(list(Path().glob('saved-*')))}")
    profile = f"-env:UserInstallation={Path('profile').absolute().as_uri()}"
    command = [
        program("soffice", "libreoffice"),
        profile,
        "--headless",
        "--convert-to",
        ending,
        "--outdir",
        folder,
        path,
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    return next(folder.iterdir())


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    return path if path.exists() else pytest.skip(f"{name} is not there")
