import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentory.text.screening import Screen

PATTERNS = [
    r"\b(?:hi+|ok)\b",
    r"no(?: way)?, \d{2}",
    r"(?<=[a-c] )don't\Z",
    r"\Ano\b|谢谢?你",
    r"(?:ok )*hi.+way",
    r"\bno (?=ok|way)\w",
    r"[^a]ok|\w@",
]
PIECES = ["hi", "i", "ok", "no", " way", ",", " ", "7", "a", "don't", "谢", "你", "@", "¿", "-"]
SCREEN = Screen({pattern: pattern for pattern in PATTERNS})


@settings(max_examples=200, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map("".join), max_size=30))
def test_no_match_is_missed(texts):
    found = SCREEN.candidates(texts)
    for row, text in enumerate(texts):
        assert {each for each in PATTERNS if re.search(each, text)} <= set(found[row])


@pytest.mark.parametrize("text", ["this is a book", "i don't", "no, thanks"])
def test_a_text_without_an_expressions_literals_is_passed_over(text):
    assert not Screen(dict(enumerate([r"\bok\b", *PATTERNS[1:3]]))).candidates([text])
