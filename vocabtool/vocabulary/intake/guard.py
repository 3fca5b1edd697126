"""No form is both an entry and a misreading, or a misreading of two entries."""

import pandas as pd

from vocabtool.errors import quoted
from vocabtool.files import frames
from vocabtool.interface import option
from vocabtool.vocabulary.intake.incoming import KEY, hold, is_open
from vocabtool.vocabulary.series import clean_words, is_in, list_items, text_series
from vocabtool.vocabulary.storage.change import Change, with_columns
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.words import clean, key


class WordGuard:
    """Knows the entries and misreadings as they are once a merge has made its edits.

    Its `hold_` methods hold rows of `incoming`, in place. A misreading that it lets through is
    taken from then on, so of two rows that bring the same one, the first wins.
    """

    def __init__(self, vocabulary: Stored, edits: Change | None = None) -> None:
        self.vocabulary = vocabulary
        self.restored = pd.Index([], int)  # the rows that take back their own sheet's removal
        self._edits = edits
        forms = frames.as_series(*vocabulary.list_items("misreadings"))
        owners = clean_words(vocabulary.words[forms.index])
        if edits is not None and not forms.empty:
            forms, owners = _after_edits(forms, owners, edits)
        self._owners: dict[str, str] = {}  # for the key of each misreading, its entry's word
        for form, owner in zip(vocabulary.keys_of(forms).tolist(), owners.tolist(), strict=True):
            self._owners.setdefault(form, owner)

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
            f"{quoted(word)} is listed as a misreading of {quoted(self._owners[form])}. "
            "Take it out there first."
            for word, form in misread.itertuples(index=False)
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
        forms = self.vocabulary.keys_of(items)
        is_entry = self.are_entries(forms).to_numpy() | is_in(forms, new_keys).to_numpy()
        words = rows.loc[items.index, self.vocabulary.word_column]
        normal = clean if self.vocabulary.settings.case_sensitive else key
        reasons: dict[int, str] = {}
        for row, item, form, word, clashes in zip(
            items.index, items, forms, words, is_entry, strict=True
        ):
            if row in reasons:
                continue
            if clashes:
                reasons[row] = (
                    f"{quoted(item)} is an entry, so it cannot be a misreading too. "
                    "Remove the entry first."
                )
                continue
            owner = self._owners.setdefault(form, word)
            if normal(owner) != normal(word):
                reasons[row] = f"{quoted(item)} is a misreading of {quoted(owner)} already."
        hold(incoming, text_series(reasons.values(), list(reasons)))


def _after_edits(forms: pd.Series, owners: pd.Series, edits: Change) -> tuple[pd.Series, pd.Series]:
    """The stored misreadings that the edits leave, and the words that their entries will have."""
    word_column = edits.columns.word_column
    edited = with_columns(edits.after, [word_column, "misreadings"])
    still_listed = set(list_items(edited["misreadings"]).items())
    is_touched = forms.index.isin(edits.before.index)
    stays = ~is_touched | [pair in still_listed for pair in forms.items()]
    new_words = edited[word_column].reindex(owners.index)
    return forms[stays], owners.mask(is_touched, new_words.array)[stays]
