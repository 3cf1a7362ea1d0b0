"""The one preprocessing of text for features, in training and prediction alike."""

from intentory.text.characters import HAN, simplify
from intentory.text.key import query_key
from intentory.text.normalize.numerals import to_arabic

MAX_CHARACTERS = 2_000  # of a text that features look at
_TATWEEL = "\u0640"  # stretches an Arabic word, and means nothing


def normalize(text: str) -> str:
    """The query's key, with Chinese in simplified characters and Arabic numerals. Idempotent."""
    text = query_key(text[:MAX_CHARACTERS])
    if not text.isascii():
        text = text.replace("\u2019", "'")  # as phones and word processors type an apostrophe
        text = " ".join(text.replace(_TATWEEL, "").split()) if _TATWEEL in text else text
        if HAN.search(text):
            text = to_arabic(simplify(text))
    return text if len(text) <= MAX_CHARACTERS else normalize(text)
