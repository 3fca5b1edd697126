"""Which format a file has: by its name, and by its first bytes where they say otherwise."""

import codecs
import gzip
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import BinaryIO, TypeAlias, cast

from vocabtool.errors import VocabtoolError, os_errors

PathLike: TypeAlias = str | os.PathLike[str]


class Format(Enum):
    TEXT = "text"
    DELIMITED = "delimited"
    WORKBOOK = "workbook"
    PARQUET = "parquet"
    JSON_LINES = "json lines"
    HUNSPELL = "hunspell"


SUFFIXES = {
    ".csv": Format.DELIMITED,
    ".tsv": Format.DELIMITED,
    ".tab": Format.DELIMITED,
    ".ods": Format.WORKBOOK,
    ".xlsx": Format.WORKBOOK,
    ".xlsm": Format.WORKBOOK,
    ".xls": Format.WORKBOOK,
    ".parquet": Format.PARQUET,
    ".pq": Format.PARQUET,
    ".jsonl": Format.JSON_LINES,
    ".ndjson": Format.JSON_LINES,
    ".dic": Format.HUNSPELL,
}

# How files start
ZIP = b"PK\x03\x04"  # ODS and XLSX
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1"  # XLS, and XLSX with a password
GZIP = b"\x1f\x8b\x08"
PARQUET = b"PAR1\x15"
UNREADABLE = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"{\\rtf": "an RTF document",
}
MARKUP = (b"<!doctype html", b"<html", b"<?xml", b"<table")

# Text whose lines are source code, and not words: how it starts, and its endings
SOURCE_STARTS = {
    "HTML": rb"(?i)<!doctype html|<html[\s>]",
    # A list of tokens may start with <s> and </s>, or with <b>bold</b>. In XML, a tag has text
    # behind it in its line, and the next line starts with a tag again.
    "XML": (
        rb"<\?xml|<!DOCTYPE|<[\w:]+\s[^>]*="
        rb"|(<[\w:]+>\s*)*<[\w:]+> *[^<>\s][^<>\n]*</.*(\n\s*<|\s*\Z)"
    ),
    "JSON": rb'(\[\s*)?\{\s*"[^"\n]*"\s*:|(\[\s*)+"[^"\n]*"\s*[,\]]',
    "Turtle": rb"(?i)(#.*\n\s*)*(@?prefix\s+[\w-]*:\s*|@base\s+)<",
}
SOURCE_SUFFIXES = {
    "HTML": ".html .htm .xhtml",
    "XML": ".xml .tbx .tmx .xlf .xliff .sdlxliff .rdf .owl .xdxf",
    "JSON": ".json .jsonld",
    "JSON Lines": ".jsonl .ndjson",
    "Turtle": ".ttl .n3 .trig",
    "N-Triples": ".nt .nq",
    "OBO": ".obo",
    "YAML": ".yaml .yml",
    "TOML": ".toml",
    "gettext": ".po .pot",
    "SQL": ".sql",
    "TeX": ".tex .bib",
    "Hunspell affix": ".aff",
}


def suffix(path: Path) -> str:
    """The ending that names the format, in lower case and without .gz."""
    name = path.name.lower().removesuffix(".gz")
    return os.path.splitext(name)[1]  # noqa: PTH122 (faster, for large folders)


def named_format(path: Path) -> Format:
    return SUFFIXES.get(suffix(path), Format.TEXT)


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """A file's bytes, unpacked if they are gzipped."""
    with os_errors(path, "read it"), path.open("rb") as file:
        try:
            if file.peek(len(GZIP)).startswith(GZIP):
                yield cast(BinaryIO, gzip.GzipFile(fileobj=file))
            else:
                yield file
        except (EOFError, zlib.error) as error:
            raise VocabtoolError(
                f"{path}: the gzip file is damaged or incomplete. Fetch it again."
            ) from error


def true_format(path: Path) -> Format:
    """The format to read a file in. What is neither a table nor text is refused."""
    with open_bytes(path) as file:
        start = file.read(16)
    if start.startswith((ZIP, COMPOUND_FILE)):
        return Format.WORKBOOK
    if start.startswith(PARQUET):
        return Format.PARQUET
    for signature, what in UNREADABLE.items():
        if start.startswith(signature):
            raise VocabtoolError(
                f"{path}: the file is {what}, not a table or plain text. Save its content as one."
            )
    named = named_format(path)
    if named is not Format.WORKBOOK and suffix(path) != ".fods":
        return named
    if start.removeprefix(codecs.BOM_UTF8).lstrip().lower().startswith(MARKUP):
        raise VocabtoolError(
            f"{path}: the file is HTML or XML. Open it in a spreadsheet and save it as ODS or XLSX."
        )
    return Format.DELIMITED  # many programs call their CSV a workbook


def source_format(path: Path) -> str | None:
    """The name of a text format that has no word in a line or cell, such as XML."""
    for name, endings in SOURCE_SUFFIXES.items():
        if suffix(path) in endings.split():
            return name
    with open_bytes(path) as file:
        start = file.read(2048)
    # Without its zeros and its byte order mark, UTF-16 starts as ASCII does.
    start = start.replace(b"\0", b"").lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16).lstrip()
    return next((name for name, pattern in SOURCE_STARTS.items() if re.match(pattern, start)), None)
