import unicodedata

import pytest

from enrollment.people.spelling import Spellings


@pytest.mark.parametrize(
    ("name", "text", "are", "are_in"),
    [
        ("Ann O'Neil", "ONeil, Ann (2)", True, True),
        ("Ann O'Neil", "2026/ann-oʼneil_front.jpg", False, True),
        ("Ann O'Neil", "Joann O'Neill", False, False),
        ("Ann Lee", "Mary Ann Lee", False, True),
        ("Person 1", "Person 12", False, False),
        ("김민준", unicodedata.normalize("NFD", "사진김민준.jpg"), False, True),
        ("...", "...", False, False),
    ],
)
def test_a_name_is_found_in_any_spelling_and_not_in_a_longer_word(name, text, are, are_in):
    assert (Spellings(name).are(text), Spellings(name).are_in(text)) == (are, are_in)
