"""What shortening does to a classifier of German manual pages by section.

usage: classification.py
Prints a Markdown table, and leaves the corpus in the cache as manpages.csv.

In each of five folds, the threshold comes from the training texts. Then scikit-learn's
TfidfVectorizer and LinearSVC see the shortened texts.
"""

import random
import re

import corpora
import numpy as np
import pandas as pd
from measure import CACHE, row
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

import vocabtool as vt

SECTIONS = ["1", "5", "7", "8"]


def manual_pages():
    """Without their title line, which names the section."""
    root = corpora.unpack(CACHE, "manpages-de") / "usr/share/man/de"
    pages = [
        (section, " ".join(corpora.without_roff(re.sub(r"(?m)^\.TH.*", "", page)).split()))
        for section in SECTIONS
        for page in corpora.zipped(root.glob(f"man{section}/*.gz"))
    ]
    frame = pd.DataFrame(pages, columns=["section", "text"]).drop_duplicates("text")
    return frame[frame["text"].str.len() > 200].reset_index(drop=True)


def by_tfidf(**options):
    def shorten(train, test, share):
        model = vt.Tfidf(**options).fit(train)
        return model.shorten(train, keep=share), model.shorten(
            test, threshold=model.report.threshold
        )

    return shorten


def by_position(choose):
    def cut(text, share):
        tokens = re.findall(r"\w+", text)
        return " ".join(choose(tokens, round(share * len(tokens))))

    return lambda train, test, share: [
        texts.map(lambda text: cut(text, share)) for texts in (train, test)
    ]


METHODS = {
    "`--keep`": by_tfidf(),
    "`--keep --min-df 5`": by_tfidf(min_df=5),
    "`--keep --formula sklearn`": by_tfidf(formula="sklearn"),
    "each text's first tokens": by_position(lambda tokens, count: tokens[:count]),
    "random tokens": by_position(random.Random(0).sample),
}


def evaluate(pages, shorten, share):
    results = []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(
        pages, pages["section"]
    ):
        seen, unseen = shorten(pages["text"][train], pages["text"][test], share)
        vectorizer = TfidfVectorizer(sublinear_tf=True)
        matrix = vectorizer.fit_transform(seen)
        classifier = LinearSVC(random_state=0).fit(matrix, pages["section"][train])
        accuracy = classifier.score(vectorizer.transform(unseen), pages["section"][test])
        results.append([accuracy, matrix.shape[1], matrix.nnz])
    accuracy, columns, cells = np.mean(results, axis=0)
    return f"{accuracy:.1%}", f"{columns:,.0f}", f"{cells:,.0f}"


if __name__ == "__main__":
    pages = manual_pages()
    pages.to_csv(CACHE / "manpages.csv", index=False)
    print(pages["section"].value_counts().to_dict())
    row("tokens kept", "chosen by", "accuracy", "columns", "filled cells")
    row(*["---"] * 5)
    row("100%", "", *evaluate(pages, METHODS["each text's first tokens"], 1))
    for share in (0.5, 0.3, 0.1):
        for name, method in METHODS.items():
            row(f"{share:.0%}", name, *evaluate(pages, method, share))
