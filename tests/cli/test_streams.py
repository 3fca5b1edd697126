"""Standard streams that are closed, full or a terminal, and an early Ctrl-C."""

import os
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest
from support import VOCABTOOL, column, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a pty")


def shell(line):
    command = f"{shlex.join(VOCABTOOL)} {line}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize("broken", [">/dev/full", ">&-"])
@pytest.mark.parametrize("line", ["--help", "--version", "formulas", "shorten in.txt --top 1"])
def test_lost_data_is_an_error(line, broken):
    write("in.txt", "pump valve\n")
    done = shell(f"{line} {broken}")
    assert done.returncode == 2
    assert "cannot" in done.stderr


@pytest.mark.parametrize("broken", ["--json >/dev/full", "--json >&-", "2>/dev/full", "<&- 2>&-"])
def test_a_lost_summary_is_no_failure(broken):
    write("in.txt", "pump\n")
    assert shell(f"extend words.csv in.txt {broken}").returncode == 0
    assert column("word") == ["pump"]
    assert shell(f"shorten in.txt --top 1 -o out.txt {broken}").returncode == 0


def test_only_a_terminal_gets_control_codes_spelled_out():
    import pty

    write("in.txt", "a\x1bcä b\x9bc\n")
    line = "shorten in.txt --threshold 0 --tokenizer keras"
    assert shell(line).stdout == "a\x1bcä b\x9bc\n"
    screen, terminal = pty.openpty()
    subprocess.run([*VOCABTOOL, *line.split()], stdout=terminal, check=True)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 1000):
            shown += chunk
    os.close(screen)
    assert shown.decode() == "a\\x1bcä b\\x9bc\r\n"


def test_ctrl_c_while_a_library_is_imported():
    code = """if True:
        import signal, sys
        from vocabtool.cli import main

        class Interrupting:
            def find_spec(self, name, *_):
                if name == "typer":
                    try:
                        signal.raise_signal(signal.SIGINT)
                    except KeyboardInterrupt:
                        raise ImportError("as numpy words it")

        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.meta_path.insert(0, Interrupting())
        main()
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (130, b"")
