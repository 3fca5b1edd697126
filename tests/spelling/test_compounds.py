import pytest

from vocabtool.native import arrays
from vocabtool.spelling.compounds import Compounds

MEMBERS = "Kühlung System Schule Hof Öl Druck Stand Art Arten Werk Artikel Wein achten 100 Karten"


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Kühlungssystem", "kühlung s system"),
        ("Schulhof", "schule hof"),
        ("DRUCKWERKSYSTEM", "druck werk system"),
        ("Standartikel", "stand artikel"),
        ("Kartenwerk", "karten werk"),  # a short rejected word bars nothing
        ("System", ""),
        ("Öldruck", ""),  # two letters, in three bytes
        ("Hofschul", ""),
        ("Druckwerks", ""),
        ("Druck100", ""),
        ("Standart", ""),
        ("Standarten", ""),
        ("Standartwerk", ""),
        ("Werkstandart", ""),
        ("Weinachten", ""),
        ("Hof" * 50, ""),
        ("", ""),
    ],
)
def test_parts(word, parts):
    rejected = arrays.strings(["Standart", "weinachten", "ten"])
    compounds = Compounds(arrays.strings(MEMBERS.split()), rejected)
    words = arrays.strings(["Hofwerk", "xyz", word])
    assert compounds.parts(words) == [["hof", "werk"], [], parts.split()]
    assert compounds.are_compounds(words).tolist() == [True, False, bool(parts)]


def test_nothing_to_split():
    nothing = arrays.strings([])
    assert Compounds(nothing, nothing).parts(nothing) == []
    assert len(Compounds(nothing, nothing).are_compounds(nothing)) == 0
