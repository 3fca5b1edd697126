"""Which term a token counts as."""

import numpy as np
import pytest

import vocabtool as vt
from vocabtool.native import arrays
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.options import Options
from vocabtool.words import Terms, keys


def terms_of(forms, misreadings=None, **others):
    """`forms` leads from each entry to its forms, and `misreadings` from each to a row."""
    words = arrays.strings(forms)
    misreadings = misreadings or {}
    return Terms(
        words=words,
        keys=keys(words),
        forms=keys(arrays.strings(form for own in forms.values() for form in own)),
        form_of=np.repeat(np.arange(len(forms)), [len(own) for own in forms.values()]),
        misreadings=keys(arrays.strings(misreadings)),
        misread=np.array(list(misreadings.values()), np.int64),
        **others,
    )


def counts(text, vocabulary=None, **options):
    found = vt.Tfidf(vocabulary, **options).fit([text]).score()
    return dict(zip(found["term"], found["count"], strict=True))


def kept(text, vocabulary=None, threshold=0, **options):
    return vt.Tfidf(vocabulary, **options).fit([text]).shorten(threshold=threshold)[0]


def test_a_form_counts_as_its_entry_and_stays_as_written():
    vocabulary = terms_of({"gehen": ["ging", "ist gegangen"]})
    text = "Ging gehen ist gegangen ist"
    assert counts(text, vocabulary) == {"gehen": 3}
    assert kept(text, vocabulary) == "Ging gehen ist gegangen"


def test_an_entry_beats_a_form_which_beats_a_misreading_and_a_stem():
    forms = {"a": ["b", "wellen", "rnotor"], "b": ["wellen"], "Welle": [], "Motor": []}
    vocabulary = terms_of(forms, {"rnotor": 3})
    assert counts("b Wellen rnotor", vocabulary, stem=True, language="de") == {"b": 1, "a": 2}
    assert kept("rnotor", vocabulary) == "rnotor"


def test_forms_follow_their_entry_but_a_stop_word_goes():
    forms = {"kein": ["keine", "keiner"], "der": ["des"], "sein": ["ist", "war"]}
    vocabulary = terms_of(forms, keep=np.array([0]), drop=np.array([1]))
    text = "keine keiner des ist war"
    assert kept(text, vocabulary, stop_words=["ist", "keiner"]) == "keine war"
    assert kept(text, vocabulary, threshold=9) == "keine keiner"
    assert kept(text, vocabulary, stop_words=["sein"]) == "keine keiner"


def test_rows_are_those_of_entries_and_forms():
    lookup = Lookup(terms_of({"ﬁlter": [], "lassen": ["lässt"]}, {"fllter": 0}), Options())
    asked = arrays.strings(["filter", "la\u0364ſſt", "lassen", "fllter", "other"])
    assert lookup.rows(asked).tolist() == [0, 1, 1, -1, -1]


def test_the_fingerprint_covers_the_forms_that_count():
    def fingerprint(forms, **options):
        return Lookup(terms_of(forms), Options(**options)).fingerprint

    assert fingerprint({"a": ["b"], "b": []}) == fingerprint({"a": []})
    assert fingerprint({"a": ["x"]}) != fingerprint({"a": []})
    assert fingerprint({"a": ["x"], "b": []}) != fingerprint({"a": [], "b": ["x"]})
    assert fingerprint({"a": ["x"]}) != fingerprint({"a": ["x"]}, stop_words=("x",))


@pytest.mark.parametrize(
    ("printed", "typed"),
    [("ﬁlter", "filter"), ("waſſer", "wasser"), ("fu\u0364r", "für"), ("bä\u0364r", "bär")],
)
def test_print_matches_typing_in_both_directions(printed, typed):
    text = f"{printed} {typed}"
    assert counts(text) == {typed: 2}
    assert counts(text, [typed]) == {typed: 2}
    assert counts(text, [printed]) == {printed: 2}
    assert counts(text, [printed, typed]) == {printed: 1, typed: 1}
    for listed in (printed, typed):
        assert kept(text, [listed]) == text
        assert kept(f"{text} x", stop_words=[listed]) == "x"
        assert counts(text, terms_of({"x": [listed]})) == {"x": 2}
        assert kept(text, terms_of({"x": []}, {listed: 0})) == "x x"
        lookup = Lookup(terms_of({"x": []}, rejected=arrays.strings([listed])), Options())
        assert lookup.are_rejected(arrays.strings([printed, typed])).all()


@pytest.mark.parametrize("tokenizer", ["sklearn", "keras"])
def test_the_other_tokenizers_know_no_typography(tokenizer):
    found = counts("ﬁlter filter dreh-\nmoment", tokenizer=tokenizer)
    assert list(found) == ["ﬁlter", "filter", "dreh", "moment"]


@pytest.mark.parametrize("entry", ["isn't", "isn’t", "isnʼt"])
def test_a_phrase_matches_with_any_apostrophe(entry):
    text = "isn't isn’t Isnʼt"
    assert counts(text, [entry]) == {entry: 3}
    assert kept(text, [entry]) == text
    assert kept(f"{text} isn t", stop_words=[entry]) == "isn t"


@pytest.mark.parametrize("entry", ["l'eau de vie", "l’eau de vie", "lʼeau de vie"])
def test_a_phrase_of_several_words_matches_with_any_apostrophe(entry):
    text = "l'eau de vie l’eau de vie Lʼeau de vie"
    assert counts(text, [entry]) == {entry: 3}
    assert counts(text, terms_of({"brandy": [entry]})) == {"brandy": 3}
    assert kept(f"{text} vie", stop_words=[entry]) == "vie"


@pytest.mark.parametrize("entry", ["o-ring", "o\u2011ring"])
def test_a_phrase_matches_with_any_hyphen(entry):
    assert counts("O-Ring O\u2010Ring O\u2011Ring O⸗Ring O–Ring", [entry]) == {entry: 4}


def test_a_mark_starts_no_token():
    assert kept("love ❤\ufe0f ❤\ufe0fit \u0301 हिन्दी") == "love it हिन्दी"
    for entry in ("❤", "❤\ufe0f"):
        assert counts("❤\ufe0f ❤", [entry]) == {entry: 2}


def test_stop_words_of_several_tokens():
    stop_words = ["as well as", "'s", ","]
    assert kept("Ann’s well, As\nwell as as", stop_words=stop_words) == "Ann well as"
    words = arrays.strings(["well", "As"])
    vocabulary = Terms(words, words, case_sensitive=True)
    assert kept("As well as well", vocabulary, stop_words=stop_words) == "well"


def test_turkish():
    words = ["ışık", "İstanbul", "Irak", "ilik", "İç Anadolu"]
    text = "IŞIK Işık istanbul İSTANBUL ırak ILIK İLİK iç anadolu"
    expected = {"ışık": 2, "istanbul": 2, "ırak": 1, "ilik": 1, "iç anadolu": 1}
    assert counts(text, words, language="tr") == expected
    assert counts(text, terms_of(dict.fromkeys(words, ()), language="tr_TR")) == expected
    assert counts("IŞIK ışık İLE", language="tr", stop_words=["ile"]) == {"ışık": 2}
    assert counts("IŞIK ışık") == {"işik": 1, "ışık": 1}
    model = vt.Tfidf(language="tr").fit(["IŞIK İLE"])
    assert model.shorten(threshold=0, lowercase=True) == ["ışık ile"]


def test_turkish_forms_misreadings_and_rejected_words_are_stored_as_keys():
    forms = {"Irak": ["Irak'ın"], "İzmir": ["İzmir'de"], "kırmızı": []}
    rejected = keys(arrays.strings(["Işlk"]))
    vocabulary = terms_of(forms, {"KIRMIZl": 2}, language="tr", rejected=rejected)
    text = "Irak’ın İZMİR'DE KIRMIZl"
    assert counts(text, vocabulary) == {"ırak": 1, "izmir": 1, "kırmızı": 1}
    lookup = Lookup(vocabulary, Options())
    assert lookup.are_rejected(lookup.keys(arrays.strings(["Işlk"]))).all()
