"""What shortening costs two classifiers, in points of accuracy against using every token.

usage: classification.py [CORPUS.parquet ...]
A corpus has the columns label and text. Without one, it is Debian's German manual pages by
section, which are left in the cache as manpages.parquet. Prints the means as a Markdown table.

Every third text is held out: in turn, or only once in a corpus of over 5,000. A way of shortening
learns from the other texts alone, and keeps at most the share of their tokens.
"""

import re
import sys
from bisect import bisect_right
from collections import Counter
from functools import partial
from math import log

import corpora
import numpy as np
import pandas as pd
from measure import CACHE, row
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import vocabtool as vt

SECTIONS = ["1", "5", "7", "8"]
SHARES = [0.3, 0.1]
WORD = r"\w+"


def manual_pages():
    """Without their title line, which names the section."""
    root = corpora.unpack(CACHE, "manpages-de") / "usr/share/man/de"
    pages = [
        (section, " ".join(corpora.without_roff(re.sub(r"(?m)^\.TH.*", "", page)).split()))
        for section in SECTIONS
        for page in corpora.zipped(root.glob(f"man{section}/*.gz"))
    ]
    frame = pd.DataFrame(pages, columns=["label", "text"]).drop_duplicates("text")
    return frame[frame["text"].str.len() > 200].reset_index(drop=True)


def by_budget(corpus, is_train, share, use_labels=False):
    train = corpus[is_train]
    model = vt.Tfidf().fit(train["text"], train["label"] if use_labels else None)
    return model.shorten(corpus["text"], keep=share)


def by_threshold(corpus, is_train, share):
    model = vt.Tfidf().fit(corpus["text"][is_train])
    model.shorten(threshold=f"{share:.0%}")
    return model.shorten(corpus["text"], threshold=model.report.threshold)


def by_position(corpus, is_train, share):
    tokens = corpus["text"].str.findall(WORD)
    return cut(tokens, is_train, room=share * tokens[is_train].map(len).sum())


def by_script(corpus, is_train, share):
    """Each text's terms of five or more texts, once each, by falling TF-IDF."""
    tokens = corpus["text"].str.lower().str.findall(WORD)
    df = tokens[is_train].map(set).map(list).explode().value_counts()
    idf = np.log1p(is_train.sum() / (df[df >= 5] + 1)).to_dict()

    def best_first(text):
        scores = {
            term: (1 + log(c)) * idf[term] for term, c in Counter(text).items() if term in idf
        }
        return sorted(scores, key=scores.get, reverse=True)

    return cut(tokens.map(best_first), is_train, room=share * tokens[is_train].map(len).sum())


def cut(lists, is_train, room):
    """To the greatest length at which the training texts have room."""
    lengths = lists[is_train].map(len)
    limits = range(1, lengths.max() + 1)
    limit = bisect_right(limits, room, key=lambda limit: lengths.clip(upper=limit).sum())
    return lists.map(lambda tokens: " ".join(tokens[:limit]))


WAYS = {
    "`--keep`": by_budget,
    "`--keep --label`": partial(by_budget, use_labels=True),
    "`--threshold`": by_threshold,
    "each text's first tokens": by_position,
    "a TF-IDF script": by_script,
}


def judge(texts, labels, is_train):
    """Both accuracies in percent, and the distinct terms of the training texts."""
    vectorizer = TfidfVectorizer(token_pattern=WORD, sublinear_tf=True)
    seen = vectorizer.fit_transform(texts[is_train])
    unseen = vectorizer.transform(texts[~is_train])
    classifiers = {
        "SVM": LinearSVC(random_state=0),
        "neighbours": KNeighborsClassifier(15, weights="distance", metric="cosine"),
    }
    accuracies = {
        name: 100 * classifier.fit(seen, labels[is_train]).score(unseen, labels[~is_train])
        for name, classifier in classifiers.items()
    }
    return pd.Series(accuracies), seen.shape[1]


def losses(corpus):
    """A row for each way and share."""
    rows = []
    for fold in range(1 if len(corpus) > 5000 else 3):
        is_train = np.arange(len(corpus)) % 3 != fold
        whole, all_terms = judge(corpus["text"], corpus["label"], is_train)
        for name, way in WAYS.items():
            for share in SHARES:
                left, terms = judge(way(corpus, is_train, share), corpus["label"], is_train)
                case = {"way": name, "share": share}
                rows.append(case | dict(whole - left) | {"terms": 100 * terms / all_terms})
    return pd.DataFrame(rows).groupby(["way", "share"]).mean()


if __name__ == "__main__":
    paths = sys.argv[1:]
    if not paths:
        paths = [CACHE / "manpages.parquet"]
        manual_pages().to_parquet(paths[0])
    means = sum(losses(pd.read_parquet(path)) for path in paths) / len(paths)
    formats = {"SVM": "{:.1f}", "neighbours": "{:.1f}", "terms": "{:.0f}%"}
    cases = [(share, column) for share in SHARES for column in formats]
    row("tokens chosen by", *(f"{share:.0%}: {column}" for share, column in cases))
    row(*["---"] * (1 + len(cases)))
    for name in WAYS:
        row(name, *(formats[column].format(means[column][name, share]) for share, column in cases))
