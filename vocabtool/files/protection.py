"""The one guard: which places no output may take. It follows links."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from vocabtool.errors import VocabtoolError
from vocabtool.files import edits
from vocabtool.files.formats.detect import Format, named_format, suffix
from vocabtool.files.formats.parquet import open_parquet

FOLDER_ENDING = ".vocabtool"  # words.csv has its settings and history in words.csv.vocabtool


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, it leaves a loop of links for the system to report."""
    return Path(os.path.realpath(path))


def vocabulary_folder(path: Path) -> Path:
    """Where a vocabulary has its settings and history: beside the file that a link leads to."""
    return Path(f"{real_path(path)}{FOLDER_ENDING}")


def has_vocabulary_folder(path: Path) -> bool:
    # `os.path` answers for a name that is too long, where `Path` raises.
    return os.path.isdir(vocabulary_folder(path))  # noqa: PTH112


def require_unprotected(
    output: Path, inputs: Iterable[Path] = (), *, as_export: bool = False
) -> None:
    """An export may replace what could be an earlier export, since it keeps a copy if in doubt."""
    real = real_path(output)
    if real.is_symlink():
        cause = "its links form a loop"
    elif real.is_file() and has_vocabulary_folder(real):
        cause = "this is a vocabulary, and would be overwritten"
    elif _is_among(real, inputs):
        cause = "this is also an input, and would be overwritten"
    elif _is_in_vocabulary_folder(real) or _is_in_vocabulary_folder(Path(os.path.normpath(output))):
        cause = "that place is for a vocabulary's settings and history"
    elif not as_export and _may_be_vocabulary(real):
        cause = "this is a vocabulary or an export of one, and would be overwritten"
    elif _is_dictionary(real) and not (as_export and suffix(output) in (".dic", ".aff")):
        cause = "this belongs to a spelling dictionary, and would be overwritten"
    elif real.exists() and is_read_only(real):
        raise VocabtoolError(f"{output}: it is read-only. Allow writing, or choose another name.")
    else:
        return
    raise VocabtoolError(f"{output}: {cause}. Choose another name.")


def is_read_only(path: Path) -> bool:
    # Root has access to everything, so ask the mode too. On Windows a folder's mode means nothing.
    mode_allows = path.stat().st_mode & 0o222 or os.name == "nt"
    return not (os.access(path, os.W_OK) and mode_allows)


def _may_be_vocabulary(real: Path) -> bool:
    """A vocabulary that was made elsewhere, or by an export, has no folder until it changes."""
    return has_vocabulary_columns(real) and not edits.is_untouched(real, edits.RESULTS)


def has_vocabulary_columns(real: Path) -> bool:
    file_format = named_format(real)
    if file_format not in (Format.DELIMITED, Format.PARQUET) or not real.is_file():
        return False
    try:
        if file_format is Format.PARQUET:
            with open_parquet(real) as parquet:
                header = " ".join(parquet.schema_arrow.names)
        else:
            with real.open("rb") as file:
                header = file.readline(4096).decode(errors="replace")
    except (OSError, VocabtoolError):
        return False
    return {"lower", "trigrams"} <= set(re.findall(r"\w+", header.lower()))


def _is_among(real: Path, inputs: Iterable[Path]) -> bool:
    if real.exists():  # by identity, which also sees through hard links and letter case
        return any(path.exists() and path.samefile(real) for path in inputs)
    # By name, for a vocabulary that is about to be created.
    return any(real_path(path) == real for path in inputs)


def _is_in_vocabulary_folder(path: Path) -> bool:
    if FOLDER_ENDING not in str(path):  # the short way, for a folder of many outputs
        return False
    for folder in (path, *path.parents):
        if folder.suffix != FOLDER_ENDING:
            continue
        if folder.with_suffix("").is_file() or (folder / "history").is_dir():
            return True
    return False


def _is_dictionary(real: Path) -> bool:
    has_its_ending = real.suffix.lower() in (".dic", ".aff")
    return has_its_ending and real.is_file() and real.stat().st_size > 0
