"""Every command and its Python twin, in each format and at three sizes; and unusual inputs."""

import random
import shutil
from itertools import accumulate
from pathlib import Path

import numpy as np
import pandas as pd
from headline import fresh, word_list, write_lines
from measure import Job, measure, peer, python, row

import vocabtool as vt
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.frames import frame_as_table
from vocabtool.files.output import write_sheet

SCALES = {"small": 1, "usual": 100, "tenfold": 1000}  # hundreds of words, and tens of texts
rng = random.Random(5)


def save(frame, name):
    write_sheet(Path(name), Sheet("sheet", frame_as_table(frame)))
    return name


def both(work, command, call, before=lambda: None, rival=None):
    jobs = [Job(one, before) for one in (f"vocabtool {command}", python(call), rival) if one]
    ours, *others = measure(*jobs, runs=3, budget=2)
    row(
        work,
        ours,
        "; ".join(
            f"{name} {result}"
            for name, result in zip(["Python twin", "Polars"], others, strict=False)
        ),
    )


def ukrainian():
    return [word for word in word_list("wukrainian", "ukrainian") if word.isalpha()]


def texts(words, count, length):
    pool = rng.sample(words, min(len(words), 200_000))
    weights = list(accumulate(1 / rank for rank in range(2, len(pool) + 2)))
    return [
        " ".join(
            rng.choices(pool, cum_weights=weights, k=rng.randint(length // 2, length * 3 // 2))
        )
        for _ in range(count)
    ]


def vocabulary_commands(name, words, extra_columns=0, endings=("csv",), stored="csv"):
    notes = {
        f"note {n}": [f'"{word}", {n}; quoted' for word in words] for n in range(extra_columns)
    }
    table = pd.DataFrame({"word": words, **notes})
    base = f"base.{stored}"
    file = f"v.{stored}"
    fresh(base)()
    vt.Vocabulary(base).extend(table[: len(words) * 9 // 10])
    reset = fresh(file, base)
    v = f"vt.Vocabulary({file!r})"
    for ending in endings:
        new = write_lines("new.txt", words) if ending == "txt" else save(table, f"new.{ending}")
        both(f"{name}: extend from {ending}", f"extend {file} {new}", f"{v}.extend({new!r})", reset)
        both(
            f"{name}: export to {ending}",
            f"export {file} out.{ending}",
            f"{v}.export('out.{ending}')",
            reset,
        )
        if ending in ("ods", "xlsx"):
            both(
                f"{name}: merge {ending}",
                f"merge {file} out.{ending}",
                f"{v}.merge('out.{ending}')",
                reset,
            )

    def extended():
        reset()
        vt.Vocabulary(file).extend(table)

    word = words[0]
    both(f"{name}: check", f"check {file}", f"{v}.check()", reset)
    both(f"{name}: suggest", f"suggest {file} {word}", f"{v}.suggest({word!r})", reset)
    both(f"{name}: remove", f"remove {file} {word}", f"{v}.remove({word!r})", reset)
    both(f"{name}: undo", f"undo {file}", f"{v}.undo()", extended)
    both(f"{name}: log", f"log {file} {word}", f"{v}.log({word!r})")


def shortening(name, corpus, output):
    rival = peer("tfidf", f"polars {corpus} peer.txt 4") if corpus.endswith(".txt") else None
    call = f"vt.shorten({corpus!r}, {output!r}, threshold=4)"
    both(
        f"{name}: shorten {corpus}",
        f"shorten {corpus} --threshold 4 -o {output}",
        call,
        lambda: shutil.rmtree("out", ignore_errors=True),
        rival,
    )


def corpus_commands(name, corpus, words):
    shortening(name, write_lines("c.txt", corpus), "out.txt")
    for ending in ("csv", "csv.gz", "parquet", "jsonl", "ods", "xlsx"):
        shortening(
            name,
            save(pd.DataFrame({"id": range(len(corpus)), "text": corpus}), f"c.{ending}"),
            f"out.{ending}",
        )
    write_lines("w.txt", words)
    for command, call in {
        "shorten c.txt --keep 30% -o out.txt": "shorten('c.txt', 'out.txt', keep=0.3)",
        "shorten c.txt --top 9 --vocab w.txt -o out.txt": (
            "shorten('c.txt', 'out.txt', top=9, vocabulary='w.txt')"
        ),
        "score c.txt -o out.csv": "score('c.txt', 'out.csv')",
        "score c.txt --per token -o out.parquet": "score('c.txt', 'out.parquet', per='token')",
        "score c.txt --per term -o out.xlsx": "score('c.txt', 'out.xlsx', per='term')",
        "fit c.txt -o stats": "fit('c.txt', 'stats')",
        "thresholds c.txt --html out.html": "thresholds('c.txt', html='out.html')",
        "scan c.txt --vocab w.txt -o out.ods": "scan('c.txt', 'w.txt', 'out.ods')",
        "cluster c.txt --html out.html": "cluster('c.txt', html='out.html')",
    }.items():
        both(f"{name}: {command}", command, f"vt.{call}")


def commands():
    everything = ukrainian()
    both("formulas", "formulas", "vt.formulas()")
    row("demo", *measure("vocabtool demo", runs=3), "")
    for name, scale in SCALES.items():
        words = rng.sample(everything, 100 * scale)
        vocabulary_commands(name, words, 1, ("csv", "tsv", "parquet", "txt", "ods", "xlsx"))
        corpus_commands(name, texts(everything, 10 * scale, 200), words)
        numbers = save(
            pd.DataFrame(np.random.default_rng(1).normal(size=(100 * scale, 10))).add_prefix("x"),
            "n.csv",
        )
        both(f"{name}: cluster numbers", f"cluster {numbers}", f"vt.cluster({numbers!r})")


def shapes():
    words = ukrainian()
    shortening(
        "a million tweets", write_lines("tweets.txt", texts(words, 1_000_000, 12)), "out.txt"
    )
    shortening("three huge texts", write_lines("huge.txt", texts(words, 3, 3_000_000)), "out.txt")
    hindi = [
        "".join(
            rng.choice("कखगतदनपबमरलसह") + rng.choice(["ा", "ि", "ु", "े", "्", ""]) for _ in range(3)
        )
        for _ in range(90_000)
    ]
    shortening("Devanagari", write_lines("hindi.txt", texts(hindi, 10_000, 200)), "out.txt")
    Path("files").mkdir()
    for number, text in enumerate(texts(words, 50_000, 60)):
        write_lines(f"files/{number}.txt", [text])
    shortening("50,000 files", "files", "out")
    vocabulary_commands(
        "100,000 rows of 20 quoted columns", rng.sample(words, 100_000), 20, ("csv", "xlsx")
    )
    vocabulary_commands(
        "a million words in Parquet", rng.sample(words, 1_000_000), 1, ("parquet",), "parquet"
    )


GROUPS = [commands, shapes]
