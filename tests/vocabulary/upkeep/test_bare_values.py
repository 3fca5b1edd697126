"""Words that a spreadsheet has saved as a value, and words that a person has corrected."""

import pytest
from support import column, libreoffice, read, write


def overwrite(vocabulary, word, value):
    vocabulary.extend([word])
    header, row = read("words.csv").splitlines()
    derived = row.split(word, 2)[2].lstrip('"')
    write("words.csv", f'{header}\n"{value}","{value}"{derived}\n')


@pytest.mark.parametrize(
    ("word", "value"),
    [
        ("1/2", "0.5"),
        ("50%", "0.5"),
        ("1-2", "46024"),
        ("12:30", "0.520833333"),
        ("13:30", "01:30:00 PM"),
        ("3-4", "03/04/26"),
        ("3-4", "2026-03-04"),
        ("3.4", "03.04.2026"),
        ("3-4", "03. Apr"),
        ("sept2", "2-Sep"),
    ],
)
def test_fix_restores_them(vocabulary, word, value):
    overwrite(vocabulary, word, value)
    vocabulary.check(fix=True)
    assert column("word") == [word]


def test_fix_restores_what_libreoffice_converts(vocabulary):
    words = ["0815", "1.50", "12e5", "12:30", "2026-3-4", "3.14159", "50%"]
    vocabulary.extend(words)
    saved = column("word")
    libreoffice(libreoffice("words.csv", "ods"), "csv").replace("words.csv")
    assert column("word") != saved
    assert vocabulary.check(fix=True).ok
    assert column("word") == saved


@pytest.mark.parametrize(
    ("word", "corrected"),
    [
        ("3-4", "3-4-5"),
        ("3-4", "4-3"),
        ("3-4", "3.4"),
        ("3-4", "3/4"),
        ("1/2", "0.75"),
        ("50%", "55.5%"),
        ("12:30", "12:30:15"),
        ("3 stk", "3 stck"),
        ("1 mai", "1 juni"),
        ("3,14", "3,14159"),
        ("1-2", "47110"),
    ],
)
def test_fix_keeps_a_correction_by_hand(vocabulary, word, corrected):
    overwrite(vocabulary, word, corrected)
    assert vocabulary.check(fix=True).ok
    assert column("word") == [corrected]


def test_a_rounded_number_is_left_to_a_person(vocabulary):
    overwrite(vocabulary, "3,14159", "3,14")
    write("words.csv", read("words.csv") + "abc,abc,3,abc\ncde,cde,3,cde\n")
    assert vocabulary.extend(["Rad"]).added == 1
    for _ in range(2):  # the first must not wipe out the evidence
        assert 'may have made it out of "3,14159"' in str(vocabulary.check(fix=True))
    write("words.csv", read("words.csv").replace(",7,", ",,"))
    assert vocabulary.check(fix=True).ok
    assert column("word") == ["3,14", "abc", "cde", "Rad"]
