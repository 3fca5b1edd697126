"""Writing results. A file appears whole or not at all, and never in place of an input."""

import gzip
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, cast

import pyarrow as pa

from vocabtool.errors import VocabtoolError, os_errors
from vocabtool.files.cells import plain_text
from vocabtool.files.formats import delimited
from vocabtool.files.formats.detect import Format, PathLike, named_format, suffix
from vocabtool.files.formats.json_records import json_lines
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.landing import land, temporary_beside
from vocabtool.files.protection import real_path, require_unprotected
from vocabtool.files.screen import harmless
from vocabtool.native import arrays
from vocabtool.native.threads import threaded

STANDARD_STREAM = Path("-")
TABLE_ENDINGS = ".csv, .tsv, .parquet, .jsonl, .ods or .xlsx"
BATCH_ROWS = 100_000


def refuse_overwriting(
    output: PathLike | None, inputs: Iterable[PathLike | None], *, as_export: bool = False
) -> None:
    """Before any long work: refuse an output that is protected, or has no folder to go to."""
    if output is None or Path(output) == STANDARD_STREAM:
        return
    output = Path(output)
    with os_errors(output, "write it"):
        paths = [Path(path) for path in inputs if path]
        require_unprotected(output, paths, as_export=as_export)
        if not output.absolute().parent.is_dir():
            raise VocabtoolError(f"{output}: there is no folder {output.parent}. Create it first.")


class Outputs:
    """Files that take their places together, at the end of a `with` block.

    Those `for_people` keep a copy of a file that a person has changed, and `notes` names it.
    """

    def __init__(self, *, for_people: bool = False) -> None:
        self.notes: list[str] = []
        self._for_people = for_people
        self._temporaries: dict[Path, Path] = {}

    def __enter__(self) -> "Outputs":
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        try:
            if error_type is None and self._temporaries:
                with os_errors(next(iter(self._temporaries)), "write it"):
                    self.notes = land(self._temporaries, for_people=self._for_people)
        finally:
            for temporary in self._temporaries.values():
                with suppress(OSError):
                    temporary.unlink()

    @contextmanager
    def open(self, path: Path) -> Iterator[IO[bytes]]:
        """`-` is standard output, and .gz packs."""
        if path == STANDARD_STREAM:
            with os_errors("standard output", "write to it"):
                yield harmless(sys.stdout.buffer)
                sys.stdout.buffer.flush()
            return
        with os_errors(path, "write it"):
            if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
                with path.open("wb") as device:
                    yield harmless(device)
                return
            real = real_path(path)
            if path in self._temporaries:  # the later version counts
                self._temporaries[path].unlink()
            self._temporaries[path] = temporary_beside(real)
            with new_file(self._temporaries[path], path) as file:
                yield file


@contextmanager
def output_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` at the end."""
    with Outputs() as outputs, outputs.open(path) as file:
        yield file


@contextmanager
def new_file(path: Path, name: Path) -> Iterator[IO[bytes]]:
    """Create a file, gzipped if its final name says so."""
    with path.open("xb") as file:
        if name.name.lower().endswith(".gz"):
            # Without a name and a time, the same content gives the same bytes.
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as packed:
                yield cast(IO[bytes], packed)
        else:
            yield file


@contextmanager
def output_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, whose files move to `path` at the end."""
    if path.exists() and not path.is_dir():
        raise VocabtoolError(
            f"{path}: this is a file, and several inputs need a folder for their results."
        )
    with os_errors(path, "write it"):
        real = real_path(path)
        is_new = not real.exists()
        # Inside a folder that is there: the one above it may be closed to us, or on another disk.
        temporary = temporary_beside(real if is_new else real / "texts")
        try:
            temporary.mkdir()
            yield temporary
            if is_new:
                land({path: temporary})
            else:
                files = sorted(file for file in temporary.rglob("*") if file.is_file())
                land({path / file.relative_to(temporary): file for file in files})
        finally:
            shutil.rmtree(temporary, ignore_errors=True)


def require_table_name(path: PathLike) -> None:
    if suffix(Path(path)) in (".xls", ".xlsm", ".dic", ".json", ".npy", ".html", ".pdf"):
        raise VocabtoolError(
            f"{path}: a table cannot be written in this format. End the name in {TABLE_ENDINGS}."
        )
    if named_format(Path(path)) is Format.WORKBOOK and Path(path).suffix.lower() == ".gz":
        raise VocabtoolError(f"{path}: a workbook is packed already. Leave .gz off the name.")


def write_table(path: Path, batches: Iterable[pa.Table], name: str = "table") -> None:
    """Write a table that comes in one or more batches. `name` is for its sheet, in a workbook."""
    with output_file(path) as file:
        write_batches(file, path, batches, name)


def write_sheet(path: Path, *sheets: Sheet, for_people: bool = False) -> list[str]:
    """Write a workbook; or, in a format that has no sheets, the first one's table.

    `for_people` and the notes that come back are those of `Outputs`.
    """
    with Outputs(for_people=for_people) as outputs:
        add_sheets(outputs, path, sheets)
    return outputs.notes


def add_sheets(outputs: Outputs, path: Path, sheets: Sequence[Sheet]) -> None:
    """As `write_sheet`, but the file takes its place when `outputs` ends."""
    require_table_name(path)
    with outputs.open(path) as file:
        if named_format(path) is Format.WORKBOOK:
            _write_workbook(file, path, sheets)
        else:
            first = sheets[0]
            batches = _in_batches(first.table)
            write_batches(file, path, batches, first.name, quote_all=first.quote_all)


def write_batches(
    file: IO[bytes],
    path: Path,
    batches: Iterable[pa.Table],
    name: str,
    separator: str = "",
    header: bool = True,
    quote_all: bool = False,
) -> None:
    """Write to an open file, in the format that the ending of `path` asks for; by default, CSV."""
    require_table_name(path)
    batches = iter(batches)
    first = next(batches)
    batches = chain([first], batches)
    match named_format(path):
        case Format.PARQUET:
            import pyarrow.parquet as pq

            with pq.ParquetWriter(file, first.schema) as writer:
                for batch in batches:
                    writer.write_table(batch)
        case Format.WORKBOOK:
            _write_workbook(file, path, [Sheet(name, _gathered_for_a_sheet(path, batches))])
        case Format.JSON_LINES:
            for batch in batches:
                file.write(json_lines(batch.to_pylist()))
        case _:
            separator = separator or delimited.usual_separator(path)
            if header:
                file.write(
                    delimited.render_header(first.column_names, separator, quote_all=quote_all)
                )
            _write_delimited(file, batches, separator, quote_all)


def _in_batches(table: pa.Table) -> Iterator[pa.Table]:
    """An empty table is one batch too, since it has a header."""
    for start in range(0, max(table.num_rows, 1), BATCH_ROWS):
        yield table.slice(start, BATCH_ROWS)


def _write_delimited(
    file: IO[bytes], batches: Iterable[pa.Table], separator: str, quote_all: bool
) -> None:
    def render(batch: pa.Table) -> arrays.Strings:
        columns = [plain_text(column) for column in batch.columns]
        return delimited.render(columns, separator, quote_all=quote_all)

    for lines in threaded(render, batches):
        data, _ = arrays.buffers(lines)
        file.write(data.data)


def _write_workbook(file: IO[bytes], path: Path, sheets: Sequence[Sheet]) -> None:
    from vocabtool.files.formats.workbooks import write_workbook  # most runs need not load it

    write_workbook(file, path, sheets)


def _gathered_for_a_sheet(path: Path, batches: Iterable[pa.Table]) -> pa.Table:
    """One table. Too long a one is refused as soon as that shows, before it fills the memory."""
    from vocabtool.files.formats.workbooks import require_room

    gathered = []
    rows = 0
    for batch in batches:
        rows += batch.num_rows
        require_room(path, rows, batch.num_columns)
        gathered.append(batch)
    return pa.concat_tables(gathered)
