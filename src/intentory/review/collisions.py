"""New intents that take the traffic of known ones."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from intentory.classifier.model import Model
from intentory.review.conditions import IS_CONFIRMED
from intentory.review.questions.selection import weighted_sample
from intentory.text.excerpt import excerpt
from intentory.text.redaction import redact
from intentory.workspace.state import State

_SURVEY = 2_000  # covered queries
_SHARE, _FEWEST = 0.1, 2  # of a known intent's traffic, and of its queries
_NAMED = 10


def collisions(state: State, model: Model) -> pl.DataFrame:
    """new, known, share and example, by traffic. `share` is the part of the traffic that the known
    intent covered which the model gives to the new one, without a person having said so."""
    queries = state.sample.filter(pl.col("covered_by").is_in(state.known_intents), ~IS_CONFIRMED)
    rows, weights = weighted_sample(queries["count"].to_numpy(), _SURVEY, np.random.default_rng(0))
    table = queries[rows].select("text", known="covered_by", traffic=pl.Series(weights))
    new = set(state.intents) - state.known_intents
    answered = model.answers(table["text"].to_list()).intents
    taken = [
        next(filter(new.__contains__, intents), None) if known not in intents else None
        for known, intents in zip(table["known"], answered, strict=True)
    ]
    share = pl.col("traffic") / pl.sum("traffic").over("known")
    return (
        table.with_columns(new=pl.Series(taken, dtype=pl.String), share=share)
        .drop_nulls("new")
        .sort("traffic", "text", descending=[True, False])
        .group_by("new", "known")
        .agg(pl.sum("share", "traffic"), example=pl.first("text"), queries=pl.len())
        .filter(pl.col("share") >= _SHARE, pl.col("queries") >= _FEWEST)
        .sort("traffic", "new", "known", descending=[True, False, False])
        .select("new", "known", "share", "example")
    )


def collision_notes(state: State, model: Model) -> Iterator[str]:
    """What a person should know before the model is saved."""
    new = set(state.intents) - state.known_intents
    if missing := sorted(new - set(model.intents)):
        yield (
            f"The model lacks {', '.join(missing)}: no query was left as an example. Answer some "
            "questions with these names."
        )
    if not new or not state.known_intents or (found := collisions(state, model)).is_empty():
        return
    corpus = state.snapshot.corpus
    lines = [
        f"  {new} takes {share:.0%} of {known}, such as {excerpt(redact(text, (), corpus), 60)!r}"
        for new, known, share, text in found.head(_NAMED).iter_rows()
    ]
    more = [f"  and {len(found) - _NAMED:,} more"] * (len(found) > _NAMED)
    advice = "If a pair is one intent, merge it. If not, answers to questions will tell it apart."
    yield "\n".join(["New intents collide with known ones:", *lines, *more, advice])
