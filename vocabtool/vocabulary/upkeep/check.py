"""Finds what is wrong in a vocabulary, and plans the repairs that need no judgement."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from vocabtool.errors import counted, quoted
from vocabtool.interface import command, full_list, option
from vocabtool.reports import some
from vocabtool.vocabulary import git, leftovers
from vocabtool.vocabulary.deduplicate import Conflict, Merger
from vocabtool.vocabulary.derive import Deriver
from vocabtool.vocabulary.reports import ChangeReport
from vocabtool.vocabulary.series import (
    clean_words,
    damaged_characters,
    first_positions,
    records,
    text_series,
)
from vocabtool.vocabulary.settings import REJECTED
from vocabtool.vocabulary.storage.change import Change, differ, with_columns
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.upkeep import suspects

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
        return self.counts.total() == (self.fixable if self._has_fixed else 0)

    @property
    def _has_fixed(self) -> bool:
        return self.fix and not self.dry_run

    def headline(self) -> str:
        found = counted(self.counts.total(), "finding") if self.counts else "nothing found"
        to_fix = f", {self.fixable:,} to fix" if self.fix else ""
        return f"{counted(self.entries, 'entry', 'entries')}, {found}{to_fix}"

    def details(self) -> list[str]:
        lines = []
        for kind, count in self.counts.items():
            findings = [finding for finding in self.findings if finding.kind == kind]
            findings.sort(key=lambda finding: finding.fixable)  # those for a person come first
            texts = [
                f"{finding} Fixed." if finding.fixable and self._has_fixed else str(finding)
                for finding in findings
            ]
            lines.append(f"{kind}: {count:,}")
            lines += some(texts, f"{full_list('findings')} lists more.", count)
        return lines

    def closing(self) -> str:
        if self.fix:
            return super().closing()
        if not self.fixable:
            return ""
        language = {"language": self.language} if self.language else {}
        repair = command("check", self.vocabulary, fix=True, **language)
        return f"Repair {self.fixable:,} of them with: {repair}"


def plan(vocabulary: Stored, fix: bool) -> tuple[Change | None, CheckReport]:
    vocabulary.require_words("check")
    report = CheckReport(entries=len(vocabulary), fix=fix, language=vocabulary.settings.language)
    if vocabulary.is_new:  # it has no columns
        return None, report
    checker = _Checker(vocabulary, report)
    checker.repair_words()
    checker.repair_derived_cells()
    checker.merge_duplicates()
    checker.check_order()
    checker.list_suspects()
    checker.list_rejected_entries()
    encoding = vocabulary.settings.encoding
    if encoding:
        outcome = "It becomes UTF-8." if fix else f"{option('fix', True)} makes it UTF-8."
        report.notes.append(f"The file's encoding, {encoding}, lacks most letters. {outcome}")
    return checker.change() if fix else None, report


def note_unmarked_conflict(vocabulary: Stored, report: CheckReport) -> None:
    """git cannot mark a conflict in a file such as Parquet, which then looks whole."""
    if vocabulary.file is None or not git.untouched_binary_conflict(vocabulary.file):
        return
    report.counts["git conflict"] = 1
    report.notes.append(
        "git could not merge this file, so it lacks the other side's edits. In its folder, get "
        f"that side with: {git.how_to_get_theirs(vocabulary.file)}. Compare the two with "
        f"{command('diff')}, and bring over what you need before git add."
    )


class _Checker:
    """Works on a copy of all rows, which it repairs as it goes."""

    def __init__(self, vocabulary: Stored, report: CheckReport) -> None:
        self.vocabulary = vocabulary
        self.report = report
        self.word_column = vocabulary.word_column
        self.columns = vocabulary.columns.adding(["stem"] if vocabulary.settings.language else [])
        self.with_variants = self.columns.adding(["variants"])
        self.original = vocabulary.rows()
        self.rows = with_columns(self.original, self.with_variants.names)
        self.is_dropped = pd.Series(False, self.rows.index)
        self.is_unsure = pd.Series(False, self.rows.index)  # nobody knows the row's word
        self.row_numbers = vocabulary.cells.row_numbers(np.arange(len(vocabulary)))

    def note(
        self, kind: str, problems: pd.Series, *, fixable: bool = False, total: int | None = None
    ) -> None:
        """`problems` are by position. `total` counts them, if they are only the first."""
        listed = problems.iloc[:LISTED]
        words = self.vocabulary.words[listed.index]
        for position, word, problem in zip(listed.index, words, listed, strict=True):
            number = int(self.row_numbers[position])
            self.report.findings.append(Finding(kind, number, word, problem, fixable))
        total = total or len(problems)
        self.report.counts += Counter({kind: total})
        if fixable:
            self.report.fixable += total

    def repair(self, kind: str, name: str, right: pd.Series, problem: str) -> None:
        """Give a column these cells. `problem` may name the {wrong} cell and the {right} one."""
        cells = self.rows[name]
        is_wrong = cells != right
        if not is_wrong.any():
            return
        listed = cells.index[is_wrong][:LISTED]
        pairs = zip(cells[listed], right[listed], strict=True)
        texts = [problem.format(wrong=quoted(old), right=quoted(new)) for old, new in pairs]
        self.note(kind, text_series(texts, listed), fixable=True, total=int(is_wrong.sum()))
        self.rows[name] = right

    def repair_words(self) -> None:
        converted = leftovers.converted_words(self.vocabulary)
        restored = {position: spelled for position, spelled in converted.items() if spelled}
        lost = [position for position, spelled in converted.items() if spelled is None]
        self.is_unsure[lost] = True
        problem = "a spreadsheet has converted this word. Type it again."
        self.note("converted word", pd.Series(problem, lost))
        doubtful = leftovers.doubtful_words(self.vocabulary)
        self.is_unsure[list(doubtful)] = True
        doubts = [
            f"a spreadsheet may have made it out of {quoted(spelled)}. If so, type that again. "
            'If it is right, clear its cell in "length".'
            for spelled in doubtful.values()
        ]
        self.note("converted word", text_series(doubts, list(doubtful)))
        words = self.rows[self.word_column].copy()
        if restored:
            words[list(restored)] = list(restored.values())
        self.repair(
            "converted word", self.word_column, words, "a spreadsheet made it out of {right}."
        )

        words = clean_words(words)
        problem = "it has invisible characters, odd spaces or split accents."
        self.repair("invisible characters", self.word_column, words, problem)

        if "lower" in self.rows and (words == "").any():
            words = words.mask(words == "", clean_words(self.rows["lower"]))
            problem = "the word is blank, and its key is {right}."
            self.repair("blank word", self.word_column, words, problem)
        wordless = self.rows.loc[words == "", self.with_variants.own]
        empty = [not "".join(row.values()).strip() for row in records(wordless)]
        self.is_unsure[wordless.index] = True
        self.is_dropped[wordless.index[empty]] = True
        problems = pd.Series("the row has no word.", wordless.index)
        self.note("blank word", problems[~self.is_dropped[wordless.index]])
        self.note("blank word", problems[self.is_dropped[wordless.index]], fixable=True)

    def repair_derived_cells(self) -> None:
        deriver = Deriver(self.vocabulary.settings)
        words = self.rows[self.word_column]
        for name in self.columns.names:
            if name in deriver.functions:
                right = deriver.compute(name, words).mask(self.is_unsure, self.rows[name])
                kind = "wrong key" if name == "lower" else "wrong derived cell"
                self.repair(kind, name, right, name + " is {wrong}, not {right}.")

    def merge_duplicates(self) -> None:
        words = self.rows[self.word_column]
        if words.equals(self.vocabulary.words) and not self.vocabulary.key_index.repeats.any():
            return
        first = first_positions(self.vocabulary.keys_of(words))
        cells = self.rows[[self.word_column, *self.with_variants.own]]
        later = cells[(first != cells.index) & ~self.is_unsure]
        if later.empty:
            return
        firsts = np.unique(first[later.index]).tolist()
        staying = dict(zip(firsts, records(cells.loc[firsts]), strict=True))
        merger = Merger(self.with_variants)
        merged = {}
        conflicting = {}
        for position, row in zip(later.index, records(later), strict=True):
            place = f"row {self.row_numbers[first[position]]:,}"
            try:
                staying[first[position]] = merger.merged(staying[first[position]], row)
                merged[position] = f"it repeats {place}."
            except Conflict as conflict:
                conflicting[position] = f"{conflict.reason(row[self.word_column], place)} Keep one."
        self.note("duplicate", pd.Series(conflicting))
        self.note("duplicate", pd.Series(merged), fixable=True)
        self.is_dropped[list(merged)] = True
        self.rows.loc[firsts, cells.columns] = pd.DataFrame(list(staying.values()), firsts)

    def check_order(self) -> None:
        if not self.vocabulary.key_index.is_sorted:
            position = np.flatnonzero(np.diff(self.vocabulary.key_index.ranks) < 0)[0] + 1
            problem = pd.Series("this is the first row that is out of order.", [position])
            self.note("order", problem, fixable=True)

    def list_suspects(self) -> None:
        words = self.rows[self.word_column]
        self.note("damaged characters", damaged_characters(words))
        self.note("mixed scripts", suspects.mixed_scripts(words))
        self.note("likely misreading", suspects.likely_misreadings(self.vocabulary, words))
        self.note("typographic twin", suspects.typographic_twins(self.vocabulary, words))
        self.note("bad shorten cell", suspects.bad_shorten_cells(self.vocabulary))
        self.note("clashing misreading", suspects.clashing_misreadings(self.vocabulary))

    def list_rejected_entries(self) -> None:
        """As when one editor adds a word, and another rejects it."""
        if not self.vocabulary.rejected:
            return
        keys = self.vocabulary.keys
        is_rejected = self.vocabulary.has_rejected(keys) & ~self.is_dropped
        problem = (
            f"it is an entry, and also rejected. Take it out with {command('remove')}, "
            f"or delete its line in {REJECTED} to keep it."
        )
        self.note("rejected entry", pd.Series(problem, keys.index[is_rejected]))

    def change(self) -> Change:
        is_repaired = differ(self.rows, self.original) & ~self.is_dropped
        positions = np.flatnonzero(is_repaired | self.is_dropped)
        change = self.vocabulary.replacing(positions, self.rows[is_repaired])
        has_variants = (self.rows["variants"] != "").any()
        columns = self.with_variants if has_variants else self.columns
        change.columns = replace(columns, settings=replace(columns.settings, encoding=None))
        change.rewrite = bool(columns.settings.encoding) or not self.vocabulary.key_index.is_sorted
        return change
