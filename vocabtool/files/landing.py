"""Finished files take their places, all of them or none. An edited sheet is copied first."""

import errno
import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from pathlib import Path

from vocabtool import reports
from vocabtool.files import edits, system
from vocabtool.files.protection import has_vocabulary_columns, real_path


def temporary_beside(path: Path) -> Path:
    return path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.tmp")


def land(finished: Mapping[Path, Path], *, for_people: bool = False) -> list[str]:
    """Move each target's finished file, or new folder, to it. Returns a note for each copy kept.

    What is written `for_people` is watched for their changes.
    """
    real_paths = {target: real_path(target) for target in finished}
    notes = []
    set_aside = []
    with ExitStack() as rollback:
        for target, new in finished.items():
            real = real_paths[target]
            _make_folder(real.parent, rollback)
            if not real.exists():
                rollback.callback(_take_back, real)
                _move(new, real)
                continue
            if not real.is_file():
                raise OSError(f"{target} is not a file")
            if (for_people or edits.is_sheet(real)) and edits.would_be_lost(real, new):
                copy = _keep_copy(real if target.is_symlink() else target, rollback)
                notes.append(f"{target} may hold someone's work, so it is kept as {copy}.")
            system.copy_mode(real, new)
            if len(finished) == 1:
                system.replace(new, real)  # in one step, which leaves nothing to take back
                continue
            old = temporary_beside(real)
            set_aside.append(old)
            rollback.callback(_put_back, old, real)
            system.patiently(partial(real.rename, old), real)
            _move(new, real)
        rollback.pop_all()
    reports.files_have_landed = True

    for old in set_aside:
        with suppress(OSError):
            old.unlink()
    for real in real_paths.values():
        if for_people:
            edits.remember(real, edits.SHEETS)
            edits.forget(real, edits.RESULTS)
        else:
            edits.forget(real, edits.SHEETS)
            _remember_lookalikes(real)
    return notes


def _remember_lookalikes(result: Path) -> None:
    """Or the guard would take them for vocabularies when the command runs again."""
    with suppress(OSError):
        files = result.rglob("*") if result.is_dir() else [result]
        for file in filter(has_vocabulary_columns, files):
            edits.remember(file, edits.RESULTS)


def _make_folder(folder: Path, rollback: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, rollback)
        folder.mkdir()
        rollback.callback(folder.rmdir)


def _move(new: Path, real: Path) -> None:
    try:
        system.replace(new, real)
    except OSError as error:
        if error.errno != errno.EXDEV:  # a link may lead to another disk
            raise
        system.copy(new, real)
        new.unlink()


def _take_back(new: Path) -> None:
    with suppress(OSError):  # it may not have arrived
        new.unlink()


def _put_back(old: Path, real: Path) -> None:
    if old.exists():
        system.replace(old, real)


def _keep_copy(path: Path, rollback: ExitStack) -> Path:
    """Copy review.ods to review-earlier-1.ods, or to the next free number."""
    ending = "".join(path.suffixes[-2:]) if path.suffix.lower() == ".gz" else path.suffix
    stem = path.name.removesuffix(ending)
    names = (path.with_name(f"{stem}-earlier-{number}{ending}") for number in count(1))
    copy = next(name for name in names if not os.path.lexists(name))
    rollback.callback(_take_back, copy)
    system.copy(path, copy)
    return copy
