"""Whatever happens, the table is wholly old or wholly new, and the next command works."""

import errno
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from itertools import count
from pathlib import Path

import pytest
from support import VOCABTOOL, column, read, snapshot, write

import vocabtool as vt
from vocabtool.vocabulary.storage import store

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals or file modes")

# Each child is killed just before its n-th operation on a file, for every n until one survives.
KILLER = """
import itertools, os, shutil, signal, sys
import pandas, vocabtool.vocabulary.api as api

for number in itertools.count():
    shutil.copytree("start", f"run{number}")
    if not os.fork():
        os.chdir(f"run{number}")
        steps = itertools.count()
        def hook(event, arguments):
            is_on_a_file = event.startswith(("open", "os.", "shutil."))
            if is_on_a_file and "words.csv" in str(arguments) and next(steps) == number:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(hook)
        eval(sys.argv[1], {"vocabulary": api.Vocabulary("words.csv")})
        os._exit(0)
    if os.wait()[1] != signal.SIGKILL:
        break
"""


def state():
    vocabulary = vt.Vocabulary("words.csv")
    content = read("words.csv")  # as pandas would see it, before any recovery
    return content, len(vocabulary.log().entries), tuple(vocabulary.load().rejected)


@posix
@pytest.mark.parametrize("call", ["extend(['Nabe'], language='de')", "remove('Rad')", "undo()"])
def test_a_kill_at_every_step(call):
    Path("start").mkdir()
    for words in (["Welle"], ["Rad"]):
        vt.Vocabulary("start/words.csv").extend(words)
    subprocess.run([sys.executable, "-c", KILLER, f"vocabulary.{call}"], check=True)
    states = []
    for number in range(len(list(Path().glob("run*")))):
        with chdir(f"run{number}"):
            states.append(state())
            vt.Vocabulary("words.csv").extend(["Zahn"])
            vt.Vocabulary("words.csv").undo()
            assert read("words.csv") == states[-1][0]
            assert sorted(path.name for path in Path().iterdir()) == [
                "words.csv",
                "words.csv.vocabtool",
            ]
    assert len(states) > 15
    assert states[0] != states[-1]
    assert set(states) == {states[0], states[-1]}


def test_a_full_disk_at_every_write(vocabulary, monkeypatch):
    vocabulary.extend(["Welle", "Rad"])
    before, flush = snapshot(), os.fsync
    for failing in count():
        steps = count()

        def fsync(descriptor, steps=steps, failing=failing):
            if next(steps) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            flush(descriptor)

        monkeypatch.setattr(os, "fsync", fsync)
        try:
            vocabulary.remove("Rad")
            break
        except vt.VocabtoolError as error:
            assert "no space left" in str(error)
            assert snapshot() == before
    assert failing >= 3
    assert column("word") == ["Welle"]


@posix
def test_a_real_write_failure(vocabulary):
    import resource

    vocabulary.extend([f"word{number}" for number in range(3000)])
    write("new.txt", "Welle\n")
    before = snapshot()
    done = subprocess.run(
        [*VOCABTOOL, "extend", "words.csv", "new.txt"], capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )  # fmt: skip
    assert (done.returncode, done.stderr, snapshot()) == (
        2,
        "words.csv: cannot change it: file too large.\n",
        before,
    )


@posix
@pytest.mark.parametrize("name", [".", "words.csv"])
def test_read_only(cli, refused, vocabulary, name):
    vocabulary.extend(["Welle"])
    write("new.txt", "Rad\n")
    Path(name).chmod(0o555)
    assert "read-only" in refused("extend words.csv new.txt")
    assert "Welle" in cli("suggest words.csv Wele").out
    Path(name).chmod(0o755)


def test_a_file_that_is_open_in_a_spreadsheet(refused, vocabulary):
    vocabulary.extend(["Welle"])
    write(".~lock.words.csv#", "")
    assert "open in a spreadsheet" in refused("remove words.csv Welle")


def test_a_change_by_another_program_meanwhile_is_kept(vocabulary, monkeypatch):
    write("words.csv", "word\nWelle\n")
    write_record = store.write_record

    def interrupted(*arguments):
        if "Zahn" not in read("words.csv"):
            write("words.csv", "word\nWelle\nZahn\n")
        write_record(*arguments)

    monkeypatch.setattr(store, "write_record", interrupted)
    vocabulary.extend(["Rad"])
    assert column("word") == ["Rad", "Welle", "Zahn"]
    assert len(vocabulary.log().entries) == 1


@pytest.mark.parametrize("processes", [True, False])
def test_eight_writers(vocabulary, processes):
    def extend(number):
        path = write(f"{number}.txt", f"word{number}\n")
        return (
            subprocess.run([*VOCABTOOL, "extend", "words.csv", path], check=True)
            if processes
            else vocabulary.extend(path)
        )

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(extend, range(8)))
    assert column("word") == [f"word{number}" for number in range(8)]
    assert [entry.added for entry in vocabulary.log().entries] == [1] * 8


@posix
def test_mode_and_symbolic_link_survive(vocabulary):
    write("real/list.csv", "word\nWelle\n").chmod(0o640)
    Path("words.csv").symlink_to("real/list.csv")
    for step in (lambda: vocabulary.extend(["Rad"]), vocabulary.undo):
        step()
        assert Path("words.csv").is_symlink()
        assert Path("real/list.csv").stat().st_mode & 0o777 == 0o640


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_sees_the_settings_and_not_the_history(vocabulary):
    vocabulary.extend(["Welle", "Rad"])
    vocabulary.remove("Rad")
    vocabulary.suggest("Wele")
    subprocess.run(["git", "init", "-q"], check=True)
    listed = subprocess.run(
        ["git", "ls-files", "-o", "--exclude-standard"], capture_output=True, text=True
    ).stdout
    assert [Path(line).name for line in listed.split()] == [
        "words.csv",
        ".gitignore",
        "rejected.txt",
        "settings.json",
    ]
