"""What mail adds below a request: quoted replies, signatures and disclaimers."""

import re
from collections.abc import Container

from intentory.text.characters import HAN, fold
from intentory.text.tokens import TOKEN, is_stopword

# A text of one line that has none of these is not looked at.
TRIGGERS = (
    " wrote |original message|forwarded message| sent  | subject  |regards | wishes | sincerely "
    "| faithfully | truly | respectfully | warmly | best  | yours  | br  | rgds | sent from "
    "| sent via | sent using | sent with | outlook |disclaimer| notice  |environment| print| this e"
    "| this message| this communication| this transmission|confidential|privileged|intended"
    "|addressee| in error |prohibited|unlawful|liabil|virus| registered in | registered office"
    "|regulated| monitored | recorded | opinions | views | rights reserved|unsubscribe| privacy "
    "|proprietary| www |http|<email>|<number>|@| tel | fax | ltd | inc | llc | llp | plc | gmbh "
    "| director | manager |--| thank| cheers | all the best | take care | our |  we |follow us "
    "|contact us |visit us |call us |rate us |external|originated| corp |  best | yours |©|•|·|写道"
    "|邮件|发件人|收件人|发自|来自我|从我的|此致|商祺|祝好|声明|保密|机密|电话 |手机 |邮箱 |地址 "
    "|谢谢"
)

_ATTRIBUTION = r"\bon (?=[^\n]{0,40}\d)[^\n]{6,120}?\swrote:|在 ?\d[^\n]{4,120}?写道:"
_QUOTED_LINES = re.compile(rf"(?m)(?:(?:{_ATTRIBUTION})\s*)?(?:^ *>.*\n?)+")
_DEVICE = r"(?:iphone|ipad|android|samsung|galaxy|huawei|pixel|blackberry|mobile|(?:smart)?phone)"
# Everything from one of these on is a footer.
_START = re.compile(
    rf"(?m)(?<![a-z])(?:{_ATTRIBUTION}|[-_]{{2,}} ?"
    r"(?:original message|forwarded message|原始邮件|回复的原邮件)"
    r"|(?:\bfrom|发件人): ?[^\n]{3,100}\s(?:sent|date|to|发送时间|日期):"
    r"|^(?:-- ?|[-_=*]{3,} *)\r?$"
    r"|\b(?:(?:with )?(?:best|kind|kindest|warm|warmest|thanks (?:and|&)) regards"
    r"|(?:best|warm) wishes(?=[,\n])"
    r"|yours (?:sincerely|faithfully|truly)|(?<!in )(?<!with )(?<!as )regards(?! to))\b"
    r"|(?:^|(?<=[.!?] ))(?:sincerely|respectfully|warmly|best|yours|br|rgds)(?:,(?! ?i\b)|\r?$)"
    rf"|(?<!was )(?<!i )(?<!be )(?<!is )\bsent (?:from|via|using) my (?:\w+ )?{_DEVICE}"
    r"(?=(?: \w+){0,3} *(?:[.,(\r\n-]|$))"
    r"|(?:^|(?<=[.!?] ))sent (?:from|via|with|using) (?:\w+ )?(?:mail|outlook|gmail|proton)"
    r"|(?:get|sent from) outlook for|(?:disclaimer|(?:confidentiality|legal) (?:notice|note)) ?:"
    r"|(?:disclaimer|notice:) th(?:is|e)\b|(?:please )?(?:do not|don't) print this"
    r"|\bplease consider the environment|\bthink before (?:you )?print"
    r"|(?:发自|来自)我的 ?(?:iphone|ipad|\w{0,4}手机)|从我的\w{1,10}发送|此致\W*敬礼"
    r"|顺[祝颂]商祺|祝好|(?:免责|保密)声明:)"
)
_POSTSCRIPT = re.compile(r"(?m)^p\.? ?s\b[.:]*(.+)")

_SENTENCE = re.compile(r"(?m)\S[^.!?。\n]*+.*?(?:[.!?](?=\s)|[。!?](?=[^\x00-\x7f])|。|$)")
_THIS_MAIL = (
    r"\b(?:the (?:information|contents?) (?:\w+ )?(?:in|of) )?"
    r"this (?:e-?mail|message|communication|transmission)|[本此该]电?子?邮件"
)
_SUBJECT = re.compile(
    rf"(?:{_THIS_MAIL})(?=,| (?:and|is|may|contains|has|was|\()|[^ ])|\bany (?:views|opinions)"
    r"|\bif you (?:are not the|(?:have )?received this)|\bthis is an external"
)
# A sentence with two of these, in which the writer does not appear, is a disclaimer.
_LEGAL = re.compile(
    rf"(?<![a-z])(?:{_THIS_MAIL}|confidential|privileged|intended"
    r"|recipient|addressee|in error|by mistake|sender"
    r"|attachments|prohibited|unlawful|disclos|distribut|liabil|virus|scanned|registered|regulated"
    r"|company (?:no|number)|in england|authority|(?:views|opinions)|necessarily|monitored|recorded"
    r"|training|rights reserved|copyright|©|unsubscribe|mailing list|privacy (?:policy|notice)"
    r"|expressed|author\b|external(?= e-?mail)|(?<=external )e-?mail|originated"
    r"|click (?:on )?(?:any )?links|private\."
    r"|personal data|proprietary|legally|保密|机密|收件人|发件人|误收|禁止|附件|法律责任|仅供)"
)
_FIRST_PERSON = re.compile(r"\b(?:i|my|me)\b|我(?![们司])")
_WRITER = re.compile(rf"{_FIRST_PERSON.pattern}|\?")

_CONTACT = re.compile(
    r"\w@\w|www\.|https?:| [|•·] |\+\d|\d{3}[ .-]\d{3,4}[ .-]?\d{3}|(?:电话|手机|邮箱|地址):"
    r"|\b(?:tel|phone|mobile|fax|ltd|inc|llc|llp|plc|corp|manager|director)\b|公司|经理"
)
_SIGN_OFF = re.compile(
    r"\b(?:thanks|thank you|cheers|in advance|all the best|take care|best(?=,))[,!.]*\s"
    r"|谢谢[,!。]?\s|\s--+ ?|\n[-—–]"
)
_COMPANY = re.compile(r"\b(?:we|our|us)\b|我们|我司|本公司")
_UNFAMILIAR_SHARE = 0.25
_CAPITALS = re.compile(r"(?<=[a-z] )(?<!to )(?<!for )(?<!at )(?:[A-Z][a-z]+,? ){2}|\| ")
_WORD = re.compile(r"[^\s|,]+")
_CHINESE_PART = re.compile(
    r"[ -~]*|[\u3400-\u9fff]{2,3}|[^。?!,]*(?:公司|经理|总监|主管|部)|\w{2,4}:.{,40}"
)
_JOINERS = frozenset({"of", "and", "at", "for", "the", "de", "van"})


def without_quoted_lines(text: str, folded: str) -> str:
    """A reply may stand below or between the lines that it quotes."""
    for quote in reversed([*_QUOTED_LINES.finditer(folded)]):
        text = text[: quote.start()] + text[quote.end() :]
    return text


def above_footer(text: str, folded: str) -> str:
    """The text up to its signature, disclaimer or earlier message, and its postscript."""
    header = _header(folded)
    text, folded = text[header:], folded[header:]
    starts = (found.start() for found in _START.finditer(folded))
    end = next((start for start in starts if TOKEN.search(folded, 0, start)), len(text))
    end = _disclaimer(folded[:end])
    end = _signature(text[:end], folded[:end])
    postscript = _POSTSCRIPT.search(folded, end)
    return text[:end] + (f"\n{text[slice(*postscript.span(1))]}" if postscript else "")


def above_notice(text: str, folded: str, familiar: Container[str]) -> str:
    """The text without last sentences that are set apart, or spoken by a company, and whose words
    are not `familiar`: a footer in any wording."""
    end, words, unfamiliar = len(text), 0, 0
    for sentence in reversed(sentences(folded)[1:]):
        if _WRITER.search(sentence[0]):
            break
        known = [word in familiar for word in TOKEN.findall(sentence[0]) if not is_stopword(word)]
        words, unfamiliar = words + len(known), unfamiliar + known.count(False)
        above = folded[: sentence.start()]
        apart = above.rstrip(" ").endswith("\n") or _COMPANY.search(sentence[0])
        has_request = any(w in familiar and not is_stopword(w) for w in TOKEN.findall(above))
        if apart and has_request and unfamiliar >= max(2, _UNFAMILIAR_SHARE * words):
            end, words, unfamiliar = len(above), 0, 0
    return text[:end]


def sentences(folded: str) -> list[re.Match[str]]:
    """A line break ends one too."""
    return list(_SENTENCE.finditer(folded))


def _header(folded: str) -> int:
    """Where a first paragraph of warnings ends, or else 0."""
    first, _, rest = folded.partition("\n")
    return len(first) if TOKEN.search(rest) and _is_legal(first) else 0


def _is_legal(folded: str) -> bool:
    return len(set(_LEGAL.findall(folded))) > 1 and not _WRITER.search(folded)


def _disclaimer(folded: str) -> int:
    """Where it starts, or else the end of the text."""
    for number, sentence in enumerate(sentences(folded)):
        start, end = sentence.span()
        # A request without a full stop runs into the disclaimer.
        subject = _SUBJECT.search(folded, start, end)
        if subject and (number == 0 or _WRITER.search(folded, start, subject.start())):
            start = subject.start()
        if _is_legal(folded[start:end]) and not _FIRST_PERSON.search(folded, end):
            above = folded[:start]
            return start if TOKEN.search(above) and not _is_legal(above) else len(folded)
    return len(folded)


def _signature(text: str, folded: str) -> int:
    """Where names, titles and contact details start to fill the rest of the text."""
    after_sign_off = {found.end() for found in _SIGN_OFF.finditer(folded)}
    starts = {each.start() for each in [*sentences(folded)[1:], *_CAPITALS.finditer(text)]}
    for start in sorted(starts | after_sign_off):
        signed = any(not folded[at:start].strip() for at in after_sign_off if at <= start)
        # On the request's own line, one link or number is more likely a part of it.
        contacts = len(_CONTACT.findall(folded, start)) + ("\n" in folded[start - 1 :])
        if not (signed or contacts > 1) or _WRITER.search(folded, start):
            continue
        above = text[:start]
        has_request = not above.isupper() and len(TOKEN.findall(above)) > 1
        if has_request and all(map(_is_signature_line, text[start:].splitlines())):
            return start
    return len(text)


def _is_signature_line(line: str) -> bool:
    if HAN.search(line):
        return all(map(_CHINESE_PART.fullmatch, _WORD.findall(fold(line))))
    return not any(
        word.isalpha() and not word[0].isupper() and word not in _JOINERS
        for word in _WORD.findall(line)
    )
