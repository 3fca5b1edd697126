"""The statistics file: a NumPy .npz archive of plain arrays, with its facts as JSON.

Nothing is pickled. The statistics and the vocabulary are each a record: its arrays are members of
the archive, such as "statistics.df", and its other fields are among the facts.
"""

import json
import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, os_errors, require_version
from vocabtool.files.output import output_file
from vocabtool.interface import command
from vocabtool.native import arrays
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.options import Options
from vocabtool.tfidf.statistics import Statistics
from vocabtool.words import Terms

VERSION = 2  # version 1 lacks the fields of `Statistics` that have a default
OWN_FUNCTION = "own function"  # stands for a tf or idf function of the user's
SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    TokenError,  # NumPy parses an array's header as Python
    SyntaxError,
    LookupError,
    AttributeError,
    OverflowError,
    pa.ArrowException,
    ValueError,
    TypeError,
    EOFError,
    RuntimeError,  # such as a member that seems to have a password, or an unknown packing
)


@dataclass(frozen=True)
class Saved:
    options: dict[str, Any]
    statistics: Statistics
    vocabulary: Terms | None
    counting: dict[str, Any]  # see `counting`


def counting(lookup: Lookup) -> dict[str, Any]:
    """All that the counts depend on."""
    return {
        "tokenizer": lookup.tokenizer,
        "stemming": lookup.language,
        "vocabulary": lookup.fingerprint,
    }


def write(path: Path, model: Model) -> None:
    options = {
        name: OWN_FUNCTION if callable(value) else value
        for name, value in vars(model.options).items()
    }
    members: dict[str, Any] = {}
    facts = {
        "version": VERSION,
        "options": options,
        "counting": counting(model.lookup),
        "statistics": _pack("statistics", model.statistics, members),
        "vocabulary": None,
    }
    if model.lookup.has_vocabulary:
        facts["vocabulary"] = _pack("vocabulary", model.lookup.vocabulary, members)
    text = json.dumps(facts, default=lambda numpy_number: numpy_number.item())
    with output_file(path) as file:
        np.savez(file, facts=np.frombuffer(text.encode(), np.uint8), **members)


def _pack(prefix: str, record: Statistics | Terms, members: dict[str, Any]) -> dict[str, Any]:
    """Put the record's arrays into `members`, and return its other fields."""
    plain = {}
    for field in fields(record):
        value = getattr(record, field.name)
        name = f"{prefix}.{field.name}"
        if isinstance(value, pa.Array):
            members[f"{name}.utf8"], members[f"{name}.offsets"] = arrays.buffers(value)
        elif isinstance(value, np.ndarray):
            members[name] = value
        else:
            plain[field.name] = value
    return plain


def read(path: Path) -> Saved:
    try:
        with (
            os_errors(path, "read it"),
            path.open("rb") as file,
            np.lib.npyio.NpzFile(file) as archive,
        ):
            return _read_archive(archive, path)
    except VocabtoolError:  # a ValueError that knows its cause
        raise
    except SIGNS_OF_DAMAGE as error:
        raise VocabtoolError(
            f"{path}: this is not a statistics file, or it is damaged. "
            f"Make one with {command('fit')}."
        ) from error


def _read_archive(archive: Any, path: Path) -> Saved:
    # NumPy stops where an array's header says, which may be before the archive's checksum is due.
    if archive.zip.testzip():
        raise ValueError("a member's checksum differs")
    facts = json.loads(archive["facts"].tobytes())
    require_version(path, facts["version"], VERSION)
    statistics = _unpack("statistics", Statistics, facts, archive)
    _require_sound(statistics)
    vocabulary = None
    if facts["vocabulary"]:
        vocabulary = _unpack("vocabulary", Terms, facts, archive)
        _require_sound_vocabulary(vocabulary)
    facts["options"].setdefault("compounds", None)  # 0.1.0 had no such option
    _require_sound_facts(facts)
    return Saved(
        options=facts["options"],
        statistics=statistics,
        vocabulary=vocabulary,
        counting=facts["counting"],
    )


def _require_sound_facts(facts: dict[str, Any]) -> None:
    json.dumps(facts, ensure_ascii=False).encode()  # fails for half a surrogate pair
    options = facts["options"]
    if options.keys() != {field.name for field in fields(Options)}:
        raise ValueError("the options are not ours")
    if facts["counting"].keys() != {"tokenizer", "stemming", "vocabulary"}:
        raise ValueError("it does not say how it was counted")
    _require_type(options["stop_words"], list)
    for word in options["stop_words"]:
        _require_type(word, str)
    _require_type(options["language"], str | None)
    _require_type(options["min_length"], int)
    _require_type(options["compounds"], bool | None)


def _require_sound(statistics: Statistics) -> None:
    """The kernels trust all sizes and positions."""
    _require_type(statistics.terms, pa.Array)
    _require_type(statistics.texts, int)
    _require_type(statistics.tokens, int)
    _require_range(np.array([statistics.texts, statistics.tokens], np.int64))
    terms = len(statistics.terms)
    if len(statistics.terms.unique()) != terms:
        raise ValueError("a term is there twice")
    early = statistics.count if statistics.early is None else statistics.early
    for column in (statistics.count, statistics.df, early):
        if column.shape != (terms,):
            raise ValueError("the columns differ in length")
        _require_range(column)
    _require_range(statistics.df, statistics.texts + 1)
    tables = [statistics.lengths, statistics.label_df]
    if any(table.shape[1:] != (3,) or (table < 0).any() for table in tables if table is not None):
        raise ValueError("a table is not one of counts")
    if statistics.label_df is not None:
        _require_range(statistics.label_df[:, 0], terms)
        _require_range(statistics.label_df[:, 1], len(statistics.label_names or ()))


def _require_sound_vocabulary(vocabulary: Terms) -> None:
    listed = [vocabulary.forms, vocabulary.misreadings, vocabulary.rejected]
    for texts in (vocabulary.words, vocabulary.keys, *listed):
        _require_type(texts, pa.Array)
    _require_type(vocabulary.language, str | None)
    _require_type(vocabulary.case_sensitive, bool)
    _require_type(vocabulary.compounds, bool)
    entries = len(vocabulary.words)
    if len(vocabulary.keys) != entries or len(vocabulary.misread) != len(vocabulary.misreadings):
        raise ValueError("the columns differ in length")
    if len(vocabulary.form_of) != len(vocabulary.forms):
        raise ValueError("the columns differ in length")
    for positions in (vocabulary.keep, vocabulary.drop, vocabulary.form_of, vocabulary.misread):
        _require_range(positions, entries)


def _require_type(value: object, expected: Any) -> None:
    if not isinstance(value, expected):
        raise TypeError(f"{value!r} is not of {expected}")


def _require_range(numbers: np.ndarray, end: float = np.inf) -> None:
    if numbers.ndim != 1 or (numbers < 0).any() or (numbers >= end).any():
        raise ValueError("a number is out of range")


def _unpack(prefix: str, record_type: Any, facts: dict[str, Any], archive: Any) -> Any:
    values = dict(facts[prefix])
    for field in fields(record_type):
        name = f"{prefix}.{field.name}"
        if f"{name}.utf8" in archive:
            strings = arrays.from_buffers(archive[f"{name}.utf8"], archive[f"{name}.offsets"])
            strings.validate(full=True)  # the kernels trust the offsets
            values[field.name] = strings
        elif name in archive:
            values[field.name] = archive[name].astype(np.int64)
    return record_type(**values)
