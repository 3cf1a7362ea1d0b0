import pytest

from intentory.classifier.training.preparation import fit_lexicon
from intentory.text.lexicon import Lexicon

EXAMPLES = [
    "where is my card",
    "cancel the transfer",
    "top up with zelpay",
    "播放周杰伦的音乐",
    "查天气",
]
STARTS = ["top up with", "is", "link my", "cancel the", "why did", "open", "fees for", "delete"]
ENDS = ["today", "safe", "account", "payment", "fail", "settings", "abroad", "history"]


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    fit_lexicon(Lexicon(), EXAMPLES).save(folder := tmp_path_factory.mktemp("lexicon"))
    return Lexicon.load(folder)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("wehre is my crad", "where is my card"),
        ("cancell the trasfer, zelpay", "cancel the transfer, zelpay"),
        ("cancek thetransfer", "cancel the transfer"),
        ("my pasword", "my password"),
        ("查天汽", "查天气"),
        ("播方音乐", "播放音乐"),
    ],
)
def test_a_typo_is_corrected(lexicon, typed, meant):
    assert lexicon.prepare(["fine", typed, "ok"]) == ["fine", meant, "ok"]


@pytest.mark.parametrize(
    "text",
    [
        "cart cancer transfers",
        "dont colour neighbor texas",
        "otp",
        "crad42 a/crad",
        "xqzvkw",
        "添气球",
    ],
)
def test_real_words_codes_and_gibberish_stay(lexicon, text):
    assert lexicon.prepare([text]) == [text]


def test_a_typo_becomes_a_product_name_only_if_that_is_not_private(lexicon):
    examples = [f"{start} zelpay {end}" for start, end in zip(STARTS, ENDS, strict=True)]
    assert fit_lexicon(Lexicon(), examples + EXAMPLES[:2] * 3).prepare(["open zelpya"]) == [
        "open zelpay"
    ]
    assert lexicon.prepare(["open zelpya"]) == ["open zelpya"]


def test_another_language_is_not_corrected_by_an_english_dictionary():
    lexicon = fit_lexicon(Lexicon(), ["quiero cancelar mi tarjeta", "donde queda mi pedido"])
    assert lexicon.prepare(["pedidos cancelan"]) == ["pedidos cancelan"]
