"""The loop behind `suggest`: choose candidates by tri-grams, and rank them by distance."""

from typing import NamedTuple

from vocabtool.native.arrays import I32, I64, U8
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper
from vocabtool.spelling.distance import Comparison, distance, set_query
from vocabtool.spelling.letters import LONGEST, Words
from vocabtool.spelling.misreading_costs import NEVER
from vocabtool.spelling.trigrams import Ballot, Postings, choose_candidates

# The reach is by how many letters a candidate's length may differ from the query's.
LEAST_REACH = 2
MOST_REACH = 6
LETTERS_PER_REACH = 6
LENGTHS = LONGEST + MOST_REACH + 1  # that can be asked for, from 0

RARITY_UNIT = 10  # of cost, so that a rarity fits a byte

PATIENCE = 60  # candidates that are tried in any case, for each entry that is wanted
COST_PER_TRY = 2  # and one more for this much cost of the best so far


class Entries(NamedTuple):
    """Numbered by length, so that those of about one length are one stretch of each bucket."""

    words: Words
    lengths: U8  # [entries]; in letters, ascending
    first_of_length: I64  # [LENGTHS + 1]; the first entry that is at least so long
    postings: Postings
    rarities: U8  # [entries]; what a rare word costs more than the commonest, in RARITY_UNITs


class Ranking(NamedTuple):
    """The nearest entries to each query, the best first."""

    top: int
    entries: I32  # [queries, top]; -1 where there are too few
    costs: I32  # [queries, top]; with the entry's rarity, but 0 for the query itself


@kernel
def find_nearest(
    queries: Words, entries: Entries, ballot: Ballot, comparison: Comparison, ranking: Ranking
) -> int:
    """Fill `ranking`, whose entries start as -1."""
    wanted = len(ballot.candidates)
    for query in range(len(queries.borders) - 1):
        length = queries.borders[query + 1] - queries.borders[query]
        if length == 0:
            continue
        low, high = of_like_length(entries, length, wanted)
        candidates = choose_candidates(
            queries, query, low, high, entries.postings, entries.lengths, entries.rarities, ballot
        )
        # Where few entries share a tri-gram, the shortest of a like length make up the number.
        stand_ins = min(wanted - candidates, high - low)

        set_query(comparison, queries, query)
        best = query * ranking.top  # the query's first place in the ranking
        ranked = 0
        for tried in range(candidates + stand_ins):
            if ranked and tried > PATIENCE * ranking.top + ranking.costs[best] // COST_PER_TRY:
                break
            is_stand_in = tried >= candidates
            entry = low + tried - candidates if is_stand_in else ballot.candidates[tried]
            limit = ranking.costs[best + ranked - 1] if ranked == ranking.top else NEVER
            rarity = RARITY_UNIT * entries.rarities[entry]
            affordable = max(limit - rarity, 1)
            cost = distance(comparison, queries, query, entries.words, entry, affordable)
            if cost > 0:
                cost += rarity
            if cost >= limit or (is_stand_in and is_ranked(ranking, best, ranked, entry)):
                continue
            ranked = min(ranked + 1, ranking.top)
            insert(ranking, best, best + ranked - 1, entry, cost)
    return 0


@helper
def of_like_length(entries: Entries, length: int, wanted: int) -> tuple[int, int]:
    """The range of entries within reach of a length; a wider one, if those are too few."""
    reach = min(LEAST_REACH + length // LETTERS_PER_REACH, MOST_REACH)
    low = entries.first_of_length[max(length - reach, 0)]
    high = entries.first_of_length[length + reach + 1]
    if high - low < wanted:
        return max(low - wanted, 0), min(high + wanted, len(entries.lengths))
    return low, high


@helper
def is_ranked(ranking: Ranking, best: int, ranked: int, entry: int) -> bool:
    found = False
    for place in range(best, best + ranked):
        found |= ranking.entries[place] == entry
    return found


@helper
def insert(ranking: Ranking, best: int, last: int, entry: int, cost: int) -> None:
    """Between the places `best` and `last`, after all that cost no more. The last is given up."""
    place = last
    while place > best and ranking.costs[place - 1] > cost:
        ranking.entries[place] = ranking.entries[place - 1]
        ranking.costs[place] = ranking.costs[place - 1]
        place -= 1
    ranking.entries[place] = entry
    ranking.costs[place] = cost
