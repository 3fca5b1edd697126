"""A corpus as a list of files. The modules beside this one find, read, name and write them."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from vocabtool.errors import VocabtoolError, counted, listed, require_choice
from vocabtool.files.corpus_tables import TextTable
from vocabtool.files.output import STANDARD_STREAM
from vocabtool.interface import option

Split: TypeAlias = Literal["line", "paragraph", "file"]

SHOWN_NOTES = 4


@dataclass(frozen=True)
class Reading:
    """How to find the texts in files.

    Args:
        split: What one text is in a text file: a "line", a "paragraph" or the whole "file". By
            default a line in a single file, and the file where there are several.
        column: A table's column with the texts, by name or by number from 1.
        sheet: A workbook's sheet with the texts, by name or by number from 1.
        header: Whether a table has a header, where nothing in it shows that.
        encoding: The files' encoding, where it is not found by itself.
    """

    split: Split | None = None
    column: str | None = None
    sheet: str | None = None
    header: bool | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.split is None:
            return
        require_choice("split", self.split, get_args(Split))
        if self.column is not None:
            raise VocabtoolError(
                f"{option('split')} is for text files and {option('column')} is for tables. "
                "Leave one of them out."
            )


@dataclass(slots=True)
class CorpusFile:
    path: Path
    name: str  # its place in an output folder
    unit: Split | Literal["row"]  # what one text is
    table: TextTable | None = None  # its reader, if the unit is a row
    texts: int = 0  # how many; known once it has been read


@dataclass
class Corpus:
    paths: list[Path]  # the files and folders that the user named
    reading: Reading
    files: list[CorpusFile] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # a folder's other files
    # The encodings, separators and columns that reading met. The keys serve as an ordered set.
    notes: dict[str, None] = field(default_factory=dict)

    @cached_property
    def is_many(self) -> bool:
        """Whether several files or a folder were named, however many files were found."""
        return len(self.paths) != 1 or self.paths[0].is_dir()

    def describe(self) -> str:
        """As in "one per line in texts.txt (utf-8)"."""
        units = " or ".join(dict.fromkeys(file.unit for file in self.files))
        if len(self.paths) > 1:
            place = counted(len(self.files), "file")
        elif self.paths[0] == STANDARD_STREAM:
            place = "standard input"
        else:
            place = str(self.paths[0])
        notes = "; ".join(note.rstrip(", ") for note in list(self.notes)[:SHOWN_NOTES])
        text = f"one per {units} in {place} ({notes})"
        if self.skipped:
            others = counted(len(self.skipped), "other file")
            text += f"; skipped {others}: {listed(self.skipped, 3)}"
        return text
