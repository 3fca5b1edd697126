"""The loops behind `suggest`. A word is `codes[borders[i]:borders[i + 1]]`, in code points.

Tri-grams are padded twice at each end, taken over letters that are folded where OCR mixes them up, and hashed.
The entries with tri-gram g are `postings[offsets[g]:offsets[g + 1]]`, in ascending order.
"""

from vocabtool.native.arrays import I32, I64, U8
from vocabtool.native.kernels import helper, kernel

FOLDED = 0x250  # the code points that the tables of letters cover
SYMBOLS = 48  # the letters that have costs of their own; 0 stands for all others
ACCENT, SWAP = (
    450,
    700,
)  # the costs of a wrong accent, and of two swapped letters, in hundredths of a nat
NEVER = 1 << 24
PATIENCE = 60  # candidates that are tried in any case, for each entry that is wanted

# Parts of the scratch array. A word has under 256 letters.
WIDTH = 256
STARTS, ENDS, BY_MERIT, QUERY, ROWS, CANDIDATES = (
    0,
    WIDTH,
    2 * WIDTH,
    3 * WIDTH,
    4 * WIDTH,
    7 * WIDTH,
)
SCRATCH = CANDIDATES + 1


@helper
def trigram(codes: I32, start: int, end: int, number: int, fold: I32, mask: int) -> int:
    code = 0
    for at in range(start + number - 2, start + number + 1):
        letter = codes[at] if start <= at < end else 0
        code = code * 1_000_003 + (fold[letter] if letter < FOLDED else letter)
    return code * -7046029254386353131 >> 40 & mask


@kernel
def fill_postings(
    codes: I32, borders: I64, n: int, fold: I32, mask: int, offsets: I32, postings: I32
) -> int:
    """A counting sort. `offsets` starts as zeros."""
    for entry in range(n):
        for number in range(borders[entry + 1] - borders[entry] + 2):
            offsets[trigram(codes, borders[entry], borders[entry + 1], number, fold, mask)] += 1
    for gram in range(mask + 1):
        offsets[gram + 1] += offsets[gram]
    for entry in range(n - 1, -1, -1):
        for number in range(borders[entry + 1] - borders[entry] + 2):
            gram = trigram(codes, borders[entry], borders[entry + 1], number, fold, mask)
            offsets[gram] -= 1
            postings[offsets[gram]] = entry
    return 0


@helper
def first_at_least(postings: I32, low: int, high: int, entry: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if postings[middle] < entry else (low, middle)
    return low


@helper
def choose_candidates(
    letters: int, lengths: U8, postings: I32, budget: int, wanted: int, counts: U8, touched: I32, scratch: I32
) -> int:  # fmt: skip
    """From the stretches in `scratch`, the shortest first: the entries that are in the most, in that order.

    Among equals, those of the query's length come first.
    """
    size = read = 0
    for gram in range(letters + 2):
        start, end = scratch[STARTS + gram], scratch[ENDS + gram]
        if read and read + end - start > budget:
            break
        read += end - start
        for at in range(start, end):
            entry = postings[at]
            count = counts[entry] + 0
            touched[size] = entry
            size += count == 0
            counts[entry] = min(count + 1, WIDTH - 1)
    for merit in range(WIDTH):
        scratch[BY_MERIT + merit] = 0
    for at in range(size):
        entry = touched[at]
        longer = lengths[entry] - letters
        merit = max(min(3 * counts[entry] + 8 - max(longer, -2 * longer), WIDTH - 1), 0)
        counts[entry] = merit
        scratch[BY_MERIT + merit] += 1
    place = 0
    for merit in range(WIDTH - 1, -1, -1):
        place, scratch[BY_MERIT + merit] = place + scratch[BY_MERIT + merit], place
    for at in range(size):
        entry = touched[at]
        place = scratch[BY_MERIT + counts[entry]]
        if place < wanted:
            scratch[CANDIDATES + place] = entry
            scratch[BY_MERIT + counts[entry]] += 1
        counts[entry] = 0
    return min(size, wanted)


@helper
def distance(
    query: I32, first: int, size: int, codes: I32, start: int, end: int,
    symbols: I32, plain: I32, single: I32, merges: I32, splits: I32, limit: int, scratch: I32,
) -> int:  # fmt: skip
    """The least cost of reading the entry as the query, or NEVER once that is sure to reach the limit.

    `single[a, b]` reads a as b, with the last symbol for none. `merges[a, b, c]` reads ab as c, and `splits` a as bc.
    """
    older, last, row = ROWS, ROWS + WIDTH, ROWS + 2 * WIDTH
    scratch[last] = 0
    for j in range(size):
        scratch[last + j + 1] = (
            scratch[last + j] + single[(SYMBOLS - 1) * SYMBOLS + scratch[QUERY + j]]
        )
        scratch[older + j] = NEVER
    before, before_symbol, least_before = -1, 0, 0
    for at in range(start, end):
        letter = codes[at] + 0
        symbol, bare = (symbols[letter] + 0, plain[letter] + 0) if letter < FOLDED else (0, letter)
        lost = single[symbol * SYMBOLS + SYMBOLS - 1]
        least = cost = scratch[last] + lost
        scratch[row] = cost
        for j in range(size):
            seen, other = query[first + j], scratch[QUERY + j]
            changed = single[symbol * SYMBOLS + other] + 0
            if seen == letter:
                changed = 0
            elif seen < FOLDED and plain[seen] == bare:
                changed = min(changed, ACCENT)
            cost = min(cost + single[(SYMBOLS - 1) * SYMBOLS + other], scratch[last + j] + changed)
            cost = min(cost, scratch[last + j + 1] + lost)
            cost = min(
                cost,
                scratch[older + j] + merges[(before_symbol * SYMBOLS + symbol) * SYMBOLS + other],
            )
            if j:
                split = splits[(symbol * SYMBOLS + scratch[QUERY + j - 1]) * SYMBOLS + other]
                cost = min(cost, scratch[last + j - 1] + split)
                if seen == before and query[first + j - 1] == letter:
                    cost = min(cost, scratch[older + j - 1] + SWAP)
            scratch[row + j + 1] = cost
            least = min(least, cost)
        if min(least, least_before) >= limit:
            return NEVER
        older, last, row = last, row, older
        before, before_symbol, least_before = letter, symbol, least
    return scratch[last + size]


@kernel
def find_nearest(
    query: I32, query_borders: I64, query_capitals: U8, queries: int,
    codes: I32, borders: I64, lengths: U8, capitals: U8, first_of_length: I64,
    offsets: I32, postings: I32, mask: int, fold: I32,
    symbols: I32, plain: I32, single: I32, merges: I32, splits: I32, case_cost: int,
    budget: int, wanted: int, top: int, counts: U8, touched: I32, scratch: I32, found: I32, costs: I32,
) -> int:  # fmt: skip
    """Fill `top` places of `found` and `costs` for each query, the best first. `found` starts as -1."""
    entries = first_of_length[WIDTH]
    for number in range(queries):
        first, size = query_borders[number], query_borders[number + 1] - query_borders[number]
        if size == 0:
            continue
        reach = min(2 + size // 6, 6)
        low, high = first_of_length[max(size - reach, 0)], first_of_length[size + reach + 1]
        if high - low < wanted:
            low, high = max(low - wanted, 0), min(high + wanted, entries)
        for gram in range(size + 2):
            code = trigram(query, first, first + size, gram, fold, mask)
            start = first_at_least(postings, offsets[code] + 0, offsets[code + 1] + 0, low)
            end, place = first_at_least(postings, start, offsets[code + 1] + 0, high), gram
            while place and scratch[ENDS + place - 1] - scratch[STARTS + place - 1] > end - start:
                scratch[STARTS + place], scratch[ENDS + place] = (
                    scratch[STARTS + place - 1],
                    scratch[ENDS + place - 1],
                )
                place -= 1
            scratch[STARTS + place], scratch[ENDS + place] = start, end
        candidates = choose_candidates(
            size, lengths, postings, budget, wanted, counts, touched, scratch
        )
        for j in range(size):
            scratch[QUERY + j] = symbols[query[first + j]] if query[first + j] < FOLDED else 0
        best, filled = number * top, 0
        # Where few entries share a tri-gram, the shortest of a like length make up the number.
        for at in range(candidates + min(wanted - candidates, high - low)):
            entry = scratch[CANDIDATES + at] if at < candidates else low + at - candidates
            limit = costs[best + top - 1] if filled == top else NEVER
            if (
                filled and at > PATIENCE * top + costs[best] // 2
            ):  # the worse the best is, the longer we look
                break
            start, end = borders[entry], borders[entry + 1]
            cost = distance(
                query,
                first,
                size,
                codes,
                start,
                end,
                symbols,
                plain,
                single,
                merges,
                splits,
                limit,
                scratch,
            )
            cost += (capitals[entry] != query_capitals[number]) * (case_cost if cost else 0)
            is_new = cost < limit
            for place in range(filled if is_new and at >= candidates else 0):
                is_new &= found[best + place] != entry
            if is_new:
                place, filled = min(filled, top - 1), min(filled + 1, top)
                while place and costs[best + place - 1] > cost:
                    found[best + place], costs[best + place] = (
                        found[best + place - 1],
                        costs[best + place - 1],
                    )
                    place -= 1
                found[best + place], costs[best + place] = entry, cost
    return 0
