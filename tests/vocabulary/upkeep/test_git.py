"""`check --fix` after conflicts that real git has made."""

import json
import random
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from support import entries, program, read, rows, snapshot, symlink, write

import vocabtool as vt

HARBOUR = "word,en,note\nAnker,anchor,\nDeich,dike,\nWerft,,\nZoll,customs,\n"
REJECTED = "words.csv.vocabtool/rejected.txt"
SETTINGS = "words.csv.vocabtool/settings.json"


@pytest.fixture(autouse=True)
def repository(monkeypatch, tmp_path, in_empty_folder):
    program("git")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("GIT_EDITOR", "true")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Editor")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "editor@example.org")
    (tmp_path / "clone").mkdir()
    monkeypatch.chdir(tmp_path / "clone")
    git("init -b main")


def git(arguments, check=True):
    return subprocess.run(["git", *arguments.split()], capture_output=True, check=check)


def commit(files):
    """`files` is the text of words.csv, or texts by name, or a function that changes them."""
    if callable(files):
        files()
    else:
        for name, text in (files if isinstance(files, dict) else {"words.csv": files}).items():
            write(name, text)
    git("add -A")
    git("commit --allow-empty -m change")


def conflict(base, ours, theirs, how="merge"):
    """`ours` becomes git's stage 2."""
    commit(base)
    git("branch other")
    commit(ours)
    git("checkout other")
    commit(theirs)
    if how == "rebase":
        return git("rebase main", check=False).returncode != 0
    if how == "stash":
        git("reset HEAD~")
        git("add -A")
        git("stash")
    git("checkout main")
    return git("stash pop" if how == "stash" else "merge other", check=False).returncode != 0


def werft(cells):
    return HARBOUR.replace("Werft,,", cells)


def losses(report):
    return [(loss.word, loss.column, loss.kept, loss.lost) for loss in report.losses]


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
@pytest.mark.parametrize(
    ("how", "ending"),
    [("merge", "git commit"), ("rebase", "git rebase --continue"), ("stash", "stash")],
)
def test_both_sides_land(cli, vocabulary, style, how, ending):
    def ours():
        vocabulary.extend([{"word": "Werft", "en": "shipyard"}, {"word": "Deichtor"}])
        vocabulary.remove("Anker")

    def theirs():
        vocabulary.extend([{"word": "Werft", "note": "checked"}])
        vocabulary.remove("Deich")

    git(f"config merge.conflictStyle {style}")
    assert conflict(lambda: vocabulary.extend(write("../new.csv", HARBOUR)), ours, theirs, how)
    index = Path(".git/index").read_bytes()
    summary = cli("check words.csv --fix").err
    assert list(entries()) == ["Deichtor", "Werft", "Zoll"]
    assert (entries()["Werft"]["en"], entries()["Werft"]["note"]) == ("shipyard", "checked")
    assert read(REJECTED) == "Anker\nDeich\n"
    assert "git add words.csv words.csv.vocabtool" in summary
    assert ending in summary
    assert Path(".git/index").read_bytes() == index
    assert not vocabulary.check(fix=True).changed


def test_a_cell_that_both_changed(cli):
    assert conflict(HARBOUR, werft("Werft,yard,"), werft("Werft,dock,new"))
    summary = cli("check words.csv --fix", status=1).err
    assert '"Werft", en: both sides changed it. "yard" stays, and "dock" is left out.' in summary
    assert read("words.csv") == werft("Werft,yard,new")


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("base", "one", "other", "merged", "lost"),
    [
        ("word,a\nx,1\ny,1\n", "word,a\ny,1\n", "word,a\nx,2\ny,1\n", ["y,1"], [("x", "a", "2")]),
        ("word,a\nx,1\n", "word,a,b\nx,1,2\n", "word,a\nx,3\ny,4\n", ["x,3,2", "y,4,"], []),
        ("word,a\nx,1\n", "word,a,b\nx,1,2\n", "word,a,b\nx,3,\n", ["x,3,2"], []),
        ("word,a,b\nx,1,1\n", "word,a\nx,2\n", "word,a,b\nx,1,3\n", ["x,2"], [("x", "b", "3")]),
        ("word,a,b\nx,,\n", "word,a,b\nx,,\ny,1,\n", "word,a,b\nx,,\ny,,2\n", ["x,,", "y,1,2"], []),
        ("word,forms\nx,a|b\n", "word,forms\nx,b\n", "word,forms\nx,a|b|c\n", ["x,b|c"], []),
        ("word,en\nx,a|b\n", "word,en\nx,b\n", "word,en\nx,a|b|c\n", ["x,b|c"], []),
        ("word,a\nPumpe,\n", "word,a\nPumpen,\n", "word,a\nPumpe,1\n", ["Pumpen,1"], []),
        ("word,a,b\nx,1,\n", "word,a,b\nz,1,\n", "word,a,b\nx,1,2\n", ["z,1,2"], []),
        ("word,a\nx,1\nx,2\n", "word,a\nx,1\n", "word,a\nx,1\nx,2\ny,\n", ["x,1", "y,"], []),
        ("a\nc\n", "a\nb\nc\n", "a\nbb\n", ["b", "bb"], []),
    ],
)
def test_either_way_round(vocabulary, step, base, one, other, merged, lost):
    assert conflict(base, *[one, other][::step])
    report = vocabulary.check(fix=True)
    assert read("words.csv").splitlines()[1:] == merged
    assert losses(report) == [(word, name, None, value) for word, name, value in lost]
    assert report.hand_edits == []
    assert report.ok == (not lost)


@pytest.mark.parametrize(
    ("theirs", "merged", "lost"),
    [("yard|wharf", "yard|dock|wharf", []), ("slip|wharf", "yard|dock", ["slip|wharf"])],
)
def test_any_cell_is_a_list_while_both_sides_keep_an_item(vocabulary, theirs, merged, lost):
    assert conflict(werft("Werft,yard,"), werft("Werft,yard|dock,"), werft(f"Werft,{theirs},"))
    report = vocabulary.check(fix=True)
    assert entries()["Werft"]["en"] == merged
    assert [loss.lost for loss in report.losses] == lost


def test_a_rename_takes_its_derived_cells_along(vocabulary):
    table = "lower,word,en\n{},{},{}\n".format
    conflict(table("pump", "Pump", "a"), table("pumpe", "Pumpe", "a"), table("pumps", "Pumps", "a"))
    report = vocabulary.check(fix=True)
    assert losses(report) == [("Pumpe", "word", "Pumpe", "Pumps")]
    assert (read("words.csv"), report.findings) == (table("pumpe", "Pumpe", "a"), [])


def test_both_created_it_with_other_columns_and_settings(vocabulary):
    def ours():
        vocabulary.extend([{"word": "Boje", "en": "buoy"}], language="de")

    def theirs():
        vocabulary.extend([{"word": "Boje", "fr": "bouée"}, {"word": "Kai"}], compounds=True)

    assert conflict({}, ours, theirs)
    assert "<<<<<<<" in read(SETTINGS)
    before = read(SETTINGS)
    assert vocabulary.check(fix=True).ok
    cells = [(row["word"], row["en"], row["fr"], row["stem"]) for row in rows()]
    assert cells == [("Boje", "buoy", "bouée", "boj"), ("Kai", "", "", "kai")]
    assert (vocabulary.load().settings.language, vocabulary.load().settings.compounds) == (
        "de",
        True,
    )
    vocabulary.undo()
    assert read(SETTINGS) == before


def test_a_setting_that_both_changed(vocabulary, refused):
    def language(code):
        return {"words.csv": HARBOUR, SETTINGS: json.dumps({"version": 1, "language": code})}

    assert conflict(language(None), language("de"), language("nl"))
    for command in ["diff words.csv words.csv", "show words.csv", "set words.csv Kai"]:
        assert "vocabtool check words.csv --fix" in refused(command)
    assert losses(vocabulary.check(fix=True)) == [("", "language", "de", "nl")]
    assert vocabulary.load().settings.language == "de"


def test_only_the_rejected_words_conflict(vocabulary, refused):
    ours = {REJECTED: "Boje\n", "words.csv": HARBOUR.replace("anchor", "hook")}
    theirs = {REJECTED: "Kai\nZoll\n", "words.csv": HARBOUR + "Zug,,\n"}
    assert conflict({"words.csv": HARBOUR, REJECTED: "Kai\n"}, ours, theirs)
    table = read("words.csv")
    assert "vocabtool check words.csv --fix" in refused("remove words.csv Anker")
    report = vocabulary.check(fix=True)
    assert (read("words.csv"), read(REJECTED)) == (table, "Boje\nZoll\n")
    assert [(one.kind, one.word) for one in report.findings] == [("rejected entry", "Zoll")]
    assert not report.ok
    vocabulary.remove("Zoll")
    assert vocabulary.check().ok


def test_dry_run_undo_and_the_way_out(cli, refused, vocabulary):
    ours = {"words.csv": werft("Werft,yard,"), REJECTED: "a\n"}
    assert conflict(HARBOUR, ours, {"words.csv": werft("Werft,,new"), REJECTED: "b\n"})
    text = write("../text.txt", "Werft")
    for command in ["check words.csv", "export words.csv a.xlsx", "suggest words.csv a"]:
        assert "vocabtool check words.csv --fix" in refused(command)
    assert "vocabtool check words.csv --fix" in refused("shorten --top 1 --vocab words.csv", text)
    before = snapshot()
    assert 'note: "" → "new"' in cli("check words.csv --fix --dry-run", status=1).err
    assert snapshot() == before

    marked = [read("words.csv"), read(REJECTED)]
    cli("check words.csv --fix")
    cli("undo words.csv")
    assert [read("words.csv"), read(REJECTED)] == marked
    cli("check words.csv --fix")
    commit({})
    assert "the other side's edits go" in cli("undo words.csv").err
    assert [read("words.csv"), read(REJECTED)] == [werft("Werft,yard,"), "a\n"]


def test_work_by_hand_is_listed(cli):
    assert conflict(HARBOUR, werft("Werft,yard,"), werft("Werft,,new"))
    by_hand = read("words.csv").replace("Anker,anchor,", "Kai,quay,").replace("<<<<<<< HEAD\n", "")
    write("words.csv", by_hand)
    edits = cli("check words.csv --fix --json", status=1).json["hand_edits"]
    assert edits == ['words.csv, typed: "Kai,quay,"', 'words.csv, deleted: "Anker,anchor,"']
    cli("undo words.csv")
    assert read("words.csv") == by_hand


def test_a_conflict_that_was_settled_by_hand_stays_so(vocabulary):
    assert conflict(HARBOUR, werft("Werft,yard,"), werft("Werft,,new"))
    git("checkout --ours words.csv")
    assert not vocabulary.check(fix=True).changed


@pytest.mark.parametrize("cause", ["committed", "no repository", "git was not found"])
def test_without_three_versions_nothing_changes(refused, monkeypatch, cause):
    assert conflict(HARBOUR, "word,a\nx,1\n", "word,b\nx,1\n")
    if cause == "committed":
        commit({})
    elif cause == "no repository":
        Path(".git").rename("../away")
    else:
        monkeypatch.setenv("PATH", "")
    message = refused("check words.csv --fix")
    assert cause in message
    assert "--fix" not in message
    assert refused("check words.csv") == message


def test_a_side_that_cannot_be_read(refused):
    assert conflict(HARBOUR, werft("Werft,yard,"), werft("Werft,,,surplus"))
    message = refused("check words.csv --fix")
    assert "versions cannot be merged: words.csv, row 4: it has more cells" in message


def test_text_that_looks_like_markers(vocabulary):
    odd = 'word,a,b\n<<<<<<< HEAD,,\n=======,,\n>>>>>>> x,,\ny,"\n<<<<<<< a\n=======\n>>>>>>> b",'
    write("words.csv", odd + "\n")
    assert len(vocabulary) == 4
    assert conflict(odd + "\n", odd + "1\n", odd + "\nz,,\n")
    assert vocabulary.check(fix=True).ok
    assert read("words.csv") == odd + "1\nz,,\n"
    assert len(vocabulary) == 5


def test_a_conflict_within_a_cell(vocabulary):
    table = 'word,note\nx,"a\n{}\nc"\n'.format
    assert conflict(table("b"), table("one"), table("two"))
    assert losses(vocabulary.check(fix=True)) == [("x", "note", "a\none\nc", "a\ntwo\nc")]


def test_line_ends_of_a_checkout_and_tabs():
    git("config core.autocrlf true")
    table = 'word\ta\tb\n2" Rohr\t{}\t{}\n'.format
    assert conflict(*({"w.tsv": table(*cells)} for cells in [("", ""), (1, ""), ("", 2)]))
    assert vt.Vocabulary("w.tsv").check(fix=True).ok
    assert vt.Vocabulary("w.tsv").to_pandas().to_numpy().tolist() == [['2" Rohr', "1", "2"]]
    assert read("w.tsv").count("\r\n") == 2


@pytest.mark.parametrize("step", [1, -1])
def test_one_side_has_left_the_code_page(vocabulary, step):
    def version(text, encoding, recorded):
        settings = json.dumps({"version": 1, "encoding": recorded})
        return {"words.csv": text.encode(encoding), SETTINGS: settings}

    base = version("word,a,b\nłza,,\n", "cp1250", "cp1250")
    one = version("word,a,b\nłza,ż,\n", "cp1250", "cp1250")
    other = version("word,a,b\nłza,,Ω\n", "utf-8", None)
    assert conflict(base, *[one, other][::step])
    assert vocabulary.check(fix=True).ok
    assert read("words.csv") == "word,a,b\nłza,ż,Ω\n"


def test_a_link_into_a_subfolder_of_a_linked_worktree(cli, monkeypatch):
    commit({})
    git("worktree add -b work ../tree")
    git("checkout --detach")
    monkeypatch.chdir("../tree")
    git("checkout main")
    tables = [HARBOUR, werft("Werft,yard,"), werft("Werft,,new")]
    assert conflict(*({"sub/w[1].csv": table} for table in tables))
    monkeypatch.chdir("..")
    try:
        symlink("link.csv", "tree/sub/w[1].csv")
    except OSError:
        pytest.skip("this system allows no links")
    assert "git -C tree/sub commit" in cli("check link.csv --fix").err
    assert Path("link.csv").is_symlink()
    assert read("link.csv") == werft("Werft,yard,new")


def test_repairs_are_part_of_the_same_change(vocabulary):
    table = "lower,word,a,b\nz,Z,,\nwrong,M,,\nc,C,{}\n".format
    assert conflict(table(","), table("1,"), table(",2") + "c,c,,\nwrong,D,,\n")
    marked = read("words.csv")
    assert vocabulary.check(fix=True).ok
    assert read("words.csv") == "lower,word,a,b,variants\nc,C,1,2,c\nd,D,,,\nm,M,,,\nz,Z,,,\n"
    vocabulary.undo()
    assert read("words.csv") == marked


def test_running_numbers_are_no_edits(vocabulary):
    base = ",word,a\n0,b,\n1,d,\n"
    assert conflict(base, ",word,a\n0,a,\n1,b,\n2,d,\n", ",word,a\n0,b,\n1,c,\n2,d,x\n")
    assert vocabulary.check(fix=True).ok
    assert read("words.csv") == ",word,a\n0,a,\n1,b,\n3,c,\n2,d,x\n"


@pytest.mark.parametrize("step", [1, -1])
def test_both_made_the_same_correction(vocabulary, step):
    sides = ["word,a,b\nPumpe,1,\n", "word,a,b\nPumpe,2,3\n"][::step]
    assert conflict("word,a,b\nPupme,1,\n", *sides)
    assert vocabulary.check(fix=True).ok
    assert read("words.csv") == "word,a,b\nPumpe,2,3\n"


def test_a_table_with_a_key():
    table = vt.Vocabulary("words.csv", key="id")
    assert conflict("id,a,b\n1,,\n", "id,a,b\n1,x,\n", "id,a,b\n1,,y\n")
    assert table.check(fix=True).ok
    assert read("words.csv") == "id,a,b\n1,x,y\n"


@pytest.mark.parametrize("removes", [False, True])
def test_parquet(removes):
    vocabulary = vt.Vocabulary("words.parquet")

    def side(new, old):
        vocabulary.extend([new])
        if removes:
            vocabulary.remove(old)

    assert conflict(
        lambda: vocabulary.extend(["a", "b"]), lambda: side("c", "a"), lambda: side("d", "b")
    )
    report = vocabulary.check(fix=True)
    if removes:  # rejected.txt has markers
        assert (report.ok, vocabulary.to_pandas()["word"].tolist()) == (True, ["c", "d"])
    else:
        assert (report.ok, report.changed) == (False, False)
        assert "git cat-file --filters :3:./words.parquet > theirs-words.parquet" in str(report)


def random_edits(chance, base):
    table = {word: dict(row) for word, row in base.items()}
    rejected = {"old"} if chance.random() < 0.5 else set()
    for word in chance.sample("abcdefghij", 7):
        if word in table and chance.random() < 0.25:
            del table[word]
            rejected.add(word)
            continue
        row = table.setdefault(word, {"en": "", "note": "", "forms": frozenset()})
        row[chance.choice(["en", "note"])] = chance.choice(["", "x", "y,z"])
        row["forms"] ^= {chance.choice(["pp", "qq", "rr"])}
    return table, rejected


def as_files(table, rejected):
    cells = [
        {"word": word, **row, "forms": "|".join(sorted(row["forms"]))}
        for word, row in sorted(table.items())
    ]
    lines = "".join(f"{word}\n" for word in sorted(rejected))
    return {"words.csv": pd.DataFrame(cells).to_csv(index=False), REJECTED: lines}


def plain_merge(base, ours, theirs):
    merged = {}
    clashes = set()
    for word in ours.keys() | theirs.keys():
        if word not in ours or word not in theirs:
            if word not in base:
                merged[word] = ours.get(word) or theirs[word]
            continue
        was = base.get(word, {"en": "", "note": "", "forms": frozenset()})
        our, their = ours[word], theirs[word]
        merged[word] = {"forms": plain_sets(was["forms"], our["forms"], their["forms"])}
        for name in ("en", "note"):
            merged[word][name] = their[name] if our[name] == was[name] else our[name]
            if len({was[name], our[name], their[name]}) == 3:
                clashes.add((word, name, our[name], their[name]))
    return merged, clashes


def plain_sets(base, ours, theirs):
    return (ours & theirs) | (ours - base) | (theirs - base)


@pytest.mark.parametrize("seed", range(24))
def test_against_a_plain_model(vocabulary, seed):
    chance = random.Random(seed)
    base = {word: {"en": "e", "note": "", "forms": frozenset(["pp"])} for word in "acdfgi"}
    ours, our_rejected = random_edits(chance, base)
    theirs, their_rejected = random_edits(chance, base)
    sides = [(base, {"old"}), (ours, our_rejected), (theirs, their_rejected)]
    how = ["merge", "rebase", "stash"][seed % 3]
    assert conflict(*(as_files(*side) for side in sides), how)
    report = vocabulary.check(fix=True)

    expected, clashes = plain_merge(base, ours, theirs)
    found = entries()
    for row in found.values():
        del row["word"]
        row["forms"] = set(row["forms"].split("|")) - {""}
    assert found == expected
    assert {loss for loss in losses(report) if loss[2] is not None} == clashes
    edited_and_removed = {
        word
        for word in base.keys() - expected.keys()
        if ours.get(word, theirs.get(word, base[word])) != base[word]
    }
    assert {loss.word for loss in report.losses if loss.kept is None} == edited_and_removed
    assert set(read(REJECTED).split()) == plain_sets({"old"}, our_rejected, their_rejected)
    assert report.hand_edits == []
