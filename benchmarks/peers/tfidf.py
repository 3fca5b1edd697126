"""What a user would run instead. Each peer reads a corpus (one document a line) and does one job.

usage: tfidf.py keras|plain|sklearn|gensim|polars|duckdb CORPUS [OUT [THRESHOLD]]
With OUT, the peer shortens every text (Keras formula, keep above THRESHOLD).
Without, it only scores.
"""

import math
import os
import re
import sys
from collections import Counter

WORD = r"\w+"


def lines(path):
    with open(path, encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\n") for line in file]


def keras(path, out, threshold):
    """The Keras tokenizer, then a loop over every token."""
    import numpy as np
    from keras_preprocessing.text import Tokenizer

    texts = lines(path)
    tokenizer = Tokenizer()
    tokenizer.fit_on_texts(texts)
    with open(out or os.devnull, "w") as file:
        for sequence in tokenizer.texts_to_sequences(texts):
            counts, kept = Counter(sequence), []
            for index in sequence:
                word = tokenizer.index_word[index]
                idf = np.log(1 + len(texts) / (tokenizer.word_docs[word] + 1))
                if (1 + np.log(counts[index])) * idf > threshold:
                    kept.append(word)
            print(*kept, file=file)


def plain(path, out, threshold):
    """Careful standard-library Python."""
    find, texts, df = re.compile(WORD).findall, lines(path), Counter()
    for text in texts:
        df.update(set(find(text.lower())))
    idf = {word: math.log(1 + len(texts) / (1 + n)) for word, n in df.items()}
    with open(out or os.devnull, "w") as file:
        for text in texts:
            tokens = find(text.lower())
            keep = {w for w, c in Counter(tokens).items() if (1 + math.log(c)) * idf[w] > threshold}
            print(" ".join([t for t in tokens if t in keep]), file=file)


def sklearn(path, out, threshold):
    import numpy as np
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

    texts = lines(path)
    if not out:
        return TfidfVectorizer().fit_transform(texts)
    vectorizer = CountVectorizer(token_pattern=WORD)
    counts = vectorizer.fit_transform(texts)
    idf = np.log(1 + len(texts) / (1 + np.bincount(counts.indices)))
    keep = (1 + np.log(counts.data)) * idf[counts.indices] > threshold
    words, analyze = vectorizer.get_feature_names_out(), vectorizer.build_analyzer()
    with open(out, "w") as file:
        for text, a, b in zip(texts, counts.indptr, counts.indptr[1:]):
            kept = set(words[counts.indices[a:b][keep[a:b]]])
            print(" ".join([t for t in analyze(text) if t in kept]), file=file)


def gensim(path, out, threshold):
    from gensim.corpora import Dictionary
    from gensim.models import TfidfModel

    find, dictionary = re.compile(WORD).findall, Dictionary(prune_at=None)
    bags = [dictionary.doc2bow(find(text.lower()), allow_update=True) for text in lines(path)]
    for _ in TfidfModel(dictionary=dictionary)[bags]:
        pass


def polars(path, out, threshold):
    """A hand-tuned query on every core."""
    import polars as pl

    texts = pl.DataFrame({"text": lines(path)}).with_row_index("doc")
    words = pl.col("text").str.to_lowercase().str.extract_all(WORD).alias("word")
    tokens = texts.lazy().select("doc", words).explode("word").drop_nulls()
    tokens = tokens.with_columns(pl.col("word").cast(pl.Categorical)).collect(engine="streaming")
    counts = tokens.lazy().group_by("doc", "word").len("count")
    idf = (1 + len(texts) / (1 + pl.len().over("word"))).log()
    scores = counts.with_columns(score=(1 + pl.col("count").log()) * idf).collect()
    if not out:
        return scores
    keep = scores.lazy().filter(pl.col("score") > threshold)
    kept = tokens.lazy().join(keep, on=["doc", "word"], how="semi", maintain_order="left")
    short = kept.group_by("doc", maintain_order=True).agg(
        pl.col("word").cast(pl.String).str.join(" ")
    )
    result = texts.lazy().select("doc").join(short, on="doc", how="left", maintain_order="left")
    result.select("word").collect().write_csv(out, include_header=False, quote_style="never")


def duckdb(path, out, threshold):
    import duckdb
    import pyarrow as pa

    texts = lines(path)
    docs = pa.table({"doc": range(len(texts)), "text": pa.array(texts, pa.large_string())})
    duckdb.register("docs", pa.Table.from_batches(docs.to_batches(200)))
    duckdb.sql(rf"""
        create table scores as
        with t as (select doc, unnest(regexp_extract_all(lower(text), '[\pL\pN_]+')) word
                   from docs),
             c as (select doc, word, count(*) c from t group by all),
             d as (select word, count(*) df from c group by all)
        select doc, word, (1 + ln(c)) * ln(1 + {len(texts)} / (1 + df)) score
        from c join d using (word)""")


if __name__ == "__main__":
    peer, corpus, out, threshold = [*sys.argv[1:], None, None][:4]
    globals()[peer](corpus, out, float(threshold or 4))
