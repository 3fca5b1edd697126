"""What a vocabulary remembers beside its table, in two files that are meant for git."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from vocabtool.errors import VocabtoolError, os_errors, quoted, require_version
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.wordlists import read_list
from vocabtool.files.headers import header_key
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.words import clean, cleaned, keys, stemmer

VERSION = 1  # of settings.json and rejected.txt
SETTINGS, REJECTED = "settings.json", "rejected.txt"
ROLES = ["lower", "word", "length", "trigrams", "variants", "stem", "shorten", "misreadings"]
OURS = "vocabtool "  # columns headed so never enter a vocabulary
CONFLICT_MARKER = r"^(<{7} |>{7} |\|{7} |={7}\s*$)"


@dataclass(frozen=True)
class Settings:
    case_sensitive: bool = False
    key: str | None = None  # for a table that is not a vocabulary of words
    language: str | None = None
    derived: list[str] = field(default_factory=list)  # users' own derived columns
    lists: list[str] = field(default_factory=list)  # those of them that hold lists
    encoding: str | None = (
        None  # a Windows code page, which a few bytes cannot tell from its neighbours
    )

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
            raise VocabtoolError(
                f"{path}: the file is damaged or has git conflict markers. Restore it."
            ) from None

    def chosen(
        self,
        language: str | None,
        case_sensitive: bool,
        key: str | None,
        derived: Iterable[str] | None,
    ) -> "Settings":
        """With a user's choices. Those that are not made stay as they were."""
        if key and self.key and header_key(key) != header_key(self.key):
            raise VocabtoolError(
                f"--key cannot be {quoted(key)}: this table has the key {quoted(self.key)}."
            )
        if (key or self.key) and (language or self.language or derived):
            raise VocabtoolError(
                "A table with a --key derives nothing, so it takes no --language or derived columns."
            )
        if language:
            stemmer(language := language.lower())
        for name in derived or ():
            if header_key(name) in ROLES or name != clean(name) or name.lower().startswith(OURS):
                raise VocabtoolError(
                    f"A derived column cannot be named {quoted(name)}. Choose another name."
                )
        return replace(
            self,
            language=language or self.language,
            case_sensitive=case_sensitive or self.case_sensitive,
            key=self.key or key,
            derived=list(dict.fromkeys([*self.derived, *(derived or ())])),
        )

    def render(self) -> bytes:
        return (
            json.dumps({"version": VERSION, **asdict(self)}, indent=2, ensure_ascii=False).encode()
            + b"\n"
        )

    def identities(self, words: Strings) -> Strings:
        """What rows are unique on and sorted by."""
        if self.key:
            return cleaned(words)
        return (
            arrays.join([keys(words), cleaned(words)], "\0") if self.case_sensitive else keys(words)
        )


def load_rejected(folder: Path) -> list[str]:
    """Both sides of a git conflict count."""
    if not (folder / REJECTED).exists():
        return []
    words = cleaned(read_list(TextFile(folder / REJECTED, "utf-8"))).to_pylist()
    return [word for word in words if word and not re.match(CONFLICT_MARKER, word)]


def render_rejected(words: list[str]) -> bytes:
    return "".join(f"{word}\n" for word in sorted(set(words))).encode()
