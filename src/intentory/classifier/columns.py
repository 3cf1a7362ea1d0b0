"""A model's answers as the columns of a table."""

import json
from typing import Any

import numpy as np

from intentory.classifier.model import Model
from intentory.classifier.prediction import intents_of


def answer_columns(
    model: Model, texts: list[str], threshold: float | None, explain: bool
) -> dict[str, list[Any]]:
    """What `predict` writes beside each text."""
    if model.finds_entities:
        each = model.predict(texts, threshold=threshold)
        intent, best_guess = [p.intent for p in each], [p.best_guess for p in each]
        confidence = [p.confidence for p in each]
        requests = [intents_of(p.requests) for p in each]
    else:  # quicker, with no object for each text
        found = model.answers(texts, threshold=threshold)
        intent, best_guess = found.intent, found.best_guess
        confidence, requests = found.confidence, found.requests
    rounded = np.round(confidence, 6).tolist()
    columns = {"intent": intent, "confidence": rounded, "best_guess": best_guess}
    if model.finds_entities:
        columns["entities"] = ["|".join(f"{e.type}:{e.value}" for e in p.entities) for p in each]
    if model.tagger is not None:
        spans = (
            [vars(e) | {"confidence": round(e.confidence, 4)} for e in p.entities] for p in each
        )
        columns["entity_spans"] = [json.dumps(its, ensure_ascii=False) for its in spans]
    if explain:
        columns["why"] = list(map(str, model.explain(texts)))
    return columns | {"requests": requests}
