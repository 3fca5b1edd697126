"""`show`: finds entries by a word or by any text in them, or describes the vocabulary.

It parses a whole column only when the quicker ways have not found a word.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from vocabtool.errors import VocabtoolError, require_whole
from vocabtool.files import frames, lists
from vocabtool.interface import option
from vocabtool.spelling.index import Index
from vocabtool.spelling.typography import plain_spellings
from vocabtool.vocabulary.derive import DERIVED
from vocabtool.vocabulary.series import (
    clean_words,
    for_series,
    is_in,
    list_items,
    records,
    text_series,
    word_keys,
)
from vocabtool.vocabulary.storage.store import Store
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.suggestions import as_queries, suggestions
from vocabtool.vocabulary.terms import stored_terms
from vocabtool.vocabulary.upkeep.shown import Entry, Missing, Overview, ShowReport
from vocabtool.words import Terms, clean, key, tidy

MATCHES = 20  # that a search lists, by default
NEAREST = 5  # entries that are offered for a missing word
SHARE_OF_BEST = 0.7  # of the nearest one's score, which the others must reach
LISTED_AS = {"variants": "variant", "forms": "form", "misreadings": "misreading"}


def show(
    store: Store, words: pd.Series | None, search: str | None, limit: int | None
) -> ShowReport:
    require_whole("limit", limit, 1)
    vocabulary = store.load()
    report = ShowReport(vocabulary=vocabulary.place, search=search, columns=vocabulary.columns)
    if words is not None:
        _look_up(vocabulary, clean_words(words), report, store.folder / "cache")
    if search is not None:
        _search(vocabulary, str(search), limit or MATCHES, report)
    if words is None and search is None:
        report.overview = _overview(vocabulary, store)
    return report


def _look_up(vocabulary: Stored, words: pd.Series, report: ShowReport, cache: Path) -> None:
    queries = list(dict.fromkeys(words.tolist()))
    if "" in queries:
        raise VocabtoolError(f"{vocabulary.place}: a word to look for is blank. Type one.")
    found = _find(vocabulary, queries)
    rows = _rows(vocabulary, [position for _, some in found.values() for position in some])
    for query in queries:
        found_as, positions = found.get(query, ("", []))
        for position in positions:
            number, cells = rows[position]
            word = cells[vocabulary.word_column]
            how = _by_capitals(query, word, cells) if found_as == "word" else found_as
            report.entries.append(Entry(query, how, word, number, cells))

    is_rejected = vocabulary.has_rejected(vocabulary.keys_of(text_series(queries)))
    report.rejected = list(compress(queries, is_rejected))
    lost = [query for query in queries if query not in found]
    nearest = _nearest(vocabulary, [query for query in lost if query not in report.rejected], cache)
    report.missing = [Missing(query, nearest.get(query, [])) for query in lost]


def _find(vocabulary: Stored, queries: list[str]) -> dict[str, tuple[str, list[int]]]:
    """For each query, the first way that finds it, and the positions of all rows that it finds."""
    found: dict[str, tuple[str, list[int]]] = {}
    for found_as, spellings, wanted in _ways(vocabulary, text_series(queries)):
        hits = spellings[is_in(spellings, wanted)]
        positions = defaultdict(set)
        for position, spelling in zip(hits.index.tolist(), hits.tolist(), strict=True):
            positions[spelling].add(position)
        for query, spelling in zip(queries, wanted.tolist(), strict=True):
            if spelling in positions:
                found.setdefault(query, (found_as, sorted(positions[spelling])))
        if len(found) == len(queries):
            break
    return found


def _ways(vocabulary: Stored, queries: pd.Series) -> Iterator[tuple[str, pd.Series, pd.Series]]:
    """The strictest first: its name, the stored spellings by position, and the queries' own."""
    is_exact = vocabulary.settings.case_sensitive or vocabulary.settings.key_column
    lower_queries = word_keys(queries)
    lower_places = []
    for found_as, written in _places(vocabulary):
        lower = word_keys(written)
        lower_places.append((found_as, lower))
        if is_exact:
            yield found_as, clean_words(written), queries
        else:
            yield found_as, lower, lower_queries
    if is_exact:
        for found_as, lower in lower_places:
            yield found_as, lower, lower_queries
    plain = for_series(plain_spellings)
    for _, lower in lower_places:
        yield "plain spelling", plain(lower), plain(lower_queries)


def _places(vocabulary: Stored) -> Iterator[tuple[str, pd.Series]]:
    yield "word", vocabulary.words
    if not vocabulary.settings.key_column:
        for column, found_as in LISTED_AS.items():
            yield found_as, frames.as_series(*vocabulary.list_items(column))


def _by_capitals(query: str, word: str, cells: dict[str, str]) -> str:
    if query == clean(word):
        return "word"
    is_variant = query in lists.split_cell(cells.get("variants", ""))
    return "variant" if is_variant else "other capitals"


def _rows(vocabulary: Stored, positions: list[int]) -> dict[int, tuple[int, dict[str, str]]]:
    """By position: the row's number in the file, and its cells."""
    ascending = np.unique(np.array(positions, np.int64))
    numbers = vocabulary.cells.row_numbers(ascending).tolist()
    rows = zip(numbers, records(vocabulary.rows(ascending)), strict=True)
    return dict(zip(ascending.tolist(), rows, strict=True))


def _nearest(vocabulary: Stored, queries: list[str], cache: Path) -> dict[str, list[str]]:
    if not queries or not len(vocabulary):
        return {}
    if vocabulary.settings.key_column:
        terms = Terms.of(vocabulary.strings(vocabulary.word_column))
    else:
        terms = stored_terms(vocabulary)
    # Looking must not leave a folder beside a file that has none.
    index = Index(terms, cache if cache.parent.is_dir() else None)
    table = suggestions(index, index.usual_weights(), as_queries(queries), NEAREST)
    nearest: dict[str, list[str]] = {}
    best_scores: dict[str, float] = {}
    for row in table.to_pylist():
        best_score = best_scores.setdefault(row["query"], row["score"])
        if row["score"] >= SHARE_OF_BEST * best_score:
            nearest.setdefault(row["query"], []).append(row["word"])
    return nearest


def _search(vocabulary: Stored, search: str, limit: int, report: ShowReport) -> None:
    text = tidy(search)
    if not text or re.search("[\ud800-\udfff]", text):
        raise VocabtoolError(f"{option('search')} has no readable text. Type what to look for.")
    columns = vocabulary.columns
    # `lower`, `length` and `trigrams` say nothing that the word does not.
    names = [name for name in columns.names if name in columns.editable or name not in DERIVED]
    has_part = np.zeros(len(vocabulary), bool)
    has_whole = np.zeros(len(vocabulary), bool)
    for name in names:
        cells = vocabulary.column(name)
        hits = cells[cells.str.contains(text, case=False, regex=False)]
        has_part[hits.index] = True
        items = list_items(hits)
        has_whole[items.index[word_keys(items) == key(text)]] = True

    # `bay` is to find its entry before all those with `baying`.
    best_first = np.r_[np.flatnonzero(has_whole), np.flatnonzero(has_part & ~has_whole)]
    report.matches = len(best_first)
    positions = best_first[:limit].tolist()
    shown = _rows(vocabulary, positions)
    for position in positions:
        number, row = shown[position]
        report.entries.append(Entry(text, "search", row[vocabulary.word_column], number, row))


def _overview(vocabulary: Stored, store: Store) -> Overview:
    names = vocabulary.columns.names
    last = next(store.history().records(), None)
    return Overview(
        entries=len(vocabulary),
        filled={name: int((vocabulary.column(name) != "").sum()) for name in names},
        rejected=len(vocabulary.rejected),
        settings=vocabulary.settings.to_json(),
        last_change=last.describe() if last else None,
        last_change_time=last.time if last else None,
    )
