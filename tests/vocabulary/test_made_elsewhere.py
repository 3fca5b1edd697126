"""Vocabularies that were made, saved or edited elsewhere."""

from pathlib import Path

import pandas as pd
import pytest
from support import column, counts, libreoffice, read, rows, write

import vocabtool as vt


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("word\nWelle\nAchse\n", "word\nAchse\nRad\nWelle\n"),
        ("Welle\nAchse", "Achse\nRad\nWelle\n"),
        ("lower\nwelle\n", "lower,variants\nrad,Rad\nwelle,\n"),
        (
            'Wort;Notiz\r\n"Welle";  x \r\nAchse\r\n',
            'Wort;Notiz\r\nAchse\r\nRad;\r\n"Welle";  x \r\n',
        ),
        ('"word","n"\n"Welle","1"\n', '"word","n"\n"Rad",""\n"Welle","1"\n'),
        ("Our words\n\nword,n\nWelle,1\n", "Our words\n\nword,n\nRad,\nWelle,1\n"),
        ("\ufeffword\tn\nWelle\t1\n", "\ufeffword\tn\nRad\t\nWelle\t1\n"),
        (
            ",word,Length,trigrams\n0,Welle,5,\"['wel', 'ell', 'lle']\"\n",
            ",word,Length,trigrams\n1,Rad,3,['rad']\n0,Welle,5,\"['wel', 'ell', 'lle']\"\n",
        ),
        (
            "lower,word,length\nu\u0308, u\u0308, 1.0\n",
            "lower,word,length\nrad,Rad,3\nu\u0308, u\u0308, 1.0\n",
        ),
        (",word\nwelle,Welle\n", ",word\nrad,Rad\nwelle,Welle\n"),
        ("word,n\nWelle,1\nwelle,2\n,3\n", "word,n\n,3\nRad,\nWelle,1\nwelle,2\n"),
    ],
)
def test_a_table_is_extended_as_it_is(vocabulary, before, after):
    write("words.csv", before)
    assert counts(vocabulary.extend(["Rad"])) == {"added": 1}
    assert read("words.csv") == after
    vocabulary.undo()
    assert read("words.csv") == before


def test_faults_are_reported(vocabulary):
    write("words.csv", "word,length\nWelle,9\nwelle,5\nNabe,4\n,\x31\n")
    assert 'has 1 blank word, 1 duplicate, odd cells in "length"' in str(vocabulary.extend(["Rad"]))


def test_a_code_page_is_kept_until_it_cannot_hold_a_word(vocabulary):
    write("words.csv", "word;note\r\nWärme;€\r\n", "cp1252")
    vocabulary.extend(["Öl"])
    assert Path("words.csv").read_bytes() == "word;note\r\nWärme;€\r\nÖl;\r\n".encode("cp1252")
    with pytest.raises(vt.VocabtoolError, match="fix=True"):
        vocabulary.extend(["łożysko"])
    vocabulary.check(fix=True)
    vocabulary.extend(["łożysko"])
    assert read("words.csv") == "word;note\r\nWärme;€\r\nÖl;\r\nłożysko;\r\n"


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (
            "word,trigrams\nWelle, we|wel|ell|lle|le \nÖl, öl|öl \n",
            "",
            '"trigrams" follows another rule',
        ),
        ("word,trigrams\nWelle, we|wel|ell|lle|le \n", "", '"trigrams" follows another rule'),
        ("word,stem\nWellen,Welle\n", " --language de", '"stem" follows another rule'),
        ("lower,word\nmasse,Maße\na,a\nb,b\n", "", "wrong key"),
        ("lower,word,length,trigrams\n815,815,4,081|815\n", "", 'turned "0815" into "815"'),
    ],
)
def test_a_change_that_would_mix_rules_waits_for_the_fix(cli, refused, content, options, cause):
    write("words.csv", content)
    write("new.txt", "Masse\n")
    message = refused(f"extend words.csv new.txt{options}")
    assert cause in message
    assert f"vocabtool check words.csv --fix{options}" in message
    cli(f"check words.csv --fix{options}")
    cli(f"extend words.csv new.txt{options}")
    assert len(rows()) == content.count("\n")


def test_git_conflict_markers_are_refused(refused):
    write("words.csv", "word,n\n<<<<<<< HEAD\nRad,1\n=======\nRad,2\n>>>>>>> other\n")
    for command in ["extend words.csv", "shorten --top 1 --vocab words.csv"]:
        assert "row 2: this is a git conflict marker" in refused(command, write("a.txt", "Welle"))


def test_after_libreoffice_has_saved_it(vocabulary):
    words = ["0815", "1.0570", "Welle"]
    vocabulary.extend(words)
    libreoffice(libreoffice("words.csv", "ods"), "csv").replace("words.csv")
    assert column("word") != words
    with pytest.raises(vt.VocabtoolError, match="a spreadsheet has turned"):
        vocabulary.extend(["Rad"])
    assert vocabulary.check(fix=True).ok
    assert column("word") == words


def test_a_parquet_file_from_pandas_keeps_its_index_and_types():
    pd.DataFrame(
        {"word": ["Welle"], "n": [1.25]}, index=pd.Index(["welle"], name="lower")
    ).to_parquet("words.parquet")
    vt.Vocabulary("words.parquet").extend(pd.DataFrame({"word": ["Rad"], "n": [2.5]}))
    assert pd.read_parquet("words.parquet").to_dict("index") == {
        "rad": {"word": "Rad", "n": 2.5},
        "welle": {"word": "Welle", "n": 1.25},
    }


@pytest.mark.parametrize(
    ("index", "expected"), [(["welle", "zahn"], ["rad", "welle", "zahn"]), ([7, 3], [8, 7, 3])]
)
def test_an_unnamed_index_in_parquet_goes_on(index, expected):
    pd.DataFrame({"word": ["Welle", "Zahn"]}, index=pd.Index([*index, index[0]])[:2]).to_parquet(
        "words.parquet", index=True
    )
    vt.Vocabulary("words.parquet").extend(["Rad"])
    assert list(pd.read_parquet("words.parquet").index) == expected


def test_fix_does_not_hide_a_destroyed_word(vocabulary):
    write("words.csv", "lower,word,length,trigrams\n#NAME?,#NAME?,6,Err:509\n")
    report = vocabulary.check(fix=True)
    assert (dict(report.counts), report.ok, report.changed) == ({"converted word": 1}, False, False)


def test_a_derived_column_is_added_on_request(cli):
    write("words.csv", "word\nWelle\n")
    write("new.csv", "word,length\nRad,99\n")
    assert 'left out "length"' in cli("extend words.csv new.csv").err
    assert read("words.csv") == "word\nRad\nWelle\n"
    cli("extend words.csv --add-columns", write("header.csv", "word,length\n"))
    assert read("words.csv") == "word,length\nRad,3\nWelle,5\n"
