"""Undo, the journal and repeated merges lose nothing."""

import errno
import io
import os
import shutil
from itertools import count
from pathlib import Path

import pandas as pd
import pytest
from support import column, counts, edit_sheet, entries, read, write

import vocabtool as vt
from vocabtool.vocabulary.storage.patch import patched, write_patch

HISTORY = Path("words.csv.vocabtool/history")


@pytest.mark.parametrize(
    "content",
    [
        b'word,note\r\n"valve","a\nb"\r\n\r\npump,b',
        b"",
        "word;note\nRad;ä\n".encode("utf-16"),
        None,
    ],
)
def test_every_undo_restores_the_bytes(content):
    path = Path("words.parquet" if content is None else "words.csv")
    if content is None:
        pd.DataFrame({"word": ["valve", "pump"]}).to_parquet(path, compression="gzip")
    else:
        write(path, content)
    vocabulary = vt.Vocabulary(path)
    versions = []
    for number in range(8):
        versions.append(path.read_bytes())
        vocabulary.extend([f"hose{number}"], language="en" if number == 1 else None)
    assert len(list(Path().rglob("*.backup"))) == 5
    for version in reversed(versions):
        assert vocabulary.undo().exact
        assert path.read_bytes() == version
    assert not list(Path().rglob("*.patch"))


def test_a_patch_holds_only_what_differs(vocabulary):
    write("words.csv", "word\n" + "".join(f"{os.urandom(20).hex()}\n" for _ in range(2000)))
    for number in range(7):
        vocabulary.extend([f"{number}hose"])
    assert (HISTORY / "000002.patch").stat().st_size < 2000


@pytest.mark.parametrize("added", [0, 100, 30_000])
def test_a_patch_finds_lines_that_moved_far(added):
    lines = [os.urandom(10).hex().encode() + b"\n" for _ in range(20_000)]
    later = b"".join([*lines[15_000:], *(b"%d\n" % n for n in range(added)), *lines[3:15_000]])
    patch = io.BytesIO()
    write_patch(patch, b"".join(lines), later)
    assert patched(patch.getvalue(), later) == b"".join(lines)
    assert patch.tell() < 2000


def test_undo_lists_the_values_that_it_cannot_put_back(vocabulary):
    long = "precious " * 20 + "end"
    write("words.csv", f"word,note,field\nhose,h1,h2\npump,{long},p2\nvalve,v1,v2\n")
    new = pd.DataFrame({"word": ["hose", "pump", "valve"], "note": "x", "field": "y"})
    vocabulary.extend(new, on_conflict="replace")
    write("words.csv", "word,comment,field\npump,x,y\nvalve,x,mine\n")
    left = "\n".join(vocabulary.undo().left)
    assert all(f'"{value}"' in left for value in ["h1", "h2", long, "v1", "v2"])
    assert entries()["pump"]["field"] == "p2"


@pytest.mark.parametrize("edited", ["word,comment\nvalve,a\n", "word,note\npump,new\nvalve,a\n"])
def test_undo_lists_the_values_of_a_removed_row(vocabulary, edited):
    write("words.csv", "word,note\npump,precious\nvalve,a\n")
    vocabulary.remove("pump")
    write("words.csv", edited)
    assert 'note "precious"' in str(vocabulary.undo())


def test_a_flipped_bit_anywhere_in_an_entry_is_noticed(vocabulary):
    write("words.csv", "word,note\npump,precious\nvalve,a\n")
    vocabulary.remove("pump")
    entry = (HISTORY / "000001.arrow").read_bytes()
    for at in range(len(entry)):
        damaged = bytearray(entry)
        damaged[at] ^= 1 << at % 8
        (HISTORY / "000001.arrow").write_bytes(damaged)
        with pytest.raises(vt.VocabtoolError, match="damaged"):
            vocabulary.undo()


@pytest.mark.parametrize("call", ["replace", "rmdir", "fsync", "unlink"])
def test_an_error_means_that_nothing_landed(monkeypatch, call):
    real = getattr(os, call)
    for room in count():
        path = write(f"{room}/words.csv", "word\nRad\nWelle\n")
        vocabulary = vt.Vocabulary(path)
        steps = count()

        def filling(*arguments, steps=steps, room=room, **keywords):
            if next(steps) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments, **keywords)

        with monkeypatch.context() as patch:
            patch.setattr(os, call, filling)
            try:
                landed = vocabulary.remove("Rad").changed
            except vt.VocabtoolError:
                landed = False
        assert ("Rad" not in read(path)) == landed
        assert len(vocabulary.log().entries) == len(vocabulary.load().rejected) == landed
        if next(steps) <= room:
            break


@pytest.fixture
def sheet(vocabulary):
    vocabulary.extend(write("first.csv", "word,note\npump,a\nvalve,a\n"))
    vocabulary.export("sheet.xlsx")


def edit(row, **cells):
    edit_sheet("sheet.xlsx", lambda table: table[row].update(cells))


@pytest.mark.parametrize("row", [0, 2])
def test_one_sheet_is_merged_again_and_again(vocabulary, sheet, row):
    edit_sheet("sheet.xlsx", lambda table: table.append({"word": "washer", "note": "a"}))
    vocabulary.merge("sheet.xlsx")
    for note in ["typo", "a", "third", None, "a"]:
        edit(row, note=note)
        assert counts(vocabulary.merge("sheet.xlsx")) == {"updated": 1, "unchanged": 2}
        assert column("note")[row] == (note or "")
        assert not vocabulary.merge("sheet.xlsx").changed


def test_a_word_is_corrected_again_and_back(vocabulary, sheet):
    for word in ["pumpe", "pumps", "pump"]:
        edit(0, word=word, lower=word)
        vocabulary.merge("sheet.xlsx")
        assert column("word") == [word, "valve"]
        assert counts(vocabulary.merge("sheet.xlsx")) == {"unchanged": 2}


def test_a_merged_edit_yields_to_later_work_and_to_undo(vocabulary, sheet):
    shutil.copy("sheet.xlsx", "colleague.xlsx")
    edit(0, note="b")
    vocabulary.merge("sheet.xlsx")
    assert not vocabulary.merge("colleague.xlsx").changed
    vocabulary.undo()
    assert vocabulary.merge("sheet.xlsx").updated == 1
    vocabulary.extend([{"word": "pump", "note": "theirs"}], on_conflict="replace")
    assert counts(vocabulary.merge("sheet.xlsx")) == {"unchanged": 2}
    edit(0, note="a")
    assert vocabulary.merge("sheet.xlsx", held="held.xlsx").held == 1
    vocabulary.merge("held.xlsx", on_conflict="replace")
    assert column("note") == ["a", "a"]


def test_a_word_column_that_slipped_by_a_row_loses_no_word(vocabulary):
    words = [f"w{number:02}" for number in range(20)]
    vocabulary.extend(words)
    vocabulary.export("sheet.xlsx")
    slipped = [*words[1:], "zz"]

    def slip(table):
        for row, word in zip(table, slipped, strict=True):
            row["word"] = word

    edit_sheet("sheet.xlsx", slip)
    assert counts(vocabulary.merge("sheet.xlsx")) == {"updated": 20}
    assert column("word") == slipped
    shutil.rmtree(HISTORY)
    assert counts(vocabulary.merge("sheet.xlsx")) == {"unchanged": 20}


CORRECTED = "4711>4712 4710>471 100>1000 12>123 1.5>1.6 2026-03-01>2026-03-02 pump>4711 4711a>4711"
CONVERTED = (
    "0815>815 1.50>1.5 1e5>1.00E+05 1e5>100000 1.000>1000 1-2>01/02/26 1.3>01.Mrz sept2>2-Sep "
    "wahr>WAHR +49>49 1:30>01:30:00 1234567890123456789>1234567890123460000 -ung>#NAME?"
)


@pytest.mark.parametrize("pair", f"{CORRECTED} {CONVERTED}".split())
def test_fix_tells_a_correction_from_a_conversion(vocabulary, pair):
    old, new = pair.split(">")
    vocabulary.extend([old])
    write("words.csv", read("words.csv").replace(f"{old},{old},", f"{new},{new},"))
    assert vocabulary.check(fix=True).ok
    assert column("word") == [new if pair in CORRECTED.split() else old]


@pytest.mark.parametrize("word", ["<<<<<<< HEAD", "=======", "# tag", "a # b", "word", "sep=;"])
def test_any_word_stays_rejected(vocabulary, word):
    write("words.csv", f'note,word\nx,"{word}"\nx,pump\n')
    vocabulary.remove(word)
    assert vocabulary.load().rejected == [word]


@pytest.mark.parametrize("content", ["", "word\nzz\n", "zz\nzzz\n", "word,note\nzz,a\n"])
@pytest.mark.parametrize("word", ["<<<<<<< HEAD", "sep=;", "Wort", "%PDF-1.4", "<?xml v"])
def test_no_word_locks_a_vocabulary_or_hides_in_it(vocabulary, content, word):
    write("words.csv", content)
    vocabulary.extend(pd.DataFrame({"word": [word]}))
    vocabulary.extend(["zzzz"])
    assert word in vocabulary
    vocabulary.undo()
    vocabulary.undo()
    assert read("words.csv") == content


def test_the_log_reads_only_the_facts_and_trusts_no_damaged_ones(vocabulary):
    vocabulary.extend(write("precious.txt", "pump\n"))
    path = HISTORY / "000001.arrow"
    entry = path.read_bytes()
    path.write_bytes(entry.replace(b"pump", b"dump"))
    assert vocabulary.log().entries[0].files == ["precious.txt"]
    with pytest.raises(vt.VocabtoolError, match="damaged"):
        vocabulary.log("pump")
    path.write_bytes(entry.replace(b"precious", b"previous"))
    with pytest.raises(vt.VocabtoolError, match="damaged"):
        vocabulary.log()
