"""The headline figures: vocabtool and its peers in one run, with a check that their results are equal."""

import filecmp
import os
import random
import shutil
from pathlib import Path

import corpora
from measure import CACHE, HERE, measure, once, peer, python, row

import vocabtool as vt

PAIRS = HERE.parents[1] / "shared" / "data" / "misreadings_de.tsv"


def compare(work, ours, **peers):
    others = "; ".join(f"{name} {result} (**{result.seconds / ours.seconds:.1f}x**)" for name, result in peers.items())
    row(work, ours, others)


def word_list(package, name):
    return (corpora.unpack(CACHE, package) / "usr/share/dict" / name).read_text(encoding="utf-8").split()


def write_lines(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return name


def fresh(name, source=None):
    def prepare():
        Path(name).unlink(missing_ok=True)
        shutil.rmtree(f"{name}.vocabtool", ignore_errors=True)
        if source:
            shutil.copy(source, name)
        os.sync()

    return prepare


def differing_lines(ours, theirs):
    with Path(ours).open(encoding="utf-8") as a, Path(theirs).open(encoding="utf-8") as b:
        return sum(one.lower().split() != other.split() for one, other in zip(a, b, strict=True))


def shorten(corpus, options=""):
    return measure(f"vocabtool shorten {corpus} --threshold 4 -o ours.txt {options}")


def start():
    pandas, samples = measure("python -c 'import pandas'", runs=9), HERE.parent / "sample_data"
    compare("`--help`", measure("vocabtool --help", runs=9), **{"import pandas": pandas})
    compare(
        "shorten the sample corpus",
        shorten(samples / "texts.txt", f"--vocab {samples}/words.csv"),
        **{"import pandas": pandas},
    )
    os.environ["VOCABTOOL_CACHE"] = "kernels"
    command = f"vocabtool shorten {samples}/texts.txt --vocab {samples}/words.csv --keep 30%"
    compare(
        "the first `shorten`, compilation included",
        measure(command, lambda: shutil.rmtree("kernels", ignore_errors=True), runs=3),
    )
    del os.environ["VOCABTOOL_CACHE"]


def tfidf():
    for name, peers in [("german", ["polars", "sklearn"]), ("zipf10k", ["polars", "sklearn"])]:
        corpus = corpora.build(CACHE, name)
        ours = shorten(corpus)
        results = {other: measure(peer("tfidf", f"{other} {corpus} {other}.txt 4")) for other in peers}
        compare(
            f"shorten `{name}` ({differing_lines('ours.txt', 'polars.txt')} lines differ from Polars')", ours, **results
        )
    terms = vt.Tfidf().fit(corpus).model.statistics.terms.to_pylist()
    fresh("large.csv")()
    vt.Vocabulary("large.csv").extend(
        list(dict.fromkeys([*terms, *map(str.lower, word_list("wpolish", "polish"))]))[:2_000_000]
    )
    compare(
        "the same with a `--vocab` of 2 million words", shorten(corpus, "--vocab large.csv"), **{"ours without": ours}
    )
    with Path("fourfold.txt").open("wb") as file:
        file.writelines([corpus.read_bytes()] * 4)
    compare("shorten `zipf10k` repeated four times", shorten("fourfold.txt"))
    fresh("german.csv")()
    vt.Vocabulary("german.csv").extend(word_list("wngerman", "ngerman"))
    scan = measure(f"vocabtool scan {corpus} --vocab german.csv -o review.ods")
    compare("scan `zipf10k` against `ngerman`", scan, **{"our shorten": shorten(corpus, "--vocab german.csv")})
    code = f"texts = [line.rstrip('\\n') for line in open({str(corpus)!r}, encoding='utf-8')]\nvt.Tfidf(formula='sklearn').fit_transform(texts)"
    compare(
        "`fit_transform` of `zipf10k` as a list",
        measure(python(code)),
        TfidfVectorizer=measure(peer("tfidf", f"sklearn {corpus}")),
    )


def large():
    compare("shorten `zipf200k`", shorten(corpora.build(CACHE, "zipf200k")))


def extend():
    words = list({word.lower(): word for word in word_list("wpolish", "polish")}.values())
    random.Random(1).shuffle(words)
    for size, new, ending in [(2_400_000, 10_000, "csv"), (20_000, 200, "ods")]:
        write_lines("empty.csv", ["lower,word,length,trigrams"])
        write_lines("all.csv", ["word", *words[:size]])
        recipe = measure(peer("extend", "recipe base.csv all.csv"), fresh("base.csv", "empty.csv"), runs=1)
        if size > 20_000:
            compare(
                f"a new vocabulary of {size:,} words",
                measure("vocabtool extend ours.csv all.csv", fresh("ours.csv")),
                recipe=recipe,
            )
        write_lines("new.csv", ["word", *words[size - new // 10 : size + new * 9 // 10]])
        if ending == "ods":
            vt.Vocabulary("new.csv").export("new.ods")
        ours = measure(f"vocabtool extend ours.csv new.{ending}", fresh("ours.csv", "base.csv"))
        peers = {
            name: measure(peer("extend", f"{name} theirs.csv new.csv"), fresh("theirs.csv", "base.csv"))
            for name in ("polars", "recipe")
        }
        same = "equal" if filecmp.cmp("ours.csv", "theirs.csv", shallow=False) else "DIFFERENT"
        compare(f"{new:,} words from {ending.upper()} into {size:,} ({same} bytes)", ours, **peers)


def suggest_on(work, entries, pairs, peers):
    fresh("entries.csv")()
    vt.Vocabulary("entries.csv").extend(write_lines("entries.txt", entries))
    write_lines("queries.txt", [misread for misread, _ in pairs])

    def right_first(column, skip=0):
        found = [
            line.split(",")[column].lower()
            for line in Path("found.csv").read_text(encoding="utf-8").splitlines()[skip:]
        ]
        return (
            f"{sum(a == b.lower() for a, (_, b) in list(zip(found, pairs, strict=True))[1::2]) / (len(pairs) // 2):.1%}"
        )

    def without_index():
        shutil.rmtree("entries.csv.vocabtool/cache", ignore_errors=True)

    ours = measure("vocabtool suggest entries.csv --from queries.txt --top 1", without_index, "found.csv")
    work, results = f"{work}: {right_first(2, skip=1)} right", {}
    for name in peers:
        result = measure(peer("suggest", f"{name} entries.txt queries.txt"), output="found.csv")
        results[f"{name}, {right_first(1)} right,"] = result
    compare(work, ours, **results)


def read_pairs(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def suggest():
    """Accuracy counts every second pair: the edit costs were fitted to the other German ones."""
    both, english = ["symspell", "rapidfuzz"], CACHE / "misreadings_en.tsv"
    if PAIRS.exists():
        suggest_on("suggest, 2,450 German misreadings", word_list("wngerman", "ngerman"), read_pairs(PAIRS), both)
    words = word_list("wamerican", "american-english")
    if not english.exists():
        once(["python", HERE / "misreadings.py", write_lines("english.txt", words), "eng", 90, 77], english)
    suggest_on(f"suggest, {len(read_pairs(english)):,} English misreadings", words, read_pairs(english), both)


def suggest_large():
    """RapidFuzz is left out: it compares every pair, and so would take 200 times as long as on the German words."""
    rng = random.Random(2)
    entries = rng.sample(sorted({word.lower() for word in word_list("wpolish", "polish")}), 2_000_000)

    def mistyped(word):
        at = rng.randrange(len(word))
        return word[:at] + rng.choice("acilnrmu") + word[at + 1 :]

    pairs = [(mistyped(word), word) for word in rng.sample(entries, 100_000)]
    suggest_on("suggest, 100,000 Polish words with a random letter, 2 million entries", entries, pairs, ["symspell"])


GROUPS = [start, tfidf, large, extend, suggest, suggest_large]
