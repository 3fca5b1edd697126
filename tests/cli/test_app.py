import os
import re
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
        assert not modules & {"pandas", "numba", "numpy", "rich"}
    shorten = ["-m", "vocabtool", "shorten", SAMPLES / "texts.txt", "--keep", "30%"]
    shorten += ["--vocab", SAMPLES / "words.csv"]
    imported(*shorten)  # fills the cache
    assert not imported(*shorten) & {"pandas", "numba", "rich"}


@pytest.mark.parametrize(
    ("ending", "needed"), [("csv", set()), ("ods", {"odf"}), ("xlsx", {"openpyxl"})]
)
def test_a_workbook_library_is_loaded_only_to_write_its_kind(ending, needed):
    slow = {"odf", "openpyxl", "pandas"}
    shorten = ["-m", "vocabtool", "shorten", "--top", "1"]
    assert imported(*shorten, SAMPLES / "texts.txt", "-o", f"out.{ending}") & slow == needed
    assert not imported(*shorten, f"out.{ending}", "-o", "again.txt") & slow


def test_the_demo_adds_words_that_then_survive(cli, refused):
    assert len(cli("demo").out.splitlines()) < 20
    assert "impeller" not in read("vocabtool-demo/before.txt")
    assert {"pump", "impeller"} <= set(read("vocabtool-demo/after.txt").splitlines()[0].split())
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


def test_help_version_and_no_arguments(cli, refused):
    listing = cli("-h").out
    commands = re.findall(r"^  (\w+)  ", listing.partition("Commands:")[2], re.MULTILINE)
    assert " ".join(commands) == (
        "show set extend remove check export merge diff log undo suggest "
        "scan shorten score thresholds fit formulas cluster demo"
    )
    assert refused() == listing
    assert cli("--version").out == f"vocabtool {vt.__version__}\n"


def test_only_chosen_options_reach_the_library(refused, monkeypatch):
    calls = []

    def record(*arguments, **keywords):
        calls.append((arguments, keywords))
        raise vt.VocabtoolError("recorded")

    monkeypatch.setitem(vars(vt), "cluster", record)
    monkeypatch.setattr(
        vt.Vocabulary, "extend", lambda self, *files, **rest: record(*files, **rest)
    )
    refused("cluster - -k 3 --standardise --seed 0 --split LINE --vocab v.csv -o out/")
    refused("extend v.csv a b --ignore x --ignore y --set a=b=c --set d=e")
    refused("extend v.csv a")
    cluster = {"k": "3", "standardize": True, "seed": 0, "split": "line"}
    assert calls == [
        (([Path("-")], "out/"), cluster | {"vocabulary": Path("v.csv")}),
        ((Path("a"), Path("b")), {"ignore": ["x", "y"], "set": {"a": "b=c", "d": "e"}}),
        ((Path("a"),), {}),
    ]


def test_brackets_are_not_markup(refused):
    assert "[/bold]" in refused("shorten a.txt --split [/bold]")
    assert refused("extend words.csv [red]a.txt").startswith("[red]a.txt: ")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_file_names_need_not_be_utf8(cli):
    name = os.fsdecode(b"W\xf6rter")
    write(f"{name}.txt", "Welle Welle Achse\nAchse\n")
    write(f"{name}.list", "Welle\n")
    cli(f"shorten {name}.txt --top 1 --vocab {name}.list -o {name}.out")
    assert read(f"{name}.out") == "Welle Welle\n\n"


def test_a_closed_pipe_ends_quietly():
    write("in.txt", "a b c d e f g h\n" * 100_000)
    command = [*VOCABTOOL, "score", "in.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (1, b"")


@posix
def test_a_terminal_gets_progress_bars_and_hears_of_the_compilation():
    import pty

    ours, theirs = pty.openpty()
    command = [*VOCABTOOL, "shorten", SAMPLES / "texts.txt", "--top", "1", "-o", "out.txt"]
    shown = b""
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
