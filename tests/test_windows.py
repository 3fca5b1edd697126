"""What Windows and network shares do differently. Elsewhere, their refusals are imitated."""

import errno
import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path, PureWindowsPath

import pytest
from support import VOCABTOOL, column, program, read, snapshot, write

from vocabtool import interface
from vocabtool.files import system
from vocabtool.files.corpora import finding

WINDOWS = os.name == "nt"


@pytest.fixture
def as_on_windows(monkeypatch):
    monkeypatch.setattr(interface, "on_windows", True)


@pytest.fixture
def held_open(as_on_windows):
    @contextmanager
    def hold(name):
        def refusing(move):
            def call(*paths):
                if Path(name).resolve() in [Path(path).resolve() for path in paths]:
                    raise PermissionError(errno.EACCES, "Access is denied")
                move(*paths)

            return call

        with Path(name).open("rb"), pytest.MonkeyPatch.context() as patch:
            if not WINDOWS:
                patch.setattr(os, "replace", refusing(os.replace))
                patch.setattr(os, "rename", refusing(os.rename))
            yield

    return hold


def test_wildcards_stand_for_input_files(cli, refused):
    write("in [1]/b.txt", "Welle\n")
    write("in [1]/a.txt", "Rad\n")
    write("in [1]/~$a.txt", "Excel\n")
    cli("extend words.csv", Path("in [1]/*.txt"), "-m *")
    assert column("word") == ["Rad", "Welle"]
    assert cli("log words.csv --json").json["entries"][0]["message"] == "*"
    assert cli("shorten", Path("in*/?.txt"), "--top 1").out.split() == ["Rad", "Welle"]
    assert refused("shorten *.text --top 1").startswith("*.text: no file")


def test_redirected_output_is_all_utf8(vocabulary):
    vocabulary.extend(["Größe", "Łódź"])
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for arguments in (["show", "words.csv", "Łódź"], ["shorten", "Łódź.txt", "--top", "1"]):
        done = subprocess.run([*VOCABTOOL, *arguments], env=environment, capture_output=True)
        assert "Łódź".encode() in done.stdout + done.stderr
        assert b"\r" not in done.stdout + done.stderr


def test_inputs_on_two_drives_are_named_apart():
    class Resolved(PureWindowsPath):
        def resolve(self):
            return self

    paths = [Resolved(folder, "a.txt") for folder in ("C:/in", "D:/in", "//server/share/in")]
    found = [finding.Found(path, path.name, None) for path in paths]
    names = [file.name for file in finding._named_apart(found, paths)]
    assert names == ["C/in/a.txt", "D/in/a.txt", "server/share/in/a.txt"]


FOR_BOTH_SHELLS = ["a b", "R&D.csv", "a(1).csv", "a,b;c", "it's", "<a|b>", "^", "@a", "#a", "30%"]
FOR_BOTH_SHELLS += ["", r"C:\in\a.csv", r"\\server\c$\a.csv", '3/4" pipe']
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


@pytest.mark.skipif(not WINDOWS, reason="needs cmd")
def test_cmd_reads_a_hint():
    words = [*FOR_BOTH_SHELLS, "my folder\\"]
    line = interface.shell_words(sys.executable, write("echo.py", ECHO), *words)
    assert json.loads(subprocess.check_output(line, shell=True)) == words


def test_powershell_reads_a_hint(as_on_windows):
    words = [*FOR_BOTH_SHELLS, "~$a.csv", "$(a)'s", "a`b", "„a“ b’s"]
    line = interface.shell_words(sys.executable, write("echo.py", ECHO), *words)
    script = write("hint.ps1", f"& {line}", "utf-8-sig")
    printed = subprocess.check_output([program("pwsh"), "-NoProfile", "-File", script])
    assert json.loads(printed) == words


def test_hints_quote_only_what_needs_it(as_on_windows):
    line = interface.shell_words("undo", r"C:\Wörter\a.csv", "R&D.csv", "$a.csv")
    assert line == r"""undo C:\Wörter\a.csv "R&D.csv" '$a.csv'"""


def test_a_vocabulary_that_excel_holds(cli, refused, vocabulary, held_open):
    vocabulary.extend(["Welle", "Rad"])
    with held_open("words.csv"):
        assert "words.csv open" in refused("remove words.csv Welle")
    assert not Path("words.csv.vocabtool/history/staged").exists()
    cli("remove words.csv Welle")
    assert column("word") == ["Rad"]


@pytest.mark.parametrize(("output", "held"), [("out.csv", "out.csv"), ("out", "out/b.txt")])
def test_an_output_that_excel_holds(cli, refused, held_open, output, held):
    write("in/a.txt", "Rad Rad Welle\n")
    write("in/b.txt", "Achse\n")
    cli(f"shorten in --top 1 -o {output}")
    with held_open(held):
        message = refused(f"shorten in --top 2 -o {output}")
    assert f"{Path(held).name} open" in message
    assert "Close it in Excel" in message


def test_a_virus_scanner_is_waited_for(vocabulary, held_open, monkeypatch):
    vocabulary.extend(["Welle"])
    with ExitStack() as scanner:
        scanner.enter_context(held_open("words.csv"))
        monkeypatch.setattr(system.time, "sleep", lambda _: scanner.close())
        vocabulary.extend(["Rad"])
    assert column("word") == ["Rad", "Welle"]


def test_settings_that_are_held_catch_up(cli, refused, vocabulary, held_open):
    vocabulary.extend(["Welle"])
    write("new.txt", "Rad\n")
    settings = "words.csv.vocabtool/settings.json"
    with held_open(settings):
        assert "has landed" in cli("extend words.csv new.txt --language de").err
        assert column("word") == ["Rad", "Welle"]
        assert "settings.json open" in refused("remove words.csv Welle")
    assert len(vocabulary.log().entries) == 2
    assert json.loads(read(settings))["language"] == "de"


def test_a_share_that_refuses_chmod(cli, vocabulary, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    for name in ("chmod", "fchmod", "link"):
        monkeypatch.setattr(os, name, refuse, raising=False)
    for number in range(8):
        vocabulary.extend([f"word{number}"])
    assert len(column("word")) == 8
    assert any(path.suffix == ".patch" for path in snapshot())
    cli("export words.csv all.xlsx")
    write("all.xlsx", "someone's work")
    cli("export words.csv all.xlsx")
    assert read("all-earlier-1.xlsx") == "someone's work"


@pytest.mark.skipif(sys.platform == "darwin", reason="a process cannot be bound to cores")
def test_only_the_allowed_cores_count(monkeypatch):
    monkeypatch.delenv("VOCABTOOL_THREADS", raising=False)
    code = """if True:
        import ctypes, os
        from vocabtool.native.threads import thread_count

        if os.name == "nt":
            ctypes.windll.kernel32.SetProcessAffinityMask(ctypes.c_void_p(-1), ctypes.c_size_t(1))
        else:
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        print(thread_count())
    """
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"1"
