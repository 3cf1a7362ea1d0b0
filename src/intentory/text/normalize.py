"""The one preprocessing of text for features, in training and prediction alike."""

import re

from intentory.text.key import query_key

MAX_CHARACTERS = 2_000  # of a text that features look at
HAN = re.compile("[\u3400-\u9fff]")


def normalize(text: str) -> str:
    return query_key(text[:MAX_CHARACTERS])
