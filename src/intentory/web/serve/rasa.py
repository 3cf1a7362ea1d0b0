"""Answers as Rasa's own NLU gives them, so that its rules and responses work unchanged."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from intentory.formats.bots.rasa_names import rasa_name
from intentory.web.serve.messages import entity
from intentory.web.serve.service import Answered

_PAYLOAD = re.compile(
    r"/(?P<name>[^{@]+)(?:@(?P<confidence>\d+(?:\.\d*)?|\.\d+))?(?P<slots>\{.+\})?", re.DOTALL
)
_RANKED = 10


def payload_answer(text: str, intents: Collection[str]) -> dict[str, Any] | None:
    """For a button's `/intent@0.9{"entity": "value"}`; None for any other text.

    Rasa asks its domain whether the intent exists. The model lacks those that only buttons send,
    so any one word counts.
    """
    if not (found := _PAYLOAD.fullmatch(text := text.strip())):
        return None
    name = found["name"].rstrip()
    if name not in intents and not re.fullmatch(r"[\w.+-]+", name):
        return None
    slots = {}
    with suppress(ValueError):  # Rasa too goes on without them
        slots = from_json(found["slots"] or "{}", allow_inf_nan=False)
    start, end = found.span("slots")
    entities = [
        {
            "start": start,
            "end": end,
            "value": value,
            "entity": kind,
            "extractor": "RegexMessageHandler",
        }
        for kind, values in slots.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return _answer(text, [(name, min(float(found["confidence"] or 1), 1))], entities)


def rasa_answer(answered: Answered) -> dict[str, Any]:
    found, model = answered.prediction, answered.loaded
    # The fallback heads the ranking, so it is given at least the threshold.
    confidence = max(found.confidence, 0 if found.intents else answered.threshold)
    intents = model.orders.get(frozenset(found.intents)) or sorted(found.intents)
    entities = [
        entity(each) | {"confidence_entity": each.confidence, "extractor": "intentory"}
        for each in found.entities
    ]
    return _answer(found.text, [(intents, confidence), *found.ranking], entities)


def _answer(
    text: str, ranking: list[tuple[Any, float]], entities: list[dict[str, Any]]
) -> dict[str, Any]:
    """`ranking` has intents, or sequences of them, best first."""
    named = [([each] if isinstance(each, str) else each, chance) for each, chance in ranking]
    # Rules know the retrieval intent `faq/price` as `faq`, and a response selector has the rest.
    best: dict[str, float] = {}
    for intents, chance in named:
        best.setdefault(rasa_name(dict.fromkeys(map(_base, intents))), chance)
    ranked = [{"name": name, "confidence": chance} for name, chance in best.items()][:_RANKED]
    answer = {"text": text, "intent": ranked[0], "intent_ranking": ranked, "entities": entities}
    keys = [(key, chance) for intents, chance in named for key in intents if _base(key) != key]
    return answer | {"response_selector": _selector(keys)} if keys else answer


def _selector(keys: Iterable[tuple[str, float]]) -> dict[str, Any]:
    """The responses' texts are in Rasa's domain, where `utter_action` names them."""
    selectors: dict[str, Any] = {}
    for key, chance in dict(keys).items():
        choice = {"intent_response_key": key, "confidence": chance}
        response = choice | {"utter_action": f"utter_{key}"}
        selectors.setdefault(_base(key), {"response": response, "ranking": []})["ranking"] += [
            choice
        ]
    return {"all_retrieval_intents": list(selectors), **selectors}


def _base(intent: str) -> str:
    return intent.partition("/")[0] or intent
