"""Whether a file is still as we wrote it.

The user's cache has a checksum for each sheet that we wrote for people, and for each result that
looks like a vocabulary, named after the file's path. A file without one counts as changed, so a
lost cache costs a needless copy or refusal, and never anybody's work.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from vocabtool.native.cache import user_folder

SHEETS = "sheets"
RESULTS = "results"


def is_sheet(real: Path) -> bool:
    """Whether the last thing that we wrote to this path was for people to edit."""
    return os.path.exists(_record(real, SHEETS))  # noqa: PTH110 (this one never raises)


def is_untouched(real: Path, kind: str) -> bool:
    try:
        return _record(real, kind).read_bytes() == _checksum(real)
    except OSError:
        return False


def would_be_lost(real: Path, replacement: Path) -> bool:
    """Whether the file holds something that is not ours, and that its replacement lacks."""
    if not real.stat().st_size or is_untouched(real, SHEETS):
        return False
    return _checksum(real) != _checksum(replacement)


def remember(real: Path, kind: str) -> None:
    """Note that the file is as we wrote it."""
    record = _record(real, kind)
    with suppress(OSError):
        record.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        record.parent.mkdir(exist_ok=True)
        record.write_bytes(_checksum(real))


def forget(real: Path, kind: str) -> None:
    with suppress(OSError):
        _record(real, kind).unlink()


def _record(real: Path, kind: str) -> Path:
    return user_folder() / kind / hashlib.sha256(os.fsencode(real)).hexdigest()[:32]


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
