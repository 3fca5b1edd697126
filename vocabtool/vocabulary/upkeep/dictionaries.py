"""An export as a Hunspell dictionary: its two files, and which ones it must not replace."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import pandas as pd

from vocabtool.errors import VocabtoolError, os_errors
from vocabtool.files import edits, frames, output
from vocabtool.files.formats import wordlists
from vocabtool.files.protection import FOLDER_ENDING, real_path
from vocabtool.spelling import compounds
from vocabtool.vocabulary.series import is_in, text_series, word_keys
from vocabtool.vocabulary.storage.store import Store
from vocabtool.vocabulary.storage.stored import Stored

AFFIX_FLAGS = rb"(?m)^[^\n/]*[^\n/\\]/\S"  # an export has a backslash before each slash

# The flags of a dictionary that allows compounds, as `_compound_affixes` declares them.
MEMBER = "/CL"
INNER_MEMBER = "/CLO"
FORBIDDEN = "/F"


def _compound_affixes() -> bytes:
    """The rules of `spelling.compounds` in Hunspell's words."""
    links = [f"SFX L 0 {link}/PO ." for link in compounds.LINKS]
    # Hunspell would allow a suffix that adds nothing at a compound's end too, so each of these
    # takes one more letter away and puts it back.
    rest = "." * (compounds.SHORTEST_CLIPPED - 1)
    for letter, ending in product(ascii_lowercase + "ß", compounds.LOST_ENDINGS):
        links.append(f"SFX L {letter}{ending} {letter}/PO {rest}{letter}{ending}")
    lines = [
        "COMPOUNDFLAG C",
        f"COMPOUNDMIN {compounds.SHORTEST_MEMBER}",
        "CHECKCOMPOUNDCASE",
        "COMPOUNDPERMITFLAG P",
        "ONLYINCOMPOUND O",
        "FORBIDDENWORD F",
        f"SFX L N {len(links)}",
        *links,
    ]
    return wordlists.HUNSPELL_AFFIXES + "".join(f"{line}\n" for line in lines).encode()


COMPOUND_AFFIXES = _compound_affixes()


def dictionary_files(dictionary: Path, words: pd.Series, vocabulary: Stored) -> dict[Path, bytes]:
    """The content of the .dic file, and of the .aff file unless a fitting one is there."""
    if vocabulary.settings.compounds:
        stems = _with_compound_flags(words, text_series(vocabulary.rejected))
        rules = COMPOUND_AFFIXES
    else:
        stems = _escaped(words)
        rules = wordlists.HUNSPELL_AFFIXES
    contents = {dictionary: wordlists.render_hunspell(frames.series_as_text(stems))}

    affixes = dictionary.with_suffix(".aff")
    present = _affixes_beside(dictionary)
    if present == rules:
        return contents
    if present in (None, wordlists.HUNSPELL_AFFIXES, COMPOUND_AFFIXES):
        output.refuse_overwriting(affixes, [], as_export=present is not None)
        return contents | {affixes: rules}
    if vocabulary.settings.compounds:
        raise VocabtoolError(
            f"{affixes}: it has rules of its own, and {dictionary} needs ours for compounds. "
            "Choose another name."
        )
    if (wordlists.hunspell_encoding(dictionary) or "").upper() != "UTF-8":
        raise VocabtoolError(
            f"{affixes}: it does not say SET UTF-8, so Hunspell would misread {dictionary}. "
            "Choose another name."
        )
    return contents


def _affixes_beside(dictionary: Path) -> bytes | None:
    """With LF, whatever git has made of its line ends."""
    affixes = dictionary.with_suffix(".aff")
    with os_errors(affixes, "read it"):
        return affixes.read_bytes().replace(b"\r\n", b"\n") if affixes.exists() else None


def _escaped(words: pd.Series) -> pd.Series:
    return words.str.replace("/", "\\/")


def _with_compound_flags(words: pd.Series, rejected: pd.Series) -> pd.Series:
    """Hunspell minds capitals, so a noun is there again in lower case, for use within a word."""
    words = text_series(words)
    lower = word_keys(words)
    inner = lower[~is_in(lower, words)].drop_duplicates()
    rejected = rejected[~is_in(word_keys(rejected), lower)]
    forbidden = pd.concat([rejected, word_keys(rejected)]).drop_duplicates()
    return pd.concat(
        [_escaped(words) + MEMBER, _escaped(inner) + INNER_MEMBER, _escaped(forbidden) + FORBIDDEN]
    )


def require_no_source(dictionary: Path, vocabulary: Path) -> None:
    """The history tells, of this vocabulary and of those beside the dictionary.

    A fresh clone has no history, but affix flags show as well that the file is not an export.
    An earlier export may be replaced though words came from it: if it was edited, a copy is kept.
    """
    with os_errors(dictionary, "write it"):
        real = real_path(dictionary)
        if not real.is_file():
            return
        if not edits.is_sheet(real):
            _require_unread(dictionary, real, vocabulary)
        has_our_flags = _affixes_beside(dictionary) == COMPOUND_AFFIXES
        if not has_our_flags and re.search(AFFIX_FLAGS, real.read_bytes()):
            raise VocabtoolError(
                f"{dictionary}: this dictionary has affix flags, which an export lacks, "
                "and it would be overwritten. Choose another name."
            )


def _require_unread(dictionary: Path, real: Path, vocabulary: Path) -> None:
    neighbours = [folder.with_suffix("") for folder in real.parent.glob(f"?*{FOLDER_ENDING}")]
    for path in [vocabulary, *neighbours]:
        if any(_may_mean(name, real, path.parent) for name in _dictionaries_read(path)):
            raise VocabtoolError(
                f"{dictionary}: words of {path.name} came from this dictionary, "
                "and it would be overwritten. Choose another name."
            )


def _dictionaries_read(vocabulary: Path) -> Iterator[Path]:
    with suppress(VocabtoolError):  # a damaged history must not stop an export
        for record in Store(vocabulary).journal.undoable():
            yield from (Path(name) for name in record.files if name.lower().endswith(".dic"))


def _may_mean(name: Path, real: Path, vocabulary_folder: Path) -> bool:
    """The history has a name as it was typed, and not the folder in which that was."""
    found = [path for path in (name, vocabulary_folder / name) if path.exists()]
    if found:
        return any(path.samefile(real) for path in found)
    return not name.is_absolute() and name.name == real.name
