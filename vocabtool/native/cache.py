"""Bytes that are slow to make and the same every time."""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path


def cached(
    name: str, recipe: bytes, make: Callable[[], bytes | memoryview], own_folder: Path | None = None
) -> memoryview:
    """What `make` returns. `recipe` holds all that this depends on.

    The user's cache folder keeps every version, since installations share it. A folder of its own keeps the last.
    """
    folder = own_folder or Path(
        os.environ.get("VOCABTOOL_CACHE") or user_cache_path("vocabtool", appauthor=False)
    )
    path = folder / f"{name}-{sha256(recipe).hexdigest()[:20]}"
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        # The checksum also catches a file that another process is still writing.
        if sha256(stored[32:]).digest() == stored[:32]:
            return stored[32:]
    content = memoryview(make())
    with suppress(OSError):  # without a writable cache, every run makes it anew
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if own_folder:
            (folder / ".gitignore").write_bytes(b"*\n")
            for outdated in folder.glob(f"{name}-*"):
                outdated.unlink()
        with path.open("wb") as file:
            file.writelines([sha256(content).digest(), content])
    return content
