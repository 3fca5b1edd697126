"""What other tools have left in a table.

It is reported and not rewritten. A change that would make it worse is refused.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from vocabtool.errors import VocabtoolError, counted, quoted
from vocabtool.files import lists
from vocabtool.interface import command
from vocabtool.vocabulary.conversions import SPREADSHEET_VALUE, is_conversion, may_be_conversion
from vocabtool.vocabulary.derive import Deriver, built_in
from vocabtool.vocabulary.series import clean_words, is_in, records, tidy_cells
from vocabtool.vocabulary.storage.change import Change, with_columns
from vocabtool.vocabulary.storage.stored import Stored

SAMPLE_ROWS = 20_000  # whose derived cells are compared with ours


def notes_or_refusal(vocabulary: Stored, change: Change) -> list[str]:
    """Refuse a change that would make things worse. Returns notes for the summary."""
    if not len(vocabulary):
        return []
    counts = {
        "duplicate": int(vocabulary.key_index.repeats.sum()),
        "blank word": int((vocabulary.keys == "").sum()),
    }
    found = [counted(number, noun) for noun, number in counts.items() if number]
    place = vocabulary.place
    if vocabulary.settings.key_column:
        return [f"{place} has {' and '.join(found)}, left as they are."] if found else []

    _refuse_converted_words(vocabulary)
    adds_rows = change.counts()["added"] > 0
    odd = _odd_columns(vocabulary, adds_rows)
    has_keys = vocabulary.word_column == "word" and "lower" in vocabulary.columns.names
    if adds_rows and has_keys and not vocabulary.settings.case_sensitive:
        stale = _stale_keys(vocabulary)
        if not stale.empty:
            _refuse_taken_keys(vocabulary, stale, change.added["lower"])
            odd.add("lower")
    found += [f"odd cells in {quoted(name)}" for name in odd]
    if not found:
        return []
    advice = f"List them with: {command('check', place)}"
    return [f"{place} has {', '.join(sorted(found))}, left as they are. {advice}"]


def _odd_columns(vocabulary: Stored, adds_rows: bool) -> set[str]:
    """The derived columns with cells that we would not have written."""
    found = set()
    sample = vocabulary.sample(SAMPLE_ROWS)
    has_word = vocabulary.keys[sample] != ""
    for name in built_in(vocabulary.settings):
        if name not in vocabulary.columns.names:
            continue
        cells, expected = _derived_cells(vocabulary, name, sample)
        is_odd = cells != expected
        if not is_odd.any():
            continue
        # Another spelling of the same value, such as 5.0, is not another rule.
        is_odd &= tidy_cells(cells).str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True) != expected
        is_telling = (cells != "") & has_word
        mostly_odd = 2 * (is_odd & is_telling).sum() > is_telling.sum()
        if adds_rows and mostly_odd and name != vocabulary.word_column:
            raise _mixing_error(vocabulary, name, cells[is_odd & is_telling], expected)
        if name == "stem":  # blank stems are from the time before the language was set
            is_odd &= is_telling
        if is_odd.any():
            found.add(name)
    return found


def require_our_stems(vocabulary: Stored) -> None:
    """Before a language is set: the stems that are there must be those that it gives."""
    if "stem" in vocabulary.columns.names:
        filled = np.flatnonzero(vocabulary.column("stem") != "")
        cells, expected = _derived_cells(vocabulary, "stem", filled)
        if (cells != expected).any():
            raise _mixing_error(vocabulary, "stem", cells[cells != expected], expected)


def _derived_cells(
    vocabulary: Stored, name: str, positions: np.ndarray
) -> tuple[pd.Series, pd.Series]:
    """As they are, and as they should be."""
    words = clean_words(vocabulary.words[positions])
    return vocabulary.column(name, positions), Deriver(vocabulary.settings).compute(name, words)


def _mixing_error(
    vocabulary: Stored, name: str, odd: pd.Series, expected: pd.Series
) -> VocabtoolError:
    position = odd.index[0]
    language = {"language": vocabulary.settings.language} if name == "stem" else {}
    return VocabtoolError(
        f"{vocabulary.place}: its column {quoted(name)} follows another rule: "
        f"{quoted(vocabulary.words[position])} has {quoted(odd[position])}, and would get "
        f"{quoted(expected[position])}. To keep the two from mixing, rename the column, or "
        f"recompute it with: {command('check', vocabulary.place, fix=True, **language)}"
    )


def _stale_keys(vocabulary: Stored) -> pd.Series:
    stored = vocabulary.column("lower")
    return stored[stored != vocabulary.keys]


def _refuse_taken_keys(vocabulary: Stored, stale: pd.Series, new_keys: pd.Series) -> None:
    taken = stale[is_in(stale, new_keys)]
    if not taken.empty:
        raise VocabtoolError(
            f"{vocabulary.place}: {quoted(vocabulary.words[taken.index[0]])} has the wrong key "
            f"{quoted(taken.iloc[0])}, which a new word needs. "
            f"Correct the keys with: {command('check', vocabulary.place, fix=True)}"
        )


def converted_words(vocabulary: Stored) -> dict[int, str | None]:
    """The rows whose word and key a spreadsheet has turned into a value.

    With each comes the key that its tri-grams still spell, if they do.
    """
    return {
        position: spelled
        for position, word, spelled, old_length in _altered_values(vocabulary)
        if is_conversion(word, spelled, old_length)
    }


def doubtful_words(vocabulary: Stored) -> dict[int, str]:
    """Like `converted_words`, where a person may as well have made the change."""
    return {
        position: spelled
        for position, word, spelled, old_length in _altered_values(vocabulary)
        if spelled
        and may_be_conversion(word, spelled)
        and not is_conversion(word, spelled, old_length)
    }


def _altered_values(vocabulary: Stored) -> Iterator[tuple[int, str, str | None, str]]:
    """Position, word, old key and old length of the values that their derived cells do not fit."""
    if not {"word", "lower", "length"} <= set(vocabulary.columns.names):
        return
    positions = np.flatnonzero(vocabulary.words.str.contains(f"^(?:{SPREADSHEET_VALUE})$"))
    rows = with_columns(vocabulary.rows(positions), ["word", "lower", "length", "trigrams"])
    for position, row in zip(positions.tolist(), records(rows), strict=True):
        word = row["word"]
        if word != row["lower"] or not row["length"].isdecimal():
            continue
        spelled = _spelled_by(lists.split_cell(row["trigrams"]), row["length"])
        disagrees = row["length"] != str(len(word)) or spelled not in (None, word.lower())
        # A key with capitals is not ours: TRUE, #NAME? and 1E+05 are a spreadsheet's.
        if disagrees or word != word.lower():
            yield position, word, spelled, row["length"]


def _spelled_by(trigrams: list[str], length: str) -> str | None:
    spelled = "".join(trigram[0] for trigram in trigrams[:-1]) + "".join(trigrams[-1:])
    is_whole = str(len(spelled)) == length and all(len(trigram) == 3 for trigram in trigrams)
    return spelled if is_whole else None


def _refuse_converted_words(vocabulary: Stored) -> None:
    converted = converted_words(vocabulary)
    if not converted:
        return
    position = min(converted)
    number = vocabulary.cells.row_numbers(np.array([position]))[0]
    original = quoted(converted[position]) if converted[position] else "a word"
    raise VocabtoolError(
        f"{vocabulary.place}, row {number:,}: a spreadsheet has turned {original} into "
        f"{quoted(vocabulary.words[position])}. Go back to the version before, or restore what "
        f"can be with: {command('check', vocabulary.place, fix=True)}"
    )
