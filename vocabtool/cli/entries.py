"""The commands for single entries: `show` and `set`."""

from collections.abc import Callable
from typing import Annotated, Any

from typer import Context, Exit

import vocabtool as vt
from vocabtool.cli import options as shared
from vocabtool.cli import terminal
from vocabtool.cli.options import argument, chosen, value
from vocabtool.errors import VocabtoolError, quoted

Key = Annotated[str | None, value("COLUMN", "The unique column of a table that has no words.")]


def show(
    context: Context,
    vocab: shared.Vocab,
    words: Annotated[list[str] | None, argument("WORD")] = None,
    search: Annotated[str | None, value("TEXT", "List the entries with this in any cell.")] = None,
    limit: Annotated[int | None, value("N", "How many a search lists. By default, 20.")] = None,
    key: Key = None,
    json: shared.Json = False,
) -> None:
    """Look entries up, or describe the vocabulary.

    A WORD is found by a variant, a form or a misreading too. Exits with 1 if one is not found.
    """
    report = vt.Vocabulary(vocab, key=key).show(*words or [], **chosen(context, but=["key"]))
    terminal.show(report, json, data=report.lines())
    if not report.ok:
        raise Exit(1)


def set(
    context: Context,
    vocab: shared.Vocab,
    word: Annotated[str, argument("WORD")],
    edits: Annotated[list[str] | None, argument("COL=VALUE")] = None,
    add_columns: shared.AddColumns = False,
    allow_rejected: shared.AllowRejected = False,
    key: Key = None,
    message: shared.Message = None,
    dry_run: shared.DryRun = False,
    json: shared.Json = False,
) -> None:
    """Add a word, or change its cells.

    COL=VALUE sets a cell, and COL= clears it. COL+=ITEM adds to a list such as bay|cove, and
    COL-=ITEM takes out of it. word=NEW renames the entry. Put quotes around a value with spaces
    or a |.
    """
    vocabulary = vt.Vocabulary(vocab, key=key)
    report = vocabulary.set(word, **_as_keywords(edits or []), **chosen(context, but=["key"]))
    terminal.show(report, json)


def _as_keywords(edits: list[str]) -> dict[str, Any]:
    """The first = ends the column's name, so a value may have more."""
    from vocabtool.files.lists import append_cell  # which loads Arrow, and --help must not

    cells: dict[str, str] = {}
    items: dict[str, dict[str, str]] = {"+": {}, "-": {}}
    for edit in edits:
        name, equals, text = edit.partition("=")
        if not equals or not name.strip("+- "):
            raise VocabtoolError(
                f"{quoted(edit)} is not COL=VALUE. Put quotes around a word or a value with spaces."
            )
        if name[-1] in items:
            by_column = items[name[-1]]
            by_column[name[:-1]] = append_cell(by_column.get(name[:-1], ""), text)
        elif name in cells:
            raise VocabtoolError(f"{quoted(name)} is set twice. To add a value, write {name}+=.")
        else:
            cells[name] = text
    return {"cells": cells, "add": items["+"], "remove": items["-"]}


COMMANDS: list[Callable[..., None]] = [show, set]
