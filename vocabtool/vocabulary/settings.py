"""What a vocabulary remembers beside its table, in two files that are meant for git."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from vocabtool.base import arrays
from vocabtool.base.arrays import Strings
from vocabtool.base.errors import VocabtoolError, os_errors, require_version
from vocabtool.files.decoding import TextFile
from vocabtool.files.wordlists import read_list
from vocabtool.words import cleaned, keys

VERSION = 1  # of settings.json and rejected.txt
SETTINGS, REJECTED = "settings.json", "rejected.txt"
CONFLICT_MARKER = r"^(<{7} |>{7} |\|{7} |={7}\s*$)"


@dataclass(frozen=True)
class Settings:
    case_sensitive: bool = False
    key: str | None = None  # for a table that is not a vocabulary of words
    language: str | None = None
    derived: list[str] = field(default_factory=list)  # users' own derived columns
    lists: list[str] = field(default_factory=list)  # those of them that hold lists
    encoding: str | None = None  # a Windows code page, which a few bytes cannot tell from its neighbours

    @classmethod
    def load(cls, folder: Path) -> "Settings":
        path = folder / SETTINGS
        if not path.exists():
            return cls()
        try:
            with os_errors(path, "read it"):
                stored = json.loads(path.read_bytes())
            require_version(path, stored.pop("version"), VERSION)
            return cls(**stored)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise VocabtoolError(f"{path}: the file is damaged or has git conflict markers. Restore it.") from None

    def render(self) -> bytes:
        return json.dumps({"version": VERSION, **asdict(self)}, indent=2, ensure_ascii=False).encode() + b"\n"

    def identities(self, words: Strings) -> Strings:
        """What rows are unique on and sorted by."""
        if self.key:
            return cleaned(words)
        return arrays.join([keys(words), cleaned(words)], "\0") if self.case_sensitive else keys(words)


def load_rejected(folder: Path) -> list[str]:
    """Both sides of a git conflict count."""
    if not (folder / REJECTED).exists():
        return []
    words = cleaned(read_list(TextFile(folder / REJECTED, "utf-8"))).to_pylist()
    return [word for word in words if word and not re.match(CONFLICT_MARKER, word)]


def render_rejected(words: list[str]) -> bytes:
    return "".join(f"{word}\n" for word in sorted(set(words))).encode()
