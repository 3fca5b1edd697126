"""How much some letters look like a word of the vocabulary: an n-gram model of its letters."""

import numpy as np

from vocabtool.native.arrays import F64, I32
from vocabtool.spelling.letters import ALPHABETS, Words, commonest_letters

ORDER = 4  # a letter depends on the three before it
BITS = 5  # of a symbol
SYMBOLS = 1 << BITS
BORDER = 0  # before and after a word
RARE_LETTER = 1  # the one symbol for all but the commonest letters
RARE_LETTER_COST = 2.0  # in nats, for which of them it is
SMOOTHING = 3  # imagined letters from the shorter context, for each kind seen after the longer one
PART = 1 << 15  # words at a time, so that memory stays small


class LetterModel:
    def __init__(self, words: Words) -> None:
        self._symbols = np.full(ALPHABETS + 1, RARE_LETTER, np.int32)
        letters = commonest_letters(words.codes, SYMBOLS - 2)
        self._symbols[letters] = np.arange(len(letters)) + 2

        counts = np.bincount(self._grams(words), minlength=SYMBOLS**ORDER).astype(np.float32)
        chances = np.full(SYMBOLS, 1 / SYMBOLS, np.float32)
        self._costs = {}  # by order; the last axis is the letter, and the others its context
        for order in range(1, ORDER + 1):
            seen = counts.reshape(-1, *[SYMBOLS] * order).sum(axis=0)
            imagined = SMOOTHING * (seen > 0).sum(axis=-1, keepdims=True, dtype=np.float32) + 1
            chances = (seen + imagined * chances) / (seen.sum(axis=-1, keepdims=True) + imagined)
            self._costs[order] = -np.log(chances)
            self._costs[order][..., RARE_LETTER] += RARE_LETTER_COST

    def costs(self, words: Words, order: int = ORDER) -> F64:
        """Minus the logarithm of each word's chance. A lower order knows less of the language."""
        table = self._costs[order].ravel()
        parts = [np.zeros(0)]
        for start in range(0, len(words.capitals), PART):
            part = words.part(start, start + PART)
            letter_costs = table.take(self._grams(part) & (len(table) - 1))
            first_grams = part.borders[:-1] + np.arange(len(part.capitals))
            parts.append(np.add.reduceat(letter_costs, first_grams))
        return np.concatenate(parts)

    def _grams(self, words: Words) -> I32:
        """Each letter, and each word's end, in the low bits of a number, under those before it."""
        symbols = self._symbols.take(words.codes, mode="clip")
        symbols = np.insert(symbols, words.borders[1:], BORDER)
        grams = symbols.copy()
        context = symbols[:-1]
        for back in range(1, ORDER):
            grams[back:] |= context << (BITS * back)
            # Behind a border lies another word, which is no context.
            context = np.where(context[1:] == BORDER, BORDER, context[:-1])
        return grams
