"""What a vocabulary remembers beside its table, in two files that are meant for git."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from vocabtool import words
from vocabtool.errors import VocabtoolError, os_errors, quoted, require_version
from vocabtool.files.headers import header_key
from vocabtool.interface import option
from vocabtool.native.arrays import strings

VERSION = 1  # of settings.json and rejected.txt
SETTINGS, REJECTED = "settings.json", "rejected.txt"
CONFLICT_MARKER = r"^(<{7} |>{7} |\|{7} |={7}\s*$)"


@dataclass(frozen=True, kw_only=True)
class Settings:
    case_sensitive: bool = False
    key_column: str | None = None  # for a table that is not a vocabulary of words
    language: str | None = None
    derived: list[str] = field(default_factory=list)  # users' own derived columns
    lists: list[str] = field(default_factory=list)  # those of them that hold lists
    numbers: list[str] = field(default_factory=list)  # those that hold numbers
    truth_values: list[str] = field(default_factory=list)  # and those that hold truth values
    encoding: str | None = None  # a code page, which a few bytes cannot tell from its neighbours
    compounds: bool | None = None  # None until a user or a dictionary has chosen

    @classmethod
    def load(cls, folder: Path) -> "Settings":
        path = folder / SETTINGS
        if not path.exists():
            return cls()
        with os_errors(path, "read it"):
            return cls.parse(path.read_bytes(), path)

    @classmethod
    def parse(cls, content: bytes, path: Path) -> "Settings":
        try:
            stored = json.loads(content)
            require_version(path, stored.pop("version"), VERSION)
            settings = cls.from_json(stored)
            settings._require_sound()
            return settings
        except VocabtoolError:  # a ValueError that knows its cause
            raise
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise VocabtoolError(f"{path}: the file is damaged. Restore it.") from None

    def _require_sound(self) -> None:
        """People edit the file, and git merges it."""
        names = [self.key_column, self.language, self.encoding]
        are_names = all(name is None or _is_name(name) for name in names)
        are_lists = all(
            isinstance(columns, list) and all(map(_is_name, columns))
            for columns in (self.derived, self.lists, self.numbers, self.truth_values)
        )
        are_switches = isinstance(self.case_sensitive, bool) and isinstance(
            self.compounds, bool | None
        )
        if not (are_names and are_lists and are_switches):
            raise TypeError("a setting has the wrong type")
        self.render()  # fails for half a surrogate pair, which JSON can spell
        if self.encoding:
            "a".encode(self.encoding)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Settings":
        others = {name: value for name, value in stored.items() if name != "key"}
        return cls(key_column=stored.get("key"), **others)

    def to_json(self) -> dict[str, Any]:
        stored_names = {"key_column": "key"}
        stored = {stored_names.get(name, name): value for name, value in asdict(self).items()}
        for name in ("compounds", "numbers", "truth_values"):
            if stored[name] in (None, []):  # 0.1.0 refuses a setting that it does not know
                del stored[name]
        return stored

    def render(self) -> bytes:
        stored = {"version": VERSION, **self.to_json()}
        return json.dumps(stored, indent=2, ensure_ascii=False).encode() + b"\n"

    def with_choices(self, chosen: "Settings") -> "Settings":
        """With what a user has chosen. What they have not chosen stays as it was."""
        key_column = self.key_column or chosen.key_column
        language = chosen.language.lower() if chosen.language else self.language
        if key_column and header_key(chosen.key_column or key_column) != header_key(key_column):
            raise VocabtoolError(
                f"{option('key')} cannot be {quoted(chosen.key_column)}: "
                f"this table has the key {quoted(key_column)}."
            )
        if key_column and (language or chosen.derived):
            raise VocabtoolError(
                f"A table with a {option('key')} derives nothing, "
                f"so it takes no {option('language')} or derived columns."
            )
        if chosen.language:
            words.stemmer(chosen.language.lower())  # refuses an unknown one
        return replace(
            self,
            language=language,
            case_sensitive=chosen.case_sensitive or self.case_sensitive,
            key_column=key_column,
            compounds=self.compounds if chosen.compounds is None else chosen.compounds,
            derived=list(dict.fromkeys([*self.derived, *chosen.derived])),
        )


def _is_name(value: object) -> bool:
    return isinstance(value, str) and value != ""


def load_rejected(folder: Path) -> list[str]:
    """A stray conflict marker is no word. Every other line is one: there are no comments."""
    path = folder / REJECTED
    if not path.exists():
        return []
    try:
        with os_errors(path, "read it"):
            lines = path.read_text(encoding="utf-8").split("\n")
    except UnicodeError:
        raise VocabtoolError(f"{path}: it is not in UTF-8. Save it so, or restore it.") from None
    unmarked = strings(line for line in lines if not re.match(CONFLICT_MARKER, line))
    return [word for word in words.cleaned(unmarked).to_pylist() if word]


def render_rejected(rejected: Iterable[str]) -> bytes:
    """A word that looks like a conflict marker is indented."""
    lines = [
        f" {word}\n" if re.match(CONFLICT_MARKER, word) else f"{word}\n"
        for word in sorted(set(rejected))
    ]
    return "".join(lines).encode()
