"""Bytes that are slow to make and the same every time, kept in the user's cache folder."""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path


def cached(name: str, recipe: bytes, make: Callable[[], bytes]) -> bytes:
    """What `make` returns. `recipe` holds all that this depends on."""
    folder = Path(os.environ.get("VOCABTOOL_CACHE") or user_cache_path("vocabtool", appauthor=False))
    path = folder / f"{name}-{sha256(recipe).hexdigest()[:20]}"
    with suppress(OSError):
        stored = path.read_bytes()
        # The checksum also catches a file that another process is still writing.
        if sha256(stored[32:]).digest() == stored[:32]:
            return stored[32:]
    content = make()
    with suppress(OSError):  # without a writable cache, every run makes it anew
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.write_bytes(sha256(content).digest() + content)
    return content
