"""The records of JSON Lines. A field that is not replaced keeps its text: 1.0570 stays so."""

import datetime
import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[ \t\r\n,:]*")  # what lies between names and values


def _plain(value: object) -> object:
    """For the types that JSON lacks."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value)


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain).encode


def _fields(line: str) -> Iterator[tuple[str, Any, slice]]:
    """Each name with its value and the value's place. The line must be a valid JSON object."""

    def next_start(position: int) -> int:
        between = _BETWEEN.match(line, position)
        return between.end() if between else position

    position = next_start(line.index("{") + 1)
    while line[position] != "}":
        name, end = _DECODER.raw_decode(line, position)
        start = next_start(end)
        value, end = _DECODER.raw_decode(line, start)
        yield name, value, slice(start, end)
        position = next_start(end)


def field_texts(line: str) -> dict[str, str]:
    """Strings as they read, null as a blank, and all else as it is written."""
    texts = {}
    for name, value, place in _fields(line):
        if value is None:
            value = ""
        texts[name] = value if isinstance(value, str) else line[place]
    return texts


def with_text(line: str, name: str, text: str) -> str:
    """The record with another text in one field. A null or missing one has none to replace."""
    found = {field: (value, place) for field, value, place in _fields(line)}
    value, place = found.get(name, (None, slice(0)))
    old_text = value if isinstance(value, str) else line[place]
    if value is None or text == old_text:
        return line
    return line[: place.start] + _encode(text) + line[place.stop :]


def joined(lines: Iterable[str]) -> bytes:
    return "".join(line.rstrip("\r\n") + "\n" for line in lines).encode(errors="backslashreplace")


def json_lines(records: Iterable[dict[str, Any]]) -> bytes:
    """JSON has no NaN and no infinity: they become null and the texts "inf" and "-inf"."""
    return joined(map(_record_line, records))


def _record_line(record: dict[str, Any]) -> str:
    try:
        return _encode(record)
    except ValueError:
        return _encode(_finite(record))


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {name: _finite(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value
