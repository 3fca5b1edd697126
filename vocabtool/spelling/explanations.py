"""Why a corpus has a word that the vocabulary lacks.

Each explanation has a weight: how many words like this one, with this count, it would lead one to
expect. Weights are handled as logarithms.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64, Bools, Strings
from vocabtool.spelling.alignment import Alignments
from vocabtool.spelling.hints import Hinter, Hints
from vocabtool.spelling.index import Index, Weights
from vocabtool.spelling.letters import Words
from vocabtool.spelling.misreading_costs import UNIT, Costs

# The explanations other than a misreading.
WORD = 0  # a new word, with letters like the vocabulary's
NAME = 1  # one with other letters: a name, an abbreviation or a foreign word
INFLECTION = 2
SPELLING = 3  # an old or regional one
GARBLED = 4  # a fragment, or a new word that was misread
KINDS = 5
CASES = 3  # in small letters, with a capital first, and in capitals

TOP = 6  # entries that are weighed for a word
CANDIDATES = 200  # from which those are chosen
REPEAT = 0.1  # the chance that a rare word is misread again in the same way
OWN_FAULTS = 0.05  # the share of the misreadings whose count says nothing

COMPOUND_BONUS = 5.0  # in nats, for a word that is made of known ones
ANY_LETTER = 3.6  # in nats, for each letter of an abbreviation
ENDINGS_PER_ENTRY = 3
RESPELLED_SHARE = 0.1  # of the entries, that some rule applies to


class Unknowns(NamedTuple):
    """Some words of a corpus, and what is known of each before anything is learnt."""

    queries: Words
    counts: I64
    cases: I64  # below CASES
    hints: Hints
    likeness: F64  # [words, KINDS]; the chance that one of a kind is this word, with this count


@dataclass(frozen=True)
class Habits:
    """Of one corpus. `learning` finds them."""

    index: Index
    hinter: Hinter
    expected: F64  # for each entry, the tokens that a corpus like this has
    costs: Costs
    frequencies: F64  # [CASES, KINDS]; how many distinct words of each kind it has
    misread_share: float = 1.0  # of its distinct unknown words

    def weights(self) -> Weights:
        return Weights.of(self.costs, -np.log(self.expected))

    def nearest(self, unknowns: Unknowns) -> I32:
        """The entries that are worth weighing for each."""
        return self.index.nearest(unknowns.queries, TOP, self.weights(), CANDIDATES)[0]

    def describe(self, words: Strings, counts: I64) -> Unknowns:
        queries = self.index.queries(words)
        hints = self.hinter.hints(words)
        letters = self.index.letter_model
        like_a_word = -letters.costs(queries) + COMPOUND_BONUS * arrays.filled(hints.compound)
        by_pairs = -letters.costs(queries, order=2)  # a garbled word keeps its language's pairs
        by_zipf = -np.log(counts * (counts + 1.0))

        likeness = np.empty((len(words), KINDS))
        likeness[:, WORD] = like_a_word + by_zipf
        likeness[:, NAME] = np.logaddexp(by_pairs, -ANY_LETTER * queries.lengths()) + by_zipf
        likeness[:, INFLECTION] = (
            self._of_entry(hints.inflection_of, 1 / ENDINGS_PER_ENTRY) + by_zipf
        )
        likeness[:, SPELLING] = self._of_entry(hints.spelling_of, 1 / RESPELLED_SHARE) + by_zipf
        likeness[:, GARBLED] = by_pairs + (counts - 1) * np.log(REPEAT)
        return Unknowns(
            queries, counts, queries.capitals.clip(max=CASES - 1).astype(np.int64), hints, likeness
        )

    def _of_entry(self, entries: I64, factor: float) -> F64:
        """The chance that a word comes from each entry. All that occur are alike."""
        presence = self.expected.clip(max=1)
        chances = np.log(factor * np.append(presence, 1)[entries] / max(presence.sum(), 1))
        return np.where(entries >= 0, chances, -np.inf)

    def explain(
        self, unknowns: Unknowns, alignments: Alignments, doubt: float = 0
    ) -> tuple[F64, F64]:
        """The chance of each misreading [words, TOP], and of each other kind [words, KINDS].

        Each misreading is made less likely by the `doubt`, in nats.
        """
        # The count of a misreading is geometric, around what its entry and its edits suggest.
        log_mean = np.log(np.append(self.expected, 1)[alignments.entries]) - alignments.costs / UNIT
        mean = np.exp(log_mean)
        again = (mean + REPEAT) / (mean + 1)
        repeats = unknowns.counts[:, None] - 1
        misreadings = log_mean - np.log1p(mean) + repeats * np.log(again) + np.log1p(-again)
        # But some words have a fault of their own, as `the` has in `tbe`: then any count will do.
        tokens = unknowns.counts[:, None]
        own_fault = log_mean - np.log((mean + tokens) * (mean + tokens + 1))
        misreadings = np.logaddexp(misreadings, np.log(OWN_FAULTS) + own_fault)
        others = np.log(self.frequencies[unknowns.cases]) + unknowns.likeness

        weights = np.column_stack([misreadings - doubt, others])
        chances = np.exp(weights - np.logaddexp.reduce(weights, axis=1, keepdims=True))
        return chances[:, :TOP], chances[:, TOP:]


def are_wordlike(words: Strings) -> Bools:
    """Not a single letter, and no number, be it with a unit or an ending: 4th is not `with`."""
    return arrays.matches(words, r"\pL") & ~arrays.matches(words, r"^(\d+\pL{0,2}|\pL\d*)$")
