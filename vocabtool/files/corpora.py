"""Texts in files: finding them, reading them in blocks, and writing others in their shape."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Self

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, counted, listed, os_errors, quoted, require_choice
from vocabtool.files import headers, output
from vocabtool.files.corpus_tables import ROWS, Portions, Rows
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.detect import (
    SUFFIXES,
    Format,
    PathLike,
    named_format,
    open_bytes,
    suffix,
    true_format,
)
from vocabtool.files.formats.lines import lines, paragraphs, whole_text
from vocabtool.files.output import STANDARD_STREAM
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings

BLOCK_BYTES = 1 << 20
NOT_TEXT = (
    *(
        ".pdf",
        ".png",
        ".jpg",
        ".jpeg",
        ".gif",
        ".tif",
        ".tiff",
        ".jp2",
        ".bmp",
        ".doc",
        ".docx",
        ".odt",
        ".rtf",
    ),
    *(".zip", ".tar", ".7z", ".npz", ".db", ".ini"),
)


@dataclass(frozen=True)
class Reading:
    """How to find the texts in files."""

    split: str | None = None
    column: str | None = None
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.split is not None:
            require_choice("split", self.split, ["line", "paragraph", "file"])
            if self.column is not None:
                raise VocabtoolError(
                    "--split is for text files and --column is for tables. Leave one of them out."
                )


@dataclass(slots=True)
class Source:
    path: Path
    name: str  # its place in an output folder
    split: str  # line, paragraph, file or row
    rows: Rows | None = None
    texts: int = 0  # known once it has been read


@dataclass
class Corpus:
    """Use it in a `with` block: a pipe is copied to a temporary file, since a table is read twice."""

    paths: list[Path]
    reading: Reading
    sources: list[Source] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    notes: dict[str, None] = field(
        default_factory=dict
    )  # encodings, separators and columns, in order
    _copies: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, paths: PathLike | Sequence[PathLike], reading: Reading) -> Self:
        return cls(
            [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)],
            reading,
        )

    def open(self) -> Self:
        try:
            self.sources = self.sources or self._find_sources()
        except BaseException as error:
            self.__exit__(None, error, None)
            raise
        return self

    __enter__ = open

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        for copy, name in self._copies.items():
            shutil.rmtree(Path(copy).parent, ignore_errors=True)
            if isinstance(error, VocabtoolError):
                error.args = (str(error).replace(copy, name),)

    @cached_property
    def is_many(self) -> bool:
        return len(self.paths) != 1 or self.paths[0].is_dir()

    def size(self) -> int | None:
        """The bytes of text to expect, where the files tell."""
        plain = all(
            source.rows is None and not source.name.endswith(".gz") for source in self.sources
        )
        with os_errors(self.paths[0], "read it"):
            return sum(source.path.stat().st_size for source in self.sources) if plain else None

    def blocks(self) -> Iterator[Strings]:
        waiting: list[bytes] = []
        size = 0
        for source in self.sources:
            source.texts, file = 0, TextFile(source.path, self.reading.encoding)
            if source.split == "file":
                waiting.append(whole_text(file))
                source.texts, size = 1, size + len(waiting[-1]) + 1
            if waiting and (
                size >= BLOCK_BYTES or source.split != "file" or source is self.sources[-1]
            ):
                block, waiting, size = arrays.from_bytes(waiting), [], 0
                yield block
            if source.split != "file":
                split = {"line": lines, "paragraph": paragraphs}.get(source.split)
                for texts in source.rows.cells(source.rows.column) if source.rows else split(file):  # type: ignore[misc]
                    source.texts += len(texts)
                    yield from arrays.slices(texts, BLOCK_BYTES * 3 // 2)
            self.notes[
                f"column {quoted(source.rows.column)}, {source.rows.how}"
                if source.rows
                else file.encoding
            ] = None

    def describe(self) -> str:
        units = " or ".join(dict.fromkeys(source.split for source in self.sources)) or "file"
        place = str(self.paths[0]) if len(self.paths) == 1 else counted(len(self.sources), "file")
        place = "standard input" if place == "-" else place
        notes = "; ".join(note.rstrip(", ") for note in list(self.notes)[:4])
        skipped = (
            f"; skipped {counted(len(self.skipped), 'other file')}: {listed(self.skipped, 3)}"
            * bool(self.skipped)
        )
        return f"one per {units} in {place} ({notes}){skipped}"

    def names(self, positions: I64) -> pa.Array:
        """A file's name; with the text's number in it, if it has several; or, in a single file, that number alone."""
        if not self.is_many:
            return arrays.to_arrow(positions + 1)
        if not hasattr(self, "_index"):
            whole = np.array([source.split == "file" for source in self.sources])
            shown = arrays.strings(
                os.fsencode(source.name).decode(errors="replace") for source in self.sources
            )
            self._index = shown, whole, arrays.offsets_of([source.texts for source in self.sources])
        shown, whole, offsets = self._index
        which = np.searchsorted(offsets, positions, "right") - 1
        if whole.all():
            return arrays.pick(shown, which)
        numbers = arrays.to_arrow(positions - offsets[which] + 1).cast(arrays.TEXT)
        return arrays.join([arrays.pick(shown, which), numbers], ":")

    def labels(self, column: str) -> Strings:
        """Another column of each text's row. For text files, "folder" is the folder that each lies in."""
        parts: list[Strings] = []
        for source in self.sources:
            if source.rows:
                parts += source.rows.cells(
                    headers.choose(column, source.rows.names, source.path, "column", "label")
                )
            elif column == "folder":
                parts.append(arrays.repeated(source.path.absolute().parent.name, source.texts))
            else:
                raise VocabtoolError(
                    f"{source.path}: a text file has no columns. Use a table, or --label folder."
                )
        return arrays.concat(parts)

    def refuse_overwriting(
        self, target: PathLike | None, others: Iterable[PathLike | None] = ()
    ) -> None:
        if target is None or Path(target) == STANDARD_STREAM:
            return
        target, real = Path(target), Path(target).resolve()
        output.refuse_overwriting(target, [*self.paths, *others])
        for path in self.paths:
            if path.is_dir() and real.is_relative_to(path.resolve()):
                raise VocabtoolError(
                    f"{target}: it lies in the input folder {path}. Choose a place outside."
                )
        if target.is_dir():
            inputs = {
                path.resolve()
                for path in [
                    *(source.path for source in self.sources),
                    *map(Path, filter(None, others)),
                ]
            }
            for source in self.sources:
                if (real / source.name).resolve() in inputs:
                    output.refuse_overwriting(target / source.name, inputs)

    def writes_folder(self, target: Path) -> bool:
        is_file = target == STANDARD_STREAM or (
            named_format(target) in ROWS and not target.is_dir()
        )
        return (self.is_many and not is_file) or target.is_dir()

    def write(self, name: PathLike, blocks: Iterator[Strings]) -> None:
        """Write one text for each that was read."""
        take, target = Portions(blocks), Path(name)
        tables = [source for source in self.sources if source.rows]
        if self.writes_folder(target) or os.fspath(name).endswith(("/", os.sep)):
            with output.output_folder(target) as folder:
                self.write_into(folder, take)
        elif tables and len(self.sources) > 1:
            raise VocabtoolError(
                f"{target}: several tables need a folder for their results. Name one with -o."
            )
        elif named_format(target) in ROWS and not tables:
            output.write_table(target, self._as_table(blocks), "texts")
        else:
            with output.output_file(target) as file:
                for source in self.sources:
                    _write_source(file, target, source, take)

    def write_into(self, folder: Path, take: Portions) -> None:
        for parent in {os.path.dirname(source.name) for source in self.sources}:  # noqa: PTH120
            (folder / parent).mkdir(parents=True, exist_ok=True)
        for source in self.sources:
            path = folder / source.name
            path = (
                path.with_suffix(".xlsx")
                if source.rows and suffix(path) in (".xls", ".xlsm")
                else path
            )
            with output.new_file(path, path) as file:
                _write_source(file, path, source, take)

    def _as_table(self, blocks: Iterator[Strings]) -> Iterator[pa.Table]:
        first = 0
        yield arrays.table(name=self.names(np.arange(0)), text=arrays.strings([]))
        for block in blocks:
            yield arrays.table(name=self.names(np.arange(len(block)) + first), text=block)
            first += len(block)

    def _find_sources(self) -> list[Source]:
        if not self.paths:
            raise VocabtoolError("No corpus was given. Name a file or a folder.")
        found = [pair for path in self.paths for pair in self._files(path)]
        names = [name for _, name, _ in found]
        if len(set(names)) < len(names):  # files of one name from several folders
            with_folders = [path.resolve() for path, _, _ in found]
            if len(set(with_folders)) < len(found):
                raise VocabtoolError(
                    f"{listed(self.paths)}: a file is among these twice. Name it once."
                )
            common = os.path.commonpath(with_folders)
            names = [path.relative_to(common).as_posix() for path in with_folders]
        sources = []
        for (path, _, kind), name in zip(found, names, strict=True):
            reading = self.reading
            if kind in ROWS and reading.split and kind not in (Format.DELIMITED, Format.JSON_LINES):
                raise VocabtoolError(f"{path}: a table has a text per row. Leave out --split.")
            if (
                name.lower().endswith(".json")
                and reading.column is None
                and not reading.split
                and not self.is_many
            ):
                raise VocabtoolError(
                    f"{path}: JSON is read as JSON Lines, with a record in each line. Name its --column."
                )
            if reading.column is not None or (kind in ROWS and not reading.split):
                rows = ROWS.get(kind) or ROWS[_table_format(path)]
                sources.append(
                    Source(
                        path,
                        name,
                        "row",
                        rows(path, reading.column, reading.sheet, reading.encoding),
                    )
                )
            else:
                sources.append(
                    Source(path, name, reading.split or ("file" if self.is_many else "line"))
                )
        return sources

    def _files(self, path: Path) -> list[tuple[Path, str, Format]]:
        if path == STANDARD_STREAM or (path.exists() and not path.is_file() and not path.is_dir()):
            path = self._copy(path)
        if not path.is_dir():
            return [(path, path.name, true_format(path))]
        with os_errors(path, "read it"):
            files = list(_walk(path, "", {path.resolve()}))
        endings = [suffix(file) for file, _ in files]
        kinds = [
            None if ending in NOT_TEXT else SUFFIXES.get(ending, Format.TEXT) for ending in endings
        ]
        wants_tables = self.reading.column is not None or sum(
            kind in ROWS for kind in kinds
        ) > kinds.count(Format.TEXT)
        used = [kind is not None and (kind in ROWS) == wants_tables for kind in kinds]
        self.skipped += [name for (_, name), use in zip(files, used, strict=True) if not use]
        if not any(used):
            raise VocabtoolError(
                f"{path}: the folder holds no {'table' if self.reading.column else 'text file'}."
            )
        return [
            (*file, kind)
            for file, kind, use in zip(files, kinds, used, strict=True)
            if use and kind
        ]

    def _copy(self, pipe: Path) -> Path:
        copy = Path(tempfile.mkdtemp(prefix="vocabtool-")) / (
            "input" if pipe == STANDARD_STREAM else pipe.name
        )
        self._copies[str(copy)] = "standard input" if pipe == STANDARD_STREAM else str(pipe)
        with os_errors(pipe, "read it"), copy.open("wb") as file, ExitStack() as stack:
            shutil.copyfileobj(
                sys.stdin.buffer
                if pipe == STANDARD_STREAM
                else stack.enter_context(pipe.open("rb")),
                file,
            )
        return copy


def _walk(folder: Path, prefix: str, above: set[Path]) -> Iterator[tuple[Path, str]]:
    """The files in order of name, without hidden ones. Links are followed, but not in a circle."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith((".", "~$")) or entry.name in (
            "__MACOSX",
            "_SUCCESS",
            "_metadata",
            "_common_metadata",
        ):
            continue
        if not entry.is_dir():
            yield folder / entry.name, prefix + entry.name
        elif (real := Path(entry).resolve()) not in above:
            yield from _walk(folder / entry.name, f"{prefix}{entry.name}/", above | {real})


def _table_format(path: Path) -> Format:
    """For a table whose name does not tell."""
    with open_bytes(path) as file:
        return (
            Format.JSON_LINES
            if file.read(64).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
            else Format.DELIMITED
        )


def _write_source(file: IO[bytes], name: Path, source: Source, take: Portions) -> None:
    if source.rows:
        return source.rows.write(file, name, take)
    for part in take.parts(source.texts):
        if len(part) == 1:  # much faster, for a folder of small files
            file.writelines(
                [part[0].as_buffer(), b"\n\n" if source.split == "paragraph" else b"\n"]
            )
        else:
            file.write(
                arrays.buffers(
                    arrays.join([part, "\n\n" if source.split == "paragraph" else "\n"])
                )[0].data
            )
