"""What every call returns: facts that print as a summary, turn into JSON, and show as a table in Jupyter."""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

SHOWN = 10  # items of one kind that a summary lists
NOT_JSON = {"json": False}  # field metadata


class Report:
    """The base of dataclasses."""

    def lines(self) -> Iterable[str]:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n".join(map(printable, self.lines()))

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return _plain(self)

    def _repr_html_(self) -> str:
        facts = self.to_dict()
        tables = {
            name: rows
            for name, rows in facts.items()
            if isinstance(rows, list) and _are_records(rows)
        }
        single = [
            (name, value)
            for name, value in facts.items()
            if name not in tables and value not in (None, [], {})
        ]
        parts = [html_table([], single)]
        for name, rows in tables.items():
            caption = name if len(rows) <= 100 else f"{name}: the first 100 of {len(rows):,}"
            parts.append(
                html_table(list(rows[0]), [list(row.values()) for row in rows[:100]], caption)
            )
        return "".join(parts)


def _are_records(rows: list[Any]) -> bool:
    return bool(rows) and isinstance(rows[0], dict)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        fields = [field.name for field in dataclasses.fields(value) if field.metadata != NOT_JSON]
        return {name: _plain(getattr(value, name)) for name in fields}
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def html_table(header: Sequence[str], rows: Iterable[Sequence[Any]], caption: str = "") -> str:
    def row(tag: str, cells: Sequence[Any]) -> str:
        texts = (
            ", ".join(map(str, cell[:100])) if isinstance(cell, list) else str(cell)
            for cell in cells
        )
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return f'<table class="tex2jax_ignore"><caption>{escape(caption)}</caption>{row("th", header)}{body}</table>'


_CONTROLS = [
    *range(32),
    *range(127, 160),
    0x2028,
    0x2029,
    *range(0x202A, 0x202F),
    *range(0x2066, 0x206A),
]
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _CONTROLS}


def printable(line: str) -> str:
    """The line with its control characters spelled out, so that users' text cannot steer a terminal."""
    return line.translate(_ESCAPES)


def some(lines: Sequence[object], more: str = "", total: int | None = None) -> list[str]:
    """The first few lines, indented, and how many are left out."""
    left_out = (len(lines) if total is None else total) - min(len(lines), SHOWN)
    return [f"  {line}" for line in lines[:SHOWN]] + [
        f"  … and {left_out:,} more. {more}".rstrip()
    ] * (left_out > 0)


def aligned(rows: Sequence[Sequence[object]], pad: str = ">") -> list[str]:
    """Rows as lines with columns of even width."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return [
        "  ".join(f"{c!s:{pad}{width}}" for c, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def percent(part: float, whole: float = 1) -> str:
    """A share that reads 0% or 100% only if it is."""
    share = part / whole if whole else 0
    return f"{min(max(share, 0.001), 0.999):.1%}" if 0 < share < 1 else f"{share:.0%}"
