"""Joins files, vocabulary and engine.

The public calls:

model        `Tfidf`, for texts in Python; start here
commands     `shorten`, `score` and `fit`, from files to files
scan         `scan`; `review` makes its sheet, with `contexts` and `broken_words`
suggest      `suggest`, which may learn from a corpus
vectorizer   `Tfidf` for scikit-learn; `shortener` is its other step, and `scikit` what both share
parameters   what their signatures share: the options that the user gave, and the help for each

Behind them:

opening      from a command's arguments to a scorer and its texts, with every check that is quick
scorer       a model with the texts that it was fitted on; `shortening` is one run of shorten
texts        texts from Python or from files, as blocks for the engine, and results in their shape
labels       a label for each text
distributed  the same on Dask's workers
saved        the statistics file
reports      the summaries
"""
