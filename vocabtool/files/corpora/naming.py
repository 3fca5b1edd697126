"""What each text is called in a table of results."""

import os

import numpy as np
import pyarrow as pa

from vocabtool.files.corpora.corpus import Corpus
from vocabtool.native import arrays
from vocabtool.native.arrays import I64


class TextNames:
    """For a corpus that has been read, so that its files know how many texts they have.

    In a single file a text is called by its number, 3. Among several it is called by its file,
    a.txt, or by both, a.txt:3, where files hold more than one text.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._is_many = corpus.is_many
        self._are_whole_files = all(file.unit == "file" for file in corpus.files)
        self._first_texts = arrays.offsets_of([file.texts for file in corpus.files])
        # A file's name need not be valid Unicode.
        self._file_names = arrays.strings(
            os.fsencode(file.name).decode(errors="replace") for file in corpus.files
        )

    def at(self, positions: I64) -> pa.Array:
        """The names of the texts at these positions, which count from 0 through all files."""
        if not self._is_many:
            return arrays.to_arrow(positions + 1)
        files = np.searchsorted(self._first_texts, positions, "right") - 1
        file_names = arrays.pick(self._file_names, files)
        if self._are_whole_files:
            return file_names
        numbers = arrays.to_arrow(positions - self._first_texts[files] + 1)
        return arrays.join([file_names, numbers.cast(arrays.TEXT)], ":")
