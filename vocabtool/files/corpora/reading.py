"""The texts of a corpus in blocks, and their labels."""

from collections.abc import Iterator

from vocabtool.errors import VocabtoolError, os_errors, quoted
from vocabtool.files import headers
from vocabtool.files.corpora.corpus import Corpus, CorpusFile
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.lines import lines, paragraphs, whole_text
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

BLOCK_BYTES = 1 << 20


def read_blocks(corpus: Corpus) -> Iterator[Strings]:
    """All texts in order. On the way, each file's `texts` and the corpus's `notes` are filled."""
    waiting: list[bytes] = []  # whole files, which share a block
    waiting_bytes = 0
    for file in corpus.files:
        is_one_text = file.unit == "file"
        if waiting and (waiting_bytes >= BLOCK_BYTES or not is_one_text):
            yield _emptied_into_block(waiting)
            waiting_bytes = 0
        if is_one_text:
            waiting.append(_read_whole(file, corpus))
            waiting_bytes += len(waiting[-1]) + 1
        else:
            yield from _read_in_blocks(file, corpus)
    if waiting:
        yield _emptied_into_block(waiting)


def _emptied_into_block(texts: list[bytes]) -> Strings:
    """The list is emptied at once, so that a huge text is not held twice."""
    block = arrays.from_bytes(texts)
    texts.clear()
    return block


def _read_whole(file: CorpusFile, corpus: Corpus) -> bytes:
    text_file = TextFile(file.path, corpus.reading.encoding)
    text = whole_text(text_file)
    file.texts = 1
    corpus.notes[text_file.encoding] = None
    return text


def _read_in_blocks(file: CorpusFile, corpus: Corpus) -> Iterator[Strings]:
    text_file = TextFile(file.path, corpus.reading.encoding)
    if file.table:
        batches = file.table.cells(file.table.column)
    elif file.unit == "paragraph":
        batches = paragraphs(text_file)
    else:
        batches = lines(text_file)
    file.texts = 0
    for texts in batches:
        file.texts += len(texts)
        yield from arrays.slices(texts, BLOCK_BYTES * 3 // 2)
    # The encoding is sure only when all has been read.
    if file.table:
        corpus.notes[f"column {quoted(file.table.column)}, {file.table.how}"] = None
    else:
        corpus.notes[text_file.encoding] = None


def expected_bytes(corpus: Corpus) -> int | None:
    """The bytes of text to expect, where the files' sizes tell."""
    if any(file.table or file.name.endswith(".gz") for file in corpus.files):
        return None
    with os_errors(corpus.paths[0], "read it"):
        return sum(file.path.stat().st_size for file in corpus.files)


def read_labels(corpus: Corpus, column: str) -> Strings:
    """Another column of each text's row. For text files, "folder" is the folder they lie in."""
    labels: list[Strings] = []
    for file in corpus.files:
        if file.table:
            name = headers.choose(column, file.table.names, file.path, "column", "label")
            labels += file.table.cells(name)
        elif column == "folder":
            labels.append(arrays.repeated(file.path.absolute().parent.name, file.texts))
        else:
            raise VocabtoolError(
                f"{file.path}: a text file has no columns. "
                f"Use a table, or {option('label', 'folder')}."
            )
    return arrays.concat(labels)
