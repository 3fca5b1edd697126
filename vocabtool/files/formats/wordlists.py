"""Files with a word a line: plain lists, and Hunspell's .dic."""

import re
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.lines import lines
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings


def read_list(file: TextFile) -> Strings:
    """Every line, blank ones too."""
    blocks = []
    for block in lines(file):
        data, offsets = arrays.buffers(block)
        words = arrays.spans(data, offsets[:-1], offsets[1:] - 1)
        blocks.append(
            pc.split_pattern(words, "\r").flatten() if (data == ord("\r")).any() else words
        )
    return arrays.concat(blocks)


def read_hunspell(file: TextFile) -> Strings:
    """Every line's word: blank for the count and for comments, and without flags or morphological fields."""
    words = read_list(file)
    is_count = (np.arange(len(words)) == 0) & arrays.matches(words, r"^\s*\d+\s*(#.*)?$")
    words = arrays.patch(words, is_count | arrays.matches(words, r"^(\s|#\s|#$)"), lambda line: "")
    words = pc.replace_substring_regex(words, r"([^\\])(/|\t| [a-z]{2}:).*", r"\1")
    return pc.replace_substring(words, "\\/", "/")


def hunspell_encoding(path: Path) -> str | None:
    """The encoding that the .aff file beside a dictionary declares."""
    affixes = path.with_suffix(".aff")
    declared = (
        re.search(rb"(?m)^SET\s+(?:microsoft-)?([\w-]+)", affixes.read_bytes())
        if affixes.is_file()
        else None
    )
    return declared[1].decode() if declared else None


def render_list(words: Strings) -> bytes:
    return arrays.buffers(arrays.join([words, "\n"]))[0].tobytes()


def render_hunspell(words: Strings) -> bytes:
    return f"{len(words)}\n".encode() + render_list(pc.replace_substring(words, "/", "\\/"))


HUNSPELL_AFFIXES = (
    "SET UTF-8\nWORDCHARS 0123456789-'’./+\n".encode()
)  # without it, Hunspell reads Latin-1
