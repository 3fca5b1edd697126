"""Files with a word a line: plain lists, and Hunspell's .dic."""

import re
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.lines import lines
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

# The .aff file for a dictionary of ours. Without it, Hunspell reads Latin-1.
HUNSPELL_AFFIXES = "SET UTF-8\nWORDCHARS 0123456789-'’./+\n".encode()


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


def read_hunspell(file: TextFile) -> Strings:
    """Every line's word. The count in the first line and the comments are blank."""
    entries = read_list(file)
    is_first = np.arange(len(entries)) == 0
    is_count = is_first & arrays.matches(entries, r"^\s*\d+\s*(#.*)?$")
    is_comment = arrays.matches(entries, r"^(\s|#\s|#$)")
    entries = arrays.choose(is_count | is_comment, "", entries)
    # Flags follow a slash, and morphological fields a tab or a name such as " po:".
    words = pc.replace_substring_regex(entries, r"([^\\])(/|\t| [a-z]{2}:).*", r"\1")
    return pc.replace_substring(words, "\\/", "/")


def hunspell_encoding(path: Path) -> str | None:
    """The encoding that the .aff file beside a dictionary declares."""
    affixes = path.with_suffix(".aff")
    if not affixes.is_file():
        return None
    declared = re.search(rb"(?m)^SET\s+(?:microsoft-)?([\w-]+)", affixes.read_bytes())
    return declared[1].decode() if declared else None


def render_list(words: Strings) -> bytes:
    data, _ = arrays.buffers(arrays.join([words, "\n"]))
    return data.tobytes()


def render_hunspell(words: Strings) -> bytes:
    count = f"{len(words)}\n".encode()
    return count + render_list(pc.replace_substring(words, "/", "\\/"))
