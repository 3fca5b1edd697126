"""Joins files, vocabulary and engine.

The public calls:

model        `Tfidf`, for texts in Python; start here
commands     `shorten`, `score` and `fit`, from files to files
scan         `scan`; `review` makes its sheet, with `contexts` and `broken_words`
suggest      `suggest`, which may learn from a corpus
vectorizer   in place of scikit-learn's; `shortener` is our other step, and `scikit` what both share
parameters   what their signatures share: the options that the user gave, and the help for each

Behind them:

opening      from a command's arguments to a scorer and its texts, with every check that is quick
scorer       a model with the texts that it was fitted on; `shortening` is one run of shorten
texts        texts from Python or from files, as blocks for the engine, and results in their shape
counting     scikit-learn's vectorizer on our engine, and `documents` the texts that it takes
labels       a label for each text
distributed  the same on Dask's workers
saved        the statistics file
reports      the summaries
"""
