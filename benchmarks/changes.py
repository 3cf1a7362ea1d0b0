"""The ways in which a request is changed for the robustness benchmark. All are simulated, and the
wordings are model-written."""

import re
import string
from collections import defaultdict
from functools import cache

OPENINGS = [
    "Hi there, ",
    "Hello! ",
    "Good afternoon, I hope this finds you well. ",
    "hey ",
    "Dear support team,\n",
    "Morning all! Quick one for you: ",
    "Hi, sorry to be a pain, but ",
    "Hello, hope you're having a good week. ",
    "Hey folks, long-time customer here. ",
    "Greetings. I was hoping somebody could help me out. ",
]
CLOSINGS = [
    " Thanks!",
    " thank you very much",
    " Thanks in advance for your help.",
    " Cheers, and have a great weekend!",
    "\nMany thanks",
    " Appreciate it, you guys are the best.",
    " Thank you, I look forward to hearing from you.",
    " thx",
    " Let me know when you get a chance, thanks.",
    " Thanks a million 🙏",
]
FOOTERS = [
    "\n\nBest regards,\nAlex Example\nOperations Manager, Example Ltd\n+44 20 7946 0000",
    "\n\nSent from my iPhone",
    " Sent from my Samsung Galaxy smartphone.",
    "\n\nThis email and any files transmitted with it are confidential and intended solely for the"
    " addressee. If you have received it in error, please notify the sender.",
    " CONFIDENTIALITY NOTICE: The contents of this message may be legally privileged.",
    "\n--\nAlex Example | Example Ltd | www.example.com",
    "\n\nAlex Example\nSenior Accountant\nExample & Partners\n1 Sample Street, London",
    "\n\nOn Mon, 3 Jun 2024 at 10:12, Support <help@example.com> wrote:\n> How did we do today?",
    "\n\nExample Ltd is a company registered in England and Wales. Calls may be recorded.",
    "\n\nSave a tree: print only what you need. Follow us for news and special offers!",
    " Alex Example, Head of Purchasing, Example Inc. Tel: 555-0100",
    "\n\nOur office is closed on Fridays. We aim to reply within two working days.",
]
CHINESE_OPENINGS = [
    "你好，",
    "您好！",
    "嗨，在吗？",
    "早上好，麻烦问一下，",
    "你好",
    "不好意思打扰了，",
]
CHINESE_CLOSINGS = [
    "，谢谢",
    "，谢谢你！",
    "。非常感谢！",
    "多谢啦",
    "，麻烦了",
    "，辛苦你了，感恩",
]
REFUSALS = [
    "don't {}",
    "please do not {}",
    "no need to {}",
    "i don't want you to {}",
    "never {}",
    "i no longer want to {}",
    "i'd rather you didn't {}",
    "i did not ask you to {}",
]
CHINESE_REFUSALS = ["不要{}", "别{}", "不用{}了", "我不想{}", "请不要{}"]


def around(openings, closings):
    return lambda text, random: random.choice(openings) + text + random.choice(closings)


def typo(text, random):
    """One letter of a word of four or more is left out, added, replaced or swapped."""
    if not (words := list(re.finditer("[A-Za-z]{4,}", text))):
        return text
    word, letter = random.choice(words), random.choice(string.ascii_lowercase)
    at = random.randrange(word.start(), word.end() - 1)
    this, following = text[at : at + 2]
    pair = [following, letter + this + following, letter + following, following + this]
    return text[:at] + random.choice(pair) + text[at + 2 :]


def homophone(text, random):
    """One character becomes a common one with the same sound, tones aside."""
    from pypinyin import lazy_pinyin

    sounds = lazy_pinyin(text, errors=list)
    options = [
        (at, others)
        for at, sound in enumerate(sounds)
        if (others := [other for other in _by_sound().get(sound, ()) if other != text[at]])
    ]
    if not options:
        return text
    at, others = random.choice(options)
    return text[:at] + random.choice(others) + text[at + 1 :]


@cache
def _by_sound():
    """The 3,755 common characters of GB 2312."""
    from pypinyin import lazy_pinyin

    found = defaultdict(list)
    for row in range(0xB0, 0xD8):
        for cell in range(0xA1, 0xFA if row == 0xD7 else 0xFF):
            character = bytes([row, cell]).decode("gb2312")
            found[lazy_pinyin(character)[0]].append(character)
    return found


ENGLISH = {
    "Greeting and thanks": around(OPENINGS, CLOSINGS),
    "Footer": around([""], FOOTERS),
    "Typo": typo,
}
CHINESE = {
    "Greeting and thanks": around(CHINESE_OPENINGS, CHINESE_CLOSINGS),
    "Final 。": around([""], ["。"]),
    "Final ？": around([""], ["？"]),
    "Homophone": homophone,
}
