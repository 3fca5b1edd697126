"""Takes words out, and remembers them as rejected."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from vocabtool.errors import VocabtoolError, counted, listed
from vocabtool.interface import command
from vocabtool.vocabulary.reports import ChangeReport
from vocabtool.vocabulary.series import clean_words, is_in
from vocabtool.vocabulary.storage.change import Change
from vocabtool.vocabulary.storage.stored import Stored


@dataclass(repr=False, kw_only=True)
class RemoveReport(ChangeReport):
    removed: int
    words: list[str]
    rejected_before: list[str]

    def headline(self) -> str:
        text = f"{counted(self.removed, 'word')} removed"
        if self.words:
            text += f" and rejected: {listed(self.words)}"
        if self.rejected_before:
            text += f"; rejected before: {listed(self.rejected_before)}"
        return text


def plan(vocabulary: Stored, words: pd.Series) -> tuple[Change, RemoveReport]:
    vocabulary.require_words("remove")
    keys = vocabulary.keys_of(words)
    is_entry = (vocabulary.find(keys) >= 0) & (keys != "")
    unknown = words[~is_entry & ~vocabulary.has_rejected(keys)]
    if not unknown.empty:
        raise VocabtoolError(
            f"{vocabulary.place} has no entry {listed(unknown)}. "
            f"Look for it with {command('suggest')}."
        )
    positions = np.flatnonzero(is_in(vocabulary.keys, keys))  # duplicates go too
    change = vocabulary.replacing(positions, after=vocabulary.rows([]))
    removed = clean_words(change.before[vocabulary.word_column])
    change.reject = removed[~vocabulary.has_rejected(vocabulary.keys_of(removed))].tolist()
    report = RemoveReport(
        removed=len(removed), words=removed.tolist(), rejected_before=words[~is_entry].tolist()
    )
    return change, report
