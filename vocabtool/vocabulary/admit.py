"""Holds the rows that must not go into this vocabulary, and carries out the decisions of a review sheet."""

from dataclasses import dataclass, field

import numpy as np

from vocabtool.errors import quoted
from vocabtool.files import lists
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Strings
from vocabtool.vocabulary.change import Edits, Rows, picked, shaped
from vocabtool.vocabulary.columns import DECISION, DECISIONS, NEAREST
from vocabtool.vocabulary.contents import Contents, are_bad_flags
from vocabtool.vocabulary.incoming import Fate, Incoming
from vocabtool.words import clean, cleaned, key, keys


@dataclass
class Admitted:
    """The input's rows, in which a misreading has become a row for its entry. Only those still open go in."""

    rows: Rows
    identities: Strings
    reject: list[str] = field(default_factory=list)
    last: Bools | None = (
        None  # the rows that go in after the others, since their entry may be among those
    )


class Known:
    """The vocabulary's entries and misreadings, as they are once a merge has taken some out or renamed them."""

    def __init__(self, contents: Contents, edits: Edits) -> None:
        self.contents, identities = contents, contents.settings.identities
        self._gone = [*edits.rows, *edits.removed]
        self._edited = identities(arrays.strings(row[contents.word] for row in edits.rows.values()))
        items, rows = contents.items("misreadings")
        forms, owners = (
            identities(items).to_pylist(),
            cleaned(arrays.pick(contents.words, rows)).to_pylist(),
        )
        self.owners: dict[str, str] = {}  # the word that each form is a misreading of
        removed = set(edits.removed)
        for item, form, owner, row in zip(
            items.to_pylist(), forms, owners, rows.tolist(), strict=True
        ):
            edited = edits.rows.get(row)
            if row not in removed and (
                edited is None or item in lists.split_cell(edited["misreadings"])
            ):
                self.owners.setdefault(form, edited[contents.word] if edited else owner)

    def are_entries(self, identities: Strings) -> Bools:
        found = self.contents.find(identities)
        return (found >= 0) & ~np.isin(found, self._gone) | arrays.among(identities, self._edited)

    def hold_unwelcome(self, incoming: Incoming, among: Bools, allow_rejected: bool) -> None:
        """A new word must be neither a misreading nor rejected."""
        if not self.owners and not self.contents.rejected:
            return
        is_new = incoming.open & among & (self.contents.find(incoming.identities) < 0)
        for row in np.flatnonzero(
            is_new & arrays.among(incoming.identities, arrays.strings(self.owners))
        ).tolist():
            entry = quoted(self.owners[incoming.identities[row].as_py()])
            incoming.hold(
                row,
                f"{incoming.quote(row)} is listed as a misreading of {entry}. Take it out there first.",
            )
        if not allow_rejected:
            for row in np.flatnonzero(
                is_new & self.contents.are_rejected(incoming.identities)
            ).tolist():
                incoming.hold(
                    row,
                    f"{incoming.quote(row)} was rejected earlier. To add it, use --allow-rejected.",
                )

    def hold_clashes(self, incoming: Incoming, rows: Rows, at: I64, new_entries: Strings) -> None:
        """No form is both an entry and a misreading, or a misreading of two entries. `rows` are the input's `at`."""
        items, places = lists.split(rows["misreadings"])
        forms = self.contents.settings.identities(items)
        is_entry = self.are_entries(forms) | arrays.among(forms, new_entries)
        words = arrays.pick(rows[incoming.word], places).to_pylist()
        identity = clean if self.contents.settings.case_sensitive else key
        for row, item, form, clashes, word in zip(
            at[places], items.to_pylist(), forms.to_pylist(), is_entry, words, strict=True
        ):
            if incoming.fates[row] != Fate.OPEN:
                continue
            if clashes:
                incoming.hold(
                    row,
                    f"{quoted(item)} is an entry, so it cannot be a misreading too. Remove the entry first.",
                )
            elif identity(self.owners.setdefault(form, word)) != identity(word):
                incoming.hold(
                    row, f"{quoted(item)} is a misreading of {quoted(self.owners[form])} already."
                )


def admit(incoming: Incoming, known: Known, allow_rejected: bool) -> Admitted:
    admitted, contents = Admitted(dict(incoming.rows), incoming.identities), known.contents
    if contents.settings.key:
        return admitted
    adds, rejects, misreads = _decisions(incoming)
    hold_bad_flags(incoming)
    known.hold_unwelcome(incoming, adds, allow_rejected)
    if rejects.any():
        admitted.reject = _reject(incoming, contents, rejects)

    def hold_clashes(among: Bools) -> None:
        at, entries = (
            np.flatnonzero(incoming.open & among),
            arrays.pick(incoming.identities, incoming.open & adds),
        )
        known.hold_clashes(
            incoming, picked(shaped(admitted.rows, [incoming.word, "misreadings"]), at), at, entries
        )

    if "misreadings" in admitted.rows:
        hold_clashes(adds)
    if misreads.any():
        admitted.last = misreads
        _redirect_to_entries(incoming, contents, admitted, adds, misreads)
        hold_clashes(misreads)
    return admitted


def _decisions(incoming: Incoming) -> list[Bools]:
    """Which rows are to be added, rejected and recorded as misreadings."""
    if DECISION not in incoming.aside:
        return [np.full(len(incoming.fates), decision == "add") for decision in DECISIONS]
    written = keys(incoming.aside[DECISION])
    for row in np.flatnonzero(~arrays.filled(written)).tolist():
        incoming.fates[row] = Fate.UNDECIDED
        incoming.reasons.pop(row, None)
    chosen = arrays.index_in(written, arrays.strings(DECISIONS))
    for row in np.flatnonzero(incoming.open & (chosen < 0)).tolist():
        incoming.hold(
            row,
            f"the decision is {quoted(written[row].as_py())}. Choose add, reject or misreading.",
        )
    at = np.flatnonzero(incoming.open)
    identities = arrays.pick(incoming.identities, at)
    first = arrays.first_positions(identities)
    for row in at[np.isin(first, first[chosen[at] != chosen[at][first]])].tolist():
        incoming.hold(
            row, f"{incoming.quote(row)} has different decisions in several rows. Keep one."
        )
    return [chosen == number for number in range(len(DECISIONS))]


def hold_bad_flags(incoming: Incoming) -> None:
    if "shorten" in incoming.rows:
        flags = incoming.rows["shorten"]
        for row in np.flatnonzero(incoming.open & are_bad_flags(flags)).tolist():
            incoming.hold(
                row,
                f"shorten is {quoted(flags[row].as_py())}. Write keep or drop, or leave it blank.",
            )


def _reject(incoming: Incoming, contents: Contents, rejects: Bools) -> list[str]:
    for row in np.flatnonzero(
        incoming.open & rejects & (contents.find(incoming.identities) >= 0)
    ).tolist():
        incoming.hold(
            row,
            f"{incoming.quote(row)} is in the vocabulary. To take it out, use vocabtool remove.",
        )
    at = np.flatnonzero(incoming.open & rejects)
    identities = arrays.pick(incoming.identities, at)
    is_new = ~contents.are_rejected(identities) & (
        arrays.first_positions(identities) == np.arange(len(at))
    )
    incoming.fates[at] = np.where(is_new, Fate.REJECTED, Fate.UNCHANGED)
    return arrays.pick(incoming.words, at[is_new]).to_pylist()


def _redirect_to_entries(
    incoming: Incoming, contents: Contents, admitted: Admitted, adds: Bools, misreads: Bools
) -> None:
    at = np.flatnonzero(incoming.open & misreads)
    named = arrays.pick(incoming.aside.get(NEAREST, arrays.repeated("", len(adds))), at)
    wanted, added = contents.settings.identities(named), incoming.open & adds
    stored, coming = (
        contents.find(wanted),
        arrays.index_in(wanted, arrays.pick(incoming.identities, added)),
    )
    found = arrays.filled(wanted) & ((stored >= 0) | (coming >= 0))
    for row, name in zip(at[~found].tolist(), arrays.pick(named, ~found).to_pylist(), strict=True):
        cause = f"{quoted(name)}, which is not an entry" if name else "no entry"
        incoming.hold(
            row,
            f"{incoming.quote(row)} is to be a misreading of {cause}. Correct {quoted(NEAREST)}.",
        )
    spellings = arrays.concat([contents.words, arrays.pick(incoming.words, added)])
    entries = arrays.pick(spellings, np.where(stored >= 0, stored, len(contents) + coming)[found])
    at, rows = at[found], shaped(admitted.rows, {**admitted.rows, "misreadings": None})
    forms = arrays.strings(
        lists.join_cell([form]) for form in arrays.pick(incoming.words, at).to_pylist()
    )
    rows["misreadings"] = arrays.replace(rows["misreadings"], at, forms)
    rows[incoming.word] = arrays.replace(incoming.words, at, entries)
    admitted.rows, admitted.identities = (
        rows,
        arrays.replace(incoming.identities, at, arrays.pick(wanted, found)),
    )
