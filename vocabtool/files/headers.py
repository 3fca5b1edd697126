"""Finding the header among titles and empty rows, and naming its columns."""

from collections.abc import Collection, Sequence

from vocabtool.errors import VocabtoolError, listed, quoted
from vocabtool.interface import option
from vocabtool.words import clean, key

HEAD_ROWS = 30  # filled rows in which a header is looked for
MOST_NOTE_ROWS = 6
LONGEST_NAME = 40

Head = Sequence[tuple[int, Sequence[str]]]  # the first filled rows: number and cells


def header_key(name: str) -> str:
    """Headers match whatever their case and spacing."""
    return key(name).replace(" ", "")


def find_header(head: Head, wanted: Collection[str]) -> int | None:
    """The position of the first row that has a wanted name, with nothing but titles above it."""
    wanted = {header_key(name) for name in wanted}
    for position, (_, cells) in enumerate(head):
        if any(header_key(cell) in wanted for cell in cells if len(cell) < 1000) and _are_titles(
            head, position
        ):
            return position
    return None


def likely_header(head: Head) -> int:
    """Where no name is known: the first row that is more than a title."""
    return next((position for position, (_, cells) in enumerate(head) if width(cells) > 1), 0)


def width(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _are_titles(head: Head, position: int) -> bool:
    """Rows that look like data are not titles: "Begriff" can be a word far down a list."""
    if position == 0:
        return True
    number, cells = head[position]
    above = [row for _, row in head[:position]]
    set_apart = number > head[position - 1][0] + 1
    if width(cells) > 1:
        # A header with a blank cell, as pandas writes it, is narrower than its rows but reaches as far.
        narrower = all(
            width(row) < width(cells) and (width(row) == 1 or _reach(row) < _reach(cells))
            for row in above
        )
        return narrower or (set_apart and position <= MOST_NOTE_ROWS)
    stand_out = all(map(_is_phrase, above)) and not are_mostly_phrases(head[position + 1 :])
    return (stand_out and position <= MOST_NOTE_ROWS) or (set_apart and position == 1)


def _reach(cells: Sequence[str]) -> int:
    return max(index for index, cell in enumerate(cells) if cell.strip())


def _is_phrase(cells: Sequence[str]) -> bool:
    return " " in " ".join(cells).strip()


def are_mostly_phrases(head: Head) -> bool:
    return 2 * sum(_is_phrase(cells) for _, cells in head) > len(head)


def is_data(first: Sequence[str], below: Head) -> bool:
    """Whether the first row of a table of texts, in which no name is known, is like the others and so no header."""
    if len(first) == 1:
        return _is_phrase(first) or len(first[0]) > LONGEST_NAME or not are_mostly_phrases(below)
    if counts_up(first) or not below:
        return False
    numbers = [index for index, cell in enumerate(first) if cell.strip().isdecimal()]
    has_numbers_below = any(
        all("".join(row[at : at + 1]).strip().isdecimal() for _, row in below) for at in numbers
    )
    return has_numbers_below or any(len(cell) > 3 * LONGEST_NAME for cell in first)


def counts_up(cells: Sequence[str]) -> bool:
    """Whether these are pandas' names for unnamed columns."""
    names = [cell.strip() for cell in cells if cell.strip()]
    return names == [*map(str, range(len(names)))]


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def unnamed(index: int) -> str:
    return f"column {column_letters(index)}"


def column_names(cells: Sequence[str], place: object) -> list[str]:
    """The cleaned header. A column without one is named by its letter."""
    names = [clean(cell) or unnamed(index) for index, cell in enumerate(cells)]
    seen = set()
    for name in names:
        if header_key(name) in seen:
            raise VocabtoolError(
                f"{place}: two columns have the same header, {quoted(name)}. Rename one of them."
            )
        seen.add(header_key(name))
    return names


def named(name: str, names: Collection[str]) -> str | None:
    """The one among `names` that a user means by `name`."""
    return next((other for other in names if header_key(other) == header_key(name)), None)


def choose(choice: str, names: Collection[str], place: object, what: str, keyword: str) -> str:
    """The column or sheet that a user chose, by its name or by its number from 1."""
    if (found := choice if choice in names else named(choice, names)) is not None:
        return found
    if choice.isdecimal() and 1 <= int(choice) <= len(names):
        return list(names)[int(choice) - 1]
    raise VocabtoolError(
        f"{place}: no {what} {quoted(choice)} among {listed(names)}. Choose one with {option(keyword)}."
    )
