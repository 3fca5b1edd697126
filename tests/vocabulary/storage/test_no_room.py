"""The operating system itself refuses to write beyond a size, as on a full disk."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import edit_sheet, read, write

import vocabtool as vt

resource = pytest.importorskip("resource")

CHANGES = {
    "extend": lambda vocabulary: vocabulary.extend(["Welle"]),
    "merge": lambda vocabulary: vocabulary.merge("sheet.xlsx"),
    "remove": lambda vocabulary: vocabulary.remove("word7"),
    "undo": lambda vocabulary: vocabulary.undo(),
    "fix": lambda vocabulary: vocabulary.check(fix=True),
}


@contextmanager
def files_of_at_most(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def state(path):
    vocabulary = vt.Vocabulary(path)
    summaries = [entry.summary for entry in vocabulary.log().entries]
    rejected = Path(f"{path}.vocabtool/rejected.txt").read_bytes()
    return Path(path).read_bytes(), rejected, summaries


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_lands_whole_or_is_an_error(name):
    Path("start").mkdir()
    vocabulary = vt.Vocabulary("start/words.csv")
    vocabulary.extend([f"word{number}" for number in range(200)])
    for number in range(6):  # enough for a backup to become a patch
        vocabulary.remove(f"word{number}")
    vocabulary.export("sheet.xlsx")
    edit_sheet("sheet.xlsx", lambda table: table.append({"word": "Felge"}))
    if name == "fix":
        write("start/words.csv", read("start/words.csv").replace(",5,", ",4,"))
    before = state("start/words.csv")
    shutil.copytree("start", "roomy")
    CHANGES[name](vt.Vocabulary("roomy/words.csv"))
    after = state("roomy/words.csv")

    outcomes = set()
    for size in [0, 100, 2000, 5000, 8000, 20_000]:
        path = shutil.copytree("start", str(size)) + "/words.csv"
        try:
            with files_of_at_most(size):
                CHANGES[name](vt.Vocabulary(path))
            expected = after
        except vt.VocabtoolError:
            expected = before
        assert state(path) == expected
        outcomes.add(expected is after)
    assert outcomes == {True, False}
