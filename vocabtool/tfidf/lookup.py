"""Which term a token counts as.

It is the first of these that exists: an entry, a form's entry, a misreading's entry, one of these
three with the same plain spelling, an entry with the token's stem, and its own plain key.
"""

from functools import cached_property
from hashlib import sha256

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, Bools, Strings
from vocabtool.native.interning import Interner
from vocabtool.spelling.compounds import Compounds
from vocabtool.spelling.typography import plain_spellings
from vocabtool.tfidf.listing import FORM, MISREADING, UNLISTED, Listing
from vocabtool.tfidf.options import Options
from vocabtool.tfidf.phrases import Phrases
from vocabtool.tfidf.stems import StemIndex
from vocabtool.tfidf.tokenize import are_single_tokens, character_classes, find_spans
from vocabtool.words import (
    Terms,
    cleaned,
    is_turkish,
    keys,
    lowered,
    stemmer,
    with_turkish_i,
)


class Lookup:
    """A vocabulary, or none, as the options see it."""

    def __init__(self, vocabulary: Terms | None, options: Options) -> None:
        self.has_vocabulary = vocabulary is not None
        self.vocabulary = vocabulary or Terms.of(arrays.strings([]))
        self.counts_compounds = _counts_compounds(options, vocabulary)
        self.tokenizer = options.chosen("tokenizer")
        self.language = _stemming_language(options, self.vocabulary)
        # The other tokenizers lower-case every token, and do it as their libraries do.
        self.case_sensitive = self.vocabulary.case_sensitive and self.tokenizer == "words"
        language = options.language or self.vocabulary.language
        self.is_turkish = is_turkish(language) and self.tokenizer == "words"
        self._given_stop_words = arrays.strings(options.stop_words)
        self._stop_words = self.plain(self._small_keys(self._given_stop_words))

        listing = self._listing()
        self.entry_keys = listing.keys[: len(self.vocabulary.keys)]
        self._number_keys(listing)

        self.phrases: Phrases | None = None
        self.unmatchable = 0  # entries
        self.split_stop_words: list[str] = []  # that cannot match
        self._find_phrases(listing.keys)
        self.classes = self.phrases.classes if self.phrases else character_classes(self.tokenizer)

    def _stored_listing(self) -> Listing:
        listing = Listing.of(self.vocabulary)
        if self.vocabulary.case_sensitive and not self.case_sensitive:
            return listing._replace(keys=lowered(listing.keys))
        return listing

    def _listing(self) -> Listing:
        """The stored keys as a text's keys meet them."""
        listing = self._stored_listing()
        if self.is_turkish and not self.case_sensitive:
            # An entry's key does not tell I from i, but its word does.
            words = self.vocabulary.words
            turkish = self.keys(arrays.concat([words, listing.keys[len(words) :]]))
            listing = listing._replace(keys=turkish).with_dotless_twins()
        return listing.with_twins(self.plain(listing.keys))

    def _number_keys(self, listing: Listing) -> None:
        """Give each distinct key a number, a row and a kind. The entries' numbers come first."""
        self._listed = Interner(len(listing.keys))
        numbers = self._listed.add(listing.keys)
        self._entry_count = int(numbers[: len(self.entry_keys)].max(initial=-1)) + 1
        # One place more answers for the number -1. Written backwards, a key's first listing wins.
        self._rows = np.full(len(self._listed) + 1, -1, np.int32)
        self._rows[numbers[::-1]] = listing.rows[::-1]
        self._kinds = np.full(len(self._listed) + 1, UNLISTED, np.uint8)
        self._kinds[numbers[::-1]] = listing.kinds[::-1]

    def _find_phrases(self, listed: Strings) -> None:
        """What is not one token is a phrase, which only the tokenizer "words" finds."""
        is_split = ~are_single_tokens(listed, self.tokenizer)
        is_split_entry = is_split[: len(self.entry_keys)]
        stop_words = self.plain(cleaned(self._given_stop_words))
        stop_words = arrays.pick(stop_words, ~are_single_tokens(stop_words, self.tokenizer))
        if self.tokenizer != "words":
            self.unmatchable = int(is_split_entry.sum())
            self.split_stop_words = keys(stop_words).to_pylist()
            return

        # As written too, since Σ lower-cases in one way in its atom and in another in a phrase.
        written = cleaned(arrays.pick(self.vocabulary.words, is_split_entry))
        parts = [arrays.pick(listed, is_split), written, self._stop_phrases(stop_words)]
        phrases = arrays.concat(parts)
        if len(phrases):
            phrases = arrays.concat([phrases, _with_letter_apostrophes(phrases)])
            self.phrases = Phrases(phrases, self._plain_keys)

    def _stop_phrases(self, split: Strings) -> Strings:
        """Signs alone need no phrase, since they are no tokens."""
        has_token = np.diff(find_spans(split, character_classes("words")).offsets) > 0
        phrases = arrays.pick(split, has_token).to_pylist()
        if self.case_sensitive:  # but a stop word is not
            cases = (str.lower, str.capitalize, str.title, str.upper)
            phrases += [case(phrase) for phrase in phrases for case in cases]
        return arrays.strings(phrases)

    def keys(self, spellings: Strings) -> Strings:
        if self.tokenizer != "words":
            return lowered(spellings)
        return cleaned(spellings) if self.case_sensitive else self._small_keys(spellings)

    def _small_keys(self, spellings: Strings) -> Strings:
        return keys(with_turkish_i(spellings) if self.is_turkish else spellings)

    def lowered(self, spellings: Strings) -> Strings:
        return lowered(with_turkish_i(spellings) if self.is_turkish else spellings)

    def _plain_keys(self, spellings: Strings) -> Strings:
        return self.plain(self.keys(spellings))

    def atoms(self, spellings: Strings) -> I32:
        """Each spelling's number among the atoms of the phrases, or -1."""
        assert self.phrases
        return self.phrases.atoms.find(self._plain_keys(spellings))

    def plain(self, keys: Strings) -> Strings:
        """Without typography, which the other tokenizers leave as it is, like their libraries."""
        return plain_spellings(keys) if self.tokenizer == "words" else keys

    def rows(self, keys: Strings) -> I32:
        """The row that each key counts as, as an entry or a form, also by plain spelling; or -1."""
        return self._rows_of_words(self._numbers(keys, self.plain(keys)))

    def are_listed(self, keys: Strings) -> Bools:
        """As an entry, a form or a misreading, also by plain spelling."""
        return self._numbers(keys, self.plain(keys)) >= 0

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
            terms = self._small_keys(terms)
        return arrays.among(self.plain(terms), self._stop_words)

    def are_rejected(self, terms: Strings) -> Bools:
        """Also by plain spelling."""
        return arrays.among(self._as_rejected(terms), self._rejected)

    @cached_property
    def _rejected(self) -> Strings:
        return self._as_rejected(self.keys(self.vocabulary.rejected))

    def _as_rejected(self, keys: Strings) -> Strings:
        if self.is_turkish and not self.case_sensitive:  # a stored key does not tell I from i
            keys = pc.replace_substring(keys, "ı", "i")
        return self.plain(keys)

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
    def compounds(self) -> Compounds:
        """For terms, which are in plain spelling."""
        members = arrays.concat([self.entry_keys, self.vocabulary.forms])
        return Compounds(self.plain(members), self.plain(self.vocabulary.rejected))

    @cached_property
    def _stems(self) -> StemIndex:
        return StemIndex(self.plain(self.entry_keys), self._stem_targets(), self.language or "")

    def _stem_targets(self) -> I64:
        """The rows that a stem can lead to. Keep, drop and stop hold for the very word alone."""
        entry_keys = self.vocabulary.keys
        if self.vocabulary.case_sensitive:
            entry_keys = keys(entry_keys)
        stopped = np.flatnonzero(arrays.among(entry_keys, keys(self._given_stop_words)))
        flagged = np.concatenate([self.vocabulary.keep, self.vocabulary.drop, stopped])
        return np.delete(np.arange(len(self.entry_keys)), flagged)

    @cached_property
    def fingerprint(self) -> str:
        """Of the phrases, forms, misreadings and stems, which decide a text's terms.

        Saved statistics hold it, so it goes by the stored keys, without typography or language.
        """
        stored = self._stored_listing()
        entry_keys = stored.keys[: len(self.entry_keys)]
        phrases = arrays.strings([])
        if self.tokenizer == "words":
            phrases = arrays.pick(stored.keys, ~are_single_tokens(stored.keys, "words"))
        misreadings = arrays.pick(stored.keys, stored.kinds == MISREADING)
        corrections = arrays.pick(entry_keys, self.vocabulary.misread)
        parts = [phrases, arrays.join([misreadings, corrections], "\0")]
        if self.language:
            parts += [arrays.pick(entry_keys, self._stem_targets()), keys(self._given_stop_words)]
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


def _with_letter_apostrophes(phrases: Strings) -> Strings:
    """U+02BC is a letter, so a phrase that is printed with it has other atoms."""
    typed = arrays.pick(phrases, arrays.to_numpy(pc.match_substring(phrases, "'")))
    printed = pc.replace_substring(typed, "'", "\u02bc")
    return arrays.pick(printed, ~are_single_tokens(printed, "words"))


def _counts_compounds(options: Options, vocabulary: Terms | None) -> bool:
    if vocabulary is None:  # every word is a term
        return False
    return vocabulary.compounds if options.compounds is None else options.compounds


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
