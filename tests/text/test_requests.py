import random

import pytest

from intentory.classifier.training.preparation import fit_lexicon
from intentory.text.lexicon import Lexicon
from intentory.text.requests import Requests


def extract(requests, text):
    return requests.extract_all([text])[0]


AROUND = [
    "Hi, {}. Thanks!",
    "hello there {} thank you so much",
    "Good morning team! Hope you're doing well. {}? Many thanks in advance, have a lovely day :)",
    "Dear Acme Bank,\n\n{}\n\nKind regards,\nA. Customer\nHead of Sales",
    "Sorry to bother you - {}. Any help would be much appreciated.",
    "Hi Sam, {}. Thanks for sorting this out",
    "{}\n\nThanks,\nSam Sample",
    "{}. Cheers, Sam",
    "{} Sent from my iPhone",
    "{}\n--\nsam",
    "{}\nSam Sample | Example Ltd | +44 20 7946 0000",
    "{} This e-mail and its attachments are confidential. Delete it if it is not for you.",
    "{}. If you are not the intended recipient, tell the sender.",
    "{}\n\nOn 3 May 2024, Support <help@example.com> wrote:\n> Has your refund come?",
    "On 3 May 2024, Support wrote:\n> Has your refund come?\n\n{}",
    "{}\n-----Original Message-----\nYour refund is on its way",
    "{}?!",
    "Hey there! 😊 {} 🙏",
    "hi sorry to bother you {} thanks so much for your help have a nice day",
    "Yo, what's up? {} I really appreciate your help with this.",
    "{} Sam Sample Senior Analyst Example Corp sam@example.com",
    "CAUTION: This email originated outside. Do not click links from an unknown sender.\n\n{}",
]
CHINESE = [
    "你好，{}，谢谢！",
    "您好请问{}谢谢",
    "亲，在吗？{}。麻烦您了，非常感謝",
    "{}。",
    "{}？",
    "{}\n发自我的iPhone",
    "{}\n张三\n示例有限公司\n电话：010-0000 0000",
    "{}。本邮件及其附件含有保密信息，仅供收件人使用。",
]


@pytest.mark.parametrize(
    ("message", "wanted"),
    [(m, "my card has not arrived") for m in AROUND] + [(m, "查一下明天的天气") for m in CHINESE],
)
def test_only_the_request_is_left(message, wanted):
    assert extract(Requests(), message.format(wanted)) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "hello",
        "hi there, good morning",
        "great, thanks",
        "thank you so much",
        "kind regards",
        "你好",
        "谢谢你",
        "???",
        "hello kitty bag",
        "how do you say thank you",
        "你好用英语怎么说",
        "thanks for the refund but it is too little",
        "the money was sent from my phone",
        "I got this email by mistake. Is my data confidential",
        "I have a question in regards to fees",
        "my card is lost. Block it",
        "cancel this order\nORDER 1234",
        "All right. I would appreciate that. How soon can I look for that",
        "Where is it? This message is confidential. I also want my money back",
        "我贫血，谢谢。 化验、检查结果：在省级医院做了一次穿刺，但是未确诊，让半月后再做一次",
        "flights to London, New York",
    ],
)
def test_a_text_with_nothing_to_spare_stays_whole(text):
    assert extract(Requests(), text) == text


def test_a_refusal_is_not_thanks_and_a_postscript_is_a_request():
    assert extract(Requests(), "no thank you") == "no"
    found = extract(Requests(), "Where is it?\nRegards,\nSam\nPS: cancel the other one")
    assert found.split() == ["Where", "is", "it?", "cancel", "the", "other", "one"]


def test_blanking_keeps_the_offsets_of_a_request():
    message = "Hi,\n> Has it come?\nSend it to Leeds.\nRegards,\nSam Sample\nYork"
    blanked = Lexicon().blanked(message, courtesies=True)
    assert (len(blanked), blanked.index("Leeds")) == (len(message), message.index("Leeds"))
    assert blanked.strip() == "Send it to Leeds."


def test_emoji_lose_their_variants():
    assert Lexicon().prepare(["👋🏻", "❤️", "🤷🏾‍♀️"]) == ["👋", "❤", "🤷"]


def test_a_log_shows_its_footers_but_keeps_a_request_that_it_repeats(tmp_path):
    pick = random.Random(0)
    topics = [[f"{letter}{other}x" for other in "abcdefgh"] for letter in "klmnopqr"]
    log = []
    for number in range(400):
        body = " ".join(pick.sample(topics[number % 8], 4))
        if number % 8 == 0:
            body += ". Close the account for good"
        log.append(f"{body}. Ticket {number} came through our web form." if number % 3 else body)
    Lexicon(requests=Requests.learn(log)).save(tmp_path)
    message = "It is dear to run. Close the account for good. Ticket 7 came through our web form."
    assert Lexicon.load(tmp_path).prepare([message]) == [
        "it is dear to run. close the account for good"
    ]


def test_a_footer_is_learnt_though_it_runs_on_from_the_request():
    pick, footer = random.Random(0), "proud sponsor of the county youth orchestra"
    topics = [[f"{letter}{other}x" for other in "abcdefgh"] for letter in "klmnopqr"]
    log = [f"{' '.join(pick.sample(topics[n % 8], 5))} {footer * (n % 3 > 0)}" for n in range(400)]
    log += [f"what is the weather going to be like in town{chr(97 + n)}" for n in range(26)]
    requests = Requests.learn(log)
    assert extract(requests, f"set an alarm {footer}.") == "set an alarm"
    assert extract(requests, log[-1]) == log[-1]


def test_a_classifier_drops_a_notice_in_words_that_its_examples_lack():
    lexicon = fit_lexicon(Lexicon(), ["where is my parcel", "the box came broken"])
    notice, more = "Follow us for news and special offers!", "The box came broken"
    assert lexicon.prepare([f"Where is my parcel? {notice}", f"Where is my parcel\n{more}"]) == [
        "where is my parcel",
        "where is my parcel the box came broken",
    ]


def test_a_lexicon_saved_without_the_step_sees_whole_messages(tmp_path):
    assert Lexicon.load(tmp_path).prepare(["Hi, where is it?"]) == ["hi, where is it?"]
