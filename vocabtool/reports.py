"""What every call returns: facts that print as a summary, as JSON, and as a table in Jupyter."""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

SHOWN = 10  # items of one kind that a summary lists
SHOWN_IN_HTML = 100  # rows of a table, and items in a cell
NOT_JSON = {"json": False}  # field metadata

# For the command line: once an output is in place, a summary that cannot be printed is no failure.
files_have_landed = False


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
        """Jupyter shows this: a table of the single facts, then one for each list of records."""
        facts = []
        tables = []
        for name, value in self.to_dict().items():
            if _is_list_of_records(value):
                tables.append(_records_table(name, value))
            elif value not in (None, [], {}):
                facts.append((name, value))
        return html_table([], facts) + "".join(tables)


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _records_table(name: str, records: list[dict[str, Any]]) -> str:
    caption = name
    if len(records) > SHOWN_IN_HTML:
        caption += f": the first {SHOWN_IN_HTML} of {len(records):,}"
    rows = [list(record.values()) for record in records[:SHOWN_IN_HTML]]
    return html_table(list(records[0]), rows, caption)


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.metadata != NOT_JSON]
        return {name: _plain(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def html_table(header: Sequence[str], rows: Iterable[Sequence[Any]], caption: str = "") -> str:
    parts = [
        '<table class="tex2jax_ignore">',  # or Jupyter takes text between two $ for a formula
        f"<caption>{escape(caption)}</caption>",
        _html_row("th", header),
        *(_html_row("td", cells) for cells in rows),
        "</table>",
    ]
    return "".join(parts)


def _html_row(tag: str, cells: Sequence[Any]) -> str:
    elements = [f"<{tag}>{escape(_cell_text(cell))}</{tag}>" for cell in cells]
    return f"<tr>{''.join(elements)}</tr>"


def _cell_text(cell: Any) -> str:
    if isinstance(cell, list):
        return ", ".join(map(str, cell[:SHOWN_IN_HTML]))
    return str(cell)


_CONTROLS = [
    *range(0x20),
    *range(0x7F, 0xA0),
    *range(0x2028, 0x202F),  # line and paragraph separators, and changes of direction
    *range(0x2066, 0x206A),  # more changes of direction
]
_ESCAPES = {code: chr(code).encode("unicode_escape").decode() for code in _CONTROLS}


def printable(line: str) -> str:
    """With its control characters spelled out, so that users' text cannot steer a terminal."""
    return line.translate(_ESCAPES)


def some(lines: Sequence[object], more: str = "", total: int | None = None) -> list[str]:
    """The first few lines, indented, and how many are left out. `more` says where those are."""
    shown = [f"  {line}" for line in lines[:SHOWN]]
    left_out = (len(lines) if total is None else total) - len(shown)
    if left_out > 0:
        shown.append(f"  … and {left_out:,} more. {more}".rstrip())
    return shown


def aligned(rows: Sequence[Sequence[object]], pad: str = ">") -> list[str]:
    """Rows as lines with columns of even width: to the right for ">", to the left for "<"."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [f"{cell!s:{pad}{width}}" for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join(cells).rstrip())
    return lines


def percent(part: float, whole: float = 1) -> str:
    """A share that reads 0% or 100% only if it is."""
    share = part / whole if whole else 0
    if 0 < share < 1:
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return f"{share:.0%}"
