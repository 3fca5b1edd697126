"""Who changed what, when and why."""

import getpass

from support import read, write


def test_each_change_has_its_user_and_message(cli, vocabulary, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ada")
    cli("extend words.csv", write("a.txt", "Rad\nWelle\n"), "-m one")
    cli("remove words.csv Rad --message two")
    monkeypatch.setenv("LOGNAME", "bo")
    cli("undo words.csv -m three")
    write("words.csv", read("words.csv").replace(",5,", ",6,"))
    cli("check words.csv --fix -m four")
    vocabulary.remove("Rad", message="five\nand a half")
    logged = [(entry.user, entry.message) for entry in vocabulary.log().entries]
    assert logged[1:] == [("bo", "four"), ("bo", "three"), ("ada", "two"), ("ada", "one")]
    lines = cli("log words.csv rad").out.splitlines()
    assert lines[0].endswith('  bo  remove: removed "Rad"')
    assert lines[1:3] == ["     five", "     and a half"]


def test_a_user_without_a_name_can_make_changes(vocabulary, monkeypatch):
    def fail():
        raise OSError("No username set in the environment")

    monkeypatch.setattr(getpass, "getuser", fail)
    vocabulary.extend(["Rad"])
    assert vocabulary.log().entries[0].user == ""
