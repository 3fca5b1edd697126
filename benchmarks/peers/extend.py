"""Extend a CSV vocabulary (lower, word, length, trigrams) without the product.

usage: extend.py recipe|polars VOCABULARY NEW
NEW is a CSV with a `word` column.
"""

import shutil
import sys


def recipe(vocabulary, new):
    """The six steps as a plain pandas script."""
    import pandas as pd

    shutil.copy(vocabulary, vocabulary + ".bak")
    base = pd.read_csv(vocabulary, na_filter=False)
    rows = pd.read_csv(new, na_filter=False, dtype=str)
    rows["lower"], rows["length"] = rows.word.str.lower(), rows.word.str.len()
    rows["trigrams"] = rows.lower.apply(lambda w: "|".join(w[i : i + 3] for i in range(len(w) - 2)))
    both = pd.concat([base, rows]).set_index("lower")
    both[~both.index.duplicated(keep="first")].sort_index().to_csv(vocabulary)


def polars(vocabulary, new):
    """The same as a hand-tuned query, with no checks."""
    import polars as pl

    shutil.copy(vocabulary, vocabulary + ".bak")
    base = pl.read_csv(vocabulary, infer_schema=False)
    rows = pl.read_csv(new, infer_schema=False).with_columns(
        lower=pl.col("word").str.to_lowercase()
    )
    grams = ["|".join(w[i : i + 3] for i in range(len(w) - 2)) for w in rows["lower"]]
    rows = rows.with_columns(
        length=pl.col("word").str.len_chars().cast(pl.String), trigrams=pl.Series(grams)
    )
    pl.concat([base, rows], how="diagonal").unique("lower", keep="first").sort("lower").write_csv(
        vocabulary
    )


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
