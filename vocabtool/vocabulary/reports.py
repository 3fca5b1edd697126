"""What the commands that change a vocabulary return."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from vocabtool.errors import counted
from vocabtool.interface import shell_words
from vocabtool.reports import Report, some

SHOWN_CHANGES = 50


@dataclass(repr=False, kw_only=True)
class ChangeReport(Report):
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
        return (
            f"Undo with: {shell_words('vocabtool', 'undo', self.vocabulary)}"
            if self.vocabulary
            else ""
        )

    def lines(self) -> Iterator[str]:
        yield f"{self.vocabulary}: {self.headline()}".removeprefix(": ")
        yield from self.details()
        yield from (f"  {note}" for note in self.notes)
        yield from (f"  {line}" for line in self.changes[:SHOWN_CHANGES])
        if self.change_count > SHOWN_CHANGES:
            yield f"  … and {self.change_count - SHOWN_CHANGES:,} more changes."
        if (
            closing := "This was a dry run: the vocabulary is as it was."
            if self.dry_run
            else self.closing()
        ):
            yield closing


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

    def headline(self) -> str:
        counts = [
            f"{getattr(self, fate):,} {fate}" for fate in ("added", "updated", "unchanged", "held")
        ]
        if self.rejected or self.undecided:
            counts += [f"{self.rejected:,} rejected", f"{self.undecided:,} undecided"]
        return f"{counted(self.read, 'row')} read: {', '.join(counts)}"

    def details(self) -> list[str]:
        return some(self.held_rows, "--held SHEET writes them all to a sheet.")

    def closing(self) -> str:
        return (
            "The vocabulary is as it was, since --strict allows no held row."
            if self.refused
            else super().closing()
        )


@dataclass(repr=False, kw_only=True)
class MergeReport(ExtendReport):
    missing: list[str] = field(default_factory=list)  # exported, and no longer in the sheet
    removed: int = 0

    def headline(self) -> str:
        return super().headline() + f"; {self.removed:,} removed" * bool(self.removed)
