"""Joins files, vocabulary and engine.

Start at `model.Tfidf`; `commands` runs it from files to files.

texts        texts from Python or from files, as blocks for the engine, and results back in their shape
distributed  the same on Dask's workers
saved        the statistics file
reports      the summaries
scan         the review sheet; `hints` says what a missing word looks like
vectorizer   `Tfidf` for scikit-learn
"""
