import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from support import SAMPLES, VOCABTOOL, read, write

import vocabtool as vt

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals or a terminal")


def imported(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_start_up_imports_little():
    for arguments in (
        ["-c", "import vocabtool"],
        ["-m", "vocabtool", "--help"],
        ["-m", "vocabtool", "extend", "--help"],
    ):
        modules = imported(*arguments)
        assert "vocabtool" in modules
        assert not modules & {"pandas", "numba", "numpy"}
    shorten = [
        "-m",
        "vocabtool",
        "shorten",
        SAMPLES / "texts.txt",
        "--keep",
        "30%",
        "--vocab",
        SAMPLES / "words.csv",
    ]
    imported(*shorten)  # fills the cache
    assert not imported(*shorten) & {"pandas", "numba"}


def test_the_demo_adds_words_that_then_survive(cli, refused):
    assert len(cli("demo").out.splitlines()) < 20
    assert "impeller" not in read("vocabtool-demo/before.txt")
    assert "impeller" in read("vocabtool-demo/after.txt")
    assert "vocabtool-demo-2" in cli("demo").out
    assert "not empty" in refused("demo vocabtool-demo")


def test_usage_errors(refused):
    assert "--thresold" in refused("shorten a.txt --thresold 4")
    assert "COL=VALUE" in refused("extend words.csv a.txt --set source")
    assert (
        refused("extend words.csv a.txt") == "a.txt: cannot read it: no such file or directory.\n"
    )


def test_text_cannot_steer_the_terminal_or_a_notebook(cli, vocabulary):
    write("new.txt", "\x1b[2J<b>\n")
    assert "\\x1b[2J" in cli("extend words.csv new.txt").err
    page = vocabulary.extend("new.txt")._repr_html_()
    assert "<table" in page
    assert "&lt;b&gt;" in page


def test_completion(cli):
    environment = os.environ | {
        "_VOCABTOOL_COMPLETE": "bash_complete",
        "COMP_WORDS": "vocabtool shorten --thr",
        "COMP_CWORD": "2",
    }
    assert subprocess.run(
        VOCABTOOL, env=environment, capture_output=True, text=True
    ).stdout.split() == ["plain,--threshold"]
    assert "_VOCABTOOL_COMPLETE=zsh_complete" in cli("--show-completion zsh").out


@posix
def test_a_terminal_gets_progress_bars_and_hears_of_the_compilation():
    import pty

    ours, theirs = pty.openpty()
    command, shown = (
        [*VOCABTOOL, "shorten", SAMPLES / "texts.txt", "--top", "1", "-o", "out.txt"],
        b"",
    )
    with subprocess.Popen(
        command, stderr=theirs, env=os.environ | {"VOCABTOOL_CACHE": "cache", "TERM": "xterm"}
    ):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    assert b"Compiling" in shown
    assert b"Reading the texts" in shown


@posix
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing_behind(stop):
    write("in.txt", "a b c d e f g h\n" * 1_500_000)
    Path("tmp").mkdir()
    command = [*VOCABTOOL, "score", "in.txt", "--per", "token", "-o", "out.csv"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": "tmp"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not list(Path().glob(".out.csv*")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        assert (process.wait(), process.stderr.read().strip()) == (130, b"")
    assert sorted(path.name for path in Path().rglob("*")) == ["in.txt", "tmp"]


def test_every_public_name_loads():
    assert all(getattr(vt, name) for name in dir(vt))
