"""Chinese numerals to Arabic ones, where they stand for a number.

A well-formed numeral of several characters is a number (三十, 二零一八). A lone one is a number
only before a measure word or after 第, which spares 一起, 三星, 四川 and 十分 with no dictionary.
"""

import re

_DIGITS = dict(zip("零〇一幺二两三四五六七八九", "0011223456789", strict=True))
_UNITS = {"十": 10, "百": 100, "千": 1_000}
_MYRIADS = {"万": 10**4, "亿": 10**8}
_NUMERAL = f"[{''.join([*_DIGITS, *_UNITS, *_MYRIADS])}]"

# Words in which a numeral is no quantity, and which the rules alone would change.
_WORDS = """
    星期[一二三四五六] 礼拜[一二三四五六] 周[一二三四五六](?![百千万])
    一点一[点滴] 七七八八 三三两两 五月天 五月花 二人转
    三十六计 十万个为什么 十万火急 十八般 十三陵 十三香 二十四史 一千零一夜 二百五(?!十)
    三七二十一 八九不离十 十有八九 十之八九 三元里 三点水
"""
_CANDIDATE = re.compile(rf"{'|'.join(_WORDS.split())}|({_NUMERAL}+)(?:点({_NUMERAL}+))?")
_ANY = re.compile(_NUMERAL)

# 一 is also the article ("a song", 一首歌), so it needs a date, a time or a sum to count.
_AFTER_ONE = rf"月|号(?!码)|元(?!化)|岁|分钟|小时|公[里斤]|[美欧日港]元|点(?:[钟半\d]|{_NUMERAL})"
_MEASURE_OF_ONE = re.compile(_AFTER_ONE)
_MEASURE = re.compile(
    rf"{_AFTER_ONE}|[个位只件张首本条次遍份点块年天日秒周集级层楼折倍米斤克度套瓶杯辆]"
)

_SPELLED = re.compile("[零〇一幺二三四五六七八九]+")  # digit by digit, as in a phone number
_NONZERO = "[一二两三四五六七八九]"
_SECTION = rf"(?:{_NONZERO}千)?(?:零?{_NONZERO}百)?(?:零?{_NONZERO}?十)?(?:零?{_NONZERO})?"
_COUNTED = re.compile(
    rf"(?![零万亿])(?:{_SECTION}亿(?!万))?(?:{_SECTION}万)?{_SECTION}"  # with units: 三百二十
)


def to_arabic(text: str) -> str:
    """给我办一个三十的业务 becomes 给我办一个30的业务. The text is in simplified characters."""
    return _CANDIDATE.sub(_convert, text) if _ANY.search(text) else text


def numeral_edges(text: str) -> set[int]:
    """Where numerals of several characters start and end. jieba misses some, as in 一个三十."""
    return {edge for run in re.finditer(f"{_NUMERAL}{{2,}}", text) for edge in run.span()}


def _convert(match: re.Match[str]) -> str:
    whole, fraction = match.groups()
    if whole is None:
        return match[0]
    if fraction is None:
        return _number(match, 1) or whole
    before, after = _number(match, 1), _number(match, 2)
    is_time = match.string.startswith(("分", "刻"), match.end())
    if before and _SPELLED.fullmatch(fraction) and not is_time:
        return f"{before}.{_spell(fraction)}"
    return f"{before or whole}点{after or fraction}"


def _number(match: re.Match[str], group: int) -> str | None:
    """The digits of a run of numerals, or None where it is not a number."""
    run, text, (start, end) = match[group], match.string, match.span(group)
    if len(run) == 1:
        measure = _MEASURE_OF_ONE if run == "一" else _MEASURE
        if run in "百千万亿幺" or not (text[start - 1 : start] == "第" or measure.match(text, end)):
            return None
        return _DIGITS.get(run, "10")
    if _SPELLED.fullmatch(run):
        # Two digits are a guess (七八个) or a name (五一), unless one is a zero.
        return _spell(run) if len(run) > 2 or run[0] in "零〇" else None
    return str(_count(run)) if _COUNTED.fullmatch(run) else None


def _spell(run: str) -> str:
    return "".join(_DIGITS[character] for character in run)


def _count(run: str) -> int:
    total = section = digit = 0
    place = 1  # of a last digit with no unit: 一万二 is 12,000, and 一万零二 is 10,002
    for character in run:
        if character in _UNITS:
            section += (digit or 1) * _UNITS[character]
            digit, place = 0, _UNITS[character] // 10
        elif character in _MYRIADS:
            total += (section + digit) * _MYRIADS[character]
            section, digit, place = 0, 0, _MYRIADS[character] // 10
        elif character == "零":
            place = 1
        else:
            digit = int(_DIGITS[character])
    return total + section + digit * place
