"""Words that are divided at a line's end."""

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vocabtool as vt

PIECES = ["ab", "ba", "AB", "A", "1", "und", "ﬁ", "fi", " ", "-", "\u2011", "’", "\n"]
GAPS = ["-\n", "¬\r\n", "\u00ad\n", "⸗ \n ", "—\n", "--\n"]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES + GAPS), max_size=12).map("".join), max_size=4)
ENTRIES = ["ab", "abba", "abund", "ab-ba", "A\u2011AB", "ba-und-ab", "ab-1", "abﬁ", "fi", "ab'ba"]


def kept(texts, vocabulary=None):
    return vt.Tfidf(vocabulary).fit(texts).shorten(threshold=0)


@given(TEXTS, st.none() | st.lists(st.sampled_from(ENTRIES), min_size=1, unique=True))
def test_against_the_oracle(texts, entries):
    assert kept(texts, entries) == oracle.shorten(texts, 0, vocabulary=entries)


@pytest.mark.parametrize("hyphen", "-¬\u00ad\u2010\u2011⸗")
@pytest.mark.parametrize("line_break", ["\n", "\r\n", " \n", "\t\r\n  "])
def test_a_divided_word_is_written_whole(hyphen, line_break):
    text = "Das Dreh|mo|ment, DREH|MOMENT fu\u0364|gen".replace("|", hyphen + line_break)
    assert kept([text]) == ["Das Drehmoment DREHMOMENT fu\u0364gen"]


@pytest.mark.parametrize(
    "text",
    [
        "O-\nRing",
        "Nord-\nOst",
        "x-\nray",
        "EU-\nweit",
        "1914-\n1918",
        "Ein-\nund",
        "EIN-\nODER",
        "Ein¬\nbzw",
        "pre-\nand",
        "Dreh-\n\nmoment",
        "Dreh -\nmoment",
        "Dreh- moment",
        "Dreh—\nmoment",
    ],
)
def test_what_stays_apart(text):
    assert len(kept([text])[0].split()) == 2


def test_nothing_is_joined_across_texts():
    texts = ["Dreh-\n", "moment Dreh-", "\nmoment", "Dreh-\n ", "", "mo-\nment"]
    assert kept(texts) == ["Dreh", "moment Dreh", "moment", "Dreh", "", "moment"]


def test_an_entry_keeps_its_own_hyphen():
    entries = ["well-known", "O-Ring", "black-and-white", "COVID-19", "Ein- und Ausgang"]
    text = "well-\nknown O¬\nRing black-\nand-\nwhite COVID-\n19 Ein-\nund Aus-\ngang"
    assert kept([text], entries) == [" ".join(entries)]


def test_a_word_of_the_vocabulary_is_joined_in_doubt():
    entries = ["potato", "über", "Wasser", "today", "day-to-day"]
    text = "pota-\nto ü-\nber Waſ—\nſer to-\nday"
    assert kept([text], entries) == ["potato über Waſſer today"]


def test_a_review_sheet_shows_a_divided_word_in_its_context():
    sheet = vt.scan(["das hohe Dreh-\nmoment hier"], ["das", "hohe", "hier"]).to_pandas()
    assert list(sheet["vocabtool context"]) == ["das hohe Drehmoment hier"]
