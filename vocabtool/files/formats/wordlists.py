"""Files with a word a line: plain lists, frequency lists, and spell checkers' dictionaries."""

import codecs
import re
from itertools import takewhile
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import os_errors
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.lines import lines
from vocabtool.native import arrays
from vocabtool.native.arrays import Bools, Strings

# The .aff file for a dictionary of ours. Without it, Hunspell reads Latin-1.
HUNSPELL_AFFIXES = "SET UTF-8\nWORDCHARS 0123456789-'’./+\n".encode()
HUNSPELL_COUNT = r"^\s*\d+\s*(#.*)?$"
HUNSPELL_FLAGS = r"\p{Ll}/\S*[A-Z\d]"  # "pump/MS", and not "km/h" or "I/O"
# The first line of a list of ours whose words would be taken for comments or counts.
ONLY_WORDS = "# vocabtool: every line below is a word"

COMMENT = r"(^|\s)# .*"
FEWEST_COUNTS = 5  # fewer numbers fall by chance: "Windows 11", "Windows 10"
DISTINCT_SHARE = 0.9  # of the words in a frequency list; "DIN 934", "DIN 912" repeat theirs
COUNTED_WORD = r"^\s*([^\t]*\S)[ \t]+(\d[\d.,]*)\s*$"
COUNT_NAMES = ["count", "frequency", "freq", "occurrences", "anzahl", "häufigkeit", "frequenz"]
WHOLE_NUMBER = r"^([1-9]\d{0,2}([.,]\d{3})+|[1-9]\d*|0)$"  # "0815" is a name
DECIMAL_NUMBER = r"^([1-9]\d*|0)([.,]\d+)?$"

# Above a table: a blank line, a comment, or a setting of flash cards such as "#html:true"
_PREAMBLE = re.compile(r"\s*|#( [^\t]*)?\s*|#[a-z ]+:[^\t]*\s*|#columns:.*")
CARD_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}


def read_list(file: TextFile) -> Strings:
    """Every line, blank ones too."""
    blocks = []
    for block in lines(file):
        data, offsets = arrays.buffers(block)
        words = arrays.spans(data, offsets[:-1], offsets[1:] - 1)  # without the LF
        if (data == ord("\r")).any():  # no word holds a CR, so here it always ends a line
            words = pc.split_pattern(words, "\r").flatten()
        blocks.append(words)
    return arrays.concat(blocks)


def without_comments(entries: Strings) -> tuple[Strings, int]:
    """The lines, and how many comments they had."""
    if not arrays.holds_byte(entries, b"#").any():
        return entries, 0
    has_comment = arrays.matches(entries, COMMENT)
    # A lone # is a word, except as the empty line of a longer comment.
    is_comment = np.pad(arrays.matches(entries, r"^\s*# "), 1)
    is_spacer = arrays.equal(entries, "#") & (is_comment[:-2] | is_comment[2:])
    words = pc.replace_substring_regex(arrays.choose(is_spacer, "", entries), COMMENT, "")
    return words, int((has_comment | is_spacer).sum())


def split_counts(entries: Strings) -> tuple[Strings, Strings] | None:
    """The words and counts of a frequency list: every line ends in a number that never rises."""
    for part in (entries[:100], entries):  # the first lines nearly always settle it
        is_counted = arrays.matches(part, COUNTED_WORD)
        if (_is_filled(part) & ~is_counted).any():
            return None
    if is_counted.sum() < FEWEST_COUNTS:
        return None
    counts = pc.replace_substring_regex(entries, COUNTED_WORD, r"\2")
    if not _fall(arrays.pick(counts, is_counted)):
        return None
    words = pc.replace_substring_regex(entries, COUNTED_WORD, r"\1")
    if len(pc.unique(arrays.pick(words, is_counted))) < DISTINCT_SHARE * is_counted.sum():
        return None
    return words, counts


def line_above_counts(entries: Strings) -> int | None:
    """The position of the first filled line, if it has no count and a frequency list follows."""
    first = int(_is_filled(entries[:100]).argmax()) if len(entries) else 0
    if starts_with(entries[first:], COUNTED_WORD) or not split_counts(entries[first + 1 :]):
        return None
    return first


def _fall(numbers: Strings) -> bool:
    """Whether they never rise, and are not all the same as in "Word 2019", "Excel 2019"."""
    if arrays.matches(numbers, WHOLE_NUMBER).all():
        plain = pc.replace_substring_regex(numbers, "[.,]", "")
    elif arrays.matches(numbers, DECIMAL_NUMBER).all():
        plain = pc.replace_substring(numbers, ",", ".")
    else:
        return False
    steps = np.diff(arrays.to_numpy(plain.cast("float64")))
    return bool((steps <= 0).all() and steps.any())


def _is_filled(entries: Strings) -> Bools:
    return arrays.matches(entries, r"\S")


def preamble(entries: Strings) -> list[str]:
    """The leading lines that are no rows, if the file is a table."""
    return list(takewhile(_PREAMBLE.fullmatch, (entry.as_py() for entry in entries)))


def declared_separator(leading: list[str]) -> str | None:
    """Flash cards name theirs: "#separator:tab"."""
    for line in leading:
        setting, _, value = line.lower().partition(":")
        if setting == "#separator":
            value = value.strip(" ")
            return value if value in CARD_SEPARATORS.values() else CARD_SEPARATORS.get(value)
    return None


def has_columns(entries: Strings) -> bool:
    """Whether tabs part the lines. A stray one in a list is a slip for a space."""
    parted = arrays.matches(entries, r"\S *\t\s*\S").sum()
    share = parted / max(_is_filled(entries).sum(), 1)
    return bool(share >= 0.5 or (parted > 1 and share >= 0.05))


def read_dictionary(path: Path, encoding: str | None) -> tuple[Strings, str]:
    """A .dic file's word in each line, blank where there is none; and how it was read."""
    file = TextFile(path, encoding or hunspell_encoding(path))
    entries = read_list(file)
    if is_libreoffice(entries):
        words, kind = _libreoffice_words(entries)
    elif is_hunspell(file, entries):
        words = hunspell_words(entries)
        kind = "Hunspell dictionary"
    else:  # Word may note the language as "#LID 1031"
        words = arrays.choose(arrays.matches(entries, r"^#(LID \d+\s*$|\s)"), "", entries)
        kind = "personal dictionary"
    return words, f"{file.encoding}, {kind}"


def starts_with(entries: Strings, pattern: str) -> bool:
    return bool(arrays.matches(entries[:1], pattern).any())


def is_libreoffice(entries: Strings) -> bool:
    return starts_with(entries, r"^OOoUserDict1\s*$")


def is_hunspell(file: TextFile, entries: Strings) -> bool:
    if file.encoding.startswith("utf-16"):  # Word writes it, and Hunspell cannot read it
        return False
    if file.path.with_suffix(".aff").is_file():
        return True
    count_line = arrays.pick(entries, _is_count(entries))
    if not len(count_line):
        return False
    # A personal dictionary may start with a word such as 2024. A count is only roughly kept up.
    count = float(count_line[0].as_py().partition("#")[0])
    words = int(arrays.matches(entries, r"^[^#\s]").sum()) - 1
    is_near = words / 2 - 1 <= count <= 2 * words + 1
    return is_near or bool(3 * arrays.matches(entries, HUNSPELL_FLAGS).sum() > words)


def _is_count(entries: Strings) -> Bools:
    """Which line is a Hunspell dictionary's count. Only comments and blank lines are above it."""
    is_content = ~arrays.matches(entries, r"^\s*(#\s.*|#)?$")
    is_first = is_content & (np.cumsum(is_content) == 1)
    return is_first & arrays.matches(entries, HUNSPELL_COUNT)


def _libreoffice_words(entries: Strings) -> tuple[Strings, str]:
    header_end = int(arrays.matches(entries, r"^---\s*$").argmax())
    if arrays.matches(entries[:header_end], r"^type:\s*negative").any():
        kind = "LibreOffice's list of forbidden words, which adds none"
        return arrays.repeated("", len(entries)), kind
    is_header = np.arange(len(entries)) <= header_end
    entries = arrays.choose(is_header | arrays.matches(entries, r"^#\s"), "", entries)
    # An equals sign marks where a word may be hyphenated.
    return pc.replace_substring(entries, "=", ""), "LibreOffice dictionary"


def hunspell_words(entries: Strings) -> Strings:
    """The count and the comments become blank."""
    is_comment = arrays.matches(entries, r"^(\s|#\s|#$)")
    entries = arrays.choose(_is_count(entries) | is_comment, "", entries)
    # Flags follow a slash, and morphological fields a tab or a name such as " po:".
    words = pc.replace_substring_regex(entries, r"([^\\])(/|\t| [a-z]{2}:).*", r"\1")
    return pc.replace_substring(words, "\\/", "/")


def hunspell_encoding(path: Path) -> str | None:
    """The encoding that the .aff file beside a dictionary declares."""
    affixes = path.with_suffix(".aff")
    if not affixes.is_file():
        return None
    with os_errors(affixes, "read it"):
        content = affixes.read_bytes().removeprefix(codecs.BOM_UTF8)
    declared = re.search(rb"(?m)^SET\s+(?:microsoft-)?([\w-]+)", content)
    return declared[1].decode() if declared else None


def render_list(words: Strings) -> bytes:
    """It reads back as these words."""
    _, comments = without_comments(words)
    has_counts = split_counts(words) or line_above_counts(words) is not None
    is_misread = comments or has_counts or declared_separator(preamble(words))
    first_line = f"{ONLY_WORDS}\n" if is_misread else ""
    return first_line.encode() + _render_lines(words)


def render_hunspell(stems: Strings) -> bytes:
    """A stem comes with its flags, and with a backslash before any slash of its own."""
    return f"{len(stems)}\n".encode() + _render_lines(stems)


def _render_lines(words: Strings) -> bytes:
    data, _ = arrays.buffers(arrays.join([words, "\n"]))
    return data.tobytes()
