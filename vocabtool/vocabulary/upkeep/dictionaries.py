"""Which .dic file an export must not replace: one that a vocabulary came from."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vocabtool.errors import VocabtoolError, os_errors
from vocabtool.files import edits
from vocabtool.files.protection import FOLDER_ENDING, real_path
from vocabtool.vocabulary.storage.store import Store

AFFIX_FLAGS = rb"(?m)^[^\n/]*[^\n/\\]/\S"  # an export has a backslash before each slash


def require_no_source(dictionary: Path, vocabulary: Path) -> None:
    """The history tells, of this vocabulary and of those beside the dictionary.

    A fresh clone has no history, but affix flags show as well that the file is not an export.
    An earlier export may be replaced though words came from it: if it was edited, a copy is kept.
    """
    with os_errors(dictionary, "write it"):
        real = real_path(dictionary)
        if not real.is_file():
            return
        if not edits.is_sheet(real):
            _require_unread(dictionary, real, vocabulary)
        if re.search(AFFIX_FLAGS, real.read_bytes()):
            raise VocabtoolError(
                f"{dictionary}: this dictionary has affix flags, which an export lacks, "
                "and it would be overwritten. Choose another name."
            )


def _require_unread(dictionary: Path, real: Path, vocabulary: Path) -> None:
    neighbours = [folder.with_suffix("") for folder in real.parent.glob(f"?*{FOLDER_ENDING}")]
    for path in [vocabulary, *neighbours]:
        if any(_may_mean(name, real, path.parent) for name in _dictionaries_read(path)):
            raise VocabtoolError(
                f"{dictionary}: words of {path.name} came from this dictionary, "
                "and it would be overwritten. Choose another name."
            )


def _dictionaries_read(vocabulary: Path) -> Iterator[Path]:
    with suppress(VocabtoolError):  # a damaged history must not stop an export
        for record in Store(vocabulary).journal.undoable():
            yield from (Path(name) for name in record.files if name.lower().endswith(".dic"))


def _may_mean(name: Path, real: Path, vocabulary_folder: Path) -> bool:
    """The history has a name as it was typed, and not the folder in which that was."""
    found = [path for path in (name, vocabulary_folder / name) if path.exists()]
    if found:
        return any(path.samefile(real) for path in found)
    return not name.is_absolute() and name.name == real.name
