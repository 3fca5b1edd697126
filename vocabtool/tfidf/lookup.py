"""Which term a form counts as.

It is the first of these that exists: an entry, a misreading's entry, an entry with the form's
stem, and the form's own key.
"""

from functools import cached_property
from hashlib import sha256

import numpy as np

from vocabtool.errors import VocabtoolError
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, Bools, Strings
from vocabtool.native.interning import Interner
from vocabtool.tfidf.options import Options
from vocabtool.tfidf.phrases import Phrases
from vocabtool.tfidf.stems import StemIndex
from vocabtool.tfidf.tokenize import are_single_tokens, character_classes
from vocabtool.words import Terms, cleaned, keys, lowered, match_keys, stemmer


class Lookup:
    """A vocabulary, or none, as the options see it."""

    def __init__(self, vocabulary: Terms | None, options: Options) -> None:
        self.has_vocabulary = vocabulary is not None
        self.vocabulary = vocabulary or Terms.of(arrays.strings([]))
        self.tokenizer = options.chosen("tokenizer")
        self.language = _stemming_language(options, self.vocabulary)
        self._stop_words = keys(arrays.strings(options.stop_words))

        # The other tokenizers lower-case every token.
        self.case_sensitive = self.vocabulary.case_sensitive and self.tokenizer == "words"
        self.entry_keys = self.vocabulary.keys
        self._misreadings = self.vocabulary.misreadings
        if self.vocabulary.case_sensitive and not self.case_sensitive:
            self.entry_keys = lowered(self.entry_keys)
            self._misreadings = lowered(self._misreadings)

        spellings = arrays.concat([self.entry_keys, self._misreadings])
        self._number_spellings(spellings)
        self._find_phrases(spellings)
        self.classes = self.phrases.classes if self.phrases else character_classes(self.tokenizer)
        self.split_stop_words = self._unmatchable_stop_words()

    def _number_spellings(self, spellings: Strings) -> None:
        """The distinct entries get the numbers below `_entry_count`, and misreadings the rest."""
        self._spellings = Interner(len(spellings))
        numbers = self._spellings.add(spellings)
        self._entry_count = int(numbers[: len(self.entry_keys)].max(initial=-1)) + 1
        rows = np.concatenate([np.arange(len(self.entry_keys)), self.vocabulary.misread])
        # One place more answers for the number -1. Written backwards, a spelling's first row wins.
        self._row_of_spelling = np.full(len(self._spellings) + 1, -1, np.int32)
        self._row_of_spelling[numbers[::-1]] = rows[::-1]

    def _find_phrases(self, spellings: Strings) -> None:
        """Spellings that are not one token are phrases, which only the tokenizer "words" finds."""
        is_split = ~are_single_tokens(spellings, self.tokenizer)
        is_split_entry = is_split[: len(self.entry_keys)]
        self.phrases: Phrases | None = None
        self._phrase_keys = arrays.strings([])
        self.unmatchable = 0  # entries
        if self.tokenizer != "words":
            self.unmatchable = int(is_split_entry.sum())
        elif is_split.any():
            self._phrase_keys = arrays.pick(spellings, is_split)
            # As written too, since Σ lower-cases in one way in its atom and in another in a phrase.
            written = cleaned(arrays.pick(self.vocabulary.words, is_split_entry))
            self.phrases = Phrases(arrays.concat([self._phrase_keys, written]), self.case_sensitive)

    def _unmatchable_stop_words(self) -> list[str]:
        split = arrays.pick(self._stop_words, ~are_single_tokens(self._stop_words, self.tokenizer))
        is_phrase = arrays.among(split, keys(self._phrase_keys))
        return arrays.pick(split, ~is_phrase).to_pylist()

    def keys(self, forms: Strings) -> Strings:
        if self.tokenizer == "words":
            return match_keys(forms, self.case_sensitive)
        return lowered(forms)

    def entries(self, terms: Strings) -> I32:
        """Each term's row in the vocabulary, or -1."""
        if not len(self._spellings):
            return np.full(len(terms), -1, np.int32)
        numbers = self._spellings.find(terms)
        return np.where(numbers < self._entry_count, self._row_of_spelling[numbers], -1)

    def are_stop_words(self, terms: Strings) -> Bools:
        if self.case_sensitive and len(self._stop_words):
            terms = keys(terms)
        return arrays.among(terms, self._stop_words)

    def distinct_entries(self) -> Strings:
        return self._spellings.strings()[: self._entry_count]

    def terms(self, form_keys: Strings) -> tuple[Strings, I32]:
        """The term of each key, and the row that it is a misreading of, or -1."""
        misread = np.full(len(form_keys), -1, np.int32)
        if self.language and not self.has_vocabulary:
            stems = stemmer(self.language)(form_keys)
            # Being a stop word does not pass through a stem, in either direction.
            unstemmed = self.are_stop_words(form_keys) | self.are_stop_words(stems)
            return arrays.choose(unstemmed, form_keys, stems), misread
        if not self.language and not len(self._misreadings):
            return form_keys, misread

        numbers = self._spellings.find(form_keys)
        is_misreading = numbers >= self._entry_count
        misread[is_misreading] = self._row_of_spelling[numbers[is_misreading]]
        rows = misread.copy()
        if self.language:
            unknown = (numbers < 0) & ~self.are_stop_words(form_keys)
            rows[unknown] = self._stems.nearest(arrays.pick(form_keys, unknown))
        found = np.flatnonzero(rows >= 0)
        return arrays.replace(form_keys, found, arrays.pick(self.entry_keys, rows[found])), misread

    @cached_property
    def _stems(self) -> StemIndex:
        return StemIndex(self.entry_keys, self._stem_targets(), self.language or "")

    def _stem_targets(self) -> I64:
        """The rows that a stem can lead to. Keep, drop and stop hold for the very word alone."""
        stopped = np.flatnonzero(self.are_stop_words(self.entry_keys))
        flagged = np.concatenate([self.vocabulary.keep, self.vocabulary.drop, stopped])
        return np.delete(np.arange(len(self.entry_keys)), flagged)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two vocabularies under which every text has the same terms."""
        corrections = arrays.pick(self.entry_keys, self.vocabulary.misread)
        parts = [self._phrase_keys, arrays.join([self._misreadings, corrections], "\0")]
        if self.language:
            parts += [arrays.pick(self.entry_keys, self._stem_targets()), self._stop_words]
        else:
            parts += [arrays.strings([]), arrays.strings([])]
        digest = sha256(bytes([self.case_sensitive]))
        for part in parts:
            data, offsets = arrays.buffers(arrays.pick(part, arrays.sort_order(part)))
            digest.update(data.data)
            digest.update(offsets.data)
        return digest.hexdigest()


def _stemming_language(options: Options, vocabulary: Terms) -> str | None:
    if not options.stem:
        return None
    language = options.language or vocabulary.language
    if not language:
        raise VocabtoolError(
            f"{option('stem', True)} needs a language, and no vocabulary names one. "
            f"Add one, as in {option('language', 'de')}."
        )
    stemmer(language)  # refuses an unknown language before the corpus is read
    return language
