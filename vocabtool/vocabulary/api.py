"""`Vocabulary` and `extend_frame`: one call for each command."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from vocabtool import progress
from vocabtool.errors import VocabtoolError
from vocabtool.files import output
from vocabtool.files.formats.detect import Format, PathLike, named_format
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.frames import as_frame
from vocabtool.files.tables import Table
from vocabtool.interface import shell_words
from vocabtool.native.threads import import_meanwhile
from vocabtool.vocabulary import check, export, extend, foreign, log, merge, remove, sources, undo
from vocabtool.vocabulary.admit import Known, admit
from vocabtool.vocabulary.cells_typed import FrameCells
from vocabtool.vocabulary.change import Change, Edits
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.derive import UserFunctions
from vocabtool.vocabulary.incoming import Incoming, gather
from vocabtool.vocabulary.reports import ExtendReport, MergeReport
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.sources import Importing, word_list
from vocabtool.vocabulary.store import Store
from vocabtool.words import keys

if TYPE_CHECKING:
    import pandas as pd

Derived: TypeAlias = Mapping[str, Callable[["pd.Series"], Any]]


class Vocabulary:
    """A vocabulary file. Each call reads it afresh, and one that changes it writes it at once.

    `language`, `case_sensitive`, `key` and the names in `derived` are remembered by the next `extend`.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        language: str | None = None,
        case_sensitive: bool = False,
        key: str | None = None,
        derived: Derived | None = None,
    ) -> None:
        self.path = Path(path)
        self._choices = {
            "language": language,
            "case_sensitive": case_sensitive,
            "key": key,
            "derived": derived,
        }

    def __repr__(self) -> str:
        return f"Vocabulary({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    def __len__(self) -> int:
        return len(self.load())

    def __bool__(self) -> bool:
        return True

    def __contains__(self, word: str) -> bool:
        contents = _loaded(Store(self.path).real, Store(self.path).state())
        return bool(contents.find(contents.settings.identities(word_list([word])))[0] >= 0)

    def load(self, *, create: bool = False, **choices: Any) -> Contents:
        """The table as the other modules work with it."""
        with progress.task("Reading the vocabulary"):
            return Store(self.path).load(
                partial(Settings.chosen, **self._chosen(choices)), create=create
            )

    def _chosen(self, choices: dict[str, Any]) -> dict[str, Any]:
        return self._choices | {name: value for name, value in choices.items() if value}

    def to_pandas(self) -> "pd.DataFrame":
        """Indexed by `lower`, or by the key column. Lists are lists, `length` is a number, and the rest is text."""
        contents = self.load()
        rows = contents.rows()
        return _indexed(as_frame(export.typed_columns(contents, rows)), contents)

    def extend(
        self,
        *inputs: Any,
        column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        rename: Mapping[str, str] | None = None,
        ignore: Sequence[str] = (),
        set: Mapping[str, str] | None = None,
        add_columns: bool = False,
        on_conflict: str = "hold",
        allow_rejected: bool = False,
        language: str | None = None,
        case_sensitive: bool = False,
        key: str | None = None,
        derived: Derived | None = None,
        held: PathLike | None = None,
        strict: bool = False,
        dry_run: bool = False,
    ) -> ExtendReport:
        """Add the rows of paths, DataFrames and lists of words, as one change. The file is created if need be."""
        options = Importing.of(
            column=column,
            sheet=sheet,
            encoding=encoding,
            rename=rename,
            ignore=ignore,
            set=set,
            add_columns=add_columns,
            on_conflict=on_conflict,
            allow_rejected=allow_rejected,
        )
        choices = self._chosen(
            {"language": language, "case_sensitive": case_sensitive, "key": key, "derived": derived}
        )
        given = sources.flattened(inputs)
        files = [path for path in given if isinstance(path, Path)]
        self._require_held_sheet(held, files)
        tables: list[list[Table]] = []  # read once, even if another writer makes us plan again

        def plan(contents: Contents) -> tuple[Change | None, ExtendReport]:
            tables[:] = tables or [sources.read_input(one, contents, options) for one in given]
            sets_language = (
                bool(choices["language"])
                and contents.settings.language != Settings.load(store.folder).language
            )
            change, incoming = _extension(
                contents, tables, options, choices["derived"], sets_language
            )
            report = ExtendReport(**incoming.counts())
            return _settled(
                change, report, held, map(incoming.held_sheet, [report.held_rows]), strict
            ), report

        store = Store(self.path)
        import_meanwhile("pandas")
        return store.change(
            "extend", [*map(str, files)], partial(self.load, create=True, **choices), plan, dry_run
        )

    def merge(
        self,
        path: PathLike,
        *,
        remove_missing: bool = False,
        rename: Mapping[str, str] | None = None,
        ignore: Sequence[str] = (),
        add_columns: bool = False,
        on_conflict: str = "hold",
        allow_rejected: bool = False,
        held: PathLike | None = None,
        strict: bool = False,
        dry_run: bool = False,
    ) -> MergeReport:
        """Take back an edited export. With `on_conflict="replace"`, the sheet wins a cell that both sides changed."""
        options = Importing.of(
            rename=rename,
            ignore=ignore,
            add_columns=add_columns,
            on_conflict=on_conflict,
            allow_rejected=allow_rejected,
        )
        self._require_held_sheet(held, [path])
        if held is not None and named_format(Path(held)) is not Format.WORKBOOK:
            raise VocabtoolError(
                f"{held}: these held rows are to be merged again. End the name in .ods or .xlsx."
            )

        def plan(contents: Contents) -> tuple[Change | None, MergeReport]:
            contents.require_words("merge")
            tables = sources.read_input(Path(path), contents, options)
            exported = export.Exported.among(tables)
            if exported is None or not (
                exported.is_named_for(contents) or exported.shares_words_with(contents)
            ):
                cause = (
                    f"is an export of {exported.vocabulary}"
                    if exported
                    else "lacks the hidden sheet of an export"
                )
                command = shell_words("vocabtool", "extend", self.path, path)
                raise VocabtoolError(
                    f"{path}: it {cause}, so it cannot be merged. Add its words with: {command}"
                )
            incoming = _gathered(
                contents, [[table for table in tables if table is not exported.table]], options
            )
            change, report, sheets = merge.plan(
                contents, incoming, exported, options, remove_missing
            )
            return _settled(change, report, held, sheets, strict), report

        return Store(self.path).change("merge", [str(path)], self.load, plan, dry_run)

    def _require_held_sheet(self, held: PathLike | None, files: Sequence[PathLike]) -> None:
        if held is not None:
            output.refuse_overwriting(held, [self.path, *files])
            output.require_table_name(held)

    def remove(self, *words: str | Iterable[str], dry_run: bool = False) -> remove.RemoveReport:
        """Take words out, and remember them as rejected."""
        return Store(self.path).change(
            "remove", [], self.load, partial(remove.plan, words=word_list(words)), dry_run
        )

    def check(
        self, *, fix: bool = False, language: str | None = None, dry_run: bool = False
    ) -> check.CheckReport:
        """Find what is wrong. With `fix`, repair what needs no judgement."""
        return Store(self.path).change(
            "check",
            [],
            partial(self.load, language=language),
            partial(check.plan, fix=fix),
            dry_run,
        )

    def undo(self, *, dry_run: bool = False) -> undo.UndoReport:
        """Take the last change back. Each further call goes one change further."""
        store = Store(self.path)
        store.require_history()
        undo.last_change(store)
        return store.change("undo", [], store.load, partial(undo.plan, store), dry_run)

    def log(self, word: str | None = None) -> log.LogReport:
        """The changes, or those to one word, the latest first."""
        store = Store(self.path)
        store.require_history()
        return log.read(store.journal, str(self.path), word and word_list([word])[0].as_py())

    def export(self, path: PathLike) -> export.ExportReport:
        """Write the vocabulary in the format that the ending names."""
        output.refuse_overwriting(path, [self.path])
        with progress.task("Exporting"):
            contents, notes = self.load(), list[str]()
            if named_format(Path(path)) is Format.WORKBOOK:
                keep_unapplied(path, self.merge, notes)
            return replace(export.export(contents, Path(path)), notes=notes)

    def suggest(self, *words: str | Iterable[str], top: int = 5) -> "pd.DataFrame":
        """The nearest entries to each word, as rows of query, rank, word and score."""
        from vocabtool.vocabulary.suggest import suggest

        return suggest(self, words, top=top).to_pandas()


@lru_cache(maxsize=1)
def _loaded(path: Path, state: object) -> Contents:
    """`in` is asked in loops."""
    return Store(path).load()


def extend_frame(
    base: "pd.DataFrame",
    *inputs: Any,
    column: str | None = None,
    rename: Mapping[str, str] | None = None,
    ignore: Sequence[str] = (),
    set: Mapping[str, str] | None = None,
    add_columns: bool = False,
    on_conflict: str = "hold",
    language: str | None = None,
    case_sensitive: bool = False,
    key: str | None = None,
    derived: Derived | None = None,
) -> tuple["pd.DataFrame", ExtendReport]:
    """`Vocabulary.extend` without a file: a new frame, indexed by its key, and the report. `base` is left as it is."""
    if not hasattr(base, "columns"):
        raise VocabtoolError(
            "extend_frame extends a DataFrame. For a file, use Vocabulary(path).extend."
        )
    options = Importing.of(
        column=column,
        rename=rename,
        ignore=ignore,
        set=set,
        add_columns=add_columns,
        on_conflict=on_conflict,
    )
    cells = FrameCells(base)
    contents = Contents(
        "the frame", cells, Settings().chosen(language, case_sensitive, key, derived)
    )
    tables = [sources.read_input(given, contents, options) for given in sources.flattened(inputs)]
    change, incoming = _extension(contents, tables, options, derived, bool(language))
    frame = cells.spliced(contents.layout(change))
    changed = bool(len(change)) or change.columns != contents.columns
    return _indexed(frame, Contents("", FrameCells(frame), change.settings)), ExtendReport(
        **incoming.counts(), changed=changed
    )


def _extension(
    contents: Contents,
    inputs: list[list[Table]],
    options: Importing,
    derived: Derived | None,
    sets_language: bool,
) -> tuple[Change, Incoming]:
    for tables in inputs:
        exported = (
            export.Exported.among(tables) if options.sheet is None and len(contents) else None
        )
        if exported and exported.is_named_for(contents) and exported.shares_words_with(contents):
            command = shell_words("vocabtool", "merge", contents.place, tables[0].file)
            raise VocabtoolError(
                f"{tables[0].file}: it is an export of this vocabulary. Take it back with: {command}"
            )
    if contents.settings.key and {"lower", "word", "trigrams"} <= {*contents.columns}:
        raise VocabtoolError(
            f"{contents.place}: it is a vocabulary of words, and --key is for other tables."
        )
    if contents.settings.case_sensitive and contents.word == "lower":
        raise VocabtoolError(
            f'{contents.place}: a case-sensitive vocabulary needs a column "word". Add one first.'
        )
    if sets_language:
        foreign.require_our_stems(contents)
    with progress.task("Extending"):
        incoming = _gathered(contents, inputs, options)
        admitted, functions = (
            admit(incoming, Known(contents, Edits()), options.allow_rejected),
            UserFunctions(derived or {}),
        )
        return extend.plan(
            contents,
            incoming,
            admitted,
            replace_conflicts=options.on_conflict == "replace",
            functions=functions,
            fill_stems=sets_language,
        ), incoming


def _gathered(contents: Contents, inputs: list[list[Table]], options: Importing) -> Incoming:
    notes: list[str] = []
    chosen = [
        source
        for tables in inputs
        for source in sources.choose_sources(tables, contents, options, notes)
    ]
    return gather(chosen, contents, options, notes)


def _settled(
    change: Change,
    report: ExtendReport,
    held: PathLike | None,
    sheets: Iterable[Sheet],
    strict: bool,
) -> Change | None:
    """The held rows are written first, so that a failure there leaves the vocabulary as it was."""
    if held is not None:
        output.write_sheet(Path(held), *sheets)
        report.notes.append(f"The held rows are in {held}.")
    report.refused = strict and report.held > 0
    return None if report.refused else change


def keep_unapplied(path: PathLike, apply: Callable[..., ExtendReport], notes: list[str]) -> None:
    """Before a sheet is written over: if it holds an editor's work that has not landed, keep a copy."""
    has_work = False
    with suppress(VocabtoolError):  # it is some other file
        has_work = Path(path).is_file() and apply(path, dry_run=True, add_columns=True).changed
    if has_work:
        notes.append(
            f"{path} held work that is not in the vocabulary. It is kept as {output.copy_aside(Path(path))}."
        )


def _indexed(frame: "pd.DataFrame", contents: Contents) -> "pd.DataFrame":
    name = contents.settings.key or "lower"
    if name in contents.columns:
        return frame.set_index(frame.columns[contents.columns.index(name)]).rename_axis(name)
    lower = as_frame({name: keys(contents.words)})[name]
    return frame.set_index(lower)
