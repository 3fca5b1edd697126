"""`show` finds entries, or describes the vocabulary."""

import pytest
from support import snapshot, write

import vocabtool as vt

HARBOUR = """word,en,variants,forms,misreadings
Anker,anchor (n.),,,Ankcr
Bellen,baying,,,
Bucht,cove|Bay,bucht|Bai,Buchten,
finden,,,,
Zoll,customs,,,
"""


@pytest.fixture
def harbour(vocabulary):
    vocabulary.extend(write("new.csv", HARBOUR))
    vocabulary.remove("Zoll")
    return vocabulary


@pytest.mark.parametrize(
    ("query", "word", "found_as"),
    [
        ("Anker", "Anker", "word"),
        ("ANKER", "Anker", "other capitals"),
        ("bucht", "Bucht", "variant"),
        ("Bai", "Bucht", "variant"),
        ("buchten", "Bucht", "form"),
        ("Ankcr", "Anker", "misreading"),
        ("ﬁnden", "finden", "plain spelling"),
    ],
)
def test_it_says_how_it_found_a_word(cli, harbour, query, word, found_as):
    (entry,) = cli("show words.csv --json", query).json["entries"]
    assert (entry["word"], entry["found_as"]) == (word, found_as)
    result = cli("show words.csv", query)
    assert result.out.startswith(word)
    assert found_as == "word" or found_as in result.out.splitlines()[0]
    assert result.err == ""


def test_rejected_and_missing_words(cli, harbour):
    out = cli("show words.csv zoll Ankr Bucht", status=1).out
    assert '"zoll" was rejected.' in out
    assert '"Ankr" is not in words.csv. Nearest: "Anker".' in out
    assert "cove|Bay" in out


def test_a_foreign_file_with_duplicates_is_only_read(cli):
    write("words.csv", "word,en\nWerft,shipyard\nKai,\nwerft,dockyard\n")
    before = snapshot()
    found = cli("show words.csv Werft Kia --json", status=1).json["entries"]
    assert [(one["row"], one["cells"]["en"]) for one in found] == [(2, "shipyard"), (4, "dockyard")]
    assert snapshot() == before


def test_where_capitals_count(vocabulary):
    vocabulary.extend(["mW", "MW"], case_sensitive=True)
    assert [entry.word for entry in vocabulary.show("mW").entries] == ["mW"]
    assert [entry.word for entry in vocabulary.show("mw").entries] == ["MW", "mW"]


def test_long_cells_and_control_codes(cli, harbour):
    forms = [f"Anker{number}" for number in range(500)]
    harbour.set("Anker", {"en": "a\x1b[31m", "forms": forms})
    out = cli("show words.csv Anker").out
    assert "\x1b" not in out
    assert "500 items" in out
    assert len(out.splitlines()) < 25
    assert max(map(len, out.splitlines())) <= 100
    assert harbour.show("Anker").entries[0].cells["forms"] == "|".join(forms)


def test_search(cli, harbour):
    def found(text):
        return [entry.word for entry in harbour.show(search=text).entries]

    assert found("BAY") == ["Bucht", "Bellen"]
    assert found(".") == ["Anker"]
    assert found("(n") == ["Anker"]
    assert "… and 3 more" in cli("show words.csv --search n --limit 1").out
    assert "No entry" in cli("show words.csv --search gulf", status=1).out


def test_overview(cli, harbour):
    overview = harbour.show().overview
    assert (overview.entries, overview.rejected, overview.filled["en"]) == (4, 1, 3)
    out = cli("show words.csv").out
    assert "75.0%" in out
    assert "1 removed" in out


def test_a_table_with_a_key():
    parts = vt.Vocabulary(write("parts.csv", "id,forms\nA100,x\na100,y\n"), key="id")
    report = parts.show("a100", "x", "A10")
    assert [entry.cells for entry in report.entries] == [{"id": "a100", "forms": "y"}]
    assert [missing.query for missing in report.missing] == ["x", "A10"]
    assert "A100" in report.missing[1].nearest
