"""The bodies of requests and answers, in our own shape and in Rasa's."""

from importlib.metadata import version
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from intentory import limits
from intentory.text.lookup.gazetteer import Entity as Found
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
    token: Any = Field(None, description="Rasa sends the server's token here.")


class Ranked(BaseModel):
    name: str
    confidence: float


class Entity(BaseModel):
    start: int
    end: int
    value: str = Field(description="As written, or the canonical value of a synonym.")
    entity: str = Field(description="Its type.")
    confidence: float
    role: str | None = None
    group: str | None = None
    number: float | None = Field(None, description="The value of a number or an amount.")


class RasaEntity(BaseModel):
    start: int
    end: int
    value: Any
    entity: str
    extractor: str
    confidence: float | None = None
    confidence_entity: float | None = None
    role: str | None = None
    group: str | None = None
    number: float | None = None


class Request(BaseModel):
    start: int
    end: int
    text: str
    intent: str
    confidence: float
    entities: list[Entity]


class Answer(BaseModel):
    text: str
    intent: str = Field(description="The intents joined by `|`, or `none`.")
    intents: list[str] = Field(description="Empty when no intent applies.")
    confidence: float
    best_guess: str = Field(description="The top intent, rejected or not.")
    ranking: list[Ranked] = Field(description="The likeliest intents, best first.")
    entities: list[Entity] = Field(description="Learned and listed ones.")
    requests: list[Request] = Field(description="Each thing that is asked for, from left to right.")
    model: str = Field(description="The version that answered.")


class Answers(BaseModel):
    predictions: list[Answer] = Field(description="An answer as from /predict for each text.")


class RasaAnswer(BaseModel):
    text: str
    intent: Ranked = Field(description="`nlu_fallback` when none applies, and `a+b` for several.")
    intent_ranking: list[Ranked] = Field(description="Headed by `intent`.")
    entities: list[RasaEntity] = Field(description="Learned and listed ones, or a payload's.")
    response_selector: dict[str, Any] | None = Field(None, description="For retrieval intents.")


class Health(BaseModel):
    status: str = "ok"
    model: str = Field(description="The version in service.")


class ServedModel(BaseModel):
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
        "ranking": [{"name": name, "confidence": value} for name, value in found.ranking],
        "entities": list(map(entity, found.entities)),
        "requests": [
            vars(each) | {"entities": list(map(entity, each.entities))}
            for each in answered.requests
        ],
        "model": answered.loaded.version,
    }


def entity(found: Found) -> dict[str, Any]:
    """An `Entity` as plain data."""
    fields = {"start": found.start, "end": found.end, "value": found.value, "entity": found.type}
    extras = {"role": found.role, "group": found.group, "number": found.number}
    given = {name: value for name, value in extras.items() if value is not None}
    return fields | {"confidence": found.confidence} | given
