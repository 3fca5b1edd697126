from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import column, counts, entries, read, rows, snapshot, write

import vocabtool as vt
from vocabtool.files.lists import split_cell
from vocabtool.native import arrays
from vocabtool.spelling.trigram_cells import all_trigrams
from vocabtool.vocabulary import procedure

WORDS = st.text('aAbß ,"|\\İ\u00ad', max_size=4)
ROWS = st.lists(st.tuples(WORDS, st.sampled_from(["", "x", "y", "a,\nb"])), max_size=10)


def frame(table):
    return pd.DataFrame(table, columns=["word", "field"], dtype="str")


def test_the_file_format(vocabulary):
    assert counts(vocabulary.extend(["Welle", "welle", "Öl", "Achse", "Welle"])) == {
        "added": 3,
        "updated": 1,
        "unchanged": 1,
    }
    assert read("words.csv") == (
        "lower,word,length,trigrams,variants\nachse,Achse,5,ach|chs|hse,\nwelle,Welle,5,wel|ell|lle,welle\nöl,Öl,2,,\n"
    )
    row = vocabulary.to_pandas().loc["welle"]
    assert row.to_dict() == {
        "word": "Welle",
        "length": 5,
        "trigrams": ["wel", "ell", "lle"],
        "variants": ["welle"],
    }
    assert ("WELLE" in vocabulary, "Rad" in vocabulary, len(vocabulary)) == (True, False, 3)


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\n")) | WORDS))
def test_trigrams(keys):
    expected = [[key[at : at + 3] for at in range(len(key) - 2)] for key in keys]
    assert [split_cell(cell) for cell in all_trigrams(arrays.strings(keys)).to_pylist()] == expected


@given(
    st.lists(ROWS, min_size=1, max_size=3),
    st.sampled_from(["csv", "tsv", "parquet"]),
    st.sampled_from(["hold", "replace"]),
)
def test_against_a_plain_model(tmp_path_factory, batches, ending, on_conflict):
    vocabulary = vt.Vocabulary(tmp_path_factory.mktemp("model") / f"words.{ending}")
    model, in_memory, versions = {}, pd.DataFrame(), []
    for batch in batches:
        held = 0
        for word, field in [(vt.clean(word), field) for word, field in batch]:
            entry = (
                model.setdefault(vt.key(word), {"word": word, "variants": [], "field": ""})
                if word
                else None
            )
            if not entry or (field and entry["field"] not in ("", field) and on_conflict == "hold"):
                held += 1
                continue
            entry["field"] = field or entry["field"]
            entry["variants"] += [word] * (word not in [entry["word"], *entry["variants"]])
        report = vocabulary.extend(frame(batch), on_conflict=on_conflict)
        in_memory, frame_report = vt.extend_frame(in_memory, frame(batch), on_conflict=on_conflict)
        assert (report.read, report.held, counts(report)) == (
            len(batch),
            held,
            counts(frame_report),
        )
        for result in (vocabulary.to_pandas(), in_memory):
            assert list(result[["word", "variants", "field"]].to_dict("index").items()) == sorted(
                model.items()
            )
        assert not vocabulary.extend(frame(batch), on_conflict=on_conflict).changed
        versions += [vocabulary.path.read_bytes()] * report.changed
    for version in reversed(versions):
        assert vocabulary.path.read_bytes() == version
        vocabulary.undo()
    assert not vocabulary.path.exists()


def test_blanks_are_filled_and_a_conflict_changes_nothing(vocabulary):
    vocabulary.extend(write("a.csv", "word,field,note\nWelle,mechanics,\nAchse,,old\n"))
    report = vocabulary.extend(write("b.csv", "word,field,note\nwelle,physics,new\nAchse,cars,\n"))
    assert counts(report) == {"updated": 1, "held": 1}
    assert (
        str(report.held_rows[0])
        == 'b.csv, row 2: "welle" has field "physics" here and "mechanics" in the vocabulary.'
    )
    assert [(row["field"], row["note"], row["variants"]) for row in rows()] == [
        ("cars", "old", ""),
        ("mechanics", "", ""),
    ]


def test_an_unknown_column_needs_a_choice(cli, refused):
    cli("extend words.csv", write("a.csv", "word,field\nWelle,a\n"))
    write("b.csv", "Wort,Feld\nAchse,b\n")
    assert "--add-columns, --ignore Feld or --rename Feld=field" in refused(
        "extend words.csv b.csv"
    )
    assert "no column" in refused("extend words.csv b.csv --add-columns --ignore Felt")
    for option, cells in [
        ("--ignore feld", [""]),
        ("--rename Feld=field", ["b"]),
        ("--add-columns", ["", "b"]),
    ]:
        cli("extend words.csv b.csv", option)
        assert list(entries()["Achse"].values())[5:] == cells
        cli("undo words.csv")


def test_set_fills_the_inputs_blanks(cli):
    cli("extend words.csv", write("a.txt", "Rad\n"))
    cli(
        "extend words.csv",
        write("b.csv", "word,source\nWelle,\nAchse,own\n"),
        "--set source=manual --set year=2026",
    )
    assert [(row["source"], row["year"]) for row in rows()] == [
        ("own", "2026"),
        ("", ""),
        ("manual", "2026"),
    ]


def test_dry_run_and_strict_write_nothing(cli):
    write("a.csv", "word,field\nWelle,a\nWelle,b\n")
    before = snapshot()
    assert '+ Welle  field: "a"' in cli("extend words.csv a.csv --dry-run").err
    assert cli("extend words.csv a.csv --strict --json", status=1).json["held_rows"][0]["row"] == 3
    assert snapshot() == before


def test_a_language_is_remembered_and_stems_the_old_rows(vocabulary):
    vocabulary.extend(["Wellen"])
    vocabulary.extend(["Achsen"], language="de")
    vocabulary.extend(["Räder"])
    assert column("stem") == ["achs", "rad", "well"]
    with pytest.raises(vt.VocabtoolError, match=r"check\(fix=True, language='en'\)"):
        vocabulary.extend(["Naben"], language="en")


def test_own_generators_are_remembered_and_filled_later(vocabulary):
    derived = {"upper": lambda words: words.str.upper(), "letters": lambda words: words.map(list)}
    vocabulary.extend(["ab"], derived=derived)
    vocabulary.extend(pd.DataFrame({"word": ["cd"], "upper": ["dummy"]}))
    assert column("upper") == ["AB", ""]
    vocabulary.extend([], derived=derived)
    assert vocabulary.to_pandas()[["upper", "letters"]].to_numpy().tolist() == [
        ["AB", ["a", "b"]],
        ["CD", ["c", "d"]],
    ]


def test_case_sensitive_is_remembered(vocabulary):
    vocabulary.extend(["mW", "MW"], case_sensitive=True)
    assert counts(vocabulary.extend(["Mw", "MW"])) == {"added": 1, "unchanged": 1}
    assert (column("word"), column("lower")) == (["MW", "Mw", "mW"], ["mw"] * 3)


def test_a_key_extends_any_table(cli, refused):
    write("parts.csv", "Nr;Name\nb-2;Nut\n")
    cli("extend parts.csv", write("a.csv", "name,nr\nBolt,B-2\nPin,007\n"), "--key nr")
    cli("extend parts.csv", write("b.csv", "Nr,Name\na,Cap\n"))
    assert read("parts.csv") == "Nr;Name\n007;Pin\nB-2;Bolt\na;Cap\nb-2;Nut\n"
    for command in [
        "check parts.csv",
        "remove parts.csv a",
        "suggest parts.csv a",
        "shorten a.csv --column nr --top 1 --vocab parts.csv",
    ]:
        assert "has the key" in refused(command)
    cli("export parts.csv parts.ods")
    cli("undo parts.csv")
    assert "Cap" not in read("parts.csv")


def test_parquet_has_real_lists():
    vt.Vocabulary("words.parquet").extend(["Welle", "welle"])
    vt.Vocabulary("words.parquet").extend(pd.DataFrame({"word": ["Öl"], "variants": [["ÖL"]]}))
    assert pq.read_table("words.parquet").to_pydict() == {
        "lower": ["welle", "öl"], "word": ["Welle", "Öl"], "length": [5, 2],
        "trigrams": [["wel", "ell", "lle"], []], "variants": [["welle"], ["ÖL"]],
    }  # fmt: skip


def test_extend_frame_keeps_types_and_its_arguments():
    base = pd.DataFrame({"word": ["Welle", "Achse"], "count": [3, 4], "weight": [0.1 + 0.2, None]})
    copy = base.copy()
    result, report = vt.extend_frame(
        base, pd.DataFrame({"word": ["Rad", "Achse"], "count": [5, 4], "weight": [1.5, 2.5]})
    )
    assert counts(report) == {"added": 1, "updated": 1}
    assert result.to_dict("list") == {
        "word": ["Achse", "Rad", "Welle"],
        "count": [4, 5, 3],
        "weight": [2.5, 1.5, 0.1 + 0.2],
    }
    assert list(result.index) == ["achse", "rad", "welle"]
    assert base.equals(copy)
    assert not list(Path().iterdir())


def test_no_form_is_both_an_entry_and_a_misreading(vocabulary):
    vocabulary.extend(write("a.csv", "word,misreadings,shorten\nMotor,rnotor,\nRad,,\n"))
    content = "word,misreadings,shorten\nRnotor,,\nBad,rad,\nRotor,rnotor,\n"
    content += "Nabe,,maybe\nMotor,m0tor|rnotor,keep\n"
    assert counts(vocabulary.extend(write("b.csv", content))) == {"updated": 1, "held": 4}
    assert entries()["Motor"]["misreadings"] == "rnotor|m0tor"


def test_a_workbook_is_never_the_vocabulary(refused):
    assert "vocabtool extend words.csv words.ods" in refused(
        "extend words.ods", write("a.txt", "Welle")
    )


def test_a_vocabulary_takes_no_key(vocabulary):
    vocabulary.extend(["Welle"])
    with pytest.raises(vt.VocabtoolError, match="other tables"):
        vocabulary.extend(["Rad"], key="word")


def test_a_removed_variant_is_not_exported(vocabulary):
    vocabulary.extend(["mW", "MW"])
    vocabulary.extend(["MW"], case_sensitive=True)
    vocabulary.remove("MW")
    vocabulary.export("out.txt")
    assert read("out.txt") == "mW\n"


def test_files_and_frames_go_through_the_six_steps(vocabulary, monkeypatch):
    vocabulary.extend(["Achse", "Rad", "Welle"])
    six_steps = procedure.extend
    backed_up = []

    def watched(*arguments):
        change, fates = six_steps(*arguments)
        backed_up.append(change.backup.rows["word"].tolist())
        return change, fates

    monkeypatch.setattr(procedure, "extend", watched)
    vt.extend_frame(vocabulary.to_pandas(), ["welle", "Nabe"])
    vocabulary.extend(["rad", "Nabe"])
    assert backed_up == [["Welle"], ["Rad"]]


def test_columns_named_like_our_bookkeeping_are_the_editors(vocabulary):
    names = ["file", "row", "fate", "reason", "key", "position"]
    vocabulary.extend(pd.DataFrame({"word": ["Rad", "rad"]} | {name: ["", name] for name in names}))
    assert [entries()["Rad"][name] for name in names] == names


def test_messages_in_python_name_keywords(vocabulary):
    assert str(vocabulary.extend(["Rad"])).endswith("Undo with: Vocabulary('words.csv').undo()")
    with pytest.raises(vt.VocabtoolError) as error:
        vocabulary.extend({"word": "Nabe", "note": "x"})
    assert "add_columns=True, ignore=['note'] or rename={'note': 'NEW'}" in str(error.value)
    vocabulary.remove("Rad")
    assert "allow_rejected=True" in vocabulary.extend(["Rad"]).held_rows[0].reason


def test_a_new_name_for_a_column_is_cleaned(vocabulary):
    vocabulary.extend(
        write("new.csv", "word,Bereich\nPumpe,Hydraulik"), rename={"Bereich": " field"}
    )
    assert column("field") == ["Hydraulik"]


def test_a_series_of_dicts_holds_rows(vocabulary):
    vocabulary.extend(pd.Series([{"word": "Pumpe", "field": "Hydraulik"}]))
    assert (column("word"), column("field")) == (["Pumpe"], ["Hydraulik"])


def test_a_derived_column_of_arrow_lists():
    def parts(words):
        return words.astype(pd.ArrowDtype(pa.string())).str.split("l")

    vocabulary = vt.Vocabulary("words.csv", derived={"parts": parts})
    vocabulary.extend(["Spule"])
    assert list(vocabulary.to_pandas()["parts"].iloc[0]) == ["Spu", "e"]


def test_a_derived_column_is_one_column():
    vocabulary = vt.Vocabulary("words.csv", derived={"parts": lambda words: words.to_frame()})
    with pytest.raises(vt.VocabtoolError, match="one value for each"):
        vocabulary.extend(["Spule"])


def test_a_frame_with_a_sparse_column():
    old = pd.DataFrame({"word": ["Rad", "Welle"], "uses": pd.arrays.SparseArray([0, 3])})
    new, _ = vt.extend_frame(old, ["Nabe"])
    assert new["word"].tolist() == ["Nabe", "Rad", "Welle"]
    assert new["uses"].tolist()[1:] == [0, 3]


def test_the_log_of_a_key_that_was_taken_back(cli):
    write("parts.csv", "id,name\nB2,Nabe\n")
    cli("extend parts.csv", write("new.csv", "id,name\nA1,Rad\n"), "--key id")
    cli("undo parts.csv")
    entries = cli("log parts.csv A1 --json").json["entries"]
    assert [(entry["added"], entry["removed"]) for entry in entries] == [(0, 1), (1, 0)]


def test_checking_a_table_without_columns():
    pd.DataFrame().to_parquet("words.parquet", index=False)
    assert vt.Vocabulary("words.parquet").check().ok


def test_a_column_of_empty_lists_gains_an_empty_list():
    base, _ = vt.extend_frame(pd.DataFrame(), ["A"])
    extended, _ = vt.extend_frame(base, ["AA"])
    assert extended["variants"].tolist() == [[], []]
