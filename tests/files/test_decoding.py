"""Which encoding a file is read in, and when the user is asked."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from vocabtool import VocabtoolError, Vocabulary
from vocabtool.files.formats import decoding
from vocabtool.files.formats.decoding import TextFile

GERMAN = "Schlüssel\nGröße\nDüse\nGetriebeöl\nZündkerze\nFührung\nGehäuse\n"
RUSSIAN = "насос\nклапан\nтак\nсон\nшланг\nподшипник\nдвигатель\n"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(content, encoding=None):
    Path("in.txt").write_bytes(content)
    return b"".join(TextFile(Path("in.txt"), encoding).chunks()).decode()


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, GERMAN) for name in ["cp1252", "cp850", "mac_roman", "utf-16", "utf-32"]),
        *((name, RUSSIAN) for name in ["cp1251", "cp866", "koi8-r", "utf-16-be", "utf-8-sig"]),
        ("cp1252", GERMAN + "Fuß…\n"),  # its last line is valid UTF-8 by chance
        *((name, "Düse\nGehäuse\nMaß\nÖlpumpe\nGröße\n") for name in ["cp850", "mac_roman"]),
        ("cp1250", "łożysko\nśruba\nzawór\nwąż\n"),
        ("cp1253", "βίδα\nαντλία\nβαλβίδα\nσωλήνας\n"),
        ("cp1254", "ışık\nbasınç\ndişli\nyağ\nsoğutucu\n"),
        ("cp932", "ポンプ\nホース\n軸受\n"),
        ("gbk", "水泵\n阀门\n软管\n轴承\n"),
    ],
)
def test_encodings(encoding, text):
    assert read(text.encode(encoding)) == text


def test_letters_far_apart_count_together(monkeypatch):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 64)
    text = ("Maß\n" + GERMAN).replace("\n", "\n" + "pump\n" * 40)
    assert read(text.encode("cp1252")) == text


def test_letters_at_the_end_of_a_long_line():
    text = "pump " * 50_000 + RUSSIAN.replace("\n", " ") * 5
    assert read(text.encode("cp1251")) == text


@pytest.mark.parametrize("text", ["Pumpe\nMaß\n", "Pumpe\nMaß\nFuß\nStoß\nMaßband\n"])
def test_too_few_letters(text):
    with pytest.raises(VocabtoolError, match=r"line 2: .*\"Maş\".*\"Maß\".*file's encoding"):
        read(text.encode("cp1252"))
    assert read(text.encode("cp1252"), "cp1252") == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", GERMAN.upper() * 20),
        ("cp1252", "don’t\nit’s\n“so”\nnaïve\n"),
        ("cp1252", "Teflon®\nµm\n20 °C\nm²\n"),
        ("cp1251", RUSSIAN.upper()),
        ("cp1253", "ΒΙΔΑ\nΑΝΤΛΙΑ\nΒΑΛΒΙΔΑ\nΣΩΛΗΝΑΣ\n"),
    ],
)
def test_capitals_and_signs_are_not_garbled(encoding, text):
    try:
        assert read(text.encode(encoding)) == text
    except VocabtoolError as error:
        assert "do not tell the encoding" in str(error)


@pytest.mark.parametrize("chunk_bytes", [64, 1 << 20])
@pytest.mark.parametrize(("most", "one"), [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_one_line_in_another_encoding(most, one, chunk_bytes, monkeypatch):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", chunk_bytes)
    with pytest.raises(VocabtoolError, match=r'line 141: .*reads "T.+r"\..*encoding'):
        read(GERMAN.encode(most) * 20 + "Tür\n".encode(one) + GERMAN.encode(most))


def test_utf8_needs_no_chardet():
    Path("in.txt").write_text(GERMAN, encoding="utf-8")
    code = (
        "import sys, vocabtool; vocabtool.Vocabulary('v.csv').extend('in.txt');"
        "sys.exit('chardet' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_vocabulary_keeps_the_code_page_on_record():
    Path("v.csv").write_bytes(f"word\n{GERMAN}".encode("cp1252"))
    Vocabulary("v.csv").extend(["Maß"])
    Vocabulary("v.csv").remove(GERMAN.split())
    Vocabulary("v.csv").extend(["Fuß"])
    assert Path("v.csv").read_bytes() == "word\nFuß\nMaß\n".encode("cp1252")

    Path("v.csv").write_bytes("word\nFuß\n".encode())
    Vocabulary("v.csv").extend(["Öl"])
    assert Path("v.csv").read_bytes() == "word\nFuß\nÖl\n".encode()


def test_a_vocabulary_has_no_encoding_option():
    Path("v.csv").write_bytes("word\nMaß\n".encode("cp1252"))
    with pytest.raises(VocabtoolError, match="save it as UTF-8"):
        Vocabulary("v.csv").extend(["pump"])


def test_the_refusal_of_a_vocabulary_says_how_to_record_its_encoding():
    Path("v.csv").write_bytes("word\nMaß\n".encode("cp1252"))
    with pytest.raises(VocabtoolError, match=r"create .*settings\.json") as refusal:
        Vocabulary("v.csv").check()
    line = re.search(r"\{.*\}", str(refusal.value))[0]
    Path("v.csv.vocabtool").mkdir()
    Path("v.csv.vocabtool/settings.json").write_text(line.replace("NAME", "cp1252"))
    assert "guessed" not in str(Vocabulary("v.csv").extend(["Öl"]))
    assert Path("v.csv").read_bytes() == "word\nMaß\nÖl\n".encode("cp1252")


def test_a_change_names_a_guessed_code_page():
    Path("v.csv").write_bytes(f"word\n{GERMAN}".encode("cp1252"))
    vocabulary = Vocabulary("v.csv")
    assert "guessed to be cp1252" in str(vocabulary.extend(["Kür"], dry_run=True))
    assert "guessed to be cp1252" in str(vocabulary.extend(["Kür"]))
    assert "guessed" not in str(vocabulary.extend(["Tür"]))


def test_an_ambiguous_file_is_shown_where_its_readings_differ():
    Path("in.csv").write_bytes("word\npompa\nzawór\nłopata\n".encode("cp1250"))
    with pytest.raises(VocabtoolError, match=r"line 4: .*³opata") as refusal:
        Vocabulary("v.csv").extend(Path("in.csv"))
    assert "encoding='cp1252'" not in str(refusal.value)
