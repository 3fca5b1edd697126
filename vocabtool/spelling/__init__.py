"""How words get written and misread, and what a word that the vocabulary lacks stands for.

damage            words that a wrong encoding has damaged
typography        the plain spelling of ligatures, curly apostrophes and old letters
compounds         words that are made of known words
trigram_cells     the cells of the derived column

The nearest entries. Start at `index.Index`.

letters           words as code points, and which letters look alike
trigrams          the entries that are worth comparing with a query
misreading_costs  what it costs to read some letters as others
distance          the cost of reading one word as another; `alignment` lists its edits
rarity            how rare each entry is, by its length, its family and a `letter_model`
search            the loop that joins these: the best entries for each query

Learning from a corpus. Start at `explanations`.

hints             the entries that a word may be an old spelling, an inflection or a compound of
explanations      weighs these against a misreading and a new word
learning          finds the corpus's own weights
decisions         what to do about each word, and how sure that is
"""
