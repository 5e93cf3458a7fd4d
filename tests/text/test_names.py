import pytest

from mookao.names import clean_name, name_key


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("  Gosia\t\n", "Gosia"),
        ("\ufeff\xa0Łucja\u200b", "Łucja"),
        ("Z\u0307aneta", "Żaneta"),
        ("z\u0307" * 64, "ż" * 64),
        ("👩\u200d👩\u200d👧", "👩\u200d👩\u200d👧"),
        ("<b>=1+1</b>", "<b>=1+1</b>"),
        ("שרה", "שרה"),
    ],
)
def test_a_name_is_trimmed_and_composed_and_otherwise_kept(given, stored):
    assert clean_name(given) == stored
    assert clean_name(stored) == stored


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (" \xa0", "empty"),
        ("a" * 65, "at most 64 characters, and this one has 65"),
        pytest.param("a" + "\u0301\u0323" * 100_000, "at most 64", id="a flood of accents"),
        ("a\x00", r"control character \(U\+0000\)"),
        ("a\nb", "control character"),
        ("\x1b[31m", "control character"),
        ("a\x85", "control character"),
        ("a\ud800", "surrogate"),
        ("a\u2028b", "line separator"),
        ("a\u2029b", "paragraph separator"),
        ("a\u202eb", "direction override"),
        ("a\u2067b", "direction override"),
        ("\u3164\u200d", "visible"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause(given, cause):
    with pytest.raises(ValueError, match=cause):
        clean_name(given)


def test_case_spacing_and_invisible_marks_do_not_tell_names_apart_but_accents_do():
    assert name_key("ŁUCJA  Żak") == name_key("łuc\xadja\xa0żak")
    assert name_key("Łucja Żak") != name_key("Lucja Zak")
