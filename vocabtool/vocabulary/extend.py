"""Extension: six steps on DataFrames, for a file and for a frame alike."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from vocabtool.files.frames import as_frame, as_series, series_as_text
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings, sort_order
from vocabtool.native.threads import threaded
from vocabtool.vocabulary import foreign
from vocabtool.vocabulary.admit import Admitted
from vocabtool.vocabulary.change import Change, Edits, Rows, from_dicts, picked, shaped
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.deduplicate import Merging, Outcome, deduplicate, united
from vocabtool.vocabulary.derive import Generator, UserFunctions, derived_names, generators
from vocabtool.vocabulary.incoming import Fate, Incoming
from vocabtool.vocabulary.settings import Settings
from vocabtool.words import cleaned, keys

if TYPE_CHECKING:
    import pandas as pd

POSITION = (
    "vocabtool position"  # in the concatenated frame, so that a row can be traced after sorting
)


@dataclass(frozen=True)
class Rules:
    settings: Settings
    merging: Merging
    generators: Mapping[str, Generator]
    fill: list[str]  # the derived columns whose blanks are filled in stored rows too


def extend_rows(
    base: "pd.DataFrame", new: "pd.DataFrame", rules: Rules
) -> tuple["pd.DataFrame", Outcome]:
    """`base` has the stored rows that the input touches. `new` has the input, cleaned and indexed by key."""
    # 1. backup: the steps work on a copy. The store saves the old file when it writes the result.
    base = base.copy()
    # 2. reindex
    base = derive(reindex(base, rules), rules, rules.fill)
    # 3. import: complete the columns, and compute the derived ones
    new = derive(complete(new, base.columns), rules, list(rules.generators))
    # 4. concat
    both = concat(base, new)
    # 5. deduplicate
    unique, outcome = deduplicate(both, len(base), rules.merging)
    # 6. sort
    return sort(unique), outcome


def reindex(frame: "pd.DataFrame", rules: Rules) -> "pd.DataFrame":
    return frame.set_index(
        as_series(rules.settings.identities(series_as_text(frame[rules.merging.word])))
    )


def complete(frame: "pd.DataFrame", columns: "pd.Index") -> "pd.DataFrame":
    """A column that the input lacks is blank."""
    blank = as_series(arrays.repeated("", len(frame))).array
    return frame.assign(**{name: blank for name in columns if name not in frame.columns})[columns]


def derive(frame: "pd.DataFrame", rules: Rules, names: list[str]) -> "pd.DataFrame":
    """Fill the blanks of these derived columns."""
    words, identities = series_as_text(frame[rules.merging.word]), series_as_text(frame.index)
    lower = keys(words) if rules.settings.case_sensitive else identities
    for name in names:
        cells, generate = series_as_text(frame[name]), rules.generators[name]
        at = np.flatnonzero(~arrays.filled(cells) & arrays.filled(lower))
        if len(at) == len(frame) > 0:
            frame[name] = as_series(generate(words, lower)).array
        elif len(at):
            frame[name] = as_series(
                arrays.replace(
                    cells, at, generate(cleaned(arrays.pick(words, at)), arrays.pick(lower, at))
                )
            ).array
    return frame


def concat(base: "pd.DataFrame", new: "pd.DataFrame") -> "pd.DataFrame":
    import pandas as pd

    both = pd.concat([base, new])
    # pandas leaves each column in two pieces, which every later step would join again.
    whole = as_frame({name: series_as_text(both[name]) for name in both.columns})
    return whole.assign(**{POSITION: np.arange(len(both))}).set_index(
        as_series(series_as_text(both.index))
    )


def sort(frame: "pd.DataFrame") -> "pd.DataFrame":
    """By code point."""
    order = sort_order(series_as_text(frame.index))
    index, *columns = threaded(
        lambda values: values.array.take(order), [frame.index, *map(frame.get, frame.columns)]
    )
    return type(frame)(dict(zip(frame.columns, columns, strict=True)), index, copy=False)


def plan(
    contents: Contents,
    incoming: Incoming,
    admitted: Admitted,
    *,
    replace_conflicts: bool = False,
    functions: UserFunctions | None = None,
    fill_stems: bool = False,
    edits: Edits | None = None,
) -> Change:
    """Hand the six steps the rows that the input touches, and settle the fate of each row of the input."""
    edits, functions = edits or Edits(), functions or UserFunctions({})
    optional = (
        [] if contents.settings.key else ["variants", *admitted.rows]
    )  # added only if they get content
    columns = list(dict.fromkeys([*incoming.columns, *optional]))
    rules = _rules(contents, columns, functions, replace_conflicts, fill_stems)
    at = np.flatnonzero(incoming.open)
    rows, identities = admitted.rows, admitted.identities
    if admitted.last is not None:
        at = at[np.argsort(admitted.last[at], kind="stable")]
    if len(at) < len(identities) or admitted.last is not None:
        rows, identities = picked(rows, at), arrays.pick(identities, at)
    positions = _touched(contents, identities, rules.fill, edits)
    before = contents.rows(positions)
    base, kept = _edited(shaped(before, columns), positions, edits)

    new = as_frame(
        _with_spellings_as_variants(rows, identities)
        if contents.word == "lower" and optional
        else rows
    )
    result, outcome = extend_rows(as_frame(base), new.set_index(as_series(identities)), rules)

    incoming.fates[at] = outcome.fates[len(kept) :]
    for position, reason in outcome.conflicts.items():
        incoming.hold(at[position - len(kept)], reason)
    after = {name: series_as_text(result[name]) for name in columns}
    after = {
        name: cells
        for name, cells in after.items()
        if name in incoming.columns or arrays.filled(cells).any()
    }
    traced = result[POSITION].to_numpy()
    change = Change(
        list(after),
        replace(contents.settings, lists=sorted({*contents.settings.lists, *functions.lists})),
        positions,
        before,
        after,
        np.r_[kept, np.full(len(at), -1)][traced],
        _origins(incoming, at, identities, result, traced - len(kept)),
        series_as_text(result.index),
        admitted.reject,
    ).without_idle_rows()
    if contents.rejected:
        rejected = arrays.strings(contents.rejected)
        added = arrays.pick(
            admitted.identities, np.isin(incoming.fates, [Fate.ADDED, Fate.UPDATED])
        )
        change.unreject = arrays.pick(
            rejected, arrays.among(contents.settings.identities(rejected), added)
        ).to_pylist()
    incoming.notes += foreign.inspect(contents, change)
    return change


def _rules(
    contents: Contents,
    columns: list[str],
    functions: UserFunctions,
    replaces: bool,
    fill_stems: bool,
) -> Rules:
    settings = contents.settings
    own = [
        name
        for name in columns
        if name not in (contents.word, contents.counter, *derived_names(settings))
    ]
    available = {
        name: made
        for name, made in (generators(settings) | functions.generators).items()
        if name in columns
    }
    fill = [*functions.generators, *["stem"] * fill_stems]
    return Rules(
        settings,
        Merging(contents.word, own, contents.lists, not settings.key, replaces),
        available,
        fill,
    )


def _touched(contents: Contents, identities: Strings, fill: list[str], edits: Edits) -> I64:
    touched = np.zeros(len(contents) + 1, bool)  # the last place takes the words that are not found
    touched[contents.find(identities)] = touched[[*edits.rows, *edits.removed]] = True
    for name in fill:
        touched[:-1] |= ~arrays.filled(contents.column(name))
    return np.flatnonzero(touched[:-1])


def _edited(rows: Rows, positions: I64, edits: Edits) -> tuple[Rows, I64]:
    """The rows after the edits, and the index that each had before."""
    at, changed = (
        np.searchsorted(positions, list(edits.rows)),
        from_dicts(list(edits.rows.values()), rows),
    )
    rows = {name: arrays.replace(cells, at, changed[name]) for name, cells in rows.items()}
    kept = np.flatnonzero(~np.isin(positions, edits.removed))
    return picked(rows, kept) if edits.removed else rows, kept


def _with_spellings_as_variants(rows: Rows, lower: Strings) -> Rows:
    """For a table that has no word column."""
    rows = shaped(rows, {**rows, "variants": None})
    at = np.flatnonzero(~arrays.equal(rows["lower"], lower))
    pairs = zip(
        *(arrays.pick(rows[name], at).to_pylist() for name in ("variants", "lower")), strict=True
    )
    variants = arrays.replace(
        rows["variants"], at, arrays.strings(united(cell, [word]) for cell, word in pairs)
    )
    return rows | {"lower": lower, "variants": variants}


def _origins(
    incoming: Incoming, at: I64, identities: Strings, result: "pd.DataFrame", inputs: I64
) -> Strings:
    """The file behind each row: the one that brought it, or the first that updated it."""
    rows = np.append(at, -1)[inputs.clip(-1)]
    stored, updating = (
        np.flatnonzero(inputs < 0),
        np.flatnonzero(incoming.fates[at] == Fate.UPDATED),
    )
    if len(stored) and len(updating):
        found = arrays.index_in(
            arrays.pick(series_as_text(result.index), stored), arrays.pick(identities, updating)
        )
        rows[stored] = np.append(at[updating], -1)[found]
    files = arrays.strings(
        [*(table.file.encode(errors="replace").decode() for table in incoming.tables), ""]
    )
    return arrays.pick(files, np.append(incoming.table_of_row, len(files) - 1)[rows])
