"""The rows of the review sheet: the missing words, their evidence, and what each is worth.

A term here is its number in the corpus's statistics, and a spelling is one way to write it.
"""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.corpus.contexts import contexts_of
from vocabtool.corpus.texts import Texts
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64
from vocabtool.spelling.damage import CHARACTERS, MOST_WORD_LENGTH
from vocabtool.spelling.decisions import propose
from vocabtool.spelling.index import Index
from vocabtool.spelling.learning import learn
from vocabtool.tfidf.count import Tokens
from vocabtool.tfidf.scores import Bags, Scores
from vocabtool.vocabulary.columns import DECISION, NEAREST
from vocabtool.words import cleaned

SURE = 0.7  # the least confidence of a decision that is filled in
LEAST_GAIN = 0.05  # of a token that is no word: rejecting it only shortens the next sheet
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
) -> tuple[pa.Table, I64]:
    """The rows of the missing terms whose decision gains most tokens, and those terms."""
    tokens = scores.tokens
    statistics = tokens.statistics
    spelling_counts = tokens.spelling_counts()
    habits = learn(index, tokens.spellings, spelling_counts)

    # Proposals are slow to find, so only a shortlist gets them.
    by_count = np.lexsort((-statistics.df[missing], -statistics.count[missing]))
    terms = missing[by_count[: 2 * limit]]
    counts = statistics.count[terms]
    spellings = _commonest_spellings(tokens, spelling_counts, terms)
    written = arrays.pick(tokens.spellings, spellings)
    words = cleaned(written)
    proposals = propose(words, counts, habits)

    gains = counts * proposals.is_word.round(1).clip(min=LEAST_GAIN)
    rows = np.argsort(-gains, kind="stable")[:limit]
    evidence = _evidence(scores, terms[rows], spellings[rows])
    listed = arrays.pick(written, rows).to_pylist()
    contexts = contexts_of(texts, scores.model.lookup, listed, evidence.first_texts)
    is_sure = (proposals.confidence[rows] >= SURE) & decide
    confidence = arrays.to_arrow(proposals.confidence[rows].round(2))
    columns = {
        "word": arrays.pick(words, rows),
        DECISION: arrays.choose(is_sure, arrays.pick(proposals.decision, rows), ""),
        CONFIDENCE: pc.if_else(
            arrays.to_arrow(is_sure), confidence, pa.nulls(len(rows), "float64")
        ),
        "vocabtool hint": arrays.pick(proposals.hint, rows),
        NEAREST: arrays.pick(proposals.nearest, rows),
        "vocabtool context": contexts,
        "vocabtool count": counts[rows],
        "vocabtool df": statistics.df[terms[rows]],
        "vocabtool score": evidence.best_scores.round(2),
    }
    if not decide:
        del columns[CONFIDENCE]
    return arrays.table(**columns), terms[rows]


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
