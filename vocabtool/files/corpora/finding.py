"""From the paths that the user named to the files of a corpus."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from vocabtool.errors import VocabtoolError, listed, os_errors
from vocabtool.files.corpora.corpus import Corpus, CorpusFile, Reading
from vocabtool.files.corpus_tables import TEXT_TABLES
from vocabtool.files.formats.detect import (
    SUFFIXES,
    Format,
    PathLike,
    open_bytes,
    suffix,
    true_format,
)
from vocabtool.files.output import STANDARD_STREAM
from vocabtool.interface import option

# In a folder, files with these endings are skipped, and the summary says so.
IMAGES = {".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".jp2", ".bmp"}
DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf"}
NOT_TEXT = IMAGES | DOCUMENTS | {".zip", ".tar", ".7z", ".npz", ".db", ".ini"}
# What other programs leave in a folder is skipped without a word.
HIDDEN_PREFIXES = (".", "~$")
HIDDEN_NAMES = {"__MACOSX", "_SUCCESS", "_metadata", "_common_metadata"}


class Found(NamedTuple):
    path: Path
    name: str  # within the folder that was named
    format: Format


class PipeCopies:
    """Temporary copies of pipes, since a table is read twice.

    Leaving a `with` block removes them, and makes an error's message name the pipe again.
    """

    def __init__(self) -> None:
        self._pipe_names: dict[Path, str] = {}

    def copy(self, pipe: Path) -> Path:
        is_standard_input = pipe == STANDARD_STREAM
        folder = Path(tempfile.mkdtemp(prefix="vocabtool-"))
        copy = folder / ("input" if is_standard_input else pipe.name)
        self._pipe_names[copy] = "standard input" if is_standard_input else str(pipe)
        with os_errors(pipe, "read it"), copy.open("wb") as file:
            if is_standard_input:
                shutil.copyfileobj(sys.stdin.buffer, file)
            else:
                with pipe.open("rb") as stream:
                    shutil.copyfileobj(stream, file)
        return copy

    def remove(self) -> None:
        for copy in self._pipe_names:
            shutil.rmtree(copy.parent, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.remove()
        if isinstance(error, VocabtoolError):
            for copy, name in self._pipe_names.items():
                error.args = (str(error).replace(str(copy), name),)


def find_corpus(
    named: PathLike | Sequence[PathLike], reading: Reading, pipes: PipeCopies
) -> Corpus:
    """The files behind one or more paths. Of a table, the header is read; no text is yet."""
    paths = [named] if isinstance(named, str | os.PathLike) else named
    corpus = Corpus([Path(path) for path in paths], reading)
    found: list[Found] = []
    for path in corpus.paths:
        if _is_pipe(path):
            path = pipes.copy(path)
        if path.is_dir():
            used, skipped = _search_folder(path, reading)
            found += used
            corpus.skipped += skipped
        else:
            found.append(Found(path, path.name, true_format(path)))
    corpus.files = [_corpus_file(file, corpus) for file in _named_apart(found, corpus.paths)]
    return corpus


def _is_pipe(path: Path) -> bool:
    return path == STANDARD_STREAM or (path.exists() and not path.is_file() and not path.is_dir())


def _search_folder(folder: Path, reading: Reading) -> tuple[list[Found], list[str]]:
    """Its text files or its tables, whichever it has more of; and the names of its other files."""
    with os_errors(folder, "read it"):
        files = list(_walk(folder, prefix="", above={folder.resolve()}))
    formats = [_format_by_name(path) for path, _ in files]
    tables = sum(format in TEXT_TABLES for format in formats)
    wants_tables = reading.column is not None or tables > formats.count(Format.TEXT)

    used = []
    skipped = []
    for (path, name), format in zip(files, formats, strict=True):
        if format is not None and (format in TEXT_TABLES) == wants_tables:
            used.append(Found(path, name, format))
        else:
            skipped.append(name)
    if not used:
        wanted = "table" if reading.column else "text file"
        raise VocabtoolError(f"{folder}: the folder holds no {wanted}.")
    return used, skipped


def _format_by_name(path: Path) -> Format | None:
    ending = suffix(path)
    return None if ending in NOT_TEXT else SUFFIXES.get(ending, Format.TEXT)


def _walk(folder: Path, prefix: str, above: set[Path]) -> Iterator[tuple[Path, str]]:
    """Each file's path and name, in order of name. Links are followed, but not in a circle."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(HIDDEN_PREFIXES) or entry.name in HIDDEN_NAMES:
            continue
        path = folder / entry.name
        if not entry.is_dir():
            yield path, prefix + entry.name
        elif path.resolve() not in above:
            yield from _walk(path, f"{prefix}{entry.name}/", above | {path.resolve()})


def _named_apart(found: list[Found], paths: list[Path]) -> list[Found]:
    """Where files from several folders share a name, all names get their folders."""
    if len({file.name for file in found}) == len(found):
        return found
    real_paths = [file.path.resolve() for file in found]
    if len(set(real_paths)) < len(found):
        raise VocabtoolError(f"{listed(paths)}: a file is among these twice. Name it once.")
    if len({real.anchor for real in real_paths}) == 1:
        common = os.path.commonpath(real_paths)
        names = [real.relative_to(common).as_posix() for real in real_paths]
    else:  # two drives have no folder in common, so C:\in\a.txt is named C/in/a.txt
        names = [real.as_posix().replace(":", "").lstrip("/?") for real in real_paths]
    return [file._replace(name=name) for file, name in zip(found, names, strict=True)]


def _corpus_file(file: Found, corpus: Corpus) -> CorpusFile:
    """Decide what one text is in this file."""
    path, name, format = file
    reading = corpus.reading
    if reading.split:
        if format in TEXT_TABLES and format not in (Format.DELIMITED, Format.JSON_LINES):
            raise VocabtoolError(
                f"{path}: a table has a text per row. Leave out {option('split')}."
            )
        return CorpusFile(path, name, unit=reading.split)
    if reading.column is None and not corpus.is_many and name.lower().endswith(".json"):
        raise VocabtoolError(
            f"{path}: JSON is read as JSON Lines, with a record in each line. "
            f"Name its {option('column')}."
        )
    if reading.column is None and format not in TEXT_TABLES:
        return CorpusFile(path, name, unit="file" if corpus.is_many else "line")
    reader = TEXT_TABLES[format if format in TEXT_TABLES else _table_format(path)]
    table = reader(path, reading.column, reading.sheet, reading.header, reading.encoding)
    return CorpusFile(path, name, unit="row", table=table)


def _table_format(path: Path) -> Format:
    """For a table whose name does not tell."""
    with open_bytes(path) as file:
        start = file.read(64).lstrip(b"\xef\xbb\xbf \r\n")  # a byte order mark, and blanks
    return Format.JSON_LINES if start.startswith(b"{") else Format.DELIMITED
