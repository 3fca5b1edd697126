"""The rows of the review sheet: the missing words, their evidence, and what each is worth.

A term here is its number in the corpus's statistics, and a spelling is one way to write it.
"""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.corpus.broken_words import BrokenWords, find_broken_words
from vocabtool.corpus.contexts import contexts_of
from vocabtool.corpus.texts import Texts
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64
from vocabtool.spelling.damage import CHARACTERS, MOST_WORD_LENGTH
from vocabtool.spelling.decisions import MISREADING_HINT, propose
from vocabtool.spelling.explanations import Habits
from vocabtool.spelling.index import Index
from vocabtool.spelling.learning import learn
from vocabtool.tfidf.count import Tokens
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.scores import Bags, Scores
from vocabtool.vocabulary.columns import DECISION, NEAREST
from vocabtool.words import cleaned

SURE = 0.7  # the least confidence of a decision that is filled in
LEAST_GAIN = 0.05  # of a token that is no word: rejecting it only shortens the next sheet
# Broken words are looked for up to so many tokens for each row. Nearly each occurs once, so in a
# larger corpus it would not make the sheet.
TOKENS_PER_ROW = 100
CONFIDENCE = "vocabtool confidence"
COLUMN_NOTES = {
    "word": "A word of the corpus that the vocabulary lacks. The rows that gain most come first.",
    DECISION: (
        "add: it becomes an entry.\n"
        f"form: it counts as the entry in {NEAREST}, and stays as written.\n"
        "misreading: it counts as that entry, and is corrected in shortened texts.\n"
        "reject: it is never listed again.\n"
        "Blank: it is listed again next time."
    ),
    CONFIDENCE: "The estimated chance that the decision which was filled in is right.",
    "vocabtool hint": "What the word looks like. It is a guess.",
    NEAREST: "The entry for the decisions form and misreading. You can type another.",
    "vocabtool context": "A place in the corpus, with the word in the middle.",
    "vocabtool count": "How often the corpus has the word.",
    "vocabtool df": "How many texts have it.",
    "vocabtool score": "The most that it says about any one text, as a TF-IDF score.",
}


class Review(NamedTuple):
    table: pa.Table
    missing_words: int  # that could be listed; a broken word is one, and its halves are none
    listed_tokens: int  # of the missing terms


class Evidence(NamedTuple):
    """A value for each of some terms."""

    best_scores: F64
    first_texts: I64  # with its commonest spelling


def missing_terms(scores: Scores) -> I64:
    """The scored terms that are no entry, were not rejected, and could be added."""
    lookup = scores.model.lookup
    unknown = np.flatnonzero(scores.verdicts.scored & ~scores.verdicts.known)
    keys = arrays.pick(scores.terms, unknown)
    has_letter = arrays.matches(keys, r"\pL")
    # `extend` would hold these two kinds.
    is_too_long = arrays.sizes(keys) > MOST_WORD_LENGTH
    is_damaged = arrays.matches(keys, "|".join(CHARACTERS))
    is_rejected = lookup.are_rejected(keys)
    return unknown[has_letter & ~is_too_long & ~is_damaged & ~is_rejected]


def review_table(
    scores: Scores, texts: Texts, missing: I64, index: Index, limit: int, decide: bool
) -> Review:
    """The rows whose decision gains most."""
    tokens = scores.tokens
    spelling_counts = tokens.spelling_counts()
    habits = learn(index, tokens.spellings, spelling_counts)

    broken_rows = []
    counts = tokens.statistics.count  # of the tokens that are not half of a broken word
    is_small = tokens.statistics.tokens <= TOKENS_PER_ROW * limit
    if is_small and scores.model.lookup.tokenizer == "words":
        broken = find_broken_words(texts, scores.model, habits)
        halves = _terms_of_halves(broken, scores)
        is_missing = np.isin(halves, missing)
        broken_rows.append(_rows_of_broken_words(broken, is_missing.sum(axis=0)))
        in_pairs = np.broadcast_to(broken.counts, halves.shape)
        counts = counts.copy()
        np.subtract.at(counts, halves[is_missing], in_pairs[is_missing])

    # Proposals are slow to find, so only a shortlist gets them.
    missing = missing[counts[missing] > 0]
    terms = missing[np.lexsort((-tokens.statistics.df[missing], -counts[missing]))[: 2 * limit]]
    spellings = _commonest_spellings(tokens, spelling_counts, terms)
    term_rows = _rows_of_terms(scores, terms, spellings, counts[terms], habits)

    rows = pa.concat_tables([term_rows, *broken_rows])
    rows = arrays.pick(rows, np.argsort(-_numbers(rows["gain"]), kind="stable")[:limit])
    return Review(
        table=_sheet(rows, texts, scores.model.lookup, decide),
        missing_words=len(missing) + sum(map(len, broken_rows)),
        listed_tokens=int(_numbers(rows["missing"]).sum()),
    )


def _rows_of_terms(
    scores: Scores, terms: I64, spellings: I64, counts: I64, habits: Habits
) -> pa.Table:
    written = arrays.pick(scores.tokens.spellings, spellings)
    proposals = propose(cleaned(written), counts, habits)
    evidence = _evidence(scores, terms, spellings)
    return arrays.table(
        written=written,
        decision=proposals.decision,
        confidence=proposals.confidence,
        hint=proposals.hint,
        nearest=proposals.nearest,
        text=evidence.first_texts,
        count=scores.tokens.statistics.count[terms],
        df=scores.tokens.statistics.df[terms],
        score=evidence.best_scores,
        missing=counts,
        gain=counts * proposals.is_word.round(1).clip(min=LEAST_GAIN),
    )


def _terms_of_halves(broken: BrokenWords, scores: Scores) -> I32:
    """[2, pairs]: the first halves, and the second."""
    lookup = scores.model.lookup
    keys = lookup.plain(lookup.keys(arrays.concat([broken.first, broken.second])))
    return scores.tokens.statistics.index.find(keys).reshape(2, len(broken.counts))


def _rows_of_broken_words(broken: BrokenWords, missing_halves: I64) -> pa.Table:
    return arrays.table(
        written=arrays.join([broken.first, broken.second], " "),
        decision=arrays.repeated("misreading", len(broken.counts)),
        confidence=broken.chances,
        hint=arrays.join([MISREADING_HINT, broken.entries]),
        nearest=broken.entries,
        text=broken.first_texts,
        count=broken.counts,
        df=broken.df,
        score=np.zeros(len(broken.counts)),
        missing=broken.counts * missing_halves,
        gain=broken.counts * broken.chances.round(1),
    )


def _sheet(rows: pa.Table, texts: Texts, lookup: Lookup, decide: bool) -> pa.Table:
    written = rows["written"].combine_chunks()
    confidence = _numbers(rows["confidence"])
    is_sure = (confidence >= SURE) & decide
    blanks = pa.nulls(len(rows), "float64")
    columns = {
        "word": cleaned(written),
        DECISION: arrays.choose(is_sure, rows["decision"].combine_chunks(), ""),
        CONFIDENCE: pc.if_else(
            arrays.to_arrow(is_sure), arrays.to_arrow(confidence.round(2)), blanks
        ),
        "vocabtool hint": rows["hint"].combine_chunks(),
        NEAREST: rows["nearest"].combine_chunks(),
        "vocabtool context": contexts_of(
            texts, lookup, written.to_pylist(), _numbers(rows["text"])
        ),
        "vocabtool count": _numbers(rows["count"]),
        "vocabtool df": _numbers(rows["df"]),
        "vocabtool score": _numbers(rows["score"]).round(2),
    }
    if not decide:
        del columns[CONFIDENCE]
    return arrays.table(**columns)


def _numbers(column: pa.ChunkedArray) -> Any:
    return arrays.to_numpy(column.combine_chunks())


def _places(wanted: I64, count: int) -> I32:
    """Each number's place among the wanted, or -1. One more answers for the number -1."""
    places = np.full(count + 1, -1, np.int32)
    places[wanted] = np.arange(len(wanted))
    return places


def _commonest_spellings(tokens: Tokens, spelling_counts: I64, terms: I64) -> I64:
    owners = _places(terms, len(tokens.statistics.terms))[tokens.term_of_spelling]
    spellings = np.flatnonzero(owners >= 0)
    # Sorted by term and then by falling count, each term's first spelling is its commonest.
    spellings = spellings[np.lexsort((-spelling_counts[spellings], owners[spellings]))]
    _, firsts = np.unique(owners[spellings], return_index=True)
    return spellings[firsts]


def _evidence(scores: Scores, terms: I64, spellings: I64) -> Evidence:
    place_of_term = _places(terms, len(scores.terms))
    place_of_spelling = _places(spellings, len(scores.tokens.spellings))

    def collect(bags: Bags) -> tuple[Any, ...]:
        block = bags.block
        term_places = place_of_term.take(bags.terms)
        items = np.flatnonzero(term_places >= 0)
        spelling_places = place_of_spelling.take(block.spellings)
        tokens = np.flatnonzero(spelling_places >= 0)
        texts = block.first_text + np.searchsorted(block.offsets, tokens, "right") - 1
        return term_places[items], bags.scores[items], spelling_places[tokens], texts

    best_scores = np.full(len(terms), -np.inf)
    first_texts = np.full(len(terms), np.iinfo(np.int64).max)
    for term_places, values, spelling_places, texts in scores.map(collect, "Collecting evidence"):
        np.maximum.at(best_scores, term_places, values)
        np.minimum.at(first_texts, spelling_places, texts)
    return Evidence(best_scores, first_texts)
