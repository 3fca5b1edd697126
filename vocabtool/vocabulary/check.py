"""Finds what is wrong in a vocabulary, and plans the repairs that need no judgement."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from vocabtool.errors import counted, quoted
from vocabtool.interface import shell_words
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Strings
from vocabtool.reports import some
from vocabtool.vocabulary import damage, foreign, suspects
from vocabtool.vocabulary.change import Change, Rows, as_dicts, from_dicts, picked, shaped
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.deduplicate import Conflict, Merging
from vocabtool.vocabulary.derive import derived_names, generators
from vocabtool.vocabulary.reports import ChangeReport
from vocabtool.words import cleaned, keys

LISTED = 10_000  # findings of one kind; all are counted


@dataclass(frozen=True)
class Finding:
    kind: str
    row: int
    word: str
    problem: str
    fixable: bool

    def __str__(self) -> str:
        return f"row {self.row:,}, {quoted(self.word)}: {self.problem}"


@dataclass(repr=False, kw_only=True)
class CheckReport(ChangeReport):
    entries: int
    fix: bool
    language: str | None
    counts: Counter[str] = field(default_factory=Counter)  # by kind
    fixable: int = 0
    findings: list[Finding] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Whether nothing is left to do."""
        return self.counts.total() == (self.fixable if self.fix and not self.dry_run else 0)

    def headline(self) -> str:
        found = counted(self.counts.total(), "finding") if self.counts else "nothing found"
        return (
            f"{counted(self.entries, 'entry', 'entries')}, {found}"
            + f", {self.fixable:,} to fix" * self.fix
        )

    def details(self) -> list[str]:
        lines = []
        for kind, count in self.counts.items():
            shown = sorted(
                (finding for finding in self.findings if finding.kind == kind),
                key=lambda f: f.fixable,
            )
            texts = [
                f"{finding}{' Fixed.' * (finding.fixable and self.fix and not self.dry_run)}"
                for finding in shown
            ]
            lines += [f"{kind}: {count:,}", *some(texts, "--json lists more.", count)]
        return lines

    def closing(self) -> str:
        if self.fix:
            return super().closing()
        command = shell_words(
            "vocabtool",
            "check",
            self.vocabulary,
            "--fix",
            *["--language", self.language] * bool(self.language),
        )
        return f"Repair {self.fixable:,} of them with: {command}" if self.fixable else ""


class _Checker:
    """Works on a copy of all rows, which it repairs as it goes."""

    def __init__(self, contents: Contents, report: CheckReport) -> None:
        self.contents, self.report, self.word = contents, report, contents.word
        self.generators = generators(contents.settings)
        self.columns = list(dict.fromkeys([*contents.columns, *self.generators.keys() & {"stem"}]))
        self.rows: Rows = shaped(contents.rows(), dict.fromkeys([*self.columns, "variants"]))
        self.own = [
            name
            for name in self.rows
            if name not in (self.word, contents.counter, *derived_names(contents.settings))
        ]
        self.touched, self.dropped, self.unsure = (np.zeros(len(contents), bool) for _ in range(3))
        self.numbers = contents.cells.row_numbers(np.arange(len(contents)))

    def note(
        self,
        kind: str,
        found: Iterable[tuple[int, str]],
        fixable: bool = False,
        total: int | None = None,
    ) -> None:
        found = list(found)
        for row, problem in found[:LISTED]:
            word = self.contents.words[row].as_py()
            self.report.findings.append(
                Finding(kind, int(self.numbers[row]), word, problem, fixable)
            )
        self.report.counts += Counter({kind: total or len(found)})
        self.report.fixable += (total or len(found)) * fixable

    def repair(
        self, kind: str, name: str, right: Strings, problem: str, among: Bools | bool = True
    ) -> None:
        """Give a column these cells. The problem is a template for the wrong cell and the right one."""
        cells = self.rows[name]
        wrong = ~arrays.equal(cells, right) & among
        at = np.flatnonzero(wrong)
        pairs = zip(
            *(arrays.pick(column, at[:LISTED]).to_pylist() for column in (cells, right)),
            strict=True,
        )
        texts = (problem.format(quoted(old), quoted(new)) for old, new in pairs)
        self.note(kind, zip(at.tolist(), texts, strict=False), True, len(at))
        if len(at):
            self.rows[name] = arrays.choose(wrong, right, cells)
            self.touched |= wrong

    def words(self) -> None:
        converted = foreign.converted_words(self.contents)
        lost = [row for row, spelled in converted.items() if spelled is None]
        self.unsure[lost] = True
        self.note(
            "converted word",
            ((row, "a spreadsheet has converted this word. Type it again.") for row in lost),
        )
        restored = {row: spelled for row, spelled in converted.items() if spelled}
        words = arrays.replace(
            self.rows[self.word],
            np.array(list(restored), np.int64),
            arrays.strings(restored.values()),
        )
        self.repair("converted word", self.word, words, "a spreadsheet made it out of {1}.")
        words = cleaned(words)
        self.repair(
            "invisible characters",
            self.word,
            words,
            "it has invisible characters, odd spaces or split accents.",
        )
        if "lower" in self.rows and not arrays.filled(words).all():
            words = arrays.choose(arrays.filled(words), words, cleaned(self.rows["lower"]))
            self.repair("blank word", self.word, words, "the word is blank, and its key is {1}.")
        blank = np.flatnonzero(~arrays.filled(words))
        for row, cells in zip(
            blank.tolist(), as_dicts(picked(shaped(self.rows, self.own), blank)), strict=True
        ):
            self.unsure[row], self.dropped[row] = True, not "".join(cells.values()).strip()
            self.note("blank word", [(row, "the row has no word.")], bool(self.dropped[row]))

    def derived(self) -> None:
        words = self.rows[self.word]
        lower = keys(words)
        for name in [name for name in self.columns if name in self.generators]:
            kind = "wrong key" if name == "lower" else "wrong derived cell"
            self.repair(
                kind,
                name,
                self.generators[name](words, lower),
                f"{name} is {{0}}, not {{1}}.",
                ~self.unsure,
            )

    def duplicates(self) -> None:
        contents = self.contents
        if not self.touched.any() and not contents.repeats.any():
            return
        identities = contents.settings.identities(self.rows[self.word])
        first = arrays.first_positions(identities)
        later = np.flatnonzero((first != np.arange(len(first))) & ~self.unsure)
        at: I64 = np.unique(first[later])
        cells, merging = (
            shaped(self.rows, [self.word, *self.own]),
            Merging(self.word, self.own, contents.lists, True),
        )
        keepers = dict(zip(at.tolist(), as_dicts(picked(cells, at)), strict=True))
        merged, conflicting = [], []
        for row, other in zip(later.tolist(), as_dicts(picked(cells, later)), strict=True):
            place = f"row {self.numbers[first[row]]:,}"
            try:
                keepers[first[row]] = merging.merged(keepers[first[row]], other)
                merged.append((row, f"it repeats {place}."))
            except Conflict as conflict:
                conflicting.append((row, conflict.reason(other[self.word], place) + " Keep one."))
        self.note("duplicate", conflicting)
        self.note("duplicate", merged, True)
        self.touched[at] = self.dropped[[row for row, _ in merged]] = True
        for name, column in from_dicts(list(keepers.values()), self.own).items():
            self.rows[name] = arrays.replace(self.rows[name], at, column)

    def order(self) -> None:
        if not self.contents.is_sorted:
            row = int(np.flatnonzero(np.diff(np.argsort(self.contents.order)) < 0)[0]) + 1
            self.note("order", [(row, "this is the first row that is out of order.")], True)

    def suspects(self) -> None:
        words = self.rows[self.word]
        self.note("damaged characters", damage.damaged_characters(words))
        self.note("mixed scripts", suspects.mixed_scripts(words))
        self.note("likely misreading", suspects.likely_misreadings(self.contents, words))
        self.note("bad shorten cell", suspects.bad_flags(self.contents))
        self.note("clashing misreading", suspects.clashing_misreadings(self.contents))

    def change(self) -> Change:
        positions = np.flatnonzero(self.touched | self.dropped)
        stay = np.flatnonzero(~self.dropped[positions])
        change = self.contents.change(positions, picked(self.rows, positions[stay]), stay)
        needs_variants = (
            "variants" not in self.columns and arrays.filled(self.rows["variants"]).any()
        )
        change.columns = [*self.columns, *["variants"] * bool(needs_variants)]
        change.settings = replace(change.settings, encoding=None)
        change.rewrite = bool(self.contents.settings.encoding) or not self.contents.is_sorted
        return change


def plan(contents: Contents, fix: bool) -> tuple[Change | None, CheckReport]:
    contents.require_words("check")
    checker = _Checker(
        contents, CheckReport(entries=len(contents), fix=fix, language=contents.settings.language)
    )
    for step in (
        checker.words,
        checker.derived,
        checker.duplicates,
        checker.order,
        checker.suspects,
    ):
        step()
    if encoding := contents.settings.encoding:
        outcome = "It becomes UTF-8." if fix else "--fix makes it UTF-8."
        checker.report.notes.append(
            f"The file's encoding, {encoding}, lacks most letters. {outcome}"
        )
    return checker.change() if fix else None, checker.report
