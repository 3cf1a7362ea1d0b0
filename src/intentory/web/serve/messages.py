"""The bodies of requests and answers, in our own shape and in Rasa's."""

from importlib.metadata import version
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from intentory import limits
from intentory.formats.bots.rasa_names import rasa_name
from intentory.web.serve.service import Answered

BODY_BYTES = 1_000_000
BATCH_TEXTS = 1_000
RELEASE = version("intentory")

Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]


class _Asking(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt field must not pass in silence
    threshold: float | None = Field(None, ge=0, le=1, description="In place of the model's own.")


class One(_Asking):
    text: Text = Field(examples=["where is my order?"])


class Several(_Asking):
    texts: list[Text] = Field(
        max_length=BATCH_TEXTS, fail_fast=True, examples=[["where is my order?", "qwfp zxcv"]]
    )


class RasaMessage(BaseModel):
    text: Text = Field(examples=["where is my order?"])


class Ranked(BaseModel):
    name: str
    confidence: float


class Entity(BaseModel):
    start: int
    end: int
    value: str
    entity: str = Field(description="Its type.")


class Answer(BaseModel):
    text: str
    intent: str = Field(description="The intents joined by `|`, or `none`.")
    intents: list[str] = Field(description="Empty when no intent applies.")
    confidence: float
    best_guess: str = Field(description="The top intent, rejected or not.")
    ranking: list[Ranked] = Field(description="The likeliest intents, best first.")
    entities: list[Entity] = Field(description="Names from the model's gazetteer.")
    model: str = Field(description="The version that answered.")


class Answers(BaseModel):
    predictions: list[Answer] = Field(description="An answer as from /predict for each text.")


class RasaAnswer(BaseModel):
    text: str
    intent: Ranked = Field(description="`nlu_fallback` when none applies, and `a+b` for several.")
    intent_ranking: list[Ranked] = Field(description="Headed by `intent`.")
    entities: list[Entity] = Field(description="Names from the model's gazetteer.")


class Health(BaseModel):
    status: str = "ok"
    model: str = Field(description="The version in service.")


class About(BaseModel):
    model: str = Field(description="The version in service.")
    method: str
    intents: list[str]
    multi_label: bool
    threshold: float


class Failure(BaseModel):
    """Rasa's shape, for every route."""

    version: str = RELEASE
    status: str = "failure"
    reason: str
    message: str
    code: int


def answer(answered: Answered) -> dict[str, Any]:
    """An `Answer` as plain data: making the objects would take longer than `fast` predicts."""
    found = answered.prediction
    return {
        "text": found.text,
        "intent": found.intent,
        "intents": found.intents,
        "confidence": found.confidence,
        "best_guess": found.best_guess,
        "ranking": _ranking(answered),
        "entities": _entities(answered),
        "model": answered.version,
    }


def rasa_answer(answered: Answered) -> dict[str, Any]:
    """A `RasaAnswer` as plain data."""
    found = answered.prediction
    # The fallback heads the ranking, so it is given at least the threshold.
    confidence = max(found.confidence, 0 if found.intents else answered.threshold)
    top = {"name": rasa_name(sorted(found.intents)), "confidence": confidence}
    others = [each for each in _ranking(answered) if each["name"] != top["name"]]
    return {
        "text": found.text,
        "intent": top,
        "intent_ranking": [top, *others][:10],
        "entities": _entities(answered),
    }


def _ranking(answered: Answered) -> list[dict[str, Any]]:
    return [{"name": name, "confidence": value} for name, value in answered.prediction.ranking]


def _entities(answered: Answered) -> list[dict[str, Any]]:
    return [
        {"start": each.start, "end": each.end, "value": each.value, "entity": each.type}
        for each in answered.prediction.entities
    ]
