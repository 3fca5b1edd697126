"""Takes words out, as entries and as forms, and remembers them as rejected."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from vocabtool.errors import VocabtoolError, counted, listed
from vocabtool.files import frames
from vocabtool.interface import command, option
from vocabtool.vocabulary.reports import ChangeReport
from vocabtool.vocabulary.series import clean_words, is_in, without_items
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
    forms = frames.as_series(*vocabulary.forms)
    form_keys = vocabulary.keys_of(forms)
    is_present = ((vocabulary.find(keys) >= 0) | is_in(keys, form_keys)) & (keys != "")
    unknown = words[~is_present & ~vocabulary.has_rejected(keys)]
    if not unknown.empty:
        raise VocabtoolError(
            f"{vocabulary.place} has no entry {listed(unknown)}. "
            f"Look for it with {command('show')}."
        )
    entries = np.flatnonzero(is_in(vocabulary.keys, keys))  # duplicates go too
    is_named = is_in(form_keys, keys[is_present]).to_numpy()
    losing_forms = np.setdiff1d(forms.index[is_named], entries)
    after = vocabulary.rows(losing_forms)
    if len(losing_forms):
        after["forms"] = without_items(after["forms"], is_named[forms.index.isin(losing_forms)])
    change = vocabulary.replacing(np.union1d(entries, losing_forms), after)

    only_forms = forms[is_named & (vocabulary.find(form_keys) < 0).to_numpy()]
    only_forms = only_forms[~vocabulary.keys_of(only_forms).duplicated().to_numpy()]
    removed = clean_words(pd.concat([vocabulary.words[entries], only_forms], ignore_index=True))
    change.reject = removed[~vocabulary.has_rejected(vocabulary.keys_of(removed))].tolist()
    report = RemoveReport(
        removed=len(removed), words=removed.tolist(), rejected_before=words[~is_present].tolist()
    )
    report.notes += _capitals_notes(vocabulary, words, keys)
    if len(losing_forms):
        report.notes.append(f"Taken out of the forms of {listed(after[vocabulary.word_column])}.")
    return change, report


def _capitals_notes(vocabulary: Stored, words: pd.Series, keys: pd.Series) -> list[str]:
    """Whoever takes out `Arm` may not mean `arm` too."""
    positions = vocabulary.find(keys)
    positions = positions[positions >= 0]
    named = clean_words(words)
    spellings = pd.concat([vocabulary.words[positions], frames.as_series(*vocabulary.variants())])
    others = clean_words(spellings[spellings.index.isin(positions)])
    others = others[~others.isin(named)].drop_duplicates()
    if others.empty or vocabulary.settings.case_sensitive or vocabulary.word_column == "lower":
        return []
    return [
        f"Capitals do not count here, so {listed(others)} went too. To keep such words apart, "
        f"undo this, and extend with {option('case_sensitive', True)} and both of them."
    ]
