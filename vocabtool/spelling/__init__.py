"""How words get misspelled, and which entry is nearest to one. Start at `index.Index`.

damage            words that a wrong encoding has damaged
typography        the plain spelling of ligatures, curly apostrophes and old letters
compounds         words that are made of known words
trigram_cells     the cells of the derived column
letters           words as code points, and which letters look alike
trigrams          the entries that are worth comparing with a query
misreading_costs  what it costs to read some letters as others
distance          the cost of reading one word as another
search            the loop that joins these: the best entries for each query
"""
