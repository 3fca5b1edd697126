"""Which row is the header, and what its columns are called."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from vocabtool.errors import VocabtoolError, listed, quoted
from vocabtool.interface import option
from vocabtool.native.arrays import I64, Strings
from vocabtool.words import clean, key

HEAD_ROWS = 30  # filled rows in which a header is looked for
MOST_NOTE_ROWS = 6  # above a header
LONGEST_LONE_NAME = 40  # a longer cell is more likely a text than the name of the only column
LONGEST_NAME = 120  # of one column among several
SENTENCE_WORDS = 4  # the name of a column rarely has so many
TITLE = re.compile(r"\S\s+\S+\s+\S|:|^#|\b(19|20)\d\d\b")  # three words, a colon or a year
# Above texts, these show a header. Any other word could be a text of one word, such as "Great".
USUAL_NAMES = """
    id label title name review comment message description abstract summary sentence tweet
    question answer document category class sentiment titel kommentar beschreibung kategorie
""".split()  # noqa: SIM905 (a list would take a line for each)
# Thousands that cannot be decimals: "1 200" with any kind of space, "1'200", "1,200.5", "1.200,5"
GROUPED_NUMBER = re.compile(
    r"\s*[-+]?[1-9]\d{0,2}"
    r"(?:(?:[ \xa0\u2009\u202f'’]\d{3})+(?:[.,]\d+)?|(?:,\d{3})+\.\d+|(?:\.\d{3})+,\d+)\s*"
)

Content: TypeAlias = Literal["words", "texts", "numbers"]


class Line(NamedTuple):
    """One of a table's first filled rows."""

    number: int  # in the file, from 1
    cells: Sequence[str]


@dataclass(frozen=True)
class Expected:
    """What a reader expects of a table, which is how it knows the header."""

    names: Sequence[str]  # a row with one of these is the header
    content: Content  # without such a row, this decides whether the first row is data
    header: bool | None = None  # whether there is one, if the user has said so


@dataclass(frozen=True)
class Header:
    cells: list[str]  # as written; all blank in a table that has no header
    titles: Sequence[Line]  # the rows above it
    first_row: int  # the number of the first row that can be data
    is_expected: bool  # it has one of the expected names

    @property
    def exists(self) -> bool:
        return width(self.cells) > 0


def find_header(head: Sequence[Line], expected: Expected) -> Header:
    """The one rule for the header, from a table's first filled rows.

    It is the first row with an expected name. Failing that, it is the first row that is more than
    a title, unless that row looks like data. `require_evident` refuses what is only a guess.
    """
    if not head:
        return Header([""], titles=[], first_row=1, is_expected=False)
    no_header = Header([""] * max(len(line.cells) for line in head), [], head[0].number, False)
    if expected.header is False:
        return no_header
    position = expected_row(head, expected.names)
    is_expected = position is not None
    if position is None:
        position = next((at for at, line in enumerate(head) if width(line.cells) > 1), 0)
        if expected.header and not _are_mostly_wide(head[position + 1 :]):
            position = 0  # the wide row is an entry with a note beside it
    number, cells = head[position]
    titles = head[:position]
    is_open = not is_expected and expected.header is None
    if is_open and _is_data(cells, head[position + 1 :], expected.content):
        return Header([""] * len(cells), titles, first_row=number, is_expected=False)
    return Header(list(cells), titles, first_row=number + 1, is_expected=is_expected)


def require_evident(
    place: object,
    titles: Sequence[Line],
    cells: Sequence[str],
    below: Sequence[Line],
    expected: Expected,
) -> None:
    """Ask, where a row would be dropped as a header or a title that nothing shows it to be."""
    if expected.header is not None:
        return
    is_expected = bool(all_named(expected.names, cells))
    has_gap = bool(titles and below) and below[0].number > titles[-1].number + 2
    if titles and not has_gap and not _are_evident_titles(titles, cells, is_expected):
        doubtful = titles[0].cells
    elif width(cells) and not is_expected and not _is_evident_header(cells, below, expected):
        doubtful = cells
    else:
        return
    row = ", ".join(cell.strip() for cell in doubtful if cell.strip())
    raise VocabtoolError(
        f"{place}: it is not clear whether the row {quoted(row)} is data. If the table has no "
        f"header, add {option('header', False)}. If it has one, add {option('header', True)}."
    )


def _are_evident_titles(titles: Sequence[Line], header: Sequence[str], is_expected: bool) -> bool:
    if is_expected and width(header) > 1:  # unless they are a list of words themselves
        return sum(not _is_phrase(line.cells) for line in titles) <= 1
    # "ball bearing" could be an entry, and "Bearings of March" hardly.
    return all(TITLE.search(" ".join(line.cells).strip()) for line in titles)


def _is_evident_header(cells: Sequence[str], below: Sequence[Line], expected: Expected) -> bool:
    """Without an expected name. Above words, only a name can show it."""
    if expected.content == "words":
        return False
    if _counts_up(cells) or _has_usual_name(cells, below):
        return True
    for at, cell in enumerate(cells):
        column = list(filter(None, _column(below, at)))
        is_above_numbers = bool(column) and all(map(is_number, column))
        if is_above_numbers and cell.strip() and not is_number(cell):
            return True
    return False


def _has_usual_name(cells: Sequence[str], below: Sequence[Line]) -> bool:
    """A name such as "question" may be a label, if it comes again or stands beside a sentence."""
    if any(len(cell.split()) >= SENTENCE_WORDS for cell in cells):
        return False
    return any(
        name.strip() not in _column(below, cells.index(name))
        for name in all_named(USUAL_NAMES, cells)
    )


def expected_row(head: Sequence[Line], names: Collection[str]) -> int | None:
    """The position of the first row that has one of the names, with only titles above it."""
    wanted = {header_key(name) for name in names}
    for position, line in enumerate(head):
        found = {header_key(cell) for cell in line.cells if len(cell) < 10 * LONGEST_NAME}
        if found & wanted and _has_only_titles_above(head, position):
            return position
    return None


def _has_only_titles_above(head: Sequence[Line], position: int) -> bool:
    """Rows that look like data are not titles: "Begriff" can be a word far down a list."""
    if position == 0:
        return True
    number, cells = head[position]
    above = [line.cells for line in head[:position]]
    follows_a_gap = number > head[position - 1].number + 1
    is_near_the_top = position <= MOST_NOTE_ROWS
    if width(cells) > 1:  # "New terms" above "word, field"
        return all(_is_narrower(row, cells) for row in above) or (follows_a_gap and is_near_the_top)
    # "New terms of March" above "word", with single words below that
    stand_out = all(map(_is_phrase, above)) and not _are_mostly_phrases(head[position + 1 :])
    return (stand_out and is_near_the_top) or (follows_a_gap and position == 1)


def _is_narrower(row: Sequence[str], other: Sequence[str]) -> bool:
    # A header with a blank cell, as pandas writes it, has fewer cells than its rows but reaches as
    # far, so it is not a title.
    return width(row) < width(other) and (width(row) == 1 or _reach(row) < _reach(other))


def _is_data(first: Sequence[str], below: Sequence[Line], content: Content) -> bool:
    """Whether a first row without any expected name is like the others, and so no header."""
    if content == "words":
        return width(first) == 1  # any name could be a word
    if content == "numbers":
        return _is_a_measurement(first, below)
    if len(first) == 1:  # "review" above sentences is a name
        is_long = len("".join(first)) > LONGEST_LONE_NAME
        return _is_phrase(first) or is_long or not _are_mostly_phrases(below)
    if _counts_up(first) or not below:
        return False
    # "1, The pump is loud" above "2, The valve leaks" is data.
    has_numbered_rows = any(
        all(cell.isdecimal() for cell in [first[at].strip(), *_column(below, at)])
        for at in range(len(first))
    )
    return has_numbered_rows or any(len(cell) > LONGEST_NAME for cell in first)


def _is_a_measurement(first: Sequence[str], below: Sequence[Line]) -> bool:
    above_numbers = []
    for at, cell in enumerate(first):
        filled = list(filter(None, _column(below, at)))
        if 2 * sum(map(is_number, filled)) > len(filled):
            above_numbers.append(cell)
    are_numbers = bool(above_numbers) and all(map(is_number, above_numbers))
    # A lone 0 is a measurement as likely as pandas' name for the only column.
    return are_numbers and (len(first) == 1 or not _counts_up(above_numbers))


def is_number(cell: str) -> bool:
    """With a decimal point or comma. "2020_01" is a number to Python alone."""
    try:
        return "_" not in cell and math.isfinite(float(ungrouped(cell).replace(",", ".")))
    except ValueError:
        return False


def ungrouped(cell: str) -> str:
    """A number without the marks between its thousands. Other cells stay as they are."""
    if not GROUPED_NUMBER.fullmatch(cell):
        return cell
    return re.sub(r"[\s'’]|[.,](?=.*[.,])", "", cell)


def width(cells: Sequence[str]) -> int:
    """How many are filled."""
    return sum(1 for cell in cells if cell.strip())


def _reach(cells: Sequence[str]) -> int:
    return max(index for index, cell in enumerate(cells) if cell.strip())


def _column(lines: Sequence[Line], at: int) -> list[str]:
    return [line.cells[at].strip() if at < len(line.cells) else "" for line in lines]


def _is_phrase(cells: Sequence[str]) -> bool:
    return " " in " ".join(cells).strip()


def _are_mostly_wide(lines: Sequence[Line]) -> bool:
    return 2 * sum(width(line.cells) > 1 for line in lines) > len(lines)


def _are_mostly_phrases(lines: Sequence[Line]) -> bool:
    return 2 * sum(_is_phrase(line.cells) for line in lines) > len(lines)


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether these are 0, 1, 2 and so on, which is how pandas names columns."""
    names = [cell.strip() for cell in cells if cell.strip()]
    return names == [str(number) for number in range(len(names))]


def first_lines(row_numbers: I64, columns: Sequence[Strings]) -> list[Line]:
    """The first rows of a table that is held by columns."""
    rows = zip(*(column[:HEAD_ROWS].to_pylist() for column in columns), strict=True)
    return [Line(int(number), cells) for number, cells in zip(row_numbers, rows, strict=False)]


def header_key(name: str) -> str:
    """Headers match whatever their case and spacing."""
    return key(name).replace(" ", "")


def column_letters(index: int) -> str:
    """A for 0, and AA for 26."""
    before = column_letters(index // 26 - 1) if index >= 26 else ""
    return before + chr(ord("A") + index % 26)


def column_names(cells: Sequence[str], place: object) -> list[str]:
    """The cleaned header. A column without a name is called by its letter."""
    names = [clean(cell) or f"column {column_letters(at)}" for at, cell in enumerate(cells)]
    require_distinct(names, place)
    return names


def is_unnamed(name: str) -> bool:
    """Whether it is what `column_names` calls a column without a name."""
    return bool(re.fullmatch("column [A-Z]{1,3}", name))


def require_distinct(names: Iterable[str], place: object) -> None:
    seen = set()
    for name in names:
        if header_key(name) in seen:
            raise VocabtoolError(
                f"{place}: two columns have the same header, {quoted(name)}. Rename one of them."
            )
        seen.add(header_key(name))


def named(name: str, names: Iterable[str]) -> str | None:
    """The one among `names` that a user means by `name`."""
    wanted = header_key(name)
    return next((other for other in names if header_key(other) == wanted), None)


def all_named(wanted: Iterable[str], names: Collection[str]) -> list[str]:
    """Those among `names` that are wanted, in the order of `wanted`."""
    by_key = {header_key(name): name for name in reversed(list(names))}  # the first wins
    found = (by_key.get(header_key(name)) for name in wanted)
    return list(dict.fromkeys(name for name in found if name is not None))


def choose(choice: str, names: Collection[str], place: object, what: str, keyword: str) -> str:
    """The column or sheet that a user chose with an option, by its name or its number from 1."""
    found = choice if choice in names else named(choice, names)
    if found is not None:
        return found
    if choice.isdecimal() and 1 <= int(choice) <= len(names):
        return list(names)[int(choice) - 1]
    raise VocabtoolError(
        f"{place}: no {what} {quoted(choice)} among {listed(names)}. "
        f"Choose one with {option(keyword)}."
    )
