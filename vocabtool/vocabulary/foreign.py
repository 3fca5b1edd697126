"""What other tools have left in a table. It is reported and not rewritten; a change that would worsen it is refused."""

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, counted, quoted
from vocabtool.files import lists
from vocabtool.interface import shell_words
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Strings
from vocabtool.vocabulary.change import Change
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.derive import generators
from vocabtool.words import cleaned, keys, tidied

SAMPLE_ROWS = 20_000
CONVERTED = r"^([-+]?\d[\d.,:/ -]*(E[-+]\d+|%| [AP]M)?|\d+[. -]+\pL{3,4}([. -]+\d+)?|\pL{3}[ -]\d\d|#[A-Z/0]+[!?]?|Err:\d+)$"
TRUTH_VALUES = ["TRUE", "FALSE", "WAHR", "FALSCH"]


def fix_command(contents: Contents, *options: str) -> str:
    return shell_words("vocabtool", "check", contents.place, "--fix", *options)


def inspect(contents: Contents, change: Change) -> list[str]:
    """Notes for the summary."""
    if not len(contents):
        return []
    counts = {
        "duplicate": int(contents.repeats.sum()),
        "blank word": int((~arrays.filled(contents.identities)).sum()),
    }
    found = [counted(number, noun) for noun, number in counts.items() if number]
    if contents.settings.key:
        return [f"{contents.place} has {' and '.join(found)}, left as they are."] if found else []
    _refuse_converted_words(contents)
    added = change.replaces < 0
    sample = contents.sample(SAMPLE_ROWS)
    for name in generators(contents.settings).keys() & set(contents.columns):
        cells, expected = derived_cells(contents, name, sample)
        odd = ~arrays.equal(cells, expected)
        if odd.any():  # another spelling of the same value is not another rule
            odd &= ~arrays.equal(
                pc.replace_substring_regex(tidied(cells), r"^(\d+)[.,]0+$", r"\1"), expected
            )
        telling = arrays.filled(cells) & arrays.filled(arrays.pick(contents.identities, sample))
        if added.any() and name != contents.word and 2 * (odd & telling).sum() > telling.sum():
            raise _mixing(contents, name, sample, cells, expected, odd & telling)
        if odd.any() and not (name == "stem" and not (odd & telling).any()):
            found.append(f"odd cells in {quoted(name)}")
    if (
        added.any()
        and contents.word == "word"
        and not contents.settings.case_sensitive
        and "lower" in contents.columns
    ):
        _refuse_taken_keys(contents, change, found)
    advice = f"List them with: {shell_words('vocabtool', 'check', contents.place)}"
    return (
        [f"{contents.place} has {', '.join(sorted(set(found)))}, left as they are. {advice}"]
        if found
        else []
    )


def derived_cells(contents: Contents, name: str, rows: I64) -> tuple[Strings, Strings]:
    """As they are, and as they should be."""
    words = cleaned(arrays.pick(contents.words, rows))
    return contents.column(name, rows), generators(contents.settings)[name](words, keys(words))


def require_our_stems(contents: Contents) -> None:
    """Before a language is set: the stems that are there must be those that it gives."""
    if "stem" in contents.columns:
        rows = np.flatnonzero(arrays.filled(contents.column("stem")))
        cells, expected = derived_cells(contents, "stem", rows)
        if (odd := ~arrays.equal(cells, expected)).any():
            raise _mixing(contents, "stem", rows, cells, expected, odd)


def _mixing(
    contents: Contents, name: str, rows: I64, cells: Strings, expected: Strings, odd: Bools
) -> VocabtoolError:
    at = int(odd.argmax())
    word = contents.words[int(rows[at])].as_py()
    language = ["--language", contents.settings.language or ""] if name == "stem" else []
    return VocabtoolError(
        f"{contents.place}: its column {quoted(name)} follows another rule: {quoted(word)} "
        f"has {quoted(cells[at].as_py())}, and would get {quoted(expected[at].as_py())}. To keep the two from mixing, "
        f"rename the column, or recompute it with: {fix_command(contents, *language)}"
    )


def _refuse_taken_keys(contents: Contents, change: Change, found: list[str]) -> None:
    stored = contents.column("lower")
    stale = np.flatnonzero(~arrays.equal(stored, contents.identities))
    found += ['odd cells in "lower"'] * bool(len(stale))
    new_keys = arrays.pick(change.after["lower"], change.replaces < 0)
    for row in (
        stale[arrays.among(arrays.pick(stored, stale), new_keys)][:1].tolist() if len(stale) else ()
    ):
        raise VocabtoolError(
            f"{contents.place}: {quoted(contents.words[row].as_py())} has the wrong key {quoted(stored[row].as_py())}, "
            f"which a new word needs. Correct the keys with: {fix_command(contents)}"
        )


def converted_words(contents: Contents) -> dict[int, str | None]:
    """The rows whose word and key a spreadsheet turned into a value, with the key that their tri-grams spell."""
    if not {"word", "lower", "length"} <= set(contents.columns) or not len(contents):
        return {}
    data, offsets = arrays.buffers(contents.words)
    if not len(data):
        return {}
    last = data[(offsets[1:] - 1).clip(0)]
    at = np.flatnonzero(
        (last < ord("a")) | (data[offsets[:-1].clip(max=len(data) - 1)] <= ord("9"))
    )
    at = at[
        arrays.matches(arrays.pick(contents.words, at), f"{CONVERTED}|^({'|'.join(TRUTH_VALUES)})$")
    ]
    columns = (
        contents.column(name, at).to_pylist() for name in ("word", "lower", "length", "trigrams")
    )
    found: dict[int, str | None] = {}
    for row, word, lower, length, trigrams in zip(at.tolist(), *columns, strict=True):
        grams = lists.split_cell(trigrams)
        spelled = "".join(gram[0] for gram in grams[:-1]) + "".join(grams[-1:])
        is_whole = str(len(spelled)) == length and all(len(gram) == 3 for gram in grams)
        disagrees = length != str(len(word)) or (is_whole and spelled != word.lower())
        # A key with capitals is not ours: TRUE, #NAME? and 1E+05 are a spreadsheet's.
        if word == lower and length.isdecimal() and (disagrees or lower != lower.lower()):
            found[row] = spelled if is_whole else None
    return found


def _refuse_converted_words(contents: Contents) -> None:
    for row, spelled in converted_words(contents).items():
        raise VocabtoolError(
            f"{contents.place}, row {contents.cells.row_numbers(np.array([row]))[0]:,}: a spreadsheet has turned "
            f"{quoted(spelled) if spelled else 'a word'} into {quoted(contents.words[row].as_py())}. Go back to the "
            f"version before, or restore what can be with: {fix_command(contents)}"
        )
