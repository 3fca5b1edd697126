"""The review sheet: the words of a corpus that the vocabulary lacks, the most worthwhile first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.corpus import commands
from vocabtool.corpus.hints import Hints, Nearest
from vocabtool.corpus.reports import CorpusReport, facts
from vocabtool.corpus.texts import Texts
from vocabtool.errors import VocabtoolError, counted, require_whole
from vocabtool.files import output as outputs
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.frames import table_as_frame
from vocabtool.interface import shell_words
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Strings
from vocabtool.reports import NOT_JSON, percent
from vocabtool.spelling.damage import CHARACTERS, MOST_WORD_LENGTH
from vocabtool.spelling.index import Index
from vocabtool.tfidf.model import at
from vocabtool.tfidf.scores import Bags, Scores
from vocabtool.vocabulary.api import Vocabulary, keep_unapplied
from vocabtool.vocabulary.columns import DECISION, DECISIONS, NEAREST
from vocabtool.vocabulary.terms import cache_folder, is_table_file
from vocabtool.words import cleaned

if TYPE_CHECKING:
    import pandas as pd

CANDIDATES = 100  # for the nearest entry: enough where one is near, and most words here have none
CONTEXT = 45  # characters on each side
# What a row is worth beside its frequency. A word made of known ones is nearly always one to add.
WEIGHTS = {"compound": 12.0, "inflection": 4.0, "likely": 2.0, "": 1.0}
LIKE_CODE = r"[\d_]|\p{Ll}\p{Lu}"


@dataclass(repr=False, kw_only=True)
class ScanReport(CorpusReport):
    missing: int  # distinct words that could be listed
    rows: int
    coverage_if_accepted: float
    table: pa.Table = field(metadata=NOT_JSON)

    def to_pandas(self) -> "pd.DataFrame":
        """The sheet. Fill in its decisions, and `extend` takes it."""
        return table_as_frame(self.table)

    def results(self) -> list[str]:
        return [
            f"{counted(self.missing, 'word is', 'words are')} missing; the sheet lists {self.rows:,}. "
            f"With all of those accepted, coverage would be {percent(self.coverage_if_accepted)}."
        ]

    def _repr_html_(self) -> str:
        return super()._repr_html_() + self.to_pandas().head(20).to_html(classes="tex2jax_ignore")


def scan(
    corpus: Any,
    vocabulary: Any,
    output: PathLike | None = None,
    *,
    limit: int = 2000,
    **options: Any,
) -> ScanReport:
    """List the words that the vocabulary lacks and has not rejected. The corpus is files, or texts from Python."""
    require_whole("limit", limit, 1)
    if vocabulary is None:
        raise VocabtoolError("scan compares a corpus with a vocabulary. Name one with --vocab.")
    if output is not None:
        outputs.require_table_name(output)
    corpus = list(corpus) if isinstance(corpus, Iterator) else corpus  # it is read twice
    with commands.opened(
        corpus, [output], options | {"vocabulary": vocabulary, "unknown": "score"}
    ) as (tfidf, texts):
        scores = tfidf.fit(texts).read(None).scores(tfidf.model)
        missing = _missing(scores)
        table, listed = _sheet(
            scores, texts, missing, limit, Index(tfidf.lookup.vocabulary, cache_folder(vocabulary))
        )
        common, statistics = facts(tfidf.model, texts), texts.statistics
    gain = int(statistics.count[listed].sum()) / max(statistics.tokens, 1)
    report = ScanReport(
        **common,
        missing=len(missing),
        rows=len(table),
        coverage_if_accepted=min(common["coverage"] + gain, 1),
        table=table,
    )
    if output is not None:
        is_extendable = is_table_file(vocabulary) and Path(output) != outputs.STANDARD_STREAM
        if is_extendable:
            keep_unapplied(output, Vocabulary(vocabulary).extend, report.notes)
            command = shell_words("vocabtool", "extend", Path(vocabulary), output)
            report.notes.append(
                f"Choose add, reject or misreading in the sheet, then run: {command}"
            )
        outputs.write_sheet(Path(output), Sheet("review", table, choices={DECISION: DECISIONS}))
    return report


def _missing(scores: Scores) -> I64:
    """Terms. A number is not a word, and neither is what `extend` would hold."""
    candidates = np.flatnonzero(scores.verdicts.scored & ~scores.verdicts.known)
    terms = arrays.pick(scores.terms, candidates)
    is_word = arrays.matches(terms, r"\pL") & (arrays.sizes(terms) <= MOST_WORD_LENGTH)
    is_word &= ~arrays.matches(terms, "|".join(CHARACTERS))
    return candidates[
        is_word
        & ~arrays.among(terms, scores.model.lookup.keys(scores.model.lookup.vocabulary.rejected))
    ]


def _sheet(
    scores: Scores, texts: Texts, missing: I64, limit: int, index: Index
) -> tuple[pa.Table, I64]:
    statistics, lookup = scores.tokens.statistics, scores.model.lookup
    worth = _worth_by_frequency(scores, missing)
    shortlist = np.argsort(-worth, kind="stable")[: max(3 * limit, 6000)]
    terms, worth = missing[shortlist], worth[shortlist]
    best, forms, first_texts = _evidence(scores, terms)
    written = arrays.pick(scores.tokens.forms, forms)
    words, counts = cleaned(written), statistics.count[terms]

    rows, costs = (values[:, 0] for values in index.nearest(words, 1, CANDIDATES))
    nearest, nearest_keys = (
        arrays.pick(arrays.concat([cells, arrays.strings([""])]), rows % (len(cells) + 1))
        for cells in (lookup.vocabulary.words, lookup.entry_keys)
    )
    their_counts = at(statistics.count, statistics.index.find(nearest_keys))
    keys = arrays.pick(scores.terms, terms).to_pylist()
    evidence = map(
        Nearest,
        nearest.to_pylist(),
        np.where(rows >= 0, costs, np.inf).tolist(),
        their_counts.tolist(),
    )
    hints = list(map(Hints(scores.model, keys).of, keys, counts.tolist(), evidence))

    worth *= np.array([WEIGHTS[re.split("[ :]", hint)[0]] for hint in hints]) * np.where(
        arrays.matches(words, LIKE_CODE), 0.1, 1
    )
    order = np.argsort(-worth, kind="stable")[:limit]
    columns = {
        "word": words,
        DECISION: arrays.repeated("", len(terms)),
        "vocabtool hint": arrays.strings(hints),
        NEAREST: nearest,
        "vocabtool count": counts,
        "vocabtool df": statistics.df[terms],
        "vocabtool score": best.round(2),
    }
    contexts = _contexts(texts, arrays.pick(written, order).to_pylist(), first_texts[order])
    return arrays.pick(arrays.table(**columns), order).add_column(
        4, "vocabtool context", contexts
    ), terms[order]


def _worth_by_frequency(scores: Scores, terms: I64) -> F64:
    """A word in many texts is worth more than one that fills a single text, and a long one more than a short one."""
    count, df = scores.tokens.statistics.count[terms], scores.tokens.statistics.df[terms]
    is_boilerplate = (df > 20) & (
        count < 1.1 * df
    )  # once in each of many texts, like a translator's name
    letters = arrays.to_numpy(pc.utf8_length(arrays.pick(scores.terms, terms)))
    return (
        count**0.3 * df**0.7 * np.where(is_boilerplate, 0.15, 1) * (letters.clip(max=10) / 10) ** 2
    )


def _evidence(scores: Scores, terms: I64) -> tuple[F64, I64, I64]:
    """For each term: its best score, its commonest form, and the first text with that form."""
    place = np.full(len(scores.terms) + 1, -1, np.int32)
    place[terms] = np.arange(len(terms))
    is_wanted = place[scores.tokens.term_of_form] >= 0
    best, forms = np.full(len(terms), -np.inf), np.flatnonzero(is_wanted)
    counts, first = np.zeros(len(forms), np.int64), np.full(len(forms), np.iinfo(np.int64).max)

    def collect(bags: Bags) -> tuple[Any, ...]:
        items, tokens = (
            np.flatnonzero(place.take(bags.terms) >= 0),
            np.flatnonzero(is_wanted.take(bags.block.forms)),
        )
        in_texts = bags.block.first_text + np.searchsorted(bags.block.offsets, tokens, "right") - 1
        return (
            place[bags.terms[items]],
            bags.scores[items],
            np.searchsorted(forms, bags.block.forms[tokens]),
            in_texts,
        )

    for places, values, found, in_texts in scores.map(collect, "Collecting evidence"):
        np.maximum.at(best, places, values)
        np.add.at(counts, found, 1)
        np.minimum.at(first, found, in_texts)
    owners = place[scores.tokens.term_of_form[forms]]
    order = np.lexsort((-counts, owners))
    commonest = order[np.unique(owners[order], return_index=True)[1]]
    return best, forms[commonest], first[commonest]


def _contexts(texts: Texts, words: list[str], positions: I64) -> Strings:
    contexts, first, order = [""] * len(words), 0, np.argsort(positions)
    for block in texts.blocks() if words else ():
        low, high = np.searchsorted(positions[order], [first, first + len(block)])
        read = (-1, "")
        for row in order[low:high].tolist():
            if read[0] != positions[row]:
                text = block[int(positions[row] - first)].as_py()
                read = positions[row], text if isinstance(text, str) else " ".join(text)
            contexts[row] = _around(read[1], words[row])
        first += len(block)
        if high == len(words):
            break
    return arrays.strings(contexts)


def _around(text: str, word: str) -> str:
    start = first = text.find(word)
    while start >= 0 and (
        text[start - 1 : start].isalnum()
        or text[start + len(word) : start + len(word) + 1].isalnum()
    ):
        start = text.find(word, start + 1)
    start = start if start >= 0 else max(first, 0)
    left, right = max(start - CONTEXT, 0), start + len(word) + CONTEXT
    before, after = text[left:start], text[start + len(word) : right]
    before = "… " + before.split(" ", 1)[-1] if left else before
    after = after.rsplit(" ", 1)[0] + " …" if text[right : right + 2].strip() else after
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+", " ", before + word + after).strip()
