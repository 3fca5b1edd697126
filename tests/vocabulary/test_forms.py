import pandas as pd
import pytest
from support import column, counts, entries, write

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
    for given in (verbs, "words.csv", listed, frame):
        terms = read_terms(given)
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
