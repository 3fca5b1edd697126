"""A Hunspell .aff file, and the words that its rules make of a stem. spylls parses the rules.

A word is a stem with at most one prefix and two suffixes. A stem's flags name the affixes that it
takes, and an affix's own flags name those that may come with it.
"""

import codecs
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from spylls.hunspell.data.aff import Affix
from spylls.hunspell.readers.aff import Context, read_directive
from spylls.hunspell.readers.file_reader import BaseReader

from vocabtool.errors import VocabtoolError, os_errors, quoted

Flags: TypeAlias = frozenset[str]

COMPOUND_FLAGS = ["COMPOUNDFLAG", "COMPOUNDBEGIN"]  # COMPOUNDRULE alone is for numbers: 21st
SPECIAL_FLAGS = ["NEEDAFFIX", "PSEUDOROOT", "CIRCUMFIX", "FORBIDDENWORD", "ONLYINCOMPOUND"]
TABLES = ["PFX", "SFX", "AF", "ICONV"]
# The other directives are about suggestions, or refine compounds.
WANTED = {"FLAG", "IGNORE", "FULLSTRIP", *COMPOUND_FLAGS, *SPECIAL_FLAGS, *TABLES}
FLAG_FORMATS = ["long", "num", "UTF-8"]
# spylls makes patterns of affixes and conditions, where Hunspell takes these signs literally.
SIGNS_IN_AFFIX = re.compile(r"[\\()*+?{}|$^\[]")
SIGNS_IN_CONDITION = re.compile(r"[\\()*+?{}|$]")


class _Rules:
    """The affixes of one flag. Polish has hundreds, so they are found by what they strip."""

    def __init__(self, affixes: list[Affix], are_prefixes: bool) -> None:
        self._are_prefixes = are_prefixes
        self._by_strip: dict[str, dict[re.Pattern[str], list[Affix]]] = {}
        for affix in affixes:
            by_condition = self._by_strip.setdefault(affix.strip, {})
            by_condition.setdefault(affix.cond_regexp, []).append(affix)
        self._lengths = sorted({len(strip) for strip in self._by_strip})

    def applied(self, word: str, least_rest: int) -> Iterator[tuple[str, Affix]]:
        for length in self._lengths:
            if len(word) - length < least_rest:
                return
            if self._are_prefixes:
                strip = word[:length]
                rest = word[length:]
            else:
                strip = word[len(word) - length :]
                rest = word[: len(word) - length]
            if strip not in self._by_strip:
                continue
            for condition, affixes in self._by_strip[strip].items():
                if condition.search(word):
                    for affix in affixes:
                        yield affix.add + rest if self._are_prefixes else rest + affix.add, affix


class Affixes:
    def __init__(self, path: Path, encoding: str) -> None:
        self._context = Context()
        self._settings: dict[str, Any] = {}
        tables = self._read(path, encoding)
        self.allows_compounds = any(name in self._settings for name in COMPOUND_FLAGS)
        self.forbidden_flag = self._settings.get("FORBIDDENWORD")
        self._needs_affix = self._settings.get("NEEDAFFIX")
        self._circumfix = self._settings.get("CIRCUMFIX")
        self._only_in_compounds = self._settings.get("ONLYINCOMPOUND")
        self._least_rest = 0 if "FULLSTRIP" in self._settings else 1
        self._prefixes = self._rules(tables["PFX"], are_prefixes=True)
        self._suffixes = self._rules(tables["SFX"], are_prefixes=False)
        # Dutch stores ĳ where people type ij.
        conversions = self._settings["ICONV"].pairs if "ICONV" in self._settings else []
        self._typed = [pair for pair in conversions if pair[0].isascii() and not pair[1].isascii()]

    def _read(self, path: Path, encoding: str) -> dict[str, dict[str, list[Affix]]]:
        """Fill in the settings, and return each flag's prefixes and suffixes."""
        with os_errors(path, "read it"):
            content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        if b"\0" in content:
            raise _damaged(path, "it is not a text file")
        # Comments and flags are often in another encoding than the one declared.
        text = content.decode(encoding, "surrogateescape")
        reader = BaseReader(io.StringIO(text, newline=None))
        tables: dict[str, dict[str, list[Affix]]] = {
            "PFX": defaultdict(list),
            "SFX": defaultdict(list),
        }
        for number, line in reader:
            if line.split()[0] not in WANTED:
                continue
            try:
                name, value = self._directive(reader, line)
            except (ValueError, TypeError, LookupError, re.error):
                shown = line.encode(errors="replace").decode()
                cause = f"the rule or table {quoted(shown, 40)} is damaged"
                raise _damaged(f"{path}, line {number}", cause) from None
            if name in tables:
                for affix in value:
                    tables[name][affix.flag].append(affix)
            else:
                self._settings[name] = value
        return tables

    def _directive(self, reader: BaseReader, line: str) -> tuple[str, Any]:
        """Read one, with the lines of its table. spylls checks little, and keeps no context."""
        fields = line.split()
        context = self._context
        if fields[0] not in TABLES:  # a number is a flag there, and no alias
            context = replace(context, flag_synonyms={})
        is_affix = fields[0] in ("PFX", "SFX")
        table = ((number, self._escaped(rule) if is_affix else rule) for number, rule in reader)
        name, value = read_directive(table, line, context=context)
        if is_affix:
            for affix in value:
                affix.add = re.sub(r"\\(.)", r"\1", affix.add)
            if fields[2] not in ("Y", "N") or len(value) != int(fields[3]):
                raise ValueError("the table is not as its first line says")
        elif name == "FLAG":
            if value not in FLAG_FORMATS:
                raise ValueError("an unknown kind of flags")
            self._context.flag_format = value
        elif name == "AF":
            self._context.flag_synonyms = value
        elif name == "IGNORE":
            self._context.ignore = value
        return name, value

    def _escaped(self, rule: str) -> str:
        """A line of an affix table, with a backslash before each sign that is no pattern."""
        kind, flag, strip, affix, *rest = rule.split()
        add, slash, flags = affix.partition("/")
        add = SIGNS_IN_AFFIX.sub(r"\\\g<0>", self.without_ignored(add)) or "0"
        condition = SIGNS_IN_CONDITION.sub(r"\\\g<0>", rest[0]) if rest else "."
        return f"{kind} {flag} {strip} {add}{slash}{flags} {condition}"

    def _rules(self, table: dict[str, list[Affix]], are_prefixes: bool) -> dict[str, _Rules]:
        rules = {}
        for flag, affixes in table.items():
            # German makes the halves of hyphenated compounds with affixes: Arbeits-, -arbeit.
            is_half = str.startswith if are_prefixes else str.endswith
            for_words = [
                affix
                for affix in affixes
                if self._only_in_compounds not in affix.flags and not is_half(affix.add, "-")
            ]
            rules[flag] = _Rules(for_words, are_prefixes)
        return rules

    def flags(self, written: str) -> Flags:
        """From what follows a stem's slash. An unknown alias has none, as in Hunspell."""
        try:
            return frozenset(self._context.parse_flags(written))
        except KeyError:
            return frozenset()

    def without_ignored(self, stem: str) -> str:
        return stem.translate(self._context.ignore.tr) if self._context.ignore else stem

    def as_typed(self, word: str) -> str:
        for typed, stored in self._typed:
            word = word.replace(stored, typed)
        return word

    def words(self, stem: str, flags: Flags) -> Iterator[str]:
        """The words that can stand alone, some perhaps twice. The stem is first, if it is one."""
        if self._only_in_compounds in flags:
            return
        if self._needs_affix not in flags:
            yield stem
        stem_prefixes = self._prefixes.keys() & flags
        for word, suffixes in self._suffixed(stem, flags):
            if self._is_whole(None, suffixes):
                yield word
            if not all(suffix.crossproduct for suffix in suffixes):
                continue
            allowed = stem_prefixes.union(*(suffix.flags for suffix in suffixes))
            for prefixed, prefix in self._applied(self._prefixes, word, allowed):
                if prefix.crossproduct and self._is_whole(prefix, suffixes):
                    yield prefixed
        for word, prefix in self._applied(self._prefixes, stem, stem_prefixes):
            if self._is_whole(prefix, ()):
                yield word
            if not prefix.crossproduct:
                continue
            for suffixed, suffixes in self._suffixed(word, prefix.flags - flags):
                if suffixes[0].crossproduct and self._is_whole(prefix, suffixes):
                    yield suffixed

    def _suffixed(self, word: str, flags: Flags) -> Iterator[tuple[str, tuple[Affix, ...]]]:
        for once, first in self._applied(self._suffixes, word, flags):
            yield once, (first,)
            if first.flags:
                for twice, second in self._applied(self._suffixes, once, first.flags):
                    yield twice, (first, second)

    def _applied(
        self, rules: dict[str, _Rules], word: str, flags: Flags | set[str]
    ) -> Iterator[tuple[str, Affix]]:
        for flag in sorted(flags):
            if flag in rules:
                yield from rules[flag].applied(word, self._least_rest)

    def _is_whole(self, prefix: Affix | None, suffixes: tuple[Affix, ...]) -> bool:
        """Whether these affixes lack no other: half a circumfix does, and so may any that asks."""
        has_first_half = prefix is not None and self._circumfix in prefix.flags
        has_second_half = False
        is_complete = prefix is not None and self._needs_affix not in prefix.flags
        for suffix in suffixes:
            has_second_half |= self._circumfix in suffix.flags
            is_complete |= self._needs_affix not in suffix.flags
        return is_complete and has_first_half == has_second_half


def _damaged(place: Path | str, cause: str) -> VocabtoolError:
    return VocabtoolError(
        f"{place}: {cause}. Restore the file, or copy the .dic file to another folder, "
        "where it gives its stems alone."
    )
