import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import column, counts, edit_sheet, entries, read, write

import vocabtool as vt
from vocabtool.files.lists import split_cell
from vocabtool.vocabulary import columns
from vocabtool.vocabulary.deduplicate import united
from vocabtool.vocabulary.terms import read_terms

REVIEW = "word,vocabtool decision,vocabtool nearest\n"


@pytest.fixture
def verbs(vocabulary):
    vocabulary.extend({"word": ["gehen", "sein"], "forms": ["ging|gegangen", "war"]})
    return vocabulary


def test_forms_enter_unasked_and_are_united(vocabulary):
    vocabulary.extend(["gehen"])
    vocabulary.extend(write("blank.csv", "word,forms\nsein,\n"))
    assert "forms" not in entries()["sein"]
    new = write("new.csv", "word,Forms\ngehen,ging\ngehen,geht|ging\n")
    assert counts(vocabulary.extend(new)) == {"updated": 2}
    assert vocabulary.to_pandas()["forms"].tolist() == [["ging", "geht"], []]
    assert not vocabulary.extend(new).changed


def test_the_engines_get_the_forms_of_any_vocabulary(verbs):
    listed = write("list.txt", "word\tforms\ngehen\tGing|gegangen\nsein\twar\n")
    frame = pd.DataFrame({"word": ["gehen", "sein"], "forms": [["ging", "gegangen"], ["War"]]})
    for source in (verbs, "words.csv", listed, frame):
        terms = read_terms(source)
        assert terms.forms.to_pylist() == ["ging", "gegangen", "war"]
        assert terms.form_of.tolist() == [0, 0, 1]


def test_the_decision_form(verbs):
    decided = "geht,form,gehen\ngeben,misreading,gehen\nlief,Form,laufen\nlaufen,add,\nsah,form,x\n"
    report = verbs.extend(write("review.csv", REVIEW + decided))
    assert counts(report) == {"added": 1, "updated": 3, "held": 1}
    assert 'to be a form of "x", which is not an entry' in report.held_rows[0].reason
    assert column("forms") == ["ging|gegangen|geht", "lief", "war"]
    assert column("misreadings") == ["geben", "", ""]


def test_a_function_may_compute_the_forms(vocabulary):
    vocabulary.extend(["pump"], derived={"forms": lambda words: words + "s"})
    assert read_terms(vocabulary).forms.to_pylist() == ["pumps"]


@given(st.lists(st.tuples(st.sampled_from("ab"), st.text("xy |\\", max_size=4)), min_size=1))
def test_all_forms_are_united_as_one_cell_is(table):
    expected = {}
    updated = 0
    for word, cell in table:
        old = expected.setdefault(word, cell.strip())
        expected[word] = united(old, split_cell(cell.strip()))
        updated += expected[word] != old
        assert expected[word].startswith(old)
        assert split_cell(expected[word])[: len(split_cell(old))] == split_cell(old)
    base = pd.DataFrame({"word": ["z"], "forms": [["z"]]})
    frame, report = vt.extend_frame(base, pd.DataFrame(table, columns=["word", "forms"]))
    assert report.updated == updated
    for word, cell in expected.items():
        assert list(frame.loc[word, "forms"]) == split_cell(cell)


def test_a_held_row_brings_no_form(verbs):
    table = "word,forms,kind\ngehen,geht,verb\ngehen,Gang,noun\n"
    assert counts(verbs.extend(write("new.csv", table), add_columns=True))["held"] == 1
    assert column("forms")[0] == "ging|gegangen|geht"


def test_a_word_may_be_an_entry_and_the_form_of_several(verbs):
    assert counts(verbs.extend({"word": ["war", "wesen"], "forms": ["", "war"]})) == {"added": 2}
    assert verbs.check().ok
    verbs.export("list.txt")
    assert read("list.txt").split() == ["gehen", "ging", "gegangen", "sein", "war", "wesen"]
    assert verbs.remove("war").words == ["war"]
    assert column("forms") == ["ging|gegangen", "", ""]
    assert "war" not in verbs


def test_a_removed_form_stays_out(verbs):
    assert "GING" in verbs
    before = read("words.csv")
    assert 'forms of "gehen"' in str(verbs.remove("Ging"))
    assert "ging" not in verbs
    assert 'updated "gehen"  forms: - "ging"' in str(verbs.log("ging"))
    verbs.undo()
    assert read("words.csv") == before

    verbs.remove("ging")
    again = {"word": ["gehen"], "forms": ["ging|geht"]}
    assert 'Left out 1 form rejected earlier: "ging"' in str(verbs.extend(again))
    assert column("forms")[0] == "gegangen|geht"
    assert counts(verbs.extend(write("review.csv", REVIEW + "ging,form,gehen\n"))) == {"held": 1}
    verbs.extend(again, allow_rejected=True)
    assert column("forms")[0] == "gegangen|geht|ging"
    assert not verbs.load().rejected


def test_a_form_is_neither_rejected_nor_a_misreading(verbs):
    decided = "ging,reject,\nwar,misreading,gehen\nfein,misreading,sein\n"
    report = verbs.extend(write("review.csv", REVIEW + decided))
    assert [row.word for row in report.held_rows] == ["ging", "war"]
    assert 'is a form of "sein"' in report.held_rows[1].reason
    report = verbs.extend({"word": ["fei"], "forms": ["fein|feit"]})
    assert 'Left out 1 form listed as a misreading: "fein"' in str(report)
    assert entries()["fei"]["forms"] == "feit"
    write("words.csv", read("words.csv").replace("feit", "fein"))
    assert 'its misreading "fein" is a form too' in str(verbs.check())


def test_hundreds_of_forms_export_and_merge(verbs):
    many = [f"gehform{number}" for number in range(900)]
    verbs.extend({"word": ["gehen"], "forms": [many]})
    verbs.export("sheet.xlsx")
    verbs.extend({"word": ["gehen"], "forms": ["geht"]})

    def edit(table):
        table[0]["forms"] = table[0]["forms"].replace("ging|", "") + "|gehst"
        table[1]["forms"] = None

    edit_sheet("sheet.xlsx", edit)
    assert counts(verbs.merge("sheet.xlsx")) == {"updated": 2}
    assert column("forms") == ["|".join(["gegangen", *many, "geht", "gehst"]), ""]


OWN_TEXTS = ["ging, gegangen", "a\\b\\", "['x', 'y']", " x || y"]


@pytest.mark.parametrize("kind", ["csv", "parquet", "object", "string"])
def test_a_column_of_that_name_keeps_its_text(kind):
    table = pd.DataFrame({"word": list("abcd"), "Forms": OWN_TEXTS, "note": ""}, dtype=object)
    new = {"word": [*"abcde"], "note": ["n"] * 5, "forms": ["", "z", "", "", "p|q"]}
    if kind == "csv":
        table.to_csv("words.csv", index=False)
        vt.Vocabulary("words.csv").extend(new)
        cells = column("Forms")
    elif kind == "parquet":
        pq.write_table(pa.Table.from_pandas(table), "words.parquet")
        vt.Vocabulary("words.parquet").extend(new)
        cells = pq.read_table("words.parquet")["Forms"].to_pylist()
    else:
        cells = vt.extend_frame(table.astype(kind), new)[0]["Forms"].tolist()
    assert cells == [OWN_TEXTS[0], "a\\b\\\\|z", *OWN_TEXTS[2:], "p|q"]


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("pairs.csv", "lemma,form\nsein,war\ngehen,ging\nsein,ist\n", {}),
        ("pairs.csv", "Wortform;Grundform\nwar;sein\nging;gehen\nist;sein\n", {}),
        (
            "pairs.txt",
            "\ufeffsein\twar\r\ngehen\tging\r\nsein\tist\r\n",
            {"header": False, "column": 1, "rename": {"column B": "forms"}},
        ),
    ],
)
def test_a_row_for_each_lemma_and_form(vocabulary, name, text, options):
    report = vocabulary.extend(write(name, text), **options)
    assert counts(report) == {"added": 2, "updated": 1}
    assert (column("word"), column("forms")) == (["gehen", "sein"], ["ging", "war|ist"])
    assert options or "as the forms of" in str(report)


def test_pairs_serve_as_a_vocabulary():
    terms = read_terms(write("pairs.csv", "form,lemma\nwar,sein\nist,sein\n"))
    assert terms.forms.to_pylist() == ["war", "ist"]


@pytest.mark.parametrize("header", ["Begriff", "Lemma"])
def test_the_shape_of_a_part_is_no_form(verbs, header):
    glossary = write("parts.csv", f"{header},Form\nRohr,rund\nMutter,sechseckig\n")
    with pytest.raises(vt.VocabtoolError, match=r'no column "Form".*For forms of the words'):
        verbs.extend(glossary)
    verbs.extend(glossary, add_columns=True)
    verbs.extend(write("more.csv", f"{header},Form\nRing,rund\n"))
    assert [entries()[word]["Form"] for word in ("Rohr", "Ring")] == ["rund", "rund"]
    assert "rund" not in verbs


def test_a_history_and_an_export_that_say_forms_in_capitals(vocabulary, monkeypatch):
    with monkeypatch.context() as as_in_the_first_release:
        as_in_the_first_release.setattr(columns, "ROLES", columns.NEW_COLUMNS)
        vocabulary.extend({"word": ["gehen", "sein"], "Forms": ["ging", "war"]})
        vocabulary.export("sheet.xlsx")
        vocabulary.extend({"word": ["sein"], "Forms": ["ist"]}, on_conflict="replace")
    edit_sheet("sheet.xlsx", lambda table: table[0].update(Forms="geht"))
    vocabulary.merge("sheet.xlsx")
    assert column("Forms") == ["geht", "ist"]
    write("words.csv", read("words.csv") + "tun,tun,3,tun,,tat\n")
    vocabulary.undo()
    vocabulary.undo()
    assert column("Forms") == ["ging", "war", "tat"]


def test_a_merge_moves_a_form_to_the_misreadings(verbs):
    verbs.extend({"word": ["sein"], "misreadings": ["fein"]}, add_columns=True)
    verbs.export("sheet.xlsx")
    edit_sheet("sheet.xlsx", lambda table: table[0].update(forms="gegangen", misreadings="ging"))
    edit_sheet("sheet.xlsx", lambda table: table[1].update(misreadings="gegangen"))
    assert counts(verbs.merge("sheet.xlsx")) == {"updated": 1, "held": 1}
    assert column("misreadings") == ["ging", "fein"]


def test_check_unites_the_forms_of_duplicates(vocabulary):
    write("words.csv", "word,forms\ngehen,ging\ngehen,geht|ging\n")
    vocabulary.check(fix=True)
    assert column("forms") == ["ging|geht"]


def test_computed_forms_take_no_decision(vocabulary):
    vocabulary.extend(["pump"], derived={"forms": lambda words: words + "s"})
    report = vocabulary.extend(write("review.csv", REVIEW + "pumped,form,pump\n"))
    assert "a function computes" in report.held_rows[0].reason
