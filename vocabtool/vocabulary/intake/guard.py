"""No misreading is an entry or a form too, or stands for two entries. No rejected word enters."""

from functools import cached_property

import pandas as pd

from vocabtool.errors import counted, listed, quoted
from vocabtool.files import frames
from vocabtool.interface import option
from vocabtool.vocabulary.intake.incoming import KEY, hold, is_open
from vocabtool.vocabulary.series import (
    clean_words,
    is_in,
    list_items,
    positions_in,
    text_series,
    without_items,
)
from vocabtool.vocabulary.storage.change import Change, with_columns
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.words import clean, key


class WordGuard:
    """Knows the entries, forms and misreadings as they are once a merge has made its edits.

    Its `hold_` methods hold rows of `incoming`, in place. A misreading that it lets through is
    taken from then on, so of two rows that bring the same one, the first wins.
    """

    def __init__(self, vocabulary: Stored, edits: Change | None = None) -> None:
        self.vocabulary = vocabulary
        self.restored = pd.Index([], int)  # the rows that take back their own sheet's removal
        self._edits = edits
        self._owners: dict[str, str] = {}  # for the key of each misreading, its entry's word
        keys, owners = self._listed("misreadings")
        for misreading, owner in zip(keys.tolist(), owners.tolist(), strict=True):
            self._owners.setdefault(misreading, owner)

    def _listed(self, column: str) -> tuple[pd.Series, pd.Series]:
        """The keys of all that a list column holds, and the words of their entries."""
        vocabulary = self.vocabulary
        items = frames.as_series(*vocabulary.list_items(column))
        owners = clean_words(vocabulary.words[items.index])
        if self._edits is not None and not items.empty:
            items, owners = _after_edits(items, owners, self._edits, column)
        return vocabulary.keys_of(items), owners

    @cached_property
    def _forms(self) -> tuple[pd.Series, pd.Series]:
        return self._listed("forms")

    def entries_with_form(self, keys: pd.Series) -> pd.Series:
        """For each key, the word of an entry that has it as a form, or a blank."""
        if keys.empty:  # which spares reading the forms
            return keys
        forms, owners = self._forms
        found = owners.reset_index(drop=True).reindex(positions_in(keys, forms), fill_value="")
        return found.set_axis(keys.index)

    def are_entries(self, keys: pd.Series) -> pd.Series:
        positions = self.vocabulary.find(keys)
        if self._edits is None:
            return positions >= 0
        edited_keys = self.vocabulary.keys_of(self._edits.after[self.vocabulary.word_column])
        is_untouched = (positions >= 0) & ~positions.isin(self._edits.before.index)
        return is_untouched | is_in(keys, edited_keys)

    def hold_unwelcome(
        self, incoming: pd.DataFrame, among: pd.Series, allow_rejected: bool
    ) -> None:
        """A new word must be neither a misreading nor rejected."""
        vocabulary = self.vocabulary
        if not self._owners and not vocabulary.rejected:
            return
        rows = incoming.loc[among & is_open(incoming), [vocabulary.word_column, KEY]]
        new = rows[vocabulary.find(rows[KEY]) < 0]
        misread = new[is_in(new[KEY], text_series(self._owners))]
        reasons = [
            f"{quoted(word)} is listed as a misreading of {quoted(self._owners[its_key])}. "
            "Take it out there first."
            for word, its_key in misread.itertuples(index=False)
        ]
        hold(incoming, text_series(reasons, misread.index))
        if not allow_rejected:
            way_out = f"To add it, use {option('allow_rejected', True)}."
            new = new.drop(self.restored, errors="ignore")
            rejected = new[vocabulary.word_column][vocabulary.has_rejected(new[KEY])]
            hold(incoming, rejected.map(lambda w: f"{quoted(w)} was rejected earlier. {way_out}"))

    def hold_clashes(self, incoming: pd.DataFrame, rows: pd.DataFrame, new_keys: pd.Series) -> None:
        """Hold those of these rows whose misreadings are taken, and list the others' from now on.

        `rows` have the labels of `incoming`, and `new_keys` are about to become entries.
        """
        if "misreadings" not in rows:
            return
        items = list_items(rows.loc[is_open(incoming)[rows.index], "misreadings"])
        keys = self.vocabulary.keys_of(items)
        is_entry = self.are_entries(keys).to_numpy() | is_in(keys, new_keys).to_numpy()
        with_form = self.entries_with_form(keys)
        words = rows.loc[items.index, self.vocabulary.word_column]
        normal = clean if self.vocabulary.settings.case_sensitive else key
        reasons: dict[int, str] = {}
        for row, item, its_key, word, clashes, inflected in zip(
            items.index, items, keys, words, is_entry, with_form, strict=True
        ):
            if row in reasons:
                continue
            if clashes:
                reasons[row] = (
                    f"{quoted(item)} is an entry, so it cannot be a misreading too. "
                    "Remove the entry first."
                )
                continue
            if inflected:
                reasons[row] = (
                    f"{quoted(item)} is a form of {quoted(inflected)}, so it cannot be a "
                    "misreading too. Remove the form first."
                )
                continue
            owner = self._owners.setdefault(its_key, word)
            if normal(owner) != normal(word):
                reasons[row] = f"{quoted(item)} is a misreading of {quoted(owner)} already."
        hold(incoming, text_series(reasons.values(), list(reasons)))

    def without_unwelcome_forms(
        self, rows: pd.DataFrame, allow_rejected: bool, notes: list[str]
    ) -> pd.DataFrame:
        """A new form must be neither a misreading nor rejected. The rest of its row may enter."""
        vocabulary = self.vocabulary
        if "forms" not in rows or not (self._owners or vocabulary.rejected):
            return rows
        forms = list_items(rows["forms"])
        keys = vocabulary.keys_of(forms)
        is_misread = is_in(keys, text_series(self._owners)).to_numpy()
        is_rejected = vocabulary.has_rejected(keys) & ~is_misread & (not allow_rejected)
        if not (is_misread | is_rejected).any():
            return rows
        is_new = (self.entries_with_form(keys) == "").to_numpy()
        way_out = f"To let such forms in, use {option('allow_rejected', True)}."
        for left_out, cause in [
            (forms[is_new & is_misread].unique(), "listed as a misreading: {}."),
            (forms[is_new & is_rejected].unique(), "rejected earlier: {}. " + way_out),
        ]:
            if len(left_out):
                how_many = counted(len(left_out), "form")
                notes.append(f"Left out {how_many} {cause.format(listed(left_out))}")
        is_unwelcome = is_new & (is_misread | is_rejected)
        return rows.assign(forms=without_items(rows["forms"], is_unwelcome))


def _after_edits(
    items: pd.Series, owners: pd.Series, edits: Change, column: str
) -> tuple[pd.Series, pd.Series]:
    """The stored items that the edits leave, and the words that their entries will have."""
    word_column = edits.columns.word_column
    edited = with_columns(edits.after, [word_column, column])
    still_listed = set(list_items(edited[column]).items())
    is_touched = items.index.isin(edits.before.index)
    stays = ~is_touched
    stays[is_touched] = [pair in still_listed for pair in items[is_touched].items()]
    new_words = edited[word_column].reindex(owners.index)
    return items[stays], owners.mask(is_touched, new_words.array)[stays]
