"""The data of the thresholds page. Every word carries the slider's step at which it goes, so the page computes no score."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from vocabtool.analysis.page import clipped, write_page
from vocabtool.analysis.thresholds import Curve, ThresholdsReport, grid, levels
from vocabtool.base import arrays
from vocabtool.base.arrays import I64
from vocabtool.base.reports import shell_words
from vocabtool.corpus.reports import number
from vocabtool.corpus.texts import FileTexts, Texts
from vocabtool.files.formats import suffix
from vocabtool.tfidf.model import at
from vocabtool.tfidf.scores import PROTECTED, Scores
from vocabtool.tfidf.select import spellings

STEPS = 200
SAMPLE_TEXTS, SAMPLE_TOKENS = 24, 120
FREQUENT = 12
BARS = 40


def write(
    path: Path, report: ThresholdsReport, curve: Curve, scores: Scores, texts: Texts, options: dict[str, Any]
) -> None:
    steps = np.union1d(
        curve.steps(np.linspace(0, 1, STEPS + 1)[:-1]),
        np.searchsorted(grid(), [row["threshold"] for row in report.thresholds]),
    )
    edges = np.searchsorted(grid(), np.linspace(grid()[steps[0]], grid()[steps[-1]], BARS + 1)).clip(max=steps[-1])
    data = {
        "summary": [clipped(line, 600) for line in super(ThresholdsReport, report).lines()],
        "total": {"tokens": report.tokens_in, "terms": report.terms, "texts": report.texts},
        "thresholds": [number(value) for value in grid()[steps]],
        "tokens": curve.tokens[steps], "terms": curve.terms[steps], "empty": curve.empty_texts[steps],
        "start": int(np.abs(curve.tokens[steps] - 0.3 * report.tokens_in).argmin()),
        "bars": {"edges": grid()[edges], "tokens": -np.diff(curve.tokens[edges])},
        "words": _frequent_words(scores, np.searchsorted(steps, curve.term_levels)),
        "samples": _samples(scores, texts, steps),
        "command": _command(texts, options),
    }  # fmt: skip
    write_page(path, "thresholds", "Choose a threshold", data)


def _frequent_words(scores: Scores, last_steps: I64) -> list[tuple[str, int, int]]:
    """The commonest words that vanish at each step: among them are the commonest on either side of any step."""
    counts = scores.tokens.statistics.count
    order = np.lexsort((-counts, last_steps))
    chosen = order[np.arange(len(order)) - np.searchsorted(last_steps[order], last_steps[order]) < FREQUENT]
    chosen = chosen[np.lexsort((chosen, -counts[chosen]))]
    words = map(clipped, arrays.pick(scores.terms, chosen).to_pylist())
    return list(zip(words, counts[chosen].tolist(), last_steps[chosen].tolist(), strict=True))


def _samples(scores: Scores, texts: Texts, steps: I64) -> list[dict[str, Any]]:
    """Evenly spread over the corpus. A token stays while the slider is below its step."""
    written, samples = spellings(scores), []
    places, total = scores.tokens.spool.places, scores.tokens.statistics.texts
    wanted = np.arange(min(total, SAMPLE_TEXTS)) * total // min(max(total, 1), SAMPLE_TEXTS)
    blocks = np.searchsorted([place.first_text for place in places], wanted, "right") - 1
    for bags in (scores.bags(places[block]) for block in np.unique(blocks)):
        first_text, offsets, forms = bags.block
        filled, own = (
            np.flatnonzero(np.diff(offsets)),
            wanted[(first_text <= wanted) & (wanted < first_text + len(offsets) - 1)],
        )
        nearest = np.searchsorted(filled, own - first_text).clip(max=len(filled) - 1)
        for text in np.unique(filled[nearest]).tolist() if len(filled) else ():
            part = slice(offsets[text], min(offsets[text + 1], offsets[text] + SAMPLE_TOKENS))
            items = bags.items[part]
            values, is_scored = at(bags.scores, items.clip(-1)), items >= 0
            always = (items == PROTECTED) | is_scored & scores.verdicts.protected[
                scores.tokens.term_of_form[forms[part]]
            ]
            samples.append({
                "name": clipped(str(texts.names(np.array([first_text + text]))[0].as_py()), 200),
                "words": [*map(clipped, arrays.pick(written, forms[part]).to_pylist())],
                "steps": np.where(always, len(steps), np.searchsorted(steps, levels(values)) * is_scored),
                "scores": [round(value, 3) if scored else None for value, scored in zip(values.tolist(), is_scored, strict=True)],
                "more": int(offsets[text + 1] - part.stop),
            })  # fmt: skip
    return samples


def _command(texts: Texts, options: dict[str, Any]) -> list[str]:
    """What stands before the threshold, and after it."""
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    plain = {name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in given.items()}
    if not isinstance(texts, FileTexts) or not all(isinstance(value, str | int | float) for value in plain.values()):
        average = f", average={plain.pop('average')!r}" if "average" in plain else ""
        listed = ", ".join(
            f"{name}={value!r}" if isinstance(value, str | int | float) else f"{name}={name}"
            for name, value in plain.items()
            if name not in ("column", "stats")
        )
        model = f"load({', '.join(filter(None, [repr(plain['stats']), listed]))})" if "stats" in plain else ""
        return [f"vt.Tfidf{f'.{model}' if model else f'({listed}).fit(texts)'}.shorten(texts{average}, threshold=", ")"]
    corpus, words = texts.corpus, []
    for name, value in plain.items():
        words += ["--vocab" if name == "vocabulary" else f"--{name.replace('_', '-')}", *[value] * (value is not True)]
    first = corpus.paths[0]
    ending = (
        ""
        if corpus.is_many
        else suffix(first).replace(".xlsm", ".xls").replace(".xls", ".xlsx").replace("xx", "x") or ".txt"
    )
    output = f"{'texts' if len(corpus.paths) > 1 or str(first) == '-' else first.resolve().name.partition('.')[0]}-short{ending}"
    paths = corpus.paths if len(corpus.paths) <= 1000 else [Path("YOUR FILES")]
    return [shell_words("vocabtool", "shorten", *paths, *words, "--threshold") + " ", " " + shell_words("-o", output)]
