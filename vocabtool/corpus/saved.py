"""The statistics file: a NumPy .npz archive of plain arrays, with its facts as JSON. Nothing is pickled."""

import json
import zipfile
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, os_errors, require_version
from vocabtool.files.output import output_file
from vocabtool.native import arrays
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.statistics import Statistics
from vocabtool.words import Terms

VERSION = 1
OWN_FUNCTION = "own function"


@dataclass(frozen=True)
class Saved:
    options: dict[str, Any]
    statistics: Statistics
    vocabulary: Terms | None
    counting: dict[str, Any]  # see `counting`


def counting(model: Model) -> dict[str, Any]:
    """All that the counts depend on."""
    lookup = model.lookup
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
    facts: dict[str, Any] = {"version": VERSION, "options": options, "counting": counting(model)}
    parts: dict[str, Any] = {}
    facts["statistics"] = _pack("statistics", model.statistics, parts)
    facts["vocabulary"] = (
        _pack("vocabulary", model.lookup.vocabulary, parts) if model.lookup.has_vocabulary else None
    )
    with output_file(path) as file:
        np.savez(
            file,
            facts=np.frombuffer(
                json.dumps(facts, default=lambda number: number.item()).encode(), np.uint8
            ),
            **parts,
        )


def _pack(prefix: str, record: Statistics | Terms, parts: dict[str, Any]) -> dict[str, Any]:
    """Put the record's arrays into `parts`, and return its other fields."""
    plain = {}
    for field in fields(record):
        value, name = getattr(record, field.name), f"{prefix}.{field.name}"
        if isinstance(value, pa.Array):
            parts[f"{name}.utf8"], parts[f"{name}.offsets"] = arrays.buffers(value)
        elif isinstance(value, np.ndarray):
            parts[name] = value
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
            facts = json.loads(archive["facts"].tobytes())
            require_version(path, facts["version"], VERSION)
            statistics = _unpack("statistics", Statistics, facts, archive)
            vocabulary = facts["vocabulary"] and _unpack("vocabulary", Terms, facts, archive)
            if not len(statistics.terms) == len(statistics.count) == len(statistics.df):
                raise ValueError("the columns differ in length")
            return Saved(facts["options"], statistics, vocabulary, facts["counting"])
    except (
        zipfile.BadZipFile,
        KeyError,
        ValueError,
        TypeError,
        EOFError,
        NotImplementedError,
    ) as error:
        raise VocabtoolError(
            f"{path}: this is not a statistics file, or it is damaged. Make one with vocabtool fit."
        ) from error


def _unpack(prefix: str, kind: Any, facts: dict[str, Any], archive: Any) -> Any:
    values = dict(facts[prefix])
    for field in fields(kind):
        name = f"{prefix}.{field.name}"
        if f"{name}.utf8" in archive:
            values[field.name] = arrays.from_buffers(
                archive[f"{name}.utf8"], archive[f"{name}.offsets"]
            )
            values[field.name].validate(full=True)
        elif name in archive:
            values[field.name] = archive[name].astype(np.int64)
    return kind(**values)
