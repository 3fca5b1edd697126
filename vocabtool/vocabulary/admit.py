"""Holds the rows that must not go into this vocabulary, and carries out the decisions of a review sheet."""

from dataclasses import dataclass, field

import numpy as np

from vocabtool.base import arrays
from vocabtool.base.arrays import Bools, Strings
from vocabtool.base.errors import quoted
from vocabtool.files import lists
from vocabtool.vocabulary.change import Rows, shaped
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.incoming import DECISION, NEAREST, Fate, Incoming
from vocabtool.words import keys

DECISIONS = ["add", "reject", "misreading"]
FLAGS = ["", "keep", "drop"]


@dataclass
class Admitted:
    """The input's rows, in which a misreading has become a row for its entry. Only those still open go in."""

    rows: Rows
    identities: Strings
    reject: list[str] = field(default_factory=list)
    last: Bools | None = None  # the rows that go in after the others, since their entry may be among those


def admit(incoming: Incoming, contents: Contents, allow_rejected: bool) -> Admitted:
    admitted = Admitted(dict(incoming.rows), incoming.identities)
    if contents.settings.key:
        return admitted
    adds, rejects, misreads = _decisions(incoming)
    _hold_bad_flags(incoming)
    known = _Misreadings(contents)
    if len(known.forms) or contents.rejected:
        is_new = incoming.open & adds & (contents.find(incoming.identities) < 0)
        for row in np.flatnonzero(is_new & arrays.among(incoming.identities, known.forms)).tolist():
            entry = known.entry_of(incoming.identities[row].as_py())
            incoming.hold(row, f"{incoming.quote(row)} is listed as a misreading of {entry}. Take it out there first.")
        for row in np.flatnonzero(is_new & contents.are_rejected(incoming.identities) & (not allow_rejected)).tolist():
            incoming.hold(row, f"{incoming.quote(row)} was rejected earlier. To add it, use --allow-rejected.")
    if rejects.any():
        admitted.reject = _reject(incoming, contents, rejects)
    if "misreadings" in admitted.rows:
        _hold_clashes(incoming, contents, admitted, known, adds, adds)
    if misreads.any():
        admitted.last = misreads
        _redirect_to_entries(incoming, contents, admitted, adds, misreads)
        _hold_clashes(incoming, contents, admitted, known, adds, adds | misreads)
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
        incoming.hold(row, f"the decision is {quoted(written[row].as_py())}. Choose add, reject or misreading.")
    at = np.flatnonzero(incoming.open)
    identities = arrays.pick(incoming.identities, at)
    first = arrays.index_in(identities, identities)
    for row in at[np.isin(first, first[chosen[at] != chosen[at][first]])].tolist():
        incoming.hold(row, f"{incoming.quote(row)} has different decisions in several rows. Keep one.")
    return [chosen == number for number in range(len(DECISIONS))]


def _hold_bad_flags(incoming: Incoming) -> None:
    if "shorten" in incoming.rows:
        flags = incoming.rows["shorten"]
        for row in np.flatnonzero(incoming.open & ~arrays.among(keys(flags), arrays.strings(FLAGS))).tolist():
            incoming.hold(row, f"shorten is {quoted(flags[row].as_py())}. Write keep or drop, or leave it blank.")


def _reject(incoming: Incoming, contents: Contents, rejects: Bools) -> list[str]:
    for row in np.flatnonzero(incoming.open & rejects & (contents.find(incoming.identities) >= 0)).tolist():
        incoming.hold(row, f"{incoming.quote(row)} is in the vocabulary. To take it out, use vocabtool remove.")
    at = np.flatnonzero(incoming.open & rejects)
    identities = arrays.pick(incoming.identities, at)
    is_new = ~contents.are_rejected(identities) & (arrays.index_in(identities, identities) == np.arange(len(at)))
    incoming.fates[at] = np.where(is_new, Fate.REJECTED, Fate.UNCHANGED)
    return arrays.pick(incoming.words, at[is_new]).to_pylist()


def _redirect_to_entries(
    incoming: Incoming, contents: Contents, admitted: Admitted, adds: Bools, misreads: Bools
) -> None:
    at = np.flatnonzero(incoming.open & misreads)
    named = arrays.pick(incoming.aside.get(NEAREST, arrays.repeated("", len(adds))), at)
    wanted, added = contents.settings.identities(named), incoming.open & adds
    stored, coming = contents.find(wanted), arrays.index_in(wanted, arrays.pick(incoming.identities, added))
    found = arrays.filled(wanted) & ((stored >= 0) | (coming >= 0))
    for row, name in zip(at[~found].tolist(), arrays.pick(named, ~found).to_pylist(), strict=True):
        cause = f"{quoted(name)}, which is not an entry" if name else "no entry"
        incoming.hold(row, f"{incoming.quote(row)} is to be a misreading of {cause}. Correct {quoted(NEAREST)}.")
    spellings = arrays.concat([contents.words, arrays.pick(incoming.words, added)])
    entries = arrays.pick(spellings, np.where(stored >= 0, stored, len(contents) + coming)[found])
    at, rows = at[found], shaped(admitted.rows, {**admitted.rows, "misreadings": None})
    forms = arrays.strings(lists.join_cell([form]) for form in arrays.pick(incoming.words, at).to_pylist())
    rows["misreadings"] = arrays.replace(rows["misreadings"], at, forms)
    rows[incoming.word] = arrays.replace(incoming.words, at, entries)
    admitted.rows, admitted.identities = rows, arrays.replace(incoming.identities, at, arrays.pick(wanted, found))


class _Misreadings:
    """Those that the vocabulary has."""

    def __init__(self, contents: Contents) -> None:
        forms, rows = contents.items("misreadings")
        self.forms = contents.settings.identities(forms)
        entries = zip(
            *(arrays.pick(cells, rows).to_pylist() for cells in (contents.identities, contents.words)), strict=True
        )
        self.owners: dict[str, tuple[str, str]] = dict(zip(self.forms.to_pylist(), entries, strict=True))

    def entry_of(self, form: str) -> str:
        return quoted(self.owners[form][1])


def _hold_clashes(
    incoming: Incoming, contents: Contents, admitted: Admitted, known: _Misreadings, adds: Bools, among: Bools
) -> None:
    """No form is both an entry and a misreading, or a misreading of two entries."""
    items, rows = lists.split(admitted.rows["misreadings"])
    forms = contents.settings.identities(items)
    is_entry = (contents.find(forms) >= 0) | arrays.among(forms, arrays.pick(incoming.identities, incoming.open & adds))
    owners = (arrays.pick(cells, rows).to_pylist() for cells in (admitted.identities, admitted.rows[incoming.word]))
    for row, item, form, clashes, *owner in zip(
        rows, items.to_pylist(), forms.to_pylist(), is_entry, *owners, strict=True
    ):
        if incoming.fates[row] != Fate.OPEN or not among[row]:
            continue
        if clashes:
            incoming.hold(row, f"{quoted(item)} is an entry, so it cannot be a misreading too. Remove the entry first.")
        elif known.owners.setdefault(form, (owner[0], owner[1]))[0] != owner[0]:
            incoming.hold(row, f"{quoted(item)} is a misreading of {known.entry_of(form)} already.")
