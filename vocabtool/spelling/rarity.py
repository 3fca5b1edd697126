"""How rare each word of a vocabulary is, as far as can be told without counting it.

A common word is short, has usual letters, and starts many other words, as `hand` does.
"""

import numpy as np

from vocabtool.native.arrays import F64, I32, I64
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper
from vocabtool.spelling.letter_model import LetterModel
from vocabtool.spelling.letters import Words

PER_LETTER = 0.2
PER_NAT_OF_LETTERS = 0.3
FAMILY_POWER = 0.55


def rarities(words: Words, families: I32, letter_model: LetterModel) -> F64:
    """In nats, above the commonest."""
    rarity = PER_LETTER * words.lengths() + PER_NAT_OF_LETTERS * letter_model.costs(words)
    rarity -= FAMILY_POWER * np.log(families)
    return rarity - rarity.min(initial=np.inf)


def family_sizes(words: Words, alphabetical: I64) -> I32:
    """How many words start with each. `alphabetical` has their positions in that order."""
    in_that_order = np.ones(len(alphabetical), np.int32)
    count_families(words, alphabetical, in_that_order)
    sizes = np.empty_like(in_that_order)
    sizes[alphabetical] = in_that_order
    return sizes


@kernel
def count_families(words: Words, alphabetical: I64, sizes: I32) -> int:
    """Add to `sizes[words]`, in alphabetical order, the words that start with each.

    These follow it. Those of a later word are counted already, and are skipped together.
    """
    for place in range(len(sizes) - 1, -1, -1):
        after = place + 1
        while after < len(sizes) and starts_with(words, alphabetical[after], alphabetical[place]):
            after += sizes[after]
        sizes[place] = after - place
    return 0


@helper
def starts_with(words: Words, word: int, start: int) -> bool:
    codes, borders, _ = words
    length = borders[start + 1] - borders[start]
    if borders[word + 1] - borders[word] < length:
        return False
    same = 0
    while same < length and codes[borders[word] + same] == codes[borders[start] + same]:
        same += 1
    return same == length
