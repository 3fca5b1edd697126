"""`Vocabulary` and `extend_frame`: one call for each command."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, overload

import numpy as np
import pandas as pd

from vocabtool import progress
from vocabtool.errors import VocabtoolError, counted
from vocabtool.files import frames, interchange, output
from vocabtool.files.apostrophes import for_editors
from vocabtool.files.formats.detect import Format, PathLike, named_format
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.frames import table_as_frame
from vocabtool.files.interchange import Frame
from vocabtool.interface import option
from vocabtool.reports import html_table
from vocabtool.spelling.index import Index
from vocabtool.vocabulary import extension
from vocabtool.vocabulary.columns import require_free_names
from vocabtool.vocabulary.derive import Function
from vocabtool.vocabulary.intake.incoming import held_sheet
from vocabtool.vocabulary.intake.inputs import (
    Importing,
    OnConflict,
    flattened,
    read_input,
    word_list,
)
from vocabtool.vocabulary.reports import ExtendReport, MergeReport
from vocabtool.vocabulary.series import word_keys
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.storage.change import Change
from vocabtool.vocabulary.storage.splice import splice
from vocabtool.vocabulary.storage.store import Store
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.storage.typed_cells import FrameCells
from vocabtool.vocabulary.suggestions import as_queries, require_top, suggestions
from vocabtool.vocabulary.terms import cache_folder, read_terms
from vocabtool.vocabulary.upkeep import (
    check,
    edit,
    export,
    git_merge,
    log,
    lookup,
    merge,
    remove,
    undo,
)
from vocabtool.vocabulary.upkeep.log import LoggedChange, LogReport
from vocabtool.vocabulary.upkeep.shown import ShowReport

Input: TypeAlias = PathLike | Frame | Mapping[str, Any] | Iterable[Any]
Report = TypeVar("Report", bound=ExtendReport)

FRAME = "the frame"  # what messages call the vocabulary of `extend_frame`
SHOWN_ROWS = 10  # in Jupyter


class Vocabulary:
    """A vocabulary file. Each call reads it afresh, and one that changes it writes it at once.

    It is also a sequence of its words, in the file's order: `len`, `for`, `vocabulary[0]` and
    slices work. `vocabulary[word]` is that entry's cells, and `word in vocabulary` says whether
    there is one. A form finds its entry.

    Args:
        path: a CSV, TSV or Parquet file. `extend` creates it if need be.
        language: derive the column `stem` for this language, such as "de".
        case_sensitive: keep mW and MW apart.
        key: extend any table by this unique column, and derive nothing.
        derived: your own derived columns: for each name, a function from a Series of words to one
            value for each.

    The next `extend` remembers these choices, and the names in `derived`.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        language: str | None = None,
        case_sensitive: bool = False,
        key: str | None = None,
        derived: Mapping[str, Function] | None = None,
    ) -> None:
        self.path = Path(path)
        self._language = language
        self._case_sensitive = case_sensitive
        self._key = key
        self._derived = derived or {}

    def __repr__(self) -> str:
        return f"Vocabulary({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    def __len__(self) -> int:
        return len(self.load())

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[str]:
        return iter(self.load().words.tolist())

    def __contains__(self, word: str) -> bool:
        return _position(self._kept(), word) >= 0

    @overload
    def __getitem__(self, which: str) -> dict[str, Any]: ...

    @overload
    def __getitem__(self, which: int) -> str: ...

    @overload
    def __getitem__(self, which: slice) -> list[str]: ...

    def __getitem__(self, which: str | int | slice) -> Any:
        stored = self._kept()
        if isinstance(which, slice):
            return stored.strings(stored.word_column)[which].to_pylist()
        if not isinstance(which, str):
            return stored.strings(stored.word_column)[which].as_py()
        position = _position(stored, which)
        if position < 0:
            raise KeyError(which)
        row = np.array([position])
        return {name: stored.values(name, row)[0].as_py() for name in stored.columns.names}

    def _repr_html_(self) -> str:
        try:
            stored = self.load()
        except VocabtoolError as error:  # such as a file that is yet to be made
            return html_table([], [], caption=str(error))
        first = stored.rows(range(min(len(stored), SHOWN_ROWS)))
        caption = f"{self.path}: {counted(len(stored), 'entry', 'entries')}"
        return html_table(list(first.columns), first.to_numpy().tolist(), caption)

    def _kept(self) -> Stored:
        store = Store(self.path)
        return _loaded(store.real, store.state())

    def load(self) -> Stored:
        """The table as the rest of vocabtool works with it. For a DataFrame, use `to_pandas`."""
        return self._store().load()

    def _store(
        self,
        language: str | None = None,
        case_sensitive: bool = False,
        key: str | None = None,
        derived: Iterable[str] = (),
        compounds: bool | None = None,
    ) -> Store:
        """With one call's choices, and else with this object's."""
        choices = _choices(
            language or self._language,
            case_sensitive or self._case_sensitive,
            key or self._key,
            derived or self._derived,
        )
        return Store(self.path, replace(choices, compounds=compounds))

    def to_pandas(self) -> pd.DataFrame:
        """The table, indexed by `lower` or by its key column.

        Lists are lists, and derived numbers and truth values are such. Parquet's columns have
        their types, and the rest is text.
        """
        stored = self.load()
        columns = {
            name: frames.as_typed_series(stored.values(name)) for name in stored.columns.names
        }
        return _indexed(pd.DataFrame(columns, copy=False), stored)

    def show(
        self, *words: str | Iterable[str], search: str | None = None, limit: int | None = None
    ) -> ShowReport:
        """Look entries up. Without words or a search, describe the vocabulary.

        Args:
            words: words, or lists of them. A variant, a form or a misreading finds its entry too.
            search: find the entries with this text in any cell, whatever its capitals.
            limit: how many entries a search lists. By default, 20.

        Returns:
            A report with the `entries`, and the `missing` and `rejected` words; or with an
            `overview`. Its `ok` says whether all was found.
        """
        return lookup.show(self._store(), _as_series(words) if words else None, search, limit)

    def set(
        self,
        word: str,
        cells: Mapping[str, Any] | None = None,
        *,
        add: Mapping[str, Any] | None = None,
        remove: Mapping[str, Any] | None = None,
        add_columns: bool = False,
        allow_rejected: bool = False,
        message: str | None = None,
        dry_run: bool = False,
    ) -> edit.SetReport:
        """Add a word, or change the cells of all its rows, as one change that can be undone.

        Args:
            word: the entry's word, or a new one.
            cells: as {column: value}. A blank or None clears a cell, and "word" renames the entry.
            add: items to put into lists, as {column: an item or a list of them}.
            remove: items to take out of lists, likewise.
            add_columns, allow_rejected, message, dry_run: as for `extend`.
        """
        plan = partial(
            edit.plan,
            word=edit.as_cell(word),
            edits=edit.Edits.of(cells=cells, remove=remove, add=add),
            options=Importing(add_columns=add_columns, allow_rejected=allow_rejected),
            functions=self._derived,
        )
        edit.require_file(self.path)
        return self._store().change("set", plan, message=message, dry_run=dry_run)

    def extend(
        self,
        *inputs: Input,
        column: str | int | None = None,
        sheet: str | int | None = None,
        header: bool | None = None,
        encoding: str | None = None,
        rename: Mapping[str, str] | None = None,
        ignore: Sequence[str] | None = None,
        set: Mapping[str, str] | None = None,
        add_columns: bool = False,
        on_conflict: OnConflict | None = "hold",
        allow_rejected: bool = False,
        language: str | None = None,
        case_sensitive: bool = False,
        key: str | None = None,
        derived: Mapping[str, Function] | None = None,
        compounds: bool | None = None,
        held: PathLike | None = None,
        strict: bool = False,
        message: str | None = None,
        dry_run: bool = False,
    ) -> ExtendReport:
        """Add rows as one change that can be undone. The file is created if need be.

        Args:
            inputs: paths, lists of words, and tables and columns of pandas, Polars or Arrow.
            column: the word column, by name or by number from 1.
            sheet: the sheet to read, by name or by number from 1.
            header: whether the inputs have a header, where nothing in them shows it.
            encoding: the inputs' encoding, where it is not found by itself.
            rename: read columns under other names, as {old: new}.
            ignore: columns to leave out.
            set: values for the inputs' blank cells, as {column: value}.
            add_columns: let in the columns that the vocabulary lacks.
            on_conflict: "hold" a row whose value differs from its entry's, "replace" that value,
                or keep "both" as a list.
            allow_rejected: let in words that were rejected earlier.
            language, case_sensitive, key, derived: as for `Vocabulary`.
            compounds: whether words made of entries count as known, from now on.
            held: write the held rows to this sheet, to correct and extend from again.
            strict: change nothing if any row is held. The report's `refused` then says so.
            message: why you make the change, for the log.
            dry_run: only list the change, in the report's `changes`.

        Returns:
            A report, in which read = added + updated + unchanged + held + rejected + undecided.
        """
        options = Importing(
            column=column,
            sheet=sheet,
            header=header,
            encoding=encoding,
            rename=rename or {},
            ignore=ignore or (),
            set=set or {},
            add_columns=add_columns,
            on_conflict=on_conflict or "hold",
            allow_rejected=allow_rejected,
        )
        functions = derived or self._derived
        store = self._store(language, case_sensitive, key, functions, compounds)
        given = flattened(inputs)
        files = [path for path in given if isinstance(path, Path)]
        held_file = _HeldFile(held, [self.path, *files])

        def plan(stored: Stored) -> tuple[Change | None, ExtendReport]:
            remembered = Settings.load(store.folder).language
            sets_language = stored.settings.language != remembered
            change, report, incoming = extension.plan(
                stored, given, options, functions, sets_language
            )
            sheets = [] if held is None else [held_sheet(incoming, stored.word_column)]
            held_file.prepare(sheets)
            return _unless_refused(change, report, strict), report

        return held_file.land_after(
            lambda: store.change(
                "extend", plan, files=files, message=message, dry_run=dry_run, create=True
            )
        )

    def merge(
        self,
        path: PathLike,
        *,
        remove_missing: bool = False,
        rename: Mapping[str, str] | None = None,
        ignore: Sequence[str] | None = None,
        add_columns: bool = False,
        on_conflict: OnConflict | None = "hold",
        allow_rejected: bool = False,
        held: PathLike | None = None,
        strict: bool = False,
        message: str | None = None,
        dry_run: bool = False,
    ) -> MergeReport:
        """Take back an edited export, keeping what others have changed since.

        Args:
            path: the workbook that `export` wrote.
            remove_missing: remove the entries whose rows were deleted, unless they have changed.
            on_conflict: "hold" a row with a cell that both sides changed, "replace" that cell,
                or keep "both" values as a list.
            rename, ignore, add_columns, allow_rejected, strict, message, dry_run: as for `extend`.
            held: write the held rows to this workbook, to correct and merge again.

        Returns:
            A report like that of `extend`, with the `missing` words and the number `removed`.
        """
        options = Importing(
            rename=rename or {},
            ignore=ignore or (),
            add_columns=add_columns,
            on_conflict=on_conflict or "hold",
            allow_rejected=allow_rejected,
        )
        held_file = _HeldFile(held, [self.path, path])
        if held is not None and named_format(Path(held)) is not Format.WORKBOOK:
            raise VocabtoolError(
                f"{held}: these held rows are to be merged again. End the name in .ods or .xlsx."
            )

        def plan(stored: Stored) -> tuple[Change | None, MergeReport]:
            stored.require_words("merge")
            tables = read_input(Path(path), stored, options)
            change, report, sheets = merge.plan(stored, str(path), tables, options, remove_missing)
            held_file.prepare(sheets)
            return _unless_refused(change, report, strict), report

        return held_file.land_after(
            lambda: self._store().change(
                "merge", plan, files=[path], message=message, dry_run=dry_run
            )
        )

    def remove(
        self, *words: str | Iterable[str], message: str | None = None, dry_run: bool = False
    ) -> remove.RemoveReport:
        """Take entries and forms out, and remember them as rejected.

        Args:
            words: words, or lists of them.
            message: why you make the change, for the log.
            dry_run: only list the change.
        """
        plan = partial(remove.plan, words=_as_series(words))
        return self._store().change("remove", plan, message=message, dry_run=dry_run)

    def check(
        self,
        *,
        fix: bool = False,
        language: str | None = None,
        message: str | None = None,
        dry_run: bool = False,
    ) -> check.CheckReport:
        """Find duplicates, wrong cells and likely misreadings.

        Args:
            fix: repair what needs no judgement, and merge the two sides of a git conflict.
            language: compute the stems afresh for this language.
            message: why you make the change, for the log.
            dry_run: only list the repairs.

        Returns:
            A report with the `findings`. Its `ok` says whether nothing is left to do.
        """
        store = self._store(language)
        if fix and store.files_with_markers():
            return git_merge.fix(store, message, dry_run)

        def plan(stored: Stored) -> tuple[Change | None, check.CheckReport]:
            change, report = check.plan(stored, fix)
            check.note_unmarked_conflict(stored, report)
            return change, report

        return store.change("check", plan, message=message, dry_run=dry_run)

    def undo(self, *, message: str | None = None, dry_run: bool = False) -> undo.UndoReport:
        """Take the last change back. Each further call goes one change further.

        Args:
            message: why you make the change, for the log.
            dry_run: only list what would be taken back.
        """
        store = Store(self.path)
        undo.last_change(store.history(), self.path)  # its message is better than "no such file"
        return store.change("undo", partial(undo.plan, store), message=message, dry_run=dry_run)

    @overload
    def log(self, word: str | None = None, *, since: str | date | None = None) -> LogReport: ...

    @overload
    def log(self, *, change: int, output: PathLike | None = None) -> LoggedChange: ...

    def log(
        self,
        word: str | None = None,
        *,
        since: str | date | None = None,
        change: int | None = None,
        output: PathLike | None = None,
    ) -> LogReport | LoggedChange:
        """List the changes, the latest first; or show one of them, cell by cell.

        Args:
            word: list only what happened to this word.
            since: list only the changes from this day or moment on, in local time.
            change: the number of the change to show. The report is then like that of `diff`.
            output: write that change to this sheet.
        """
        if change is None and output is not None:
            raise VocabtoolError(
                f"{option('output')} writes one change. Choose it with {option('change')}."
            )
        if change is not None and (word is not None or since is not None):
            raise VocabtoolError(
                f"{option('change')} shows a whole change. "
                f"Give it no word and no {option('since')}."
            )
        journal = Store(self.path).history()
        if change is not None:
            return log.read_one(journal, str(self.path), change, output)
        if word:
            word = _as_series([word]).iloc[0]  # a number becomes text
        return log.read(journal, str(self.path), word, since)

    def export(self, path: PathLike) -> export.ExportReport:
        """Write the vocabulary in another format. A workbook can be edited, and then merged.

        Args:
            path: a name that ends in .ods, .xlsx, .csv, .tsv, .parquet, .txt or .dic.
        """
        with progress.task("Exporting"):
            return export.export(self.load(), Path(path))

    def suggest(self, *words: str | Iterable[str], top: int = 5) -> pd.DataFrame:
        """The entries nearest to each word, as rows of query, rank, word and score.

        Args:
            words: words, or lists of them.
            top: how many entries to list for each.
        """
        require_top(top)
        index = Index(read_terms(self), cache_folder(self))
        return table_as_frame(suggestions(index, index.usual_weights(), as_queries(words), top))


def extend_frame(
    base: Frame,
    *inputs: Input,
    column: str | int | None = None,
    rename: Mapping[str, str] | None = None,
    ignore: Sequence[str] | None = None,
    set: Mapping[str, str] | None = None,
    add_columns: bool = False,
    on_conflict: OnConflict | None = "hold",
    language: str | None = None,
    case_sensitive: bool = False,
    key: str | None = None,
    derived: Mapping[str, Function] | None = None,
) -> tuple[Any, ExtendReport]:
    """`Vocabulary.extend` without a file.

    Args:
        base: the vocabulary. It is left as it is.
        inputs, column, rename, ignore, set, add_columns, on_conflict: as for `Vocabulary.extend`.
        language, case_sensitive, key, derived: as for `Vocabulary`.

    Returns:
        A new table of the kind of `base`, and the report. That of pandas is indexed by its key.
    """
    old = interchange.as_pandas(base)
    if not isinstance(old, pd.DataFrame):
        raise VocabtoolError(
            "extend_frame extends a DataFrame. For a file, use Vocabulary(path).extend."
        )
    options = Importing(
        column=column,
        rename=rename or {},
        ignore=ignore or (),
        set=set or {},
        add_columns=add_columns,
        on_conflict=on_conflict or "hold",
    )
    settings = Settings().with_choices(_choices(language, case_sensitive, key, derived or ()))
    cells = FrameCells(old)
    stored = Stored(FRAME, cells, settings)
    given = flattened(inputs)
    try:
        change, report, _ = extension.plan(stored, given, options, derived, bool(language))
    except VocabtoolError as error:
        error.args = (_with_advice_for_a_frame(str(error)),)
        raise
    report.notes = [_with_advice_for_a_frame(note) for note in report.notes]
    report.changed = len(change) > 0 or change.columns.names != stored.columns.names
    frame = cells.spliced(splice(stored, change))
    if interchange.speaks_arrow(base):
        return interchange.table_like(base, frames.frame_as_table(frame)), report
    return _indexed(frame, Stored(FRAME, FrameCells(frame), change.columns.settings)), report


def _with_advice_for_a_frame(message: str) -> str:
    """The methods that a message may advise need a file."""
    call = repr(Vocabulary(FRAME))
    if call not in message:
        return message
    advice = message.replace(call, "Vocabulary(path)")
    return f"{advice}, after saving the frame to a new file with to_parquet(path)."


def _as_series(words: Iterable[Any]) -> pd.Series:
    return word_list(words).to_pandas()[0]


def _choices(
    language: str | None, case_sensitive: bool, key: str | None, derived: Iterable[str]
) -> Settings:
    require_free_names(derived)
    return Settings(
        language=language, case_sensitive=case_sensitive, key_column=key, derived=list(derived)
    )


class _HeldFile:
    """Where the held rows go, if anywhere.

    They are written before the change and take their place after it. So a failure in writing
    either file leaves both as they were.
    """

    def __init__(self, path: PathLike | None, inputs: Sequence[PathLike]) -> None:
        self._path = path
        self._outputs = output.Outputs(for_people=True)
        if path is not None:
            output.require_table_name(path)
            output.refuse_overwriting(path, inputs)

    def prepare(self, sheets: list[Sheet]) -> None:
        if self._path is not None:
            output.add_sheets(self._outputs, Path(self._path), for_editors(self._path, sheets))

    def land_after(self, change: Callable[[], Report]) -> Report:
        """Run the change, whose plan calls `prepare`."""
        report = None
        try:
            with self._outputs:
                report = change()
        except VocabtoolError as error:
            if report is None or report.dry_run or not report.changed:
                raise
            # An error would say that nothing has landed.
            report.notes.append(f"{error} The change has landed, but the held rows are not there.")
            return report
        if self._path is not None:
            report.has_held_sheet = True
            report.notes += [*self._outputs.notes, f"The held rows are in {self._path}."]
        return report


def _unless_refused(change: Change, report: ExtendReport, strict: bool) -> Change | None:
    report.refused = strict and report.held > 0
    return None if report.refused else change


def _position(stored: Stored, word: str) -> int:
    (cells,) = word_list([word]).columns  # a Series would take longer than the look-up
    return stored.position_of(cells)


@lru_cache(maxsize=1)
def _loaded(path: Path, state: object) -> Stored:
    """`in` and `[]` are asked in loops, so the table is kept while the file stays the same."""
    return Store(path).load()


def _indexed(frame: pd.DataFrame, stored: Stored) -> pd.DataFrame:
    """`frame` has the rows and columns of `stored`."""
    name = stored.settings.key_column or "lower"
    if name not in stored.columns.names:
        return frame.set_index(word_keys(stored.words).rename(name))
    return frame.set_index(frame.columns[stored.columns.names.index(name)]).rename_axis(name)
