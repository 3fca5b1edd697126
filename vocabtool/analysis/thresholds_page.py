"""The data of the thresholds page.

The slider has a stop for some of the curve's steps. Each word carries the stop at which it goes,
so the page scores nothing.
"""

import os
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from vocabtool import interface
from vocabtool.analysis.curve import TABLE_SHARES, Curve, grid, levels
from vocabtool.analysis.page import LONGEST_LINE, clipped, write_page
from vocabtool.corpus.parameters import MODEL_OPTIONS, given_options
from vocabtool.corpus.reports import CorpusReport, exact_digits
from vocabtool.corpus.texts import FileTexts, Texts
from vocabtool.files.corpora.corpus import Corpus
from vocabtool.files.formats.detect import suffix
from vocabtool.files.output import STANDARD_STREAM
from vocabtool.interface import Verbatim
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.tfidf.model import at
from vocabtool.tfidf.scores import PROTECTED, Bags, Scores
from vocabtool.tfidf.select import as_written

STOPS = 200
STARTING_SHARE = 0.3  # of the tokens
SAMPLE_TEXTS = 24
SAMPLE_TOKENS = 120
WORDS_PER_STOP = 12
BARS = 40
MOST_NAMED_FILES = 1000  # in the command
OUTPUT_ENDINGS = {".xls": ".xlsx", ".xlsm": ".xlsx", "": ".txt"}  # any other stays


def write(
    path: Path,
    *,
    summary: CorpusReport,
    curve: Curve,
    scores: Scores,
    texts: Texts,
    options: dict[str, Any],
) -> None:
    even_shares = np.linspace(0, 1, STOPS + 1)[:-1]
    steps = np.union1d(curve.steps(even_shares), curve.steps(TABLE_SHARES))  # one for each stop
    thresholds = grid()[steps]
    even_thresholds = np.linspace(thresholds[0], thresholds[-1], BARS + 1)
    bar_edges = np.searchsorted(grid(), even_thresholds).clip(max=steps[-1])
    data = {
        "summary": [clipped(line, LONGEST_LINE) for line in summary.lines()],
        "total": {"tokens": summary.tokens_in, "terms": summary.terms, "texts": summary.texts},
        "thresholds": [exact_digits(value) for value in thresholds],
        "tokens": curve.tokens[steps],
        "terms": curve.terms[steps],
        "empty": curve.empty_texts[steps],
        "start": int(np.abs(curve.tokens[steps] - STARTING_SHARE * summary.tokens_in).argmin()),
        "bars": {"edges": grid()[bar_edges], "tokens": -np.diff(curve.tokens[bar_edges])},
        "words": _frequent_words(scores, np.searchsorted(steps, curve.term_levels)),
        "samples": _samples(scores, texts, steps),
        "command": _command(texts, options),
    }
    write_page(path, "thresholds", "Choose a threshold", data)


def _frequent_words(scores: Scores, stops: I64) -> list[tuple[str, int, int]]:
    """The commonest words that vanish at each stop, with their counts and stops.

    Among them are the commonest on either side of any stop.
    """
    counts = scores.tokens.statistics.count
    can_stay = scores.verdicts.scored | scores.verdicts.protected
    by_stop = np.lexsort((-counts, stops))
    by_stop = by_stop[can_stay[by_stop]]
    first_of_stop = np.searchsorted(stops[by_stop], stops[by_stop])
    rank_in_stop = np.arange(len(by_stop)) - first_of_stop
    terms = by_stop[rank_in_stop < WORDS_PER_STOP]
    terms = terms[np.lexsort((terms, -counts[terms]))]  # the commonest first
    words = map(clipped, arrays.pick(scores.terms, terms).to_pylist())
    return list(zip(words, counts[terms].tolist(), stops[terms].tolist(), strict=True))


def _samples(scores: Scores, texts: Texts, steps: I64) -> list[dict[str, Any]]:
    """Evenly spread over the corpus. In place of an empty text comes its neighbour."""
    places = scores.tokens.spool.places
    total = scores.tokens.statistics.texts
    written = as_written(scores)
    wanted = np.linspace(0, total, min(total, SAMPLE_TEXTS), endpoint=False).astype(np.int64)
    blocks = np.searchsorted([place.first_text for place in places], wanted, "right") - 1
    samples = []
    for block in np.unique(blocks):
        bags = scores.bags(scores.tokens.spool.read(places[block]))
        first = bags.block.first_text
        filled = np.flatnonzero(np.diff(bags.block.offsets))
        if not len(filled):
            continue
        nearest = np.searchsorted(filled, wanted[blocks == block] - first).clip(max=len(filled) - 1)
        for text in np.unique(filled[nearest]).tolist():
            name = texts.names(np.array([first + text]))[0].as_py()
            sample = _sample(scores, bags, text, written, steps)
            samples.append({"name": clipped(str(name), 200), **sample})
    return samples


def _sample(scores: Scores, bags: Bags, text: int, written: Strings, steps: I64) -> dict[str, Any]:
    """The first tokens of a block's text. A token stays while the slider is below its stop."""
    start, end = bags.block.offsets[text : text + 2]
    shown = slice(start, min(end, start + SAMPLE_TOKENS))
    spellings = bags.block.spellings[shown]
    items = bags.items[shown]
    values = at(bags.scores, items.clip(-1))
    is_scored = items >= 0
    has_protected_term = scores.verdicts.protected[scores.tokens.term_of_spelling[spellings]]
    always_stays = (items == PROTECTED) | (is_scored & has_protected_term)
    stops = np.where(is_scored, np.searchsorted(steps, levels(values)), 0)
    return {
        "words": [clipped(word) for word in arrays.pick(written, spellings).to_pylist()],
        "steps": np.where(always_stays, len(steps), stops),
        "scores": np.where(is_scored, values.round(3).astype(object), np.array(None)),
        "more": int(end - shown.stop),
    }


def _command(texts: Texts, options: dict[str, Any]) -> list[str]:
    """What to run for the slider's threshold: the text before that number, and the text after."""
    values = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in options.items()
        if value is not False or name == "header"
    }
    gap = Verbatim(uuid4().hex)  # no file or option holds this text
    if isinstance(texts, FileTexts) and all(map(_is_literal, values.values())):
        return _command_for_files(texts.corpus, values, gap).split(gap)
    return _code_for_texts(values, gap).split(gap)


def _is_literal(value: object) -> bool:
    return isinstance(value, str | int | float)


def _command_for_files(corpus: Corpus, options: dict[str, Any], threshold: str) -> str:
    paths = [str(path) for path in corpus.paths]
    if len(paths) > MOST_NAMED_FILES:
        paths = ["YOUR FILES"]
    # Python takes several files as one list.
    arguments = paths if interface.on_command_line or len(paths) == 1 else [paths]
    output = _output_name(corpus)
    return interface.command("shorten", *arguments, **options, threshold=threshold, output=output)


def _output_name(corpus: Corpus) -> str:
    first = corpus.paths[0]
    if len(corpus.paths) > 1 or first == STANDARD_STREAM:
        stem = "texts"
    else:
        stem = first.resolve().name.partition(".")[0]
    if corpus.is_many:
        return f"{stem}-short"
    return f"{stem}-short{OUTPUT_ENDINGS.get(suffix(first), suffix(first))}"


def _code_for_texts(options: dict[str, Any], threshold: str) -> str:
    """A value that cannot be written out, such as a DataFrame, goes by its option's name."""
    arguments = [
        f"{name}={value!r}" if _is_literal(value) else f"{name}={name}"
        for name, value in given_options(options, MODEL_OPTIONS).items()
    ]
    if "stats" in options:
        model = f"vt.Tfidf.load({', '.join([repr(options['stats']), *arguments])})"
    else:
        model = f"vt.Tfidf({', '.join(arguments)}).fit(texts)"
    average = f", average={options['average']!r}" if "average" in options else ""
    return f"{model}.shorten(texts{average}, threshold={threshold})"
