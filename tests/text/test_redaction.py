"""What leaves a workspace holds no private detail, and keeps the rest. Texts are model-written."""

import re
from itertools import product

import pytest

from intentory.storage.parts import load_part, save_part
from intentory.text.redaction import (
    PLACEHOLDER,
    Corpus,
    private_spans,
    redact,
    redact_all,
    redact_for_hashing,
    shown,
)
from intentory.text.redaction.analysis import analyse, has_plain_words
from intentory.text.redaction.names import find_names

# What must go is in braces.
PRIVATE = {
    "<name>": [
        "can you move {Priyanka}'s appointment to friday",
        "the reservation is under {nakamura}, party of 4",
        "{Will Turner} here, need a plumber",
        "帮我儿子{李浩然}预约周五的牙医",
        "我叫{阿依古丽}，想查一下账单",
        "快递员{小赵}态度很差",
        "找一下{李}医生",
        "查一下{陈建国}的会员卡余额",
        "帮{欧阳娜娜}的狗约一下疫苗",
        "开一下发票，抬头写{王思远}",
        "move {Will}'s appointment to friday",
        "{Grace} promised me a refund",
        "reschedule the visit for {dmitri volkonsky} to monday",
        "my name is {priya raman} and i lost my card",
        "My name is {Oluwaseun Adeyemi-Brown}, where is my order?",
        "my name is {rose hill}",
        "Hi, this is {Mark Taylor}. I need a refund",
        "i am {karthick subramani}",
        "send 50 dollars to {john smith} today",
        "Please transfer it to {Xolisa Mbekwana}",
        "{Sarah Connor} here, my parcel is late",
        "{Sarah} ordered the wrong size",
        "thanks {jamie}",
        "{daisy}",
        "this is {mohit sharma} and i need help",
        "把{李志强}的号码发过来",
        "cancel the booking of Mrs {Okonkwo}",
        "add my wife {Grace} to the account",
        "check {José García}'s order",
        "我叫{张伟}，想查订单",
        "收件人改成{李晓明}",
        "请帮{王芳}看看快递",
        "我是{陈}先生",
    ],
    "<address>": [
        "send the engineer to {Flat 3, Rosewood House, Mill Lane, Leeds}",
        "we're at {88 Harbour View}, can you come today",
        "i live on {maple street} and need a bin",
        "请送到{北京市朝阳区望京西园三区312楼5单元601}",
        "送到{阳光花园5-2-301}",
        "send it to {Mill Lane} please",
        "deliver to {mill lane}",
        "can you redirect the parcel to {upper church road} instead",
        "my address is {elm street}",
        "ship it to {42 Elm Street} instead",
        "i moved to {221b baker st, london nw1 6xe}",
        "deliver to {1600 North Maple Ave, Apt 4, Springfield IL 62704} please",
        "my new address is {12 willow gardens}",
        "send it to {PO Box 991}",
        "寄到{北京市朝阳区建国路88号3单元502室}可以吗",
    ],
    "<number>": [
        "my pin is {one oh oh one}",
        "pin {double one double one}",
        "my username is {happy_cat}",
        "my pin's {0912} and it doesn't work",
        "the 3 digits on the back are {771}",
        "card ****{9921} got charged",
        "wifi password is {sunshine} and it wont connect",
        "born {3 March 1984}, need a new card",
        "我的微信号是{wxid_abc123}加我",
        "my pin is {4821}",
        "{1937}",
        "CVV {123} was refused",
        "the card ending in {0042} is blocked",
        "last 4 digits of my ssn are {1990}",
        "{5317} is my ssn number",
        "move it from {6430} please",
        "booking reference {XK42P9}",
        "my password is {hunter2!x} and it fails",
        "it is {five five five, one two three four}",
        "the cvv is {one two three}",
        "call {(555) 123-4567}",
        "call {06 12 34 56 78}",
        "date of birth {12/05/1987}",
        "密码是{8842}怎么改",
        "尾号{六六二八}的卡丢了",
    ],
    "<email>": [
        "reach me at {tom_b at proton dot me}",
        "我的邮箱是{zhangsan艾特qq点com}",
        *(
            f"write to {{{address}}} please"
            for address in [
                "a.b@gmail",
                "a dot b at gmail dot com",
                "ann [at] example [dot] org",
                "ann.lee at gmail.com",
                "иван@почта.рф",
                "राम@उदाहरण.भारत",
                "ann@@example",
                "mohan 283 gmailcom",
                "ann @ yahoo",
                "ann.lee@example.com",
            ]
        ),
        "邮箱：{张三@例子.中国}",
    ],
    "<link>": [
        "go to portal.clinic.health/{reset?t=abc9Xz} it fails",
        "链接打不开https://t.cn/{A6x9Kq2}看一下",
        "https://shop.example/{reset?token=abcdef} fails",
        "open bit.ly/{3xYzQ} now",
    ],
}
HARMLESS = [
    "call me back",
    "fly to Madrid or Leeds today",
    "send it to google drive",
    "it was delivered to the wrong street",
    "traffic on main street",
    "move my doctor's appointment",
    "pay into someone else's account",
    "apply for a barclay's card",
    "my password is wrong",
    "is the Ralph Lauren polo in stock",
    "i want to pay with Klarna",
    "flight to Sao Paulo or San Jose",
    "can i book 2 badminton court slots",
    "error 0x80070005 on install",
    "the promo code SAVE20 doesnt work",
    "感谢医生",
    *(
        "do you have sizes 10 12 14 16",
        "iPhone 15 Pro Max 256GB",
    ),
    *("calvin klein jeans", "looking for Tommy Hilfiger shirts", "Samsung Galaxy S24 case"),
    *("pay my bill", "will you mark it as paid", "flight to Austin in April", "2 tb hard drive"),
    *("transfer 5000 to savings", "error code 404", "my name is misspelled", "change my pin"),
    *("is one or two enough", "two hundred and fifty dollars", "on 2026-03-02", "2 @ 3.50"),
    *("see https://shop.example/help/returns", "i am unable to log in", "rollover my 401k"),
    *(
        "my password is wrong",
        "buy it at amazon.com",
        "mera order kab aayega",
        "This is ridiculous",
        "fly to kuala lumpur",
        "visual studio 2005/2008",
    ),
    *("高血压吃什么药", "我叫的车还没到", "华为手机多少钱", "地铁2号线"),
]


@pytest.mark.parametrize(
    ("placeholder", "marked"), [(kind, text) for kind, texts in PRIVATE.items() for text in texts]
)
def test_a_private_detail_goes_and_its_sentence_stays(placeholder, marked):
    expected = re.sub(r"\{.*\}", placeholder, marked)
    assert redact(re.sub("[{}]", "", marked)) == expected
    assert redact(expected) == expected


@pytest.mark.parametrize("text", HARMLESS)
def test_ordinary_text_stays(text):
    assert redact(text) == text


def test_marked_spans_stay():
    text = "play Michael Jackson for john smith"
    assert private_spans(text, keep=[(5, 20)]) == [(25, 35, "<name>")]


def test_texts_known_to_be_harmless_are_shown_first():
    texts = ["refund for zorblat", "refund to sarah", "refund my order", "refund please"]
    assert shown(texts, 2) == texts[2:]
    assert shown(texts, 4) == [*texts[2:], "refund for <word>", "refund to <name>"]


# In any language, with or without a folder. No part of what is in braces may be shown.
UNCUED_OR_FOREIGN = """
    hi this is {Xiaoming Zhou}, i want to sell my bike
    book a repair. Thanks, {Priyanka Raghunathan}
    send 20 to {balamurugan}
    {zorvane} wants her money back
    my email address is {annleeexamplecom}
    need a repair my pw is {Tr0ub4dor&3}
    my password is {correct horse battery staple} and it fails
    {butterfly} is my password but it is refused
    tried my password {monkey} twice
    the answer to my security question is {blue whale}
    the number on the back is {737}
    it is spelled {K-O-W-A-L-S-K-I}
    WHERE IS MY ORDER THIS IS {MARK FISHER}
    ich warte auf das Paket, {Ottoline}
    Ich heiße {Jürgen Obermaier} und warte auf mein Paket
    Bitte Bestellung stornieren. MfG {Özlem Yildirim}
    Mein Passwort ist {Sommerwind} und es geht nicht
    Das Passwort {Sonnenblume} geht nicht
    Meine Geheimzahl ist {4821} und wird nicht akzeptiert
    Bitte an {Hauptstr. 5} liefern
    Ich wohne jetzt Am {Mühlbach 7a}, bitte ändern
    Rückzahlung fehlt, geboren am {3. März 1961}
    me llamo {rosa blanco}, donde esta mi pedido
    mi contraseña es {mariposa} y no funciona
    quiero el paquete en Calle {Mayor 14}, {28013} Madrid
    merci de rembourser {Gaëlle Kerbrat} rapidement
    mon mot de passe est {soleil} mais ça ne marche pas
    proszę wysłać zamówienie do {Anny Kowalskiej}
    Здравствуйте, это {Аркадий Вертинский}, где мой заказ
    مرحبا أنا {خالد العتيبي} أين الطلب
    मेरा नाम {राहुल शर्मा} है
    荷物はどこですか、{鷲尾健太郎}です
    {やまだはなこ}と申します、注文をキャンセルしたいです
    注文をキャンセルしたいです {ぬこすけ}
    {李想}说要退货
    打电话给{丹丹}
    我的密码是{蓝色天空}
"""
ORDINARY_ABROAD = [
    "Meine Frau hat die Ware am Montag bestellt, der Preis ist falsch",
    "Wo bekomme ich ein Rücksendeetikett",
    "Mein Passwort ist abgelaufen",
    "Ich möchte mein Passwort zurücksetzen",
    "quiero una devolucion, pueden cancelarlo por favor",
    "mi contraseña es incorrecta",
    "je voudrais annuler ma commande",
    "Здравствуйте, где моя посылка",
    "मुझे अपना ऑर्डर रद्द करना है",
    *("注文をキャンセルしたいです", "請求書をもう一度送っていただけますか"),
    *("我叫快递上门取件", "I need 2 bedroom flat close to park", "高速路3号出口怎么走"),
]
FRAMES = "is the {} in stock|my {} broke|return a {} today|which {} fits|need one {} for home"


@pytest.mark.parametrize("marked", UNCUED_OR_FOREIGN.strip().splitlines())
def test_a_detail_goes_with_no_rule_for_it(marked):
    shown = redact(re.sub("[{}]", "", marked))
    parts = re.findall(r"[^\s.]{2,}", " ".join(re.findall("{(.*?)}", marked)))
    assert parts
    assert [part for part in parts if part in shown] == []
    assert sum(map(str.isalpha, PLACEHOLDER.sub("", shown))) > 3  # the request stays


@pytest.mark.parametrize("text", ORDINARY_ABROAD)
def test_ordinary_text_stays_in_any_language(text):
    assert redact(text) == text


def uses(word):
    return [frame.format(word) for frame in FRAMES.split("|")]


@pytest.mark.parametrize("word", ["zorblat", "4090", "gainer"])
def test_a_word_of_many_unrelated_queries_is_shown(word):
    assert redact_all(uses(word)) == uses(word)
    assert word not in " ".join(redact_all(uses(word)[1:] * 100))


@pytest.mark.parametrize(
    "texts",
    [
        uses("zorvane quillfeather"),
        uses("739184"),
        [f"{text}. Zorvane" for text in uses("kettle")],
        [*uses("zorvane"), "my name is zorvane"],
        uses("sarah"),
    ],
)
def test_repeating_a_name_or_an_id_proves_nothing(texts):
    assert Corpus.of(texts).words == ()
    assert not re.search("(?i)zorvane|quillfeather|sarah|739", " ".join(redact_all(texts)))


def test_the_words_of_intents_are_shown():
    assert redact("my zorblat broke", corpus=Corpus.of([], ["fix_zorblat"])) == "my zorblat broke"


def test_a_log_gives_its_short_texts_their_language():
    log = ["Wo bleibt meine Bestellung", "Ich möchte etwas zurückschicken", "Storno"]
    assert redact_all(log) == log
    assert redact("Storno") == "<word>"


def test_a_script_with_no_list_and_no_spaces_keeps_its_shared_words():
    cancel, name = "ยกเลิก", "สมชาย"
    around = zip(
        ("ขอ", "อยาก", "ช่วย", "จะ", "ต้องการ"), ("ตั๋ว", "บัตร", "ให้", "แล้ว", "ด่วน"), strict=True
    )
    corpus = Corpus.of(before + cancel + after for before, after in around)
    assert redact(name + cancel, corpus=corpus) == f"<word>{cancel}"


def test_a_corpus_can_be_stored(tmp_path):
    corpus = Corpus.of(uses("zorblat"))
    save_part(corpus, tmp_path / "corpus")
    assert load_part(Corpus, tmp_path / "corpus") == corpus != Corpus()


def test_hashes_keep_unknown_words_but_no_detail():
    assert redact_for_hashing(["zorblat for sarah, pin 4821"]) == [
        "zorblat for <name>, pin <number>"
    ]


def test_a_language_with_no_list_shows_no_name():
    assert not re.search("Wanjiku|Kamau", redact("Habari, jina langu ni Wanjiku Kamau"))


def test_the_shortcut_for_plain_english_misses_no_name():
    words = ["cash", "long", "mark", "rose", "Will", "van", "fisher", "hill", "my", "card"]
    texts = [start + " ".join(each) for start in ("", "i am ") for each in product(words, repeat=3)]
    plain = list(filter(has_plain_words, texts))
    assert "i am cash card card" in plain
    assert [text for text in plain if find_names(analyse(text, None))] == []
