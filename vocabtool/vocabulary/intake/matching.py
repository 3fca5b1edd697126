"""Every column of an input is one of the vocabulary's, or is let in on purpose."""

from collections.abc import Collection

from vocabtool.errors import VocabtoolError, listed, nearest, quoted
from vocabtool.files import headers
from vocabtool.interface import option
from vocabtool.vocabulary.columns import LIST_COLUMNS, NEW_COLUMNS, ROLES, is_sheet_only, role
from vocabtool.vocabulary.intake.inputs import Importing, WordTable
from vocabtool.vocabulary.intake.pairs import FORM_HEADERS
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.words import clean, tidy


class Matcher:
    """`columns` are those of the vocabulary afterwards. They grow as columns are let in."""

    def __init__(self, vocabulary: Stored, options: Importing) -> None:
        self._vocabulary = vocabulary
        self._options = options
        self._is_keyed = vocabulary.settings.key_column is not None
        self.columns = vocabulary.columns
        if vocabulary.is_new:
            self.columns = self.columns.adding(
                [vocabulary.word_column] if self._is_keyed else NEW_COLUMNS
            )
        # A table made elsewhere is not given our usual derived columns, but those asked for.
        asked_for = [name for name in self.columns.derived if name not in NEW_COLUMNS]
        self.columns = self.columns.adding(asked_for)
        known = [*self.columns.names, *self.columns.derived]
        self._name_by_key = {headers.header_key(name): name for name in reversed(known)}

    def match(self, source: WordTable) -> dict[str, int]:
        """The position of each column that enters or is derived, by the vocabulary's name."""
        place = source.table.place
        matched: dict[str, int] = {}
        unknown = []
        present = set(self.columns.names)
        added = []
        for name, position in source.others.items():
            if is_sheet_only(name):
                continue
            column = self._existing(name)
            if column == self.columns.word_column and column != "lower":
                raise VocabtoolError(
                    f"{place}: the words come from another column, so {quoted(name)} has no place. "
                    f"Use {option('ignore', [name])}, or {option('rename', {name: 'NEW'})}."
                )
            brings_forms = self._is_forms(name) and source.table.has_content(position)
            if column not in present and (brings_forms or self._may_add(name)):
                column = self._let_in(name)
                added.append(column)
            if column in matched:
                raise VocabtoolError(
                    f"{place}: two columns stand for {quoted(column)}. Rename one of them."
                )
            if column is not None:
                matched[column] = position
            elif source.table.has_content(position):
                unknown.append(name)
        self.columns = self.columns.adding(added)
        if unknown:
            raise VocabtoolError(
                f"{place}: {self._vocabulary.place} has no column {listed(unknown)}. "
                + self._advice(unknown[0], matched)
            )
        return matched

    def defaults(self) -> dict[str, str]:
        """The values of the option `set`, by the vocabulary's names for their columns."""
        defaults = {}
        for name, value in self._options.set.items():
            column = self._existing(name)
            is_computed = column in (self.columns.word_column, *self.columns.derived)
            if is_computed or is_sheet_only(name) or not clean(name):
                raise VocabtoolError(
                    f"{option('set')} cannot fill {quoted(name)}. Name a column of your own."
                )
            defaults[column or self._let_in(clean(name))] = tidy(str(value))
        self.columns = self.columns.adding(defaults)
        return defaults

    def _existing(self, name: str) -> str | None:
        return self._name_by_key.get(headers.header_key(self._role(name)))

    def _may_add(self, name: str) -> bool:
        is_set = headers.named(name, self._options.set) is not None
        return self._vocabulary.is_new or self._options.add_columns or is_set

    def _is_forms(self, name: str) -> bool:
        """A dictionary brings this column unasked, so it needs no leave to enter."""
        return not self._is_keyed and role(name) == "forms"

    def _let_in(self, name: str) -> str:
        column = self._role(name)
        self._name_by_key[headers.header_key(column)] = column
        return column

    def _role(self, name: str) -> str:
        return name if self._is_keyed else role(name)

    def _advice(self, unknown: str, matched: Collection[str]) -> str:
        free = [name for name in self.columns.editable if name not in [*ROLES, *matched]]
        may_be_mistyped = role(unknown) not in ROLES and not headers.is_unnamed(unknown)
        close = nearest(unknown, [*free, *ROLES]) if may_be_mistyped else None
        hint = f"The nearest is {quoted(close)}. " if close else ""
        rename = option(
            "rename", {unknown: close if close in [*free, *LIST_COLUMNS, "shorten"] else "NEW"}
        )
        advice = (
            f"{hint}Use {option('add_columns', True)}, {option('ignore', [unknown])} or {rename}."
        )
        may_be_forms = headers.named(unknown, FORM_HEADERS) or headers.is_unnamed(unknown)
        if may_be_forms and not self._is_keyed:
            advice += f" For forms of the words, use {option('rename', {unknown: 'forms'})}."
        return advice
