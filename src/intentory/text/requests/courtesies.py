"""Greetings, apologies and thanks around a request, in English and Chinese.

A clause is a courtesy if all its words are ones that courtesies are made of, so that any wording
of them is found, and a clause with one word of substance never is. Texts come folded.
"""

import re
from itertools import islice

from intentory.text.tokens import TOKEN

_HELLO = r"hi+|hey+|hel+o+|hiya|heya|howdy|hallo|greetings|yo"
_DAYTIME = r"(?:morning|afternoon|evening)"
_READER = r"(?:there|team|all|everyone|guys|folks|support|sir|madam|again|bot|friend|mate)"
_THANKS = r"thank ?(?:you|u)|thanks|thankyou|thanx|thnx|thx|tks|3q|tysm|tyvm|cheers"
_CHINESE_HELLO = (
    r"(?:你们?|您|大家|各位|早上|上午|中午|下午|晚上|老师|客服)好|早安|哈[喽啰罗]|嗨|在[吗么嘛]|在不在"
    r"|有人[吗么]|不好意思|打扰(?:一?下|您|你)?了?|请问(?:一?下)?|请教一?下|劳驾"
)
_CHINESE_THANKS = (
    r"(?:非常|十分|万分|太|先)?(?:谢谢|多谢|感谢|感激不尽|不胜感激|谢过?[了啦]|拜托[你您]?[了啦]"
    r"|(?:麻烦|辛苦|有劳)(?:你们?|您)?[了啦])"
)

# What makes a clause a courtesy, and not merely one without substance.
_MARKER = re.compile(
    rf"(?a)\b(?:{_HELLO}|{_THANKS}|good (?:day|{_DAYTIME})|^{_DAYTIME}|dear|sorry|apolog\w+"
    r"|excuse me|pardon|hope|hoping|appreciat\w+|grateful|obliged|thank|ty|tia|ta|bye|goodbye"
    r"|take care(?! of)|let me know"
    r"|quick (?:question|one)|have an? \w+ (?:day|one|week|weekend|evening|night)|forward to"
    rf"|whom it may|all the best)\b|{_CHINESE_HELLO}|{_CHINESE_THANKS}"
    r"|^(?:喂|亲|嘿|早)|尊敬的|抱歉|辛苦|拜托|感恩|再见|拜拜|^祝|盼复|期待"
)
# A text that has none of these is not looked at.
TRIGGERS = (
    " hi | hii| hey| hello| helo| hiya | howdy | hallo | greetings | yo | good morning"
    "| good afternoon| good evening|\n morning |\n afternoon |\n evening | good day | dear | sorry "
    "| apolog| excuse me | pardon | hope | hoping | appreciat| grateful | obliged | thank| thanx "
    "| thnx | thx | tks | ty | tysm | tyvm | tia | ta | cheers |bye | take care | quick question"
    "| quick one| have a good | have a great | have a nice | have a lovely | forward to | whom it "
    "| all the best | let me know| 3q |你好|您好|们好|家好|上好|午好|师好|服好|早安|哈喽|哈啰|哈罗"
    "|嗨|在吗|在么|在嘛|在不在|有人吗|有人么|不好意思|打扰|请问|请教|劳驾|谢|感激|感恩|拜托|麻烦"
    "|辛苦|有劳| 喂| 亲| 嘿| 早 |尊敬|抱歉|再见|拜拜|祝|盼复|期待|位好|👋|😊|🙂|😀|😃|😄|😁|☺|🙏|👍"
    "|❤|✨"
)
_ENGLISH = """
    a able about advance advice advise afternoon again all already am amazing an and any anybody
    anyone anyway apologies apologise apologize appreciate appreciated appreciation are as ask
    asking assist assistance assistant attention awesome be best big bot bother bothering brilliant
    bro buddy bunch bye can care chance cheers concern consideration cool could customer d day dear
    desk disturb disturbing do doing dude early effort email enjoy evening ever everybody everyone
    everything excellent excuse fantastic favor favour find finds fine first folks for forward
    friend friends from get give going good goodbye got grateful great greatly guys had hand happy
    have having heaps hear hearing hello help helpful helping here highly hope hoping how hugely i
    ideas if in indeed into is it just keep kind kindly know late legend let lifesaver ll loads look
    looking lot lovely m madam man many massive mate matter may me means message million morning
    most much need nice night nuisance obliged of oh ok okay on once one out pain pardon patience
    perfect please pls plz possible prompt query question quick quickly re reading really regards
    reply response rest rock s service sincerely sir sirs small so somebody someone something soon
    sorry star support swift ta take taking team thank thanks that the there thing things this tia
    time to today ton too trouble troubling truly ty u uh um understanding up ve very wanted was we
    week weekend well when whom will wishes with wonder wonderful wondering would ya you your
"""
_CHINESE = (
    "你您们好大家早上午中下晚安哈喽啰罗嗨嘿喂亲爱尊敬的客服老师小姐哥助手各位朋友在吗么嘛不有人意思"
    "打扰一了请问教劳驾抱歉我想咨询个题件事非常十分万太先谢多感激尽啦拜托麻烦辛苦再见祝生活工作愉快"
    "顺利帮忙解答回复期待盼提前真是很啊呀哦哟呢哇吧嗯恩胜过"
)
_WORDS = frozenset([*_ENGLISH.split(), *_CHINESE])
_SPELLED_FREELY = re.compile(rf"{_HELLO}|{_THANKS}")
_CLAUSE = re.compile(r"(?:[^,.!?;:~\n。、…—–]+|(?<=\w)[.,:](?=\d))+")
_QUESTION = re.compile(r"\s*(?:when|.*know (?:when|if) i|how (?!are|is|s\b|have|do you do|you))")
_DASH = re.compile(r"(?<= )-+(?= )")
_ADDRESS = re.compile(
    rf"\s*(?:dear(?: \S+){{1,4}}|(?:{_HELLO})(?: \S+){{1,2}} team|尊敬的\w{{1,8}}"
    r"|happy \w+day|what'?s up|my name is \w+(?: \w+)?)\s*"
)
_BY_NAME = re.compile(rf"\s*(?i:{_HELLO}|{_THANKS}|good {_DAYTIME})(?: [A-Z][a-z]+){{1,2}}\s*")
_THANKS_FOR = re.compile(
    rf"\s*(?:many )?(?:{_THANKS})(?: so much| very much| a lot| again| in advance)? for"
    r"(?: (?!but\b|and\b|now\b|can\b|how\b|please\b|i\b|my\b)\S+){1,7}\s*"
)

# Without punctuation, only set phrases can be told from the request.
_SMILES = " .!👋😊🙂😀😃😄😁☺🙏👍❤✨"
_OPENING = re.compile(
    rf"(?:(?<=,) but |[{_SMILES}]|(?:(?:{_HELLO}|good (?:day|{_DAYTIME}))(?: {_READER})*"
    rf"|dear(?: {_READER})+|excuse me|quick question|sorry to (?:bother|trouble) you(?: but)?"
    r"|(?:i )?hope (?:you(?:'?re| are)|all is) (?:doing )?well) "
    rf"|(?:{_CHINESE_HELLO})[啊呀]?(?![像的用吗怎英翻]))+"
)
_CLOSING = re.compile(
    rf" (?:(?:please |ok )?(?:and |many )?(?:{_THANKS})|(?:i |i'd |i would )?(?:really )?appreciate"
    r"|much (?:appreciated|obliged)|any help|(?:i )?look(?:ing)? forward|let me know"
    r"|have a (?:good|great|nice|lovely))\b"
)
_ANY_CLOSING = re.compile(f"{_CLOSING.pattern}|{_CHINESE_THANKS}")  # far slower to search for
_MENTIONED = re.compile(  # the thanks are what the text is about
    r"(?:\b(?:say|says|saying|said|spell|translate|word|for|to|a|my|give|send|big|of|is|and|i"
    r"|many|special|would|really|not)|[说写译讲示首听放])\W*$"
)
_FEWEST_TOKENS = 3  # of a request that no punctuation sets apart: "hello kitty" is not a greeting


def inside_courtesies(text: str, folded: str) -> slice:
    """The part of a text between its opening and closing courtesies: all, if it has no other."""
    spans = _clauses(folded)
    polite = [_is_polite(text[span], folded[span]) for span in spans]
    marked = [
        is_polite and bool(_MARKER.search(folded[span].strip()))
        for is_polite, span in zip(polite, spans, strict=True)
    ]
    if len(spans) > 1 and _THANKS_FOR.fullmatch(folded[spans[-1]]):
        polite[-1] = marked[-1] = True
    if all(polite):  # "Hi, can you help me? Thanks"
        polite = [m or _is_short(folded[span]) for m, span in zip(marked, spans, strict=True)]
    if all(polite):
        return slice(0, len(text))
    first, last = polite.index(False), len(polite) - polite[::-1].index(False)
    start = spans[first].start if any(marked[:first]) else 0
    end = spans[last - 1].stop if any(marked[last:]) else len(text)
    end += folded.startswith("?", end)
    opening = _OPENING.match(folded, start, end)
    if opening and not _is_short(folded[opening.end() : end]):
        start = opening.end()
    if not _is_short(folded[start:end]):
        end = start + len(folded[start:end].rstrip(_SMILES))
    return slice(start, end)


def _clauses(folded: str) -> list[slice]:
    """Punctuation ends one, and so does the start of a closing phrase."""
    spans, closings = [], _CLOSING if folded.isascii() else _ANY_CLOSING
    for clause in _CLAUSE.finditer(_DASH.sub(_commas, folded) if "- " in folded else folded):
        start, end = clause.span()
        if not TOKEN.search(clause[0]):
            continue
        closing = closings.search(folded, start + 1, end)
        before = folded[start : closing.start()] if closing else ""
        if before and not _MENTIONED.search(before) and not _is_polite(before, before):
            spans.append(slice(start, start + len(before)))
            start += len(before)
        spans.append(slice(start, end))
    return spans


def _is_short(folded: str) -> bool:
    return next(islice(TOKEN.finditer(folded), _FEWEST_TOKENS - 1, None), None) is None


def _is_polite(clause: str, folded: str) -> bool:
    for word in TOKEN.finditer(folded):
        if word[0] not in _WORDS and not _SPELLED_FREELY.fullmatch(word[0]):
            return bool(_ADDRESS.fullmatch(folded) or _BY_NAME.fullmatch(clause))
    return not _QUESTION.match(folded)


def _commas(dashes: re.Match[str]) -> str:
    return "," * len(dashes[0])
