"""The editor's loop."""

import subprocess
import sys

import pytest
from support import column, counts, edit_sheet, entries, libreoffice, read, rows, write

import vocabtool as vt

TEXTS = [
    "Der Motor treibt die Antriebswelle, die ANTRIEBSWELLE das Rad.",
    "Die Antriebswelle und der Motor: 1200 Wellen.",
    "Der rnotor und das Xqzt\x02 =Getriebe.",
]


@pytest.fixture(autouse=True)
def corpus(vocabulary):
    vocabulary.extend(["der", "die", "das", "und", "treibt", "Motor", "Antrieb", "Welle", "Rad"])
    write("in.txt", "\n".join(TEXTS))


def test_the_rows(vocabulary):
    report = vt.scan(iter(TEXTS), vocabulary)
    sheet = (
        report.to_pandas()
        .rename(columns=lambda name: name.removeprefix("vocabtool "))
        .set_index("word")
    )
    assert sheet["hint"].to_dict() == {
        "Antriebswelle": "compound: Antrieb + s + Welle", "Wellen": "inflection of Welle",
        "rnotor": "likely misreading of Motor", "Getriebe": "", "Xqzt": "",
    }  # fmt: skip
    first = sheet.iloc[0]
    assert first.name == "Antriebswelle"
    assert first[["count", "df", "score", "context"]].tolist() == [3, 2, 1.17, TEXTS[0]]
    assert (report.coverage, report.coverage_if_accepted) == pytest.approx((14 / 22, 21 / 22))


def test_the_whole_loop_through_libreoffice(cli, vocabulary):
    cli("scan in.txt --vocab words.csv -o review.ods")
    decisions = {"Antriebswelle": "add", "rnotor": "misreading", "Xqzt": " Reject"}
    before = read("words.csv")

    def decide(table):
        for row in table:
            row["vocabtool decision"] = decisions.get(row["word"])

    sheet = libreoffice("review.ods", "xlsx")
    edit_sheet(sheet, decide)
    sheet = libreoffice(sheet, "ods")
    report = vocabulary.extend(sheet)
    assert counts(report) == {"added": 1, "updated": 1, "rejected": 1, "undecided": 2}
    assert list(rows()[0]) == ["lower", "word", "length", "trigrams", "variants", "misreadings"]
    assert entries()["Motor"]["misreadings"] == "rnotor"
    assert cli("shorten in.txt --vocab words.csv --threshold 0").out.endswith("Der Motor und das\n")
    cli("scan in.txt --vocab words.csv -o next.csv")
    assert column("word", "next.csv") == ["Wellen", "Getriebe"]
    assert not vocabulary.extend(sheet).changed
    vocabulary.undo()
    assert (read("words.csv"), vocabulary.load().rejected) == (before, [])


def test_decisions_that_cannot_stand_are_held(vocabulary):
    content = """word,vocabtool decision,vocabtool nearest
        a,maybe,
        b,misreading,Nabe
        c,misreading,
        Rad,reject,
        Welle,misreading,Rad
        d,add,
        D,reject,
        Zabn,misreading,zahn
        Zahn,add,Rad
    """
    report = vocabulary.extend(write("review.csv", content), held="held.csv")
    assert (report.held, report.added, report.updated) == (7, 1, 1)
    assert (entries()["Zahn"]["misreadings"], entries()["Zahn"]["variants"]) == ("Zabn", "")
    assert counts(vocabulary.extend("held.csv")) == {"held": 7}


def test_a_new_scan_keeps_decisions_that_are_not_applied(cli, vocabulary):
    cli("scan in.txt --vocab words.csv -o review.csv")
    write("review.csv", read("review.csv").replace("Wellen,,", "Wellen,add,", 1))
    assert "review-earlier-1.csv" in cli("scan in.txt --vocab words.csv -o review.csv").err
    assert "earlier" not in cli("scan in.txt --vocab words.csv -o review.csv").err
    assert vocabulary.extend("review-earlier-1.csv").added == 1


def test_a_scan_does_not_load_the_editing_code():
    code = """if True:
        import sys, vocabtool
        vocabtool.scan("in.txt", "words.csv", "review.csv")
        print("vocabtool.vocabulary.api" in sys.modules)
    """
    command = [sys.executable, "-c", code]
    assert subprocess.check_output(command, text=True).strip() == "False"
    assert subprocess.check_output(command, text=True).strip() == "False"  # over the first sheet


def test_the_commonest_words_come_first_and_hints_name_their_entry():
    words = ["dass", "und", "Teil", "Haus", "Tür", "Boot", "Welle", "Kraft", "Werk"]
    texts = ["Haustür Kraftwerk Wellen Theil", *["daß und x x"] * 20]
    sheet = vt.scan(texts, words).to_pandas().set_index("word")
    assert sheet.index[0] == "daß"
    assert sheet["vocabtool hint"][["daß", "Theil", "Wellen", "Kraftwerk"]].tolist() == [
        "other spelling of dass", "other spelling of Teil", "inflection of Welle",
        "compound: Kraft + Werk",
    ]  # fmt: skip
    nearest = sheet["vocabtool nearest"][["daß", "Theil", "Wellen", "Kraftwerk"]]
    assert nearest.tolist() == ["dass", "Teil", "Welle", ""]
    assert set(sheet["vocabtool decision"]) == {""}
    assert "vocabtool confidence" not in sheet


def test_the_context_has_the_word_in_its_middle():
    filler = "die Welle und das Rad " * 5
    context = vt.scan([f"Nabe {filler}Nabe {filler}"], "words.csv").to_pandas()["vocabtool context"]
    before, after = context[0].split("Nabe")
    assert min(len(before), len(after)) > 22
    assert len(context[0]) <= 70


@pytest.mark.parametrize("sheet", ["review.csv", "review.xlsx", "review.ods"])
def test_sure_decisions_are_filled_in_and_change_nothing_by_themselves(cli, vocabulary, sheet):
    texts = ["Der Motor treibt die Antriebswelle und das Rad."] * 30
    write("in.txt", "\n".join([*texts, "Der rnotor treibt die Wellen x 4th."]))
    before = read("words.csv")
    assert "decides 3" in cli(f"scan in.txt --vocab words.csv --decide -o {sheet}").err
    assert read("words.csv") == before
    assert counts(vocabulary.extend(sheet)) == {"added": 1, "updated": 2, "undecided": 2}
    short = cli("shorten in.txt --vocab words.csv --threshold 0").out
    assert short.endswith("Der Motor treibt die Wellen\n")


def test_a_confidence_stands_beside_each_decision_alone():
    table = vt.scan([*TEXTS, "x"], "words.csv", decide=True).to_pandas()
    is_decided = table["vocabtool decision"] != ""
    assert 0 < is_decided.sum() < len(table)
    assert table["vocabtool confidence"].notna().equals(is_decided)
    assert table["vocabtool confidence"][is_decided].between(0.7, 1).all()


@pytest.mark.parametrize("texts", [[""], ["der die"], ["Xqzt"], ["水泵 😀 ١٢٣ a" * 3]])
@pytest.mark.parametrize("words", [[], ["der", "die"]])
def test_next_to_nothing_to_learn_from(texts, words):
    table = vt.scan(texts, words, decide=True).to_pandas()
    assert "misreading" not in set(table["vocabtool decision"])
    assert len(vt.suggest(words, "dcr", corpus=texts).to_pandas()) == len(words)


def test_a_word_that_a_space_has_broken():
    words = ["the", "pump", "appear", "may", "be", "maybe", "ap", "pear", "station", "is"]
    texts = ["the pump may be the station", "maybe the pump is", "may the pump be"] * 10
    texts += [
        "the stat ion is",
        "the st ation is",
        "the sta tion is",
        "the pump may ap\npear",
        "the sta",
        "tion",
    ]
    vocabulary = vt.Vocabulary("en.csv")
    vocabulary.extend(words)
    sheet = vt.scan(texts, vocabulary, decide=True).to_pandas()
    corrected = sheet[sheet["vocabtool decision"] == "misreading"].set_index("word")
    assert corrected["vocabtool nearest"].to_dict() == dict.fromkeys(
        ["stat ion", "st ation", "sta tion"], "station"
    )
    assert corrected["vocabtool context"]["sta tion"] == "the sta tion is"
    vocabulary.extend(corrected.reset_index())
    assert vt.Tfidf(vocabulary).fit(texts).shorten(threshold=0)[-4] == "the station is"
    assert "sta tion" not in set(vt.scan(texts, vocabulary).to_pandas()["word"])


def test_a_broken_word_counts_as_one_missing_word():
    words = ["the", "pump", "station", "is", "in", "deed", "indeed"]
    texts = ["indeed the pump is the station"] * 30 + ["the sta tion is in deed"]
    report = vt.scan(texts, words)
    assert set(report.to_pandas()["word"]) == {"sta tion", "in deed"}
    assert report.missing == 2
    assert vt.scan([*texts[:-1], "the sta tion", "the stat ion"], words).missing == 2


def test_other_capitals_are_left_to_the_editor_of_a_case_sensitive_vocabulary():
    vocabulary = vt.Vocabulary("units.csv", case_sensitive=True)
    vocabulary.extend(["the", "pump", "has", "MW", "mV"])
    sheet = vt.scan(["the pump has mW", "the pumps MV"], vocabulary, decide=True).to_pandas()
    decisions = sheet.set_index("word")["vocabtool decision"].to_dict()
    assert decisions == {"mW": "", "MV": "", "pumps": "form"}


def test_a_token_with_punctuation_at_an_end_is_not_added():
    texts = [["der", "Motor.", "(Getriebe", "Zahn-Riemen"]] * 5
    sheet = vt.scan(texts, "words.csv", decide=True).to_pandas()
    assert sheet["word"][sheet["vocabtool decision"] == "add"].tolist() == ["Zahn-Riemen"]


def test_one_pair_in_typed_text_is_no_broken_word():
    sheet = vt.scan(["back up the pump", "the backup"], ["back", "up", "backup", "the"]).to_pandas()
    assert sheet["word"].tolist() == ["pump"]
