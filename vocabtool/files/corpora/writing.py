"""Writing other texts in a corpus's shape, and never over one of its files."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, os_errors
from vocabtool.files import output
from vocabtool.files.corpora.corpus import Corpus, CorpusFile
from vocabtool.files.corpora.naming import TextNames
from vocabtool.files.corpus_tables import TEXT_TABLES, Portions
from vocabtool.files.formats.detect import PathLike, named_format, suffix
from vocabtool.files.output import STANDARD_STREAM
from vocabtool.files.protection import real_path, require_unprotected
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings


def refuse_overwriting_corpus(
    target: PathLike | None, corpus: Corpus, other_inputs: Sequence[PathLike]
) -> None:
    """`output.refuse_overwriting`, and what comes on top where folders are read or written."""
    if target is None or Path(target) == STANDARD_STREAM:
        return
    target = Path(target)
    # A file in an input folder may be a link to the target.
    found = [file.path for file in corpus.files] if target.is_file() else []
    output.refuse_overwriting(target, [*corpus.paths, *found, *other_inputs])

    real_target = real_path(target)
    for path in corpus.paths:
        if path.is_dir() and real_target.is_relative_to(real_path(path)):
            raise VocabtoolError(
                f"{target}: it lies in the input folder {path}. Choose a place outside."
            )
    if target.is_dir():
        inputs = {real_path(file.path) for file in corpus.files}
        inputs |= {real_path(Path(path)) for path in other_inputs}
        with os_errors(target, "write it"):
            for file in corpus.files:
                path = target / _output_name(file)
                # Comparing each output with each input would be quadratic.
                require_unprotected(path, inputs & {real_path(path)})


def _output_name(file: CorpusFile) -> Path:
    name = Path(file.name)
    if file.table and suffix(name) in (".xls", ".xlsm"):  # these are read, but not written
        return name.with_suffix(".xlsx")
    return name


def write_texts(name: PathLike, corpus: Corpus, blocks: Iterator[Strings]) -> None:
    """Write one text for each that was read: to a folder, a table or a text file."""
    target = Path(name)
    has_tables = any(file.table for file in corpus.files)
    if _is_folder(name, corpus):
        with output.output_folder(target) as folder:
            _fill_folder(folder, corpus, Portions(blocks))
    elif has_tables and len(corpus.files) > 1:
        raise VocabtoolError(
            f"{target}: several tables need a folder for their results. "
            f"Name one with {option('output')}."
        )
    elif named_format(target) in TEXT_TABLES and not has_tables:
        output.write_table(target, _named_texts(corpus, blocks), "texts")
    else:
        texts = Portions(blocks)
        with output.output_file(target) as stream:
            for file in corpus.files:
                _write_like(file, stream, target, texts)


def _is_folder(name: PathLike, corpus: Corpus) -> bool:
    target = Path(name)
    if target.is_dir() or os.fspath(name).endswith(("/", os.sep)):
        return True
    return corpus.is_many and target != STANDARD_STREAM and named_format(target) not in TEXT_TABLES


def _fill_folder(folder: Path, corpus: Corpus, texts: Portions) -> None:
    for parent in {file.name.rpartition("/")[0] for file in corpus.files}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for file in corpus.files:
        path = folder / _output_name(file)
        with output.new_file(path, path) as stream:
            _write_like(file, stream, path, texts)


def _named_texts(corpus: Corpus, blocks: Iterator[Strings]) -> Iterator[pa.Table]:
    """The batches of a table of names and texts. The first is empty, and so is always there."""
    names = TextNames(corpus)
    yield arrays.table(name=names.at(np.arange(0)), text=arrays.strings([]))
    first = 0
    for block in blocks:
        yield arrays.table(name=names.at(first + np.arange(len(block))), text=block)
        first += len(block)


def _write_like(file: CorpusFile, stream: IO[bytes], target: Path, texts: Portions) -> None:
    """Write the next texts, as many as this file has, in its shape."""
    if file.table:
        file.table.write(stream, target, texts)
        return
    ending = "\n\n" if file.unit == "paragraph" else "\n"
    for portion in texts.parts(file.texts):
        if len(portion) == 1:  # much faster, for a folder of small files
            stream.writelines([portion[0].as_buffer(), ending.encode()])
        else:
            data, _ = arrays.buffers(arrays.join([portion, ending]))
            stream.write(data.data)
