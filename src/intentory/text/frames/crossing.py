"""Whether a log crosses intents with subjects, as searches do: any product has a price and reviews.

Sentence vectors follow the subject there. In a chatbot's log the subject is part of the intent.
"""

from collections.abc import Sequence

import numpy as np

from intentory.text.frames import WordUse
from intentory.text.frames.cues import is_cue
from intentory.text.tokens import listed_words, words

FEWEST, STUDIED = 300, 4_000  # queries
_RARE, _RARE_USES = 0.004, 3  # a word is rare under this share of the queries, or this number
_INDEPENDENT = 0.07  # a common word that depends less on the frame is surely a subject
_ASKING = 0.15  # of the queries have a cue or a question word; a list of titles has fewer


def is_crossed(texts: Sequence[str]) -> bool:
    """From distinct prepared texts. Either most of their words name subjects and few speak of the
    asker, or, as in a shop, a few common subjects each come with every kind of cue."""
    if len(texts) < FEWEST:
        return False
    documents = [words(text) for text in sorted(texts)[:: len(texts) // STUDIED + 1]]
    use = WordUse.of(documents)
    uses = use.present.sum(axis=0) * ~use.seeds
    rare = uses < max(_RARE_USES, _RARE * len(documents))
    independent = use.common & (use.dependence < _INDEPENDENT)
    subjects, common_subjects = (
        uses[chosen].sum() / max(uses.sum(), 1) for chosen in (rare | independent, independent)
    )
    cued = use.present @ np.array([is_cue(term) for term in use.terms], bool) > 0
    asking = np.mean(cued | [not listed_words("question").isdisjoint(each) for each in documents])
    personal = np.mean([not listed_words("personal").isdisjoint(each) for each in documents])
    open_domain = subjects > 0.53 and personal < 0.18 and asking > _ASKING
    catalogue = common_subjects > 0.45 and personal < 0.45 and cued.mean() > 2 * _ASKING
    return bool(open_domain or catalogue)
