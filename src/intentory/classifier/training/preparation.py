"""What a model learns from its examples about preparing texts."""

from collections import Counter
from collections.abc import Sequence

from intentory.labels import split_labels
from intentory.text.lexicon import Lexicon
from intentory.text.parts.tickets import Tickets
from intentory.text.redaction import Corpus, redact_all
from intentory.text.requests import Requests

_FEWEST_QUESTIONS = 300  # examples with a question mark, and as many without
_FEWEST_COURTESIES = 3


def fit_lexicon(
    given: Lexicon, examples: Sequence[str], traffic: Sequence[str] = (), labels: Sequence[str] = ()
) -> Lexicon:
    """What examples repeat may be an intent's own wording, so only the traffic's repeats count."""
    if tickets := Tickets.fit(examples, labels):  # their forms tell intents apart; typos do not
        return Lexicon(given.entities, given.tags, given.parser, tickets=tickets)
    known = given.requests.repeats if given.requests else []
    questions = sum(text.endswith("?") for text in examples)
    requests = Requests(
        sorted({*known, *Requests.learn(traffic).repeats}),
        keeps_courtesies=_labels_courtesies(examples, labels),
        keeps_question_marks=min(questions, len(examples) - questions) >= _FEWEST_QUESTIONS,
    )
    plain = Lexicon(given.entities, given.tags, given.parser, requests)
    texts = plain.prepare(redact_all(examples, Corpus.of(examples, labels)), masked=True)
    return plain.fitted(texts)


def _labels_courtesies(examples: Sequence[str], labels: Sequence[str]) -> bool:
    """Whether "hi, cancel it" is labelled `greet|cancel`: some intent that comes beside others
    mostly comes with a courtesy."""
    pairs = zip(examples, map(split_labels, labels), strict=False)
    several = [(text, intents) for text, intents in pairs if len(intents) > 1]
    texts, requests = [text for text, _ in several], Requests()
    shortened = zip(several, requests.extract_all(texts), requests.trimmed(texts), strict=True)
    every = Counter(intent for _, intents in several for intent in intents)
    polite = Counter(i for (_, intents), part, whole in shortened if part != whole for i in intents)
    return any(count >= max(_FEWEST_COURTESIES, every[i] / 2) for i, count in polite.items())
