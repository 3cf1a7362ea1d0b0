"""Words that queries are made of in any domain. A name made of nothing else is suspect."""

import re
from functools import lru_cache

from intentory.text.characters import HAN
from intentory.text.lookup.names import name_key
from intentory.text.tokens import listed_words

_BESIDES_STOPWORDS = """
    above against aren around away back bad best better between big buy call came cancel cannot
    change cheap check come coming cost d day didn doesn don done dont down either else ever every
    everything far few find first free full give go goes going gone good great help info information
    isn keep last latest list ll long look looking m made make many most name near never new next no
    none not nothing now off old once one online only open order other out over own play price put
    re recent right said same say search see send set show soon start stop take thing things through
    time today tomorrow tonight top try two under until up use used ve vs watch way well without won
    work yes yesterday yet
    怎么办 多少钱 多久 可能 没有 不是 现在 今天 明天 昨天 时候 时间 再见 喜欢 看看 打开 播放
    查询 搜索 下载 在线 免费 最新 推荐 价格 开始 问题
"""
COMMON = frozenset(name_key(word) for word in (*listed_words("stop"), *_BESIDES_STOPWORDS.split()))
_PARTICLES = frozenset("的了吗呢吧啊是在有和与我你他她它想要看听买找给请帮这那个能会去不也都就")
_FIRST_NAMES = ("will ", "may ", "don ")
_YEAR = re.compile(r"(1[89]|20)\d\ds?")


@lru_cache(maxsize=1 << 16)
def is_common(token: str) -> bool:
    """Whether a word, or one Chinese character, says nothing of what a query is about."""
    if HAN.match(token):
        return token in _PARTICLES if len(token) == 1 else name_key(token) in COMMON
    return (
        name_key(token) in COMMON
        or len(token) < 2
        or (token.isdigit() and not _YEAR.fullmatch(token))
    )


def substance(key: str) -> int:
    """How many uncommon words a name has. Two Chinese characters count as one."""
    if key in COMMON:
        return 0
    tokens = [token for token in key.split() if not is_common(token)]
    if tokens and key.startswith(_FIRST_NAMES):
        return len(key.split())
    characters = sum(bool(HAN.match(token)) for token in tokens)
    return len(tokens) - characters + characters // 2
