"""A Hunspell dictionary with its .aff file, read as entries with their forms."""

import codecs
import random
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool import progress
from vocabtool.errors import VocabtoolError, counted, os_errors, quoted
from vocabtool.files import lists
from vocabtool.files.formats import wordlists
from vocabtool.files.formats.decoding import TextFile
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import U8, Strings
from vocabtool.native.cache import cached
from vocabtool.words import keys

if TYPE_CHECKING:
    from vocabtool.files.formats.affixes import Affixes, Flags

MOST_FORMS = 10_000_000
SAMPLE = 500  # stems from which the number of forms is estimated
WORTH_CACHING = 5_000  # lines
FLAGS = r"^(?:\\.|[^\t])(?:\\.|[^/\t\\])*/(\S*)|.*"  # \1 is blank where a line has none


class Row(IntEnum):
    """What a line of a .dic file brings."""

    BLANK = 0  # the count or a comment
    ENTRY = 1
    FORBIDDEN = 2
    IDLE = 3  # only a part of compounds, or forbidden in some capitals and good in others


@dataclass(frozen=True)
class Dictionary:
    """The arrays have an item for each line of the .dic file."""

    words: Strings  # the stem; where that needs an affix, the shortest word made of it
    forms: Strings  # list cells; those of a forbidden word are forbidden too
    rows: U8  # a `Row`
    allows_compounds: bool

    def forbidden(self) -> Strings:
        is_forbidden = self.rows == Row.FORBIDDEN
        forms, _ = lists.split(arrays.pick(self.forms, is_forbidden))
        return arrays.concat([arrays.pick(self.words, is_forbidden), forms])

    def describe(self) -> str:
        counts = np.bincount(self.rows, minlength=len(Row)).tolist()
        facts = ["Hunspell dictionary with its .aff", counted(counts[Row.ENTRY], "stem")]
        if counts[Row.FORBIDDEN]:
            facts.append(counted(counts[Row.FORBIDDEN], "forbidden word"))
        if counts[Row.IDLE]:
            facts.append(f"{counted(counts[Row.IDLE], 'row')} with no word that stands alone")
        return ", ".join(facts)


def read(path: Path, encoding: str | None) -> tuple[Dictionary, str] | None:
    """The dictionary and its encoding, if it is Hunspell's and has an .aff file."""
    affix_path = path.with_suffix(".aff")
    if not affix_path.is_file():
        return None
    file = TextFile(path, encoding or _declared_encoding(path))
    lines = wordlists.read_list(file)
    if wordlists.is_libreoffice(lines) or not wordlists.is_hunspell(file, lines):
        return None
    # The .aff file alone may have letters that the stems lack, or a byte order mark.
    affix_encoding = encoding or _declared_encoding(path) or file.encoding

    def expand() -> memoryview:
        from vocabtool.files.formats.affixes import Affixes  # spylls is slow to import

        with progress.task("Making the dictionary's forms"):
            return _packed(_expanded(path, lines, Affixes(affix_path, affix_encoding)))

    if len(lines) < WORTH_CACHING:
        return _unpacked(expand()), file.encoding
    code = [Path(__file__).with_name(f"{name}.py") for name in ("hunspell", "affixes", "wordlists")]
    with os_errors(affix_path, "read it"):
        recipe = [source.read_bytes() for source in [path, affix_path, *code]]
    recipe.append(f"{file.encoding} {affix_encoding}".encode())
    return _unpacked(cached("dictionary", b"\0".join(recipe), expand)), file.encoding


def _declared_encoding(path: Path) -> str | None:
    declared = wordlists.hunspell_encoding(path)
    try:
        return declared and codecs.lookup(declared).name
    except LookupError:
        raise VocabtoolError(
            f"{path.with_suffix('.aff')}: SET names the unknown encoding {quoted(declared)}. "
            "Correct that line."
        ) from None


def _packed(dictionary: Dictionary) -> memoryview:
    table = arrays.table(words=dictionary.words, forms=dictionary.forms, rows=dictionary.rows)
    if dictionary.allows_compounds:
        table = table.replace_schema_metadata({"compounds": "allowed"})
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return memoryview(sink.getvalue())


def _unpacked(content: memoryview) -> Dictionary:
    batch = pa.ipc.open_stream(pa.py_buffer(content)).read_next_batch()
    return Dictionary(
        words=batch["words"],
        forms=batch["forms"],
        rows=arrays.to_numpy(batch["rows"]),
        allows_compounds=bool(batch.schema.metadata),
    )


def _expanded(path: Path, lines: Strings, affixes: "Affixes") -> Dictionary:
    stems = [affixes.without_ignored(stem) for stem in wordlists.hunspell_words(lines).to_pylist()]
    parse_flags = cache(affixes.flags)
    written_flags = pc.replace_substring_regex(lines, FLAGS, r"\1", max_replacements=1)
    flags = [parse_flags(written) for written in written_flags.to_pylist()]
    filled = [line for line, stem in enumerate(stems) if stem.strip()]
    _require_few_forms(path, [(stems[line], flags[line]) for line in filled], affixes)

    # Of homonyms, the first says whether the word is forbidden.
    first_flags = {stems[line]: flags[line] for line in reversed(filled)}
    forbidden = {stem for stem, its in first_flags.items() if affixes.forbidden_flag in its}
    words = [""] * len(stems)
    forms = [""] * len(stems)
    rows = np.zeros(len(stems), np.uint8)
    for line in filled:
        stem = stems[line]
        made = dict.fromkeys(affixes.words(stem, flags[line]))
        if affixes.forbidden_flag in flags[line]:
            rows[line] = Row.FORBIDDEN
            word = stem
        else:
            for refused in forbidden.intersection(made):
                del made[refused]
            rows[line] = Row.ENTRY if made else Row.IDLE
            word = stem if stem in made else min(made, key=len, default=stem)
        made.pop(word, None)
        words[line] = affixes.as_typed(word)
        forms[line] = affixes.as_typed(lists.join_cell(made))
    dictionary = Dictionary(
        words=_as_strings(words),
        forms=_as_strings(forms),
        rows=rows,
        allows_compounds=affixes.allows_compounds,
    )
    return _sparing_good_words(dictionary)


def _as_strings(texts: list[str]) -> Strings:
    """An affix may hold bytes that are not of the declared encoding."""
    return arrays.from_bytes([text.encode(errors="replace") for text in texts])


def _require_few_forms(path: Path, stems: "list[tuple[str, Flags]]", affixes: "Affixes") -> None:
    """Judged by a sample, which stops as soon as it has had its share of the limit."""
    sample = random.Random(0).sample(stems, min(SAMPLE, len(stems)))
    room = MOST_FORMS * len(sample) // max(len(stems), 1)
    for stem, flags in sample:
        room -= sum(1 for _ in islice(affixes.words(stem, flags), room + 1))
        if room < 0:
            raise VocabtoolError(
                f"{path}: its rules make more than {MOST_FORMS:,} forms, which is too many. "
                "Copy it to a folder without the .aff file, where it gives its stems alone, "
                f"and match their forms with {option('stem', True)}."
            )


def _sparing_good_words(dictionary: Dictionary) -> Dictionary:
    """Rejected words are compared by key, so none may have the key of an entry or a form."""
    is_forbidden = dictionary.rows == Row.FORBIDDEN
    if not is_forbidden.any():
        return dictionary
    is_entry = dictionary.rows == Row.ENTRY
    good_forms, _ = lists.split(arrays.pick(dictionary.forms, is_entry))
    good = keys(arrays.concat([arrays.pick(dictionary.words, is_entry), good_forms]))
    contested = arrays.pick(good, arrays.among(good, keys(dictionary.forbidden())))

    rows = dictionary.rows.copy()
    rows[is_forbidden & arrays.among(keys(dictionary.words), contested)] = Row.IDLE
    forms, lines = lists.split(arrays.pick(dictionary.forms, is_forbidden))
    is_bad = ~arrays.among(keys(forms), contested)
    offsets = arrays.offsets_of(np.bincount(lines[is_bad], minlength=is_forbidden.sum()))
    cells = lists.joined(lists.as_lists(arrays.pick(forms, is_bad), offsets))
    return Dictionary(
        words=dictionary.words,
        forms=arrays.replace(dictionary.forms, np.flatnonzero(is_forbidden), cells),
        rows=rows,
        allows_compounds=dictionary.allows_compounds,
    )
