"""Takes words out, and remembers them as rejected."""

from dataclasses import dataclass

import numpy as np

from vocabtool.errors import VocabtoolError, counted, listed
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.vocabulary.change import Change
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.reports import ChangeReport
from vocabtool.words import cleaned


@dataclass(repr=False, kw_only=True)
class RemoveReport(ChangeReport):
    removed: int
    words: list[str]
    rejected_before: list[str]

    def headline(self) -> str:
        removed = (
            f"{counted(self.removed, 'word')} removed"
            + f" and rejected: {listed(self.words)}" * bool(self.words)
        )
        return removed + f"; rejected before: {listed(self.rejected_before)}" * bool(
            self.rejected_before
        )


def plan(contents: Contents, words: Strings) -> tuple[Change, RemoveReport]:
    contents.require_words("remove")
    wanted = contents.settings.identities(words)
    is_entry, is_rejected = (
        (contents.find(wanted) >= 0) & arrays.filled(wanted),
        contents.are_rejected(wanted),
    )
    if unknown := arrays.pick(words, ~is_entry & ~is_rejected).to_pylist():
        raise VocabtoolError(
            f"{contents.place} has no entry {listed(unknown)}. Look for it with vocabtool suggest."
        )
    positions = np.flatnonzero(arrays.among(contents.identities, wanted))
    nothing = np.empty(0, np.int64)
    change = contents.change(positions, contents.rows(nothing), nothing)
    removed = cleaned(change.before[contents.word])
    change.reject = arrays.pick(
        removed, ~contents.are_rejected(contents.settings.identities(removed))
    ).to_pylist()
    before = arrays.pick(words, ~is_entry).to_pylist()
    return change, RemoveReport(
        removed=len(removed), words=removed.to_pylist(), rejected_before=before
    )
