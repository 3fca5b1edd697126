"""The manual's examples run, and it names all that exists."""

import re
import shutil

import pytest
import typer
from support import ROOT, SAMPLES, read

import vocabtool as vt
from vocabtool.cli.app import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"```(console|python)\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(read(page))], ids=lambda page: page.name
)
def test_examples(cli, page):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    names = {}
    for kind, code in EXAMPLE.findall(read(page)):
        if kind == "python":
            exec(code, names)
        else:
            for line in code.splitlines():
                cli(line.removeprefix("$ vocabtool "))


def test_the_reference_is_complete():
    reference = read(ROOT / "docs" / "reference.md")
    commands = typer.main.get_command(app).commands
    spellings = [parameter.opts[0] for command in commands.values() for parameter in command.params]
    options = [spelling for spelling in spellings if spelling.startswith("-")]
    names = [*commands, *options, *set(dir(vt)) - {"__version__"}]
    assert "--min-df" in names
    assert [name for name in names if not re.search(rf"[` ]{name}\b", reference)] == []


def test_the_table_of_formulas_is_the_codes():
    page = read(ROOT / "docs/formulas.md")
    for row in vt.formulas().formulas:
        assert "| `{formula}` | {tokenizer} | {tf} | {idf} | {norm} |".format(**row) in page


def test_links_lead_somewhere():
    links = [(page, target) for page in PAGES for target in re.findall(r"\]\(([^)#]+)", read(page))]
    assert links
    assert [target for page, target in links if not (page.parent / target).exists()] == []
