"""Which term a form counts as: an entry, then a misreading's entry, then an entry with its stem, else itself."""

from functools import cached_property
from hashlib import sha256

import numpy as np

from vocabtool.errors import VocabtoolError
from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, U8, Bools, Strings, sort_order
from vocabtool.native.interning import Interner
from vocabtool.native.kernels import kernel
from vocabtool.tfidf.options import Options
from vocabtool.tfidf.phrases import Phrases
from vocabtool.tfidf.tokenize import are_single_tokens, classes
from vocabtool.words import Terms, cleaned, keys, lowered, match_keys, stemmer


class Lookup:
    def __init__(self, vocabulary: Terms | None, options: Options) -> None:
        self.tokenizer = options.chosen("tokenizer")
        self.vocabulary = terms = vocabulary or Terms.of(arrays.strings([]))
        self.has_vocabulary = vocabulary is not None
        self.case_sensitive = terms.case_sensitive and self.tokenizer == "words"
        self.entry_keys, self._misreadings = terms.keys, terms.misreadings
        if terms.case_sensitive and not self.case_sensitive:
            self.entry_keys, self._misreadings = lowered(terms.keys), lowered(terms.misreadings)
        self.language = (options.language or terms.language) if options.stem else None
        if options.stem and not self.language:
            raise VocabtoolError(
                "--stem needs a language, and no vocabulary names one. Add one, as in --language de."
            )
        if self.language:
            stemmer(self.language)  # refuses an unknown language before the corpus is read

        self._stop_words = keys(arrays.strings(options.stop_words))
        spellings = arrays.concat([self.entry_keys, self._misreadings])
        self._known = Interner(len(spellings))
        numbers = self._known.add(spellings)
        self._entry = np.full(
            len(self._known) + 1, -1, np.int32
        )  # the last place answers for what is not found
        self._entry[numbers[::-1]] = np.concatenate([np.arange(len(terms.keys)), terms.misread])[
            ::-1
        ]
        self._entry_count = int(numbers[: len(terms.keys)].max(initial=-1)) + 1

        odd = ~are_single_tokens(spellings, self.tokenizer)
        self.unmatchable = int(odd[: len(terms.keys)].sum()) if self.tokenizer != "words" else 0
        self._phrase_keys = arrays.pick(spellings, odd & (self.tokenizer == "words"))
        self.phrases = None
        if len(self._phrase_keys):
            written = cleaned(
                arrays.pick(terms.words, odd[: len(terms.keys)])
            )  # Σ lower-cases by its neighbours
            self.phrases = Phrases(arrays.concat([self._phrase_keys, written]), self.case_sensitive)
        split = arrays.pick(self._stop_words, ~are_single_tokens(self._stop_words, self.tokenizer))
        self.split_stop_words = arrays.pick(
            split, ~arrays.among(split, keys(self._phrase_keys))
        ).to_pylist()
        self.table = self.phrases.table if self.phrases else classes(self.tokenizer)

    def keys(self, forms: Strings) -> Strings:
        return (
            match_keys(forms, self.case_sensitive) if self.tokenizer == "words" else lowered(forms)
        )

    def entries(self, terms: Strings) -> I32:
        """Each term's row in the vocabulary, or -1."""
        if not len(self._known):
            return np.full(len(terms), -1, np.int32)
        numbers = self._known.find(terms)
        return np.where(numbers < self._entry_count, self._entry[numbers], -1)

    def are_stop_words(self, terms: Strings) -> Bools:
        return arrays.among(
            keys(terms) if self.case_sensitive and len(self._stop_words) else terms,
            self._stop_words,
        )

    def distinct_entries(self) -> Strings:
        return self._known.strings()[: self._entry_count]

    def terms(self, keys: Strings) -> tuple[Strings, I32 | None]:
        """The term of each key; and, if there are misreadings, the row that each misreads or -1."""
        if (
            self.language and not self.has_vocabulary
        ):  # being a stop word does not pass through a stem
            stems = stemmer(self.language)(keys)
            return arrays.choose(
                self.are_stop_words(keys) | self.are_stop_words(stems), keys, stems
            ), None
        if not self.language and not len(self._misreadings):
            return keys, None
        numbers = self._known.find(keys)
        misread = np.where(numbers >= self._entry_count, self._entry[numbers], -1)
        entries = misread.copy()
        if self.language:
            others = (numbers < 0) & ~self.are_stop_words(keys)
            entries[others] = self._stems.nearest(arrays.pick(keys, others))
        at = np.flatnonzero(entries >= 0)
        return arrays.replace(keys, at, arrays.pick(self.entry_keys, entries[at])), misread

    @cached_property
    def _stems(self) -> "StemIndex":
        return StemIndex(self.entry_keys, self._unflagged(), self.language or "")

    def _unflagged(self) -> I64:
        stopped = np.flatnonzero(self.are_stop_words(self.entry_keys))
        return np.delete(
            np.arange(len(self.entry_keys)),
            np.r_[self.vocabulary.keep, self.vocabulary.drop, stopped],
        )

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two vocabularies under which every text has the same terms."""
        pairs = arrays.join(
            [self._misreadings, arrays.pick(self.entry_keys, self.vocabulary.misread)], "\0"
        )
        stem_targets = arrays.pick(
            self.entry_keys, self._unflagged() if self.language else np.empty(0, np.int64)
        )
        digest = sha256(bytes([self.case_sensitive]))
        for part in (
            self._phrase_keys,
            pairs,
            stem_targets,
            self._stop_words[: None if self.language else 0],
        ):
            for buffer in arrays.buffers(arrays.pick(part, sort_order(part))):
                digest.update(buffer.data)
        return digest.hexdigest()


class StemIndex:
    def __init__(self, keys: Strings, rows: I64, language: str) -> None:
        self._keys, self._language, self._stems = keys, language, Interner(len(rows))
        rows = rows[sort_order(arrays.pick(keys, rows))]
        numbers = self._stems.add(stemmer(language)(lowered(arrays.pick(keys, rows))))
        self._rows, self._offsets = (
            rows[np.argsort(numbers, kind="stable")],
            arrays.offsets_of(np.bincount(numbers)),
        )

    def nearest(self, keys: Strings) -> I32:
        """Of the entries with a key's stem, the one with the longest common prefix, then the first in order; or -1."""
        found = self._stems.find(stemmer(self._language)(lowered(keys)))
        choose_by_prefix(
            *arrays.buffers(keys),
            len(keys),
            found,
            self._offsets,
            self._rows,
            *arrays.buffers(self._keys),
        )
        return found


@kernel
def choose_by_prefix(
    data: U8,
    borders: I64,
    n: int,
    found: I32,
    offsets: I64,
    rows: I64,
    entries: U8,
    entry_borders: I64,
) -> int:
    """Replace each stem number in `found` by the best of the rows that have this stem."""
    for i in range(n):
        stem, longest, start = found[i], -1, borders[i]
        if stem < 0:
            continue
        for candidate in range(offsets[stem], offsets[stem + 1]):
            other = entry_borders[rows[candidate]]
            most, common = (
                min(borders[i + 1] - start, entry_borders[rows[candidate] + 1] - other),
                0,
            )
            while common < most and data[start + common] == entries[other + common]:
                common += 1
            while (
                common < most and data[start + common] & 0xC0 == 0x80
            ):  # half a character is not in common
                common -= 1
            if common > longest:
                longest, found[i] = common, rows[candidate]
    return 0
