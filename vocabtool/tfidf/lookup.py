"""Which term a token counts as.

It is the first of these that exists: an entry, a form's entry, a misreading's entry, one of these
three with the same plain spelling, an entry with the token's stem, and its own plain key.
"""

from functools import cached_property
from hashlib import sha256

import numpy as np

from vocabtool.errors import VocabtoolError
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, Bools, Strings
from vocabtool.native.interning import Interner
from vocabtool.spelling.typography import plain_spellings
from vocabtool.tfidf.options import Options
from vocabtool.tfidf.phrases import Phrases
from vocabtool.tfidf.stems import StemIndex
from vocabtool.tfidf.tokenize import are_single_tokens, character_classes
from vocabtool.words import Terms, cleaned, keys, lowered, match_keys, stemmer

# What the vocabulary lists a key as. Where it lists one twice, the earlier kind wins.
ENTRY = 0
FORM = 1
MISREADING = 2
UNLISTED = 3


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
        self._forms = self.vocabulary.forms
        self._misreadings = self.vocabulary.misreadings
        if self.vocabulary.case_sensitive and not self.case_sensitive:
            self.entry_keys = lowered(self.entry_keys)
            self._forms = lowered(self._forms)
            self._misreadings = lowered(self._misreadings)

        listed = arrays.concat([self.entry_keys, self._forms, self._misreadings])
        self._number_keys(listed)
        self._find_phrases(listed)
        self.classes = self.phrases.classes if self.phrases else character_classes(self.tokenizer)
        self.split_stop_words = self._unmatchable_stop_words()

    def _number_keys(self, listed: Strings) -> None:
        """Give each listed key a number, a row and a kind. The entries' numbers come first."""
        entry_rows = np.arange(len(self.entry_keys))
        rows = np.concatenate([entry_rows, self.vocabulary.form_of, self.vocabulary.misread])
        sizes = [len(self.entry_keys), len(self._forms), len(self._misreadings)]
        kinds = np.repeat(np.array([ENTRY, FORM, MISREADING], np.uint8), sizes)

        # Plain spellings come last, so that each exact key wins over them.
        plain = self.plain(listed)
        if plain is not listed:
            differs = ~arrays.equal(plain, listed)
            listed = arrays.concat([listed, arrays.pick(plain, differs)])
            rows = np.concatenate([rows, rows[differs]])
            kinds = np.concatenate([kinds, kinds[differs]])

        self._listed = Interner(len(listed))
        numbers = self._listed.add(listed)
        self._entry_count = int(numbers[: len(self.entry_keys)].max(initial=-1)) + 1
        # One place more answers for the number -1. Written backwards, a key's first listing wins.
        self._rows = np.full(len(self._listed) + 1, -1, np.int32)
        self._rows[numbers[::-1]] = rows[::-1]
        self._kinds = np.full(len(self._listed) + 1, UNLISTED, np.uint8)
        self._kinds[numbers[::-1]] = kinds[::-1]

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

    def keys(self, spellings: Strings) -> Strings:
        if self.tokenizer == "words":
            return match_keys(spellings, self.case_sensitive)
        return lowered(spellings)

    def plain(self, keys: Strings) -> Strings:
        """Without typography, which the other tokenizers leave as it is, like their libraries."""
        return plain_spellings(keys) if self.tokenizer == "words" else keys

    def rows(self, keys: Strings) -> I32:
        """The row that each key counts as, as an entry or a form, also by plain spelling; or -1."""
        return self._rows_of_words(self._numbers(keys, self.plain(keys)))

    def entries(self, terms: Strings) -> I32:
        """Each term's row in the vocabulary, or -1."""
        if not len(self._listed):
            return np.full(len(terms), -1, np.int32)
        return self._rows_of_words(self._listed.find(terms))

    def _rows_of_words(self, numbers: I32) -> I32:
        return np.where(self._kinds[numbers] == MISREADING, -1, self._rows[numbers])

    def _numbers(self, keys: Strings, plain: Strings) -> I32:
        """Among the listed keys: of each key itself, or else of its plain spelling, or else -1."""
        numbers = self._listed.find(keys)
        if plain is not keys:
            unlisted = numbers < 0
            numbers[unlisted] = self._listed.find(arrays.pick(plain, unlisted))
        return numbers

    def are_stop_words(self, terms: Strings) -> Bools:
        if not len(self._stop_words):
            return np.zeros(len(terms), bool)
        if self.case_sensitive:
            terms = keys(terms)
        return arrays.among(self.plain(terms), self.plain(self._stop_words))

    def are_rejected(self, terms: Strings) -> Bools:
        """Also by plain spelling."""
        return arrays.among(self.plain(terms), self._rejected)

    @cached_property
    def _rejected(self) -> Strings:
        return self.plain(self.keys(self.vocabulary.rejected))

    def distinct_entries(self) -> Strings:
        return self._listed.strings()[: self._entry_count]

    def terms(self, keys: Strings) -> tuple[Strings, I32]:
        """The term of each key, and the row that it is a misreading of, or -1."""
        plain = self.plain(keys)
        misread = np.full(len(keys), -1, np.int32)
        if not self.has_vocabulary:
            return self._own_stems(plain) if self.language else plain, misread
        lists_only_entries = len(self._listed) == self._entry_count
        if lists_only_entries and plain is keys and not self.language:
            return keys, misread

        numbers = self._numbers(keys, plain)
        rows = self._rows[numbers]
        kinds = self._kinds[numbers]
        misread[kinds == MISREADING] = rows[kinds == MISREADING]
        # A stop word stays its own term, so that it is dropped and its entry is not.
        is_stop_word = self.are_stop_words(plain)
        rows[is_stop_word & (kinds == FORM)] = -1
        if self.language:
            unknown = (kinds == UNLISTED) & ~is_stop_word
            rows[unknown] = self._stems.nearest(arrays.pick(plain, unknown))
        found = np.flatnonzero(rows >= 0)
        return arrays.replace(plain, found, arrays.pick(self.entry_keys, rows[found])), misread

    def _own_stems(self, keys: Strings) -> Strings:
        stems = stemmer(self.language or "")(keys)
        # Being a stop word does not pass through a stem, in either direction.
        unstemmed = self.are_stop_words(keys) | self.are_stop_words(stems)
        return arrays.choose(unstemmed, keys, stems)

    @cached_property
    def _stems(self) -> StemIndex:
        return StemIndex(self.plain(self.entry_keys), self._stem_targets(), self.language or "")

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
        forms = self._forms_with_entries()
        if len(forms):
            parts.append(forms)
        digest = sha256(bytes([self.case_sensitive]))
        for part in parts:
            data, offsets = arrays.buffers(arrays.pick(part, arrays.sort_order(part)))
            digest.update(data.data)
            digest.update(offsets.data)
        return digest.hexdigest()

    def _forms_with_entries(self) -> Strings:
        """Each form that counts as an entry, joined to that entry's key."""
        numbers = np.flatnonzero(self._kinds == FORM)
        forms = arrays.pick(self._listed.strings(), numbers)
        entries = arrays.pick(self.entry_keys, self._rows[numbers])
        return arrays.pick(arrays.join([forms, entries], "\0"), ~self.are_stop_words(forms))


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
