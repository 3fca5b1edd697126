"""The completeness check: every column of an input is one of the vocabulary's, or is let in on purpose."""

from vocabtool.errors import VocabtoolError, listed, nearest, quoted
from vocabtool.files import headers
from vocabtool.files.tables import Table, has_content
from vocabtool.interface import shell_words
from vocabtool.native import arrays
from vocabtool.vocabulary.contents import Contents, are_row_numbers, role
from vocabtool.vocabulary.derive import NEW_COLUMNS, derived_names
from vocabtool.vocabulary.settings import ROLES
from vocabtool.vocabulary.sources import Importing, Source, is_ours
from vocabtool.words import clean, keys, tidy


class Matcher:
    """`columns` are those of the vocabulary afterwards."""

    def __init__(self, contents: Contents, options: Importing) -> None:
        self.contents, self.options, settings = contents, options, contents.settings
        self.derived = derived_names(settings)
        self.columns = list(contents.columns or ([settings.key] if settings.key else NEW_COLUMNS))
        self.columns += [name for name in self.derived if name not in (*self.columns, *NEW_COLUMNS)]

    def known(self, name: str) -> str | None:
        name = name if self.contents.settings.key else role(name)
        return headers.named(name, [*self.columns, *self.derived])

    def add(self, name: str) -> str:
        self.columns.append(name if self.contents.settings.key else role(name))
        return self.columns[-1]

    def match(self, source: Source) -> dict[str, int]:
        """The position of each column that enters or is derived, by the vocabulary's name for it."""
        matched, unknown, table = {}, [], source.table
        for name, index in source.others.items():
            if is_ours(name) or (index == 0 and _starts_with_index(source)):
                continue
            column = self.known(name)
            if column == self.contents.word != "lower":
                raise VocabtoolError(
                    f"{table.place}: the words come from another column, so {quoted(name)} has no place. "
                    f"Use {shell_words('--ignore', name)}, or {shell_words('--rename', name + '=NEW')}."
                )
            is_wanted = (
                self.contents.is_new
                or self.options.add_columns
                or headers.named(name, self.options.set)
            )
            if column is None and is_wanted:
                column = self.add(name)
            if column in matched:
                raise VocabtoolError(
                    f"{table.place}: two columns stand for {quoted(column)}. Rename one of them."
                )
            if column is not None:
                matched[column] = index
            elif has_content(table.columns[index]):
                unknown.append(name)
        if unknown:
            raise self._unknown(table, unknown)
        return matched

    def _unknown(self, table: Table, names: list[str]) -> VocabtoolError:
        name, own = names[0], [name for name in self.columns if name not in (*self.derived, *ROLES)]
        close = nearest(name, own or self.columns) if role(name) not in ROLES else None
        rename = shell_words("--rename", f"{name}={close if close in own else 'NEW'}")
        return VocabtoolError(
            f"{table.place}: {self.contents.place} has no column {listed(names)}. "
            + f"The nearest is {quoted(close)}. " * bool(close)
            + f"Use --add-columns, {shell_words('--ignore', name)} or {rename}."
        )

    def defaults(self) -> dict[str, str]:
        defaults = {}
        for name, value in self.options.set.items():
            column = self.known(name)
            if not clean(name) or is_ours(name) or column in (*self.derived, self.contents.word):
                raise VocabtoolError(
                    f"--set cannot fill {quoted(name)}. Name a column of your own."
                )
            defaults[column or self.add(clean(name))] = tidy(str(value))
        return defaults


def _starts_with_index(source: Source) -> bool:
    """Whether the first column is the unnamed one that pandas writes: keys, or numbers that count the rows."""
    cells, words = source.table.columns[0], source.table.columns[source.word]
    if source.table.header[0].strip() not in ("", "Unnamed: 0"):
        return False
    numbers = arrays.pick(cells, arrays.filled(cells))
    if len(numbers) and are_row_numbers(numbers):
        return len(numbers.unique()) == len(numbers) and arrays.to_numpy(
            numbers.cast("int64")
        ).max() < 10 * len(numbers)
    return bool(arrays.equal(cells, keys(words)).all())
