"""The data of the thresholds page. Each word carries the slider's step at which it goes; the page scores nothing."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from vocabtool.analysis.page import clipped, write_page
from vocabtool.analysis.thresholds import Curve, ThresholdsReport, grid, levels
from vocabtool.corpus.reports import number
from vocabtool.corpus.texts import FileTexts, Texts
from vocabtool.files.corpora import Corpus
from vocabtool.files.formats.detect import suffix
from vocabtool.files.output import STANDARD_STREAM
from vocabtool.interface import shell_words
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.tfidf.model import at
from vocabtool.tfidf.scores import PROTECTED, Bags, Scores
from vocabtool.tfidf.select import spellings

STEPS = 200
SAMPLE_TEXTS, SAMPLE_TOKENS = 24, 120
FREQUENT = 12
BARS = 40


def write(
    path: Path,
    report: ThresholdsReport,
    curve: Curve,
    scores: Scores,
    texts: Texts,
    options: dict[str, Any],
) -> None:
    steps = np.union1d(
        curve.steps(np.linspace(0, 1, STEPS + 1)[:-1]),
        np.searchsorted(grid(), [row["threshold"] for row in report.thresholds]),
    )
    edges = np.searchsorted(
        grid(), np.linspace(grid()[steps[0]], grid()[steps[-1]], BARS + 1)
    ).clip(max=steps[-1])
    data = {
        "summary": [clipped(line, 600) for line in super(ThresholdsReport, report).lines()],
        "total": {"tokens": report.tokens_in, "terms": report.terms, "texts": report.texts},
        "thresholds": [number(value) for value in grid()[steps]],
        "tokens": curve.tokens[steps],
        "terms": curve.terms[steps],
        "empty": curve.empty_texts[steps],
        "start": int(np.abs(curve.tokens[steps] - 0.3 * report.tokens_in).argmin()),
        "bars": {"edges": grid()[edges], "tokens": -np.diff(curve.tokens[edges])},
        "words": _frequent_words(scores, np.searchsorted(steps, curve.term_levels)),
        "samples": _samples(scores, texts, steps),
        "command": _command(texts, options),
    }
    write_page(path, "thresholds", "Choose a threshold", data)


def _frequent_words(scores: Scores, last_steps: I64) -> list[tuple[str, int, int]]:
    """The commonest words that vanish at each step: among them are the commonest on either side of any step."""
    counts = scores.tokens.statistics.count
    order = np.lexsort((-counts, last_steps))
    order = order[
        (scores.verdicts.scored | scores.verdicts.protected)[order]
    ]  # the others go at any threshold
    chosen = order[
        np.arange(len(order)) - np.searchsorted(last_steps[order], last_steps[order]) < FREQUENT
    ]
    chosen = chosen[np.lexsort((chosen, -counts[chosen]))]
    words = map(clipped, arrays.pick(scores.terms, chosen).to_pylist())
    return list(zip(words, counts[chosen].tolist(), last_steps[chosen].tolist(), strict=True))


def _samples(scores: Scores, texts: Texts, steps: I64) -> list[dict[str, Any]]:
    """Evenly spread over the corpus. In place of an empty text comes its neighbour."""
    places, total, written = (
        scores.tokens.spool.places,
        scores.tokens.statistics.texts,
        spellings(scores),
    )
    wanted = np.linspace(0, total, min(total, SAMPLE_TEXTS), endpoint=False).astype(np.int64)
    blocks, samples = (
        np.searchsorted([place.first_text for place in places], wanted, "right") - 1,
        [],
    )
    for block in np.unique(blocks):
        bags = scores.bags(places[block])
        first, filled = bags.block.first_text, np.flatnonzero(np.diff(bags.block.offsets))
        nearest = np.searchsorted(filled, wanted[blocks == block] - first).clip(max=len(filled) - 1)
        for text in np.unique(filled[nearest]).tolist() if len(filled) else ():
            name = clipped(str(texts.names(np.array([first + text]))[0].as_py()), 200)
            samples.append({"name": name, **_sample(scores, bags, text, written, steps)})
    return samples


def _sample(scores: Scores, bags: Bags, text: int, written: Strings, steps: I64) -> dict[str, Any]:
    """A token stays while the slider is below its step."""
    start, end = bags.block.offsets[text : text + 2]
    part = slice(start, min(end, start + SAMPLE_TOKENS))
    forms, items = bags.block.forms[part], bags.items[part]
    values, is_scored = at(bags.scores, items.clip(-1)), items >= 0
    always = (items == PROTECTED) | is_scored & scores.verdicts.protected[
        scores.tokens.term_of_form[forms]
    ]
    return {
        "words": [*map(clipped, arrays.pick(written, forms).to_pylist())],
        "steps": np.where(always, len(steps), np.searchsorted(steps, levels(values)) * is_scored),
        "scores": np.where(is_scored, values.round(3).astype(object), np.array(None)),
        "more": int(end - part.stop),
    }


def _command(texts: Texts, options: dict[str, Any]) -> list[str]:
    """What stands before the threshold, and after it."""
    given = {
        name: value for name, value in options.items() if value is not None and value is not False
    }
    given = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in given.items()
    }
    if isinstance(texts, FileTexts) and all(
        isinstance(value, str | int | float) for value in given.values()
    ):
        return _shell_command(texts.corpus, given)
    average = f", average={given.pop('average')!r}" if "average" in given else ""
    stats = [repr(given.pop("stats"))] if "stats" in given else []
    literals = {
        name: repr(value) if isinstance(value, str | int | float) else name
        for name, value in given.items()
    }
    arguments = ", ".join(
        [*stats, *(f"{name}={text}" for name, text in literals.items() if name != "column")]
    )
    model = f"vt.Tfidf.load({arguments})" if stats else f"vt.Tfidf({arguments}).fit(texts)"
    return [f"{model}.shorten(texts{average}, threshold=", ")"]


def _shell_command(corpus: Corpus, options: dict[str, Any]) -> list[str]:
    words: list[object] = [*corpus.paths] if len(corpus.paths) <= 1000 else ["YOUR FILES"]
    for name, value in options.items():
        words += [
            "--vocab" if name == "vocabulary" else f"--{name.replace('_', '-')}",
            *[value] * (value is not True),
        ]
    first = corpus.paths[0]
    stem = (
        "texts"
        if len(corpus.paths) > 1 or first == STANDARD_STREAM
        else first.resolve().name.partition(".")[0]
    )
    ending = {".xls": ".xlsx", ".xlsm": ".xlsx", "": ".txt"}.get(suffix(first), suffix(first))
    output = f"{stem}-short{'' if corpus.is_many else ending}"
    return [
        shell_words("vocabtool", "shorten", *words, "--threshold") + " ",
        " " + shell_words("-o", output),
    ]
