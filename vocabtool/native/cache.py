"""Bytes that are slow to make and the same every time. A file is a checksum, then the bytes."""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

CHECKSUM_BYTES = sha256().digest_size


def cached(
    name: str, recipe: bytes, make: Callable[[], bytes | memoryview], own_folder: Path | None = None
) -> memoryview:
    """What `make` returns. `recipe` holds all that this depends on.

    The user's cache folder keeps every version, since installations share it. A folder of its own
    keeps the last.
    """
    folder = own_folder or user_folder()
    path = folder / f"{name}-{sha256(recipe).hexdigest()[:20]}"
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        content = stored[CHECKSUM_BYTES:]
        # The checksum also catches a file that another process is still writing.
        if sha256(content).digest() == stored[:CHECKSUM_BYTES]:
            return content

    content = memoryview(make())
    with suppress(OSError):  # without a writable cache, every run makes it anew
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if own_folder:
            (folder / ".gitignore").write_bytes(b"*\n")
            for outdated in folder.glob(f"{name}-*"):
                outdated.unlink()
        with path.open("wb") as file:
            file.write(sha256(content).digest())
            file.write(content)
    return content


def user_folder() -> Path:
    chosen = os.environ.get("VOCABTOOL_CACHE")
    return Path(chosen) if chosen else user_cache_path("vocabtool", appauthor=False)
