"""The rows of the review sheet: the missing words, their evidence, and what each is worth.

A term here is its number in the corpus's statistics, and a form is one way in which it is written.
"""

import re
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.corpus.hints import Hints, Nearest
from vocabtool.corpus.texts import Texts
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Strings
from vocabtool.spelling.damage import CHARACTERS, MOST_WORD_LENGTH
from vocabtool.spelling.index import Index
from vocabtool.tfidf.model import Model, at
from vocabtool.tfidf.scores import Bags, Scores
from vocabtool.vocabulary.columns import DECISION, NEAREST
from vocabtool.words import cleaned

CANDIDATES = 100  # for the nearest entry: enough where one is near, and most words here have none
CONTEXT = 45  # characters on each side
SHORTEST_SHORTLIST = 6000
# What a row is worth beside its frequency, by the first word of its hint. A word that is made of
# known ones is nearly always one to add.
HINT_WEIGHTS = {"compound": 12.0, "inflection": 4.0, "likely": 2.0, "": 1.0}
LIKE_CODE = r"[\d_]|\p{Ll}\p{Lu}"
BLANKS_AND_CONTROLS = r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+"


class Evidence(NamedTuple):
    """A value for each of some terms."""

    best_scores: F64
    commonest_forms: I64
    first_texts: I64  # with that form


def missing_terms(scores: Scores) -> I64:
    """The scored terms that are no entry, were not rejected, and could be added."""
    lookup = scores.model.lookup
    unknown = np.flatnonzero(scores.verdicts.scored & ~scores.verdicts.known)
    keys = arrays.pick(scores.terms, unknown)
    has_letter = arrays.matches(keys, r"\pL")
    # `extend` would hold these two kinds.
    is_too_long = arrays.sizes(keys) > MOST_WORD_LENGTH
    is_damaged = arrays.matches(keys, "|".join(CHARACTERS))
    is_rejected = arrays.among(keys, lookup.keys(lookup.vocabulary.rejected))
    return unknown[has_letter & ~is_too_long & ~is_damaged & ~is_rejected]


def review_table(
    scores: Scores, texts: Texts, missing: I64, limit: int, index: Index
) -> tuple[pa.Table, I64]:
    """The rows of the most worthwhile missing terms, and those terms."""
    statistics = scores.tokens.statistics

    # Hints are slow to find, so only a shortlist gets them.
    worth = _worth_by_frequency(scores, missing)
    shortlist = np.argsort(-worth, kind="stable")[: max(3 * limit, SHORTEST_SHORTLIST)]
    terms = missing[shortlist]
    evidence = _evidence(scores, terms)
    written = arrays.pick(scores.tokens.forms, evidence.commonest_forms)
    words = cleaned(written)
    counts = statistics.count[terms]
    nearest = _nearest_entries(words, index, scores.model)
    keys = arrays.pick(scores.terms, terms).to_pylist()
    hints = list(map(Hints(scores.model, keys).of, keys, counts.tolist(), nearest))

    worth = worth[shortlist] * _weights(words, hints)
    rows = np.argsort(-worth, kind="stable")[:limit]
    contexts = _contexts(texts, arrays.pick(written, rows).to_pylist(), evidence.first_texts[rows])
    columns = {
        "word": arrays.pick(words, rows),
        DECISION: arrays.repeated("", len(rows)),
        "vocabtool hint": arrays.strings(hints[row] for row in rows),
        NEAREST: arrays.strings(nearest[row].word for row in rows),
        "vocabtool context": contexts,
        "vocabtool count": counts[rows],
        "vocabtool df": statistics.df[terms[rows]],
        "vocabtool score": evidence.best_scores[rows].round(2),
    }
    return arrays.table(**columns), terms[rows]


def _worth_by_frequency(scores: Scores, terms: I64) -> F64:
    """A word in many texts beats one that fills a single text, and a long one beats a short one."""
    count = scores.tokens.statistics.count[terms]
    df = scores.tokens.statistics.df[terms]
    frequency = count**0.3 * df**0.7
    # Once in each of many texts, like a translator's name.
    is_boilerplate = (df > 20) & (count < 1.1 * df)
    letters = arrays.to_numpy(pc.utf8_length(arrays.pick(scores.terms, terms)))
    length_weight = (letters.clip(max=10) / 10) ** 2
    return frequency * np.where(is_boilerplate, 0.15, 1) * length_weight


def _weights(words: Strings, hints: list[str]) -> F64:
    by_hint = np.array([HINT_WEIGHTS[re.split("[ :]", hint)[0]] for hint in hints])
    return by_hint * np.where(arrays.matches(words, LIKE_CODE), 0.1, 1)


def _nearest_entries(words: Strings, index: Index, model: Model) -> list[Nearest]:
    """For each word. Where the index has none, the entry is blank and infinitely far."""
    ranked_rows, ranked_costs = index.nearest(words, 1, CANDIDATES)
    found = np.flatnonzero(ranked_rows[:, 0] >= 0)
    rows = ranked_rows[found, 0]
    entries = arrays.pick(model.lookup.vocabulary.words, rows).to_pylist()
    costs = ranked_costs[found, 0].tolist()
    keys = arrays.pick(model.lookup.entry_keys, rows)
    counts = at(model.statistics.count, model.statistics.index.find(keys)).tolist()

    nearest = [Nearest(word="", cost=np.inf, occurrences=0) for _ in range(len(words))]
    for position, entry, cost, count in zip(found, entries, costs, counts, strict=True):
        nearest[position] = Nearest(word=entry, cost=cost, occurrences=count)
    return nearest


def _evidence(scores: Scores, terms: I64) -> Evidence:
    # A term's place among `terms`, or -1. The extra last one answers for a form without a term.
    place_of_term = np.full(len(scores.terms) + 1, -1, np.int32)
    place_of_term[terms] = np.arange(len(terms))
    is_wanted_form = place_of_term[scores.tokens.term_of_form] >= 0
    forms = np.flatnonzero(is_wanted_form)

    def collect(bags: Bags) -> tuple[Any, ...]:
        block = bags.block
        items = np.flatnonzero(place_of_term.take(bags.terms) >= 0)
        tokens = np.flatnonzero(is_wanted_form.take(block.forms))
        term_places = place_of_term[bags.terms[items]]
        form_places = np.searchsorted(forms, block.forms[tokens])
        texts = block.first_text + np.searchsorted(block.offsets, tokens, "right") - 1
        return term_places, bags.scores[items], form_places, texts

    best_scores = np.full(len(terms), -np.inf)
    form_counts = np.zeros(len(forms), np.int64)
    first_texts = np.full(len(forms), np.iinfo(np.int64).max)
    for term_places, values, form_places, texts in scores.map(collect, "Collecting evidence"):
        np.maximum.at(best_scores, term_places, values)
        np.add.at(form_counts, form_places, 1)
        np.minimum.at(first_texts, form_places, texts)

    # Sorted by term and then by falling count, each term's first form is its commonest.
    owners = place_of_term[scores.tokens.term_of_form[forms]]
    order = np.lexsort((-form_counts, owners))
    _, firsts = np.unique(owners[order], return_index=True)
    commonest = order[firsts]
    return Evidence(best_scores, forms[commonest], first_texts[commonest])


def _contexts(texts: Texts, words: list[str], positions: I64) -> Strings:
    """Each word's surroundings in the text at its position. Reading stops after the last."""
    if not words:
        return arrays.strings([])
    rows_of_text: dict[int, list[int]] = {}
    for row, position in enumerate(positions.tolist()):
        rows_of_text.setdefault(position, []).append(row)
    waiting = sorted(rows_of_text, reverse=True)

    contexts = [""] * len(words)
    first = 0
    for block in texts.blocks():
        while waiting and waiting[-1] < first + len(block):
            position = waiting.pop()
            text = block[position - first].as_py()
            if not isinstance(text, str):
                text = " ".join(text)  # a list of tokens
            for row in rows_of_text[position]:
                contexts[row] = _around(text, words[row])
        if not waiting:
            break
        first += len(block)
    return arrays.strings(contexts)


def _around(text: str, word: str) -> str:
    start = _find_whole_word(text, word)
    end = start + len(word)
    left = max(start - CONTEXT, 0)
    right = end + CONTEXT
    before = text[left:start]
    after = text[end:right]
    # Where the text goes on, the word that was cut gives way to an ellipsis.
    if left > 0:
        before = "… " + before.split(" ", 1)[-1]
    if text[right : right + 2].strip():
        after = after.rsplit(" ", 1)[0] + " …"
    return re.sub(BLANKS_AND_CONTROLS, " ", before + word + after).strip()


def _find_whole_word(text: str, word: str) -> int:
    """Where it first stands alone; or else where it first stands at all; or else 0."""
    first = text.find(word)
    start = first
    while start >= 0:
        end = start + len(word)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            return start
        start = text.find(word, start + 1)
    return max(first, 0)
