"""Finding Chinese names, by a surname and the words around it."""

import re
from collections.abc import Iterator

from intentory.text.redaction.patterns import Span
from intentory.text.wordlists import SURNAMES

_LONG_SURNAMES = "欧阳", "司马", "上官", "诸葛"
_SURNAME = rf"(?:{'|'.join(_LONG_SURNAMES)}|[{SURNAMES}])"
_TITLE = "先生|女士|小姐|经理|师傅"
_NEXT_WORD = "[的了吗呢啊吧是在想要请我你您他她和电手订地身帮给查说发打]"
_GIVEN = rf"(?:(?!{_TITLE}|{_NEXT_WORD})[\u4e00-\u9fff])"
_RELATION = "儿子|女儿|孩子|老公|老婆|爱人|妈妈|爸爸|母亲|父亲|朋友|同事|快递员|司机|客服|患者|乘客"
_SURE_NAME = (
    rf"(?:我叫|[他她]叫|我姓|(?:姓名|名字|[收寄][件货]人|联系人|户名|持卡人)"
    r"(?:[是叫为: ]|改[成为])+"
    rf"|(?:姓名|[收寄][件货]人|联系人)(?={_SURNAME}))"
    rf"(?!什么|啥|谁|哪|不|[了的])({_GIVEN}{{4}}(?!\w)|{_GIVEN}{{1,3}})"
    rf"|(?<![主关对任如感多百千])({_SURNAME})(?=医生|老师|同学|阿姨|教练)"
    rf"|(?:{_RELATION})([小老][{SURNAMES}])"
    rf"|(?<![\u4e00-\u9fff])({_SURNAME}{_GIVEN}{{1,2}})(?=[ ,]*1\d{{10}})"
    rf"|({_SURNAME}{_GIVEN}{{0,2}}?)(?={_TITLE})"
    rf"|(?:^|[把查给帮下是])({_SURNAME}{_GIVEN}{{1,2}})(?=的(?:号码|手机号|电话号|账[号户]))"
)
_PERHAPS_NAME = (
    rf"(?:{_RELATION}|我是|本人|给|把|帮|联系|替|通知|告诉|叫|抬头写?|名字[写填]|[找和跟](?![金白高黄马石龙万方田叶毛]))"
    rf"({_SURNAME}{_GIVEN}{{1,2}})"
    rf"|({_SURNAME}{_GIVEN}{{1,2}})"
    r"(?=的(?:会员|.{0,2}卡|订单|余额|预约|快递|包裹|保单|病历|报告|账单|身份证|[机车]票|地址|密码))"
)


def find_chinese_names(folded: str) -> Iterator[Span]:
    if folded.isascii():
        return
    for match in re.finditer(_SURE_NAME, folded):
        yield match.span(match.lastindex or 0)
    for match in re.finditer(_PERHAPS_NAME, folded):
        import rjieba  # its dictionary takes a moment to load, which English need not wait for

        start, end = match.span(match.lastindex or 0)
        (word, tag), *rest = rjieba.tag(folded[start:end])
        # The dictionary has some names as a surname and a word of two characters.
        in_two = [len(each) for each, _ in rest] == [2] and "nr" in (tag[:2], rest[0][1][:2])
        if in_two or folded.startswith(_LONG_SURNAMES, start):
            yield start, end
        elif len(word) > 1 and tag.startswith(("nr", "x")):  # a name, or not in the dictionary
            yield start, start + len(word)
