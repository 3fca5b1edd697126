"""What git knows of a conflict. Nothing here writes to a repository.

During a conflict git keeps up to three versions of a file, its stages: `BASE`, from which both
sides started; `OURS`, which was checked out; and `THEIRS`, which is being brought in.
"""

import mmap
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from vocabtool.errors import VocabtoolError, os_errors
from vocabtool.interface import command, shell_words

BASE, OURS, THEIRS = 1, 2, 3
START, END = b"<<<<<<< ", b">>>>>>> "
# With a separator, the first line would be a row whose word looks like a marker.
_WHOLE_CONFLICT = re.compile(rb"<{7} [^,;\t\n]*\n(?s:.*?)^={7}\r?\n(?s:.*?)^>{7} ", re.MULTILINE)
_OPERATIONS = {  # what git leaves in its folder during each, and the command that ends it
    "rebase-merge": ["rebase", "--continue"],
    "rebase-apply/applying": ["am", "--continue"],
    "rebase-apply": ["rebase", "--continue"],
    "MERGE_HEAD": ["commit"],
    "CHERRY_PICK_HEAD": ["cherry-pick", "--continue"],
    "REVERT_HEAD": ["revert", "--continue"],
}


def _ask(folder: Path, *arguments: str) -> bytes | None:
    """None if git is missing or fails, as it does outside a repository."""
    program = shutil.which("git")
    if program is None or not folder.is_dir():
        return None
    call = [program, "--literal-pathspecs", "-C", str(folder), *arguments]
    done = subprocess.run(call, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    return None if done.returncode else done.stdout


def _unmerged(path: Path) -> list[bytes]:
    listing = _ask(path.parent, "ls-files", "--unmerged", "--full-name", "-z", "--", path.name)
    return (listing or b"").split(b"\0")[:-1]


def is_unmerged(path: Path) -> bool:
    """Whether git has both sides of the file, and waits to be told that they are merged."""
    return len({line.split()[2] for line in _unmerged(path)} - {b"1"}) == 2


def versions(path: Path) -> dict[int, bytes]:
    """By stage, with the line ends of a checkout. Empty unless both sides have the file."""
    found = {BASE: b""}  # both sides may have created it
    for line in _unmerged(path):
        facts, name = os.fsdecode(line).split("\t", 1)
        _, blob, stage = facts.split()
        content = _ask(path.parent, "cat-file", "--filters", f"--path={name}", blob)
        if content is None:
            raise VocabtoolError(
                f"{path}: git cannot read its versions of this file. Look for the cause with: "
                f"git cat-file --filters {shell_words(f':{stage}:{name}')}"
            )
        found[int(stage)] = content
    return found if OURS in found and THEIRS in found else {}


def committed_versions(path: Path) -> Iterator[bytes]:
    """As the commits on the two sides of a conflict have a file that git merged by itself."""
    for commit in ["HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "stash"]:
        content = _ask(path.parent, "cat-file", "blob", f"{commit}:./{path.name}")
        if content:
            yield content


def untouched_binary_conflict(path: Path) -> dict[int, bytes]:
    """The `versions` of a file such as Parquet, of which git leaves one side and no markers."""
    with os_errors(path, "read it"):
        with path.open("rb") as file:
            is_binary = b"\0" in file.read(8000)  # git's own rule
        found = versions(path) if is_binary else {}
        return found if found and found[OURS] == path.read_bytes() else {}


def first_marker(path: Path) -> int | None:
    """The number of the first line that is a conflict marker, and does not just look like one."""
    if not path.is_file() or not path.stat().st_size:
        return None
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        suspects = _marker_lines(content)
        if not suspects:
            return None
        stages = versions(path)
        known = {line for version in stages.values() for line in _marker_lines(version).values()}
        for start, line in suspects.items():
            is_new = bool(stages) and line not in known
            if is_new or _opens_a_conflict(content, start, has_quoting=path.suffix != ".txt"):
                return content[:start].count(b"\n") + 1
    return None


def _marker_lines(content: mmap.mmap | bytes) -> dict[int, bytes]:
    """The lines that begin as a conflict's first or last does, by where they start."""
    lines = {}
    for marker in (START, END):
        start = content.find(marker[:1], 0)  # one byte is found fastest, and most files lack it
        while start >= 0 and (start := content.find(marker, start)) >= 0:
            end = content.find(b"\n", start)
            if start == 0 or content[start - 1 : start] == b"\n":
                lines[start] = content[start : end if end >= 0 else len(content)].rstrip()
            start += len(marker)
    return dict(sorted(lines.items()))


def _opens_a_conflict(content: mmap.mmap, start: int, has_quoting: bool) -> bool:
    if not _WHOLE_CONFLICT.match(content, start):
        return False
    is_in_a_cell = has_quoting and content[:start].count(b'"') % 2 == 1
    return not is_in_a_cell


def marker_error(marked: dict[Path, str], vocabulary: Path) -> VocabtoolError:
    """`marked` has the files with markers, each with the place of its first."""
    unknown_to_git = [path for path in marked if not is_unmerged(path)]
    path = next(iter(unknown_to_git or marked))
    problem = f"{marked[path]}: this is a git conflict marker"
    if not unknown_to_git:
        fix = command("check", vocabulary, fix=True)
        return VocabtoolError(f"{problem}. Merge the two sides with: {fix}")
    if shutil.which("git") is None:
        cause = "git was not found. Install it, or work by hand"
    elif _ask(path.parent, "rev-parse", "--git-dir") is None:
        cause = "git finds no repository here that it may use. Work by hand"
    else:
        cause = "git has no conflict in the file: it was added or committed like this. Work by hand"
    return VocabtoolError(f"{problem}, but {cause}: {by_hand(vocabulary)}")


def by_hand(vocabulary: Path) -> str:
    return (
        "copy the file, and in a text editor keep the right lines between each <<<<<<< and "
        ">>>>>>>, and delete git's marker lines. This then lists removed words that came back: "
        f"{command('check', vocabulary)}"
    )


def how_to_get_theirs(table: Path) -> str:
    show = shell_words("git", "cat-file", "--filters", f":{THEIRS}:./{table.name}")
    return f"{show} > {shell_words('theirs-' + table.name)}"


def next_steps(table: Path, folder: Path) -> str:
    """What to tell git once a vocabulary and its folder are merged."""
    where = os.path.relpath(table.parent) if table.drive == Path.cwd().drive else table.parent
    git = ["git"] if where == os.curdir else ["git", "-C", where]
    dashes = ["--"] if table.name.startswith("-") else []
    add = shell_words(*git, "add", *dashes, table.name, folder.name)
    answer = _ask(table.parent, "rev-parse", "--absolute-git-dir") or b""
    git_folder = Path(os.fsdecode(answer.rstrip(b"\r\n")))
    for sign, ending in _OPERATIONS.items():
        if (git_folder / sign).exists():
            return f"{add}, and then: {shell_words(*git, *ending)}"
    return f"{add}. If the conflict came from a stash, git has kept that stash."
