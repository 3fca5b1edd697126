"""Whether a person has changed a sheet that we wrote for them.

The user's cache has a checksum for each such sheet, named after the sheet's path. A sheet without
one counts as changed, so a lost cache costs a needless copy, and never anybody's work.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from vocabtool.native.cache import user_folder


def is_sheet(real: Path) -> bool:
    """Whether the last thing that we wrote to this path was for people to edit."""
    return os.path.exists(_record(real))  # noqa: PTH110 (this one never raises)


def would_be_lost(real: Path, replacement: Path) -> bool:
    """Whether the file holds something that is not ours, and that its replacement lacks."""
    if not real.stat().st_size:
        return False
    harmless = [_checksum(replacement)]
    with suppress(OSError):
        harmless.append(_record(real).read_bytes())
    return _checksum(real) not in harmless


def remember(real: Path) -> None:
    """Note that the file is as we wrote it."""
    record = _record(real)
    with suppress(OSError):
        record.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        record.parent.mkdir(exist_ok=True)
        record.write_bytes(_checksum(real))


def forget(real: Path) -> None:
    with suppress(OSError):
        _record(real).unlink()


def _record(real: Path) -> Path:
    return user_folder() / "sheets" / hashlib.sha256(os.fsencode(real)).hexdigest()[:32]


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
