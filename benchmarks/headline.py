"""The headline figures: vocabtool and its peers in one run, checked for equal results."""

import filecmp
import os
import random
import shutil
from pathlib import Path

import corpora
from measure import CACHE, HERE, Job, measure, once, peer, python, row

import vocabtool as vt

PAIRS = HERE.parents[1] / "shared" / "data" / "misreadings_de.tsv"


def compare(work, ours, peers=None, check=lambda: "", **limits):
    peers = peers or {}
    own, *results = measure(ours, *peers.values(), **limits)
    others = (
        f"{name} {result} (**{result.seconds / own.seconds:.1f}x**)"
        for name, result in zip(peers, results, strict=True)
    )
    row(work + check(), own, "; ".join(others))


def word_list(package, name):
    return (
        (corpora.unpack(CACHE, package) / "usr/share/dict" / name)
        .read_text(encoding="utf-8")
        .split()
    )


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


def same_words():
    with (
        Path("ours.txt").open(encoding="utf-8") as ours,
        Path("polars.txt").open(encoding="utf-8") as theirs,
    ):
        differing = sum(
            one.lower().split() != other.split() for one, other in zip(ours, theirs, strict=True)
        )
    return f" ({differing} lines differ from Polars')"


def same_bytes():
    return (
        " (equal bytes)"
        if filecmp.cmp("ours.csv", "recipe.csv", shallow=False)
        else " (DIFFERENT bytes)"
    )


def shorten(corpus, options=""):
    return f"vocabtool shorten {corpus} --threshold 4 -o ours.txt {options}"


def within_budget(corpus):
    return f"vocabtool shorten {corpus} --keep 30% -o ours.txt"


def start():
    pandas, samples = {"`import pandas`": "python -c 'import pandas'"}, HERE.parent / "sample_data"
    command = f"vocabtool shorten {samples}/texts.txt --vocab {samples}/words.csv --keep 30%"
    compare("`--help`", "vocabtool --help", pandas)
    compare("shorten the sample corpus", command, pandas)
    os.environ["VOCABTOOL_CACHE"] = "kernels"
    compare(
        "the same, with the first compilation",
        Job(command, lambda: shutil.rmtree("kernels", ignore_errors=True)),
    )
    del os.environ["VOCABTOOL_CACHE"]


def tfidf():
    for name in ("german", "zipf10k"):
        corpus = corpora.build(CACHE, name)
        peers = {
            title: peer("tfidf", f"{kind} {corpus} {kind}.txt 4")
            for title, kind in [("Polars", "polars"), ("scikit-learn", "sklearn")]
        }
        compare(f"shorten `{name}`", shorten(corpus), peers, same_words, budget=90)
    compare(
        "the same with `--keep 30%`", within_budget(corpus), {"`--threshold 4`": shorten(corpus)}
    )
    terms = vt.Tfidf().fit(corpus)._scorer.model.statistics.terms.to_pylist()
    vt.Vocabulary("large.csv").extend(
        list(dict.fromkeys([*terms, *map(str.lower, word_list("wpolish", "polish"))]))[:2_000_000]
    )
    compare(
        "`zipf10k` with a `--vocab` of 2 million words",
        shorten(corpus, "--vocab large.csv"),
        {"ours without": shorten(corpus)},
    )
    with Path("fourfold.txt").open("wb") as file:
        file.writelines([corpus.read_bytes()] * 4)
    compare("shorten `zipf10k` repeated four times", shorten("fourfold.txt"), runs=3)
    vt.Vocabulary("german.csv").extend(word_list("wngerman", "ngerman"))
    scan = f"vocabtool scan {corpus} --vocab german.csv -o review.ods"
    compare(
        "scan `zipf10k` against `ngerman`",
        scan,
        {"our shorten": shorten(corpus, "--vocab german.csv")},
    )
    code = f"texts = [line.rstrip('\\n') for line in open({str(corpus)!r}, encoding='utf-8')]\n"
    code += "vt.Tfidf(formula='sklearn').fit_transform(texts)"
    compare(
        "`fit_transform` of `zipf10k` as a list",
        python(code),
        {"`TfidfVectorizer`": peer("tfidf", f"sklearn {corpus}")},
    )


def large():
    polars = peer("tfidf", f"polars {corpora.build(CACHE, 'zipf10k')} polars.txt 4")
    compare(
        "shorten `zipf200k`",
        shorten(corpora.build(CACHE, "zipf200k")),
        {"Polars on a twentieth of it": polars},
    )
    compare("the same with `--keep 30%`", within_budget(corpora.build(CACHE, "zipf200k")))


def extend():
    words = list({word.lower(): word for word in word_list("wpolish", "polish")}.values())
    random.Random(1).shuffle(words)
    write_lines("empty.csv", ["lower,word,length,trigrams"])

    def peers(base, new):
        names = {"Polars": "polars", "pandas recipe": "recipe"}
        return {
            title: Job(peer("extend", f"{name} {name}.csv {new}"), fresh(f"{name}.csv", base))
            for title, name in names.items()
        }

    for size, new, ending in [(2_400_000, 10_000, "csv"), (20_000, 200, "ods")]:
        write_lines("all.csv", ["word", *words[:size]])
        compare(
            f"a new vocabulary of {size:,} words",
            Job("vocabtool extend ours.csv all.csv", fresh("ours.csv")),
            peers("empty.csv", "all.csv"),
        )
        shutil.copy("recipe.csv", "base.csv")
        write_lines("new.csv", ["word", *words[size - new // 10 : size + new * 9 // 10]])
        vt.Vocabulary("new.csv").export("new.ods")
        ours = Job(f"vocabtool extend ours.csv new.{ending}", fresh("ours.csv", "base.csv"))
        compare(
            f"{new:,} words from {ending.upper()} into those",
            ours,
            peers("base.csv", "new.csv"),
            same_bytes,
        )


def suggest_on(work, entries, pairs, peers):
    fresh("entries.csv")()
    vt.Vocabulary("entries.csv").extend(write_lines("entries.txt", entries))
    write_lines("queries.txt", [misread for misread, _ in pairs])

    def right_first(name):
        lines = Path(f"{name}.csv").read_text(encoding="utf-8").lower().splitlines()
        found = (
            [line.split(",")[2] for line in lines[1:]]
            if name == "ours"
            else [line.split(",")[1] for line in lines]
        )
        right = [word == meant.lower() for word, (_, meant) in zip(found, pairs, strict=True)][1::2]
        return f"{name} {sum(right) / len(right):.1%}"

    def without_index():
        shutil.rmtree("entries.csv.vocabtool/cache", ignore_errors=True)

    ours = Job(
        "vocabtool suggest entries.csv --from queries.txt --top 1", without_index, "ours.csv"
    )
    jobs = {
        name: Job(peer("suggest", f"{name} entries.txt queries.txt"), output=f"{name}.csv")
        for name in peers
    }
    compare(
        work,
        ours,
        jobs,
        lambda: f" (right: {', '.join(map(right_first, ['ours', *peers]))})",
        runs=3,
    )


def read_pairs(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def suggest():
    """Accuracy counts every second pair: the edit costs were fitted to the other German ones."""
    both, english = ["symspell", "rapidfuzz"], CACHE / "misreadings_en.tsv"
    if PAIRS.exists():
        suggest_on(
            "suggest, 2,450 German misreadings",
            word_list("wngerman", "ngerman"),
            read_pairs(PAIRS),
            both,
        )
    words = word_list("wamerican", "american-english")
    if not english.exists():
        once(
            ["python", HERE / "misreadings.py", write_lines("english.txt", words), "eng", 90, 77],
            english,
        )
    suggest_on(
        f"suggest, {len(read_pairs(english)):,} English misreadings",
        words,
        read_pairs(english),
        both,
    )


def suggest_large():
    """Without RapidFuzz: comparing every pair would take 200 times as long as on German words."""
    rng = random.Random(2)
    entries = rng.sample(
        sorted({word.lower() for word in word_list("wpolish", "polish")}), 2_000_000
    )

    def mistyped(word):
        at = rng.randrange(len(word))
        return word[:at] + rng.choice("acilnrmu") + word[at + 1 :]

    pairs = [(mistyped(word), word) for word in rng.sample(entries, 100_000)]
    suggest_on(
        "suggest, 100,000 Polish words with a random letter, 2 million entries",
        entries,
        pairs,
        ["symspell"],
    )


GROUPS = [start, tfidf, large, extend, suggest, suggest_large]
