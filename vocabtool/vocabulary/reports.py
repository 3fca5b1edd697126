"""What the commands that change a vocabulary return."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from vocabtool.errors import counted
from vocabtool.interface import command, option
from vocabtool.reports import NOT_JSON, Report, some

SHOWN_CHANGES = 50


@dataclass(repr=False, kw_only=True)
class ChangeReport(Report):
    """Its summary is a headline, details, notes and a closing line."""

    vocabulary: str = ""
    dry_run: bool = False
    changed: bool = False  # or would have, in a dry run
    changes: list[str] = field(default_factory=list)  # in a dry run, the first 1,000 of each kind
    change_count: int = 0
    notes: list[str] = field(default_factory=list)

    def headline(self) -> str:
        raise NotImplementedError

    def details(self) -> list[str]:
        return []

    def closing(self) -> str:
        if not self.changed:
            return "Nothing changed."
        return f"Undo with: {command('undo', self.vocabulary)}" if self.vocabulary else ""

    def lines(self) -> Iterator[str]:
        yield f"{self.vocabulary}: {self.headline()}" if self.vocabulary else self.headline()
        yield from self.details()
        yield from (f"  {note}" for note in self.notes)
        yield from (f"  {line}" for line in self.changes[:SHOWN_CHANGES])
        if self.change_count > SHOWN_CHANGES:
            yield f"  … and {self.change_count - SHOWN_CHANGES:,} more changes."
        if self.dry_run:
            yield "This was a dry run: the vocabulary is as it was."
        elif self.closing():
            yield self.closing()


@dataclass(frozen=True)
class HeldRow:
    file: str
    sheet: str
    row: int
    word: str
    reason: str

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self.file, self.sheet, f"row {self.row}"]))

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


@dataclass(repr=False, kw_only=True)
class ExtendReport(ChangeReport):
    """read = added + updated + unchanged + held + rejected + undecided."""

    read: int
    added: int
    updated: int
    unchanged: int
    held: int
    rejected: int
    undecided: int
    held_rows: list[HeldRow]
    refused: bool = False  # `strict` met a held row
    is_new: bool = False  # there was no vocabulary of this name
    has_held_sheet: bool = field(default=False, metadata=NOT_JSON)

    def headline(self) -> str:
        fates = ["added", "updated", "unchanged", "held"]
        if self.rejected or self.undecided:
            fates += ["rejected", "undecided"]
        counts = ", ".join(f"{getattr(self, fate):,} {fate}" for fate in fates)
        return f"{counted(self.read, 'row')} read: {counts}"

    def details(self) -> list[str]:
        advice = f"{option('held', 'SHEET')} writes them all to a sheet."
        lines = some(self.held_rows, "" if self.has_held_sheet else advice)
        if self.is_new and self.changed and self.vocabulary:
            done = "would be created" if self.dry_run else "was created"
            lines.insert(0, f"  A new vocabulary {done}, since there was none of this name.")
        return lines

    def closing(self) -> str:
        if self.refused:
            return (
                f"The vocabulary is as it was, since {option('strict', True)} allows no held row."
            )
        return super().closing()


@dataclass(repr=False, kw_only=True)
class MergeReport(ExtendReport):
    missing: list[str] = field(default_factory=list)  # exported, and no longer in the sheet
    removed: int = 0

    def headline(self) -> str:
        removed = f"; {self.removed:,} removed" if self.removed else ""
        return super().headline() + removed
