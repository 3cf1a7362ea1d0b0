"""Words that queries are made of in any domain. A name made of nothing else is suspect."""

import re
from functools import lru_cache

from intentory.languages import INSTALLED
from intentory.text.characters import HAN
from intentory.text.lookup.names import name_key
from intentory.text.tokens import listed_words

COMMON = frozenset(map(name_key, [*listed_words("stop"), *INSTALLED.words("naming", "everyday")]))
_PARTICLES = frozenset(INSTALLED.words("naming", "particle"))
_FIRST_NAMES = tuple(f"{name} " for name in INSTALLED.words("naming", "given_name"))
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
