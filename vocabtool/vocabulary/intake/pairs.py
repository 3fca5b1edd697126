"""A table of lemmas and forms, with a row for each pair."""

from collections.abc import Collection, Mapping

from vocabtool.files import headers
from vocabtool.files.tables import Table
from vocabtool.words import key

LEMMA_HEADERS = ["lemma", "Grundform", "base form"]
FORM_HEADERS = ["Wortform", "Vollform", "word form", "inflected form", "form"]
SAMPLE = 1000  # rows that show what a column headed "form" holds


def lemma_header(names: Collection[str]) -> str | None:
    """The one for the lemmas, if these headers name both lemmas and forms."""
    lemmas = headers.all_named(LEMMA_HEADERS, names)
    return lemmas[0] if lemmas and headers.all_named(FORM_HEADERS, names) else None


def form_header(table: Table, word_header: str, positions: Mapping[str, int]) -> str | None:
    """The one for the forms, if the words are lemmas. `positions` has every column's."""
    if word_header != lemma_header(positions) or headers.named("forms", positions):
        return None
    name = headers.all_named(FORM_HEADERS, positions)[0]
    if headers.header_key(name) != "form":
        return name
    lemmas = table.columns[positions[word_header]][:SAMPLE].to_pylist()
    cells = table.columns[positions[name]][:SAMPLE].to_pylist()
    return name if _look_like_forms(lemmas, cells) else None


def _look_like_forms(lemmas: list[str], cells: list[str]) -> bool:
    """In a glossary "Form" is the shape of a part: one for each word, and unlike that word."""
    pairs = {(key(lemma), key(cell)) for lemma, cell in zip(lemmas, cells, strict=True) if cell}
    some_have_several = len({lemma for lemma, _ in pairs}) < len(pairs)
    starting_alike = sum(lemma[:1] == cell[:1] for lemma, cell in pairs)
    return some_have_several or 2 * starting_alike > len(pairs)
