"""Moving and copying files where the system may refuse: on Windows, and on network shares."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from vocabtool import interface

PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5)  # seconds between tries


def patiently(step: Callable[[], object], path: Path) -> None:
    """Take a step that moves, replaces or deletes `path`.

    Windows refuses that while any program has the file open. A virus scanner lets go in a moment,
    and Excel does not.
    """
    for pause in (0, *PAUSES):
        if pause:
            time.sleep(pause)
        try:
            step()
        except PermissionError:
            if not interface.on_windows:
                raise
        else:
            return
    # Windows has one error for both causes.
    raise OSError(
        f"another program has {path.name} open, or you may not change it. "
        "Close it in Excel, or wherever it is open"
    )


def replace(source: Path, target: Path) -> None:
    """In one step, on one disk."""
    patiently(lambda: source.replace(target), target)


def copy_mode(source: Path, target: Path) -> None:
    with suppress(OSError):  # many shares have no modes, and refuse to set one
        shutil.copymode(source, target)


def copy(source: Path, target: Path) -> None:
    shutil.copyfile(source, target)
    copy_mode(source, target)
