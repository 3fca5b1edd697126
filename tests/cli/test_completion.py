"""Tab, pressed in real shells."""

import os
import select
import shlex
import subprocess
from pathlib import Path

import pytest
from support import VOCABTOOL, program, read, write

pty = pytest.importorskip("pty")

SHELLS = {  # how to start each without a user's settings, and what it needs first
    "bash": (["--norc", "-i"], ""),
    "zsh": (["-f", "-i"], "autoload compinit; compinit -u -D; "),
}
COMPLETED = {
    "shor": "shorten",
    "shorten --thr": "shorten --threshold",
    "shorten --split par": "shorten --split paragraph",
    "shorten cor": "shorten corpus.txt",
    "shorten corpus.txt -o cor": "shorten corpus.txt -o corpus.txt",
    "extend words.csv --set wrong cor": "extend words.csv --set wrong corpus.txt",
}


@pytest.fixture
def environment():
    """Its `vocabtool` prints scripts and answers them, but only notes down any other command."""
    write("corpus.txt", "")
    script = f"""#!/bin/sh
if [ -n "$_VOCABTOOL_COMPLETE" ] || [ "$1" = --show-completion ]; then
    exec {shlex.join(VOCABTOOL)} "$@"
fi
echo "$*" >> typed
"""
    write("bin/vocabtool", script).chmod(0o755)
    path = f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}"
    home = str(Path("home").absolute())
    Path(home).mkdir()
    return os.environ | {"PATH": path, "TERM": "xterm", "HOME": home, "HISTFILE": os.devnull}


def wait_for(terminal, wanted):
    shown = b""
    while wanted not in shown:
        assert select.select([terminal], [], [], 120)[0], shown
        shown += os.read(terminal, 4096)


@pytest.mark.parametrize("shell", SHELLS)
def test_the_manuals_line_completes_commands_options_choices_and_files(shell, environment):
    options, preparation = SHELLS[shell]
    lines = [f'{preparation}eval "$(vocabtool --show-completion {shell})"']
    lines += [f"vocabtool {begun}\t" for begun in COMPLETED]
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [program(shell), *options],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=environment | {"PS1": "ready> "},
        start_new_session=True,
    )
    try:
        for number, line in enumerate(lines):
            os.write(ours, f"{line}\necho done $(({number}))\n".encode())
            wait_for(ours, f"done {number}".encode())
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
    assert read("typed").splitlines() == list(COMPLETED.values())


def test_fish_completes_them_too(environment):
    lines = ['eval "$(vocabtool --show-completion fish)"']
    lines += [f"complete --do-complete 'vocabtool {begun}'" for begun in COMPLETED]
    command = [program("fish"), "--no-config", "-c", "\n".join(lines)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    offers = [line.partition("\t")[0] for line in done.stdout.splitlines()]
    assert offers == [line.split()[-1] for line in COMPLETED.values()]


@pytest.mark.parametrize(
    ("shell", "begun", "current", "answer"),
    [
        ("bash", "--thr", "2", "plain,--threshold\n"),
        ("bash", "cor", "2", "file,"),
        ("zsh", "--thr", "2", "plain\n--threshold\n_\n"),
        ("fish", "--thr", "--thr", "plain,--threshold\tKeep the tokens"),
        ("fish", "cor", "cor", "file,cor\n"),
    ],
)
def test_a_script_that_the_first_release_printed_gets_its_answer(shell, begun, current, answer):
    question = {
        "_VOCABTOOL_COMPLETE": f"{shell}_complete",
        "COMP_WORDS": f"vocabtool shorten {begun}",
        "COMP_CWORD": current,
    }
    done = subprocess.run(VOCABTOOL, env=os.environ | question, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(answer)
