"""What an LLM's review adds: labels that a person's outrank, and intents that are proposals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from intentory.discovery.rules import BARE
from intentory.errors import IntentoryError
from intentory.labels import Origin
from intentory.progress import counted
from intentory.review import labelling
from intentory.review.caching import keep_latest
from intentory.review.conditions import IS_CONFIRMED, IS_REQUEST
from intentory.review.names import Names
from intentory.workspace.journal import Action, Topic, standing
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.state import State

# The share of a cluster that must have one intent for that to be suggested as its name, and for
# accepting the intent to name it.
_SUGGESTED, _NAMED = 0.5, 0.85
_EXAMPLES = 3
_COLUMNS = pl.Schema(
    {"intent": str, "description": str, "share": float, "answers": int}
    | {"clusters": list[int], "examples": list[str]}
)


@dataclass(frozen=True)
class Findings:
    model: str
    labels: Mapping[int, str | None]  # by a query's id; None where it was unsure
    descriptions: Mapping[str, str]  # of its new intents
    names: Mapping[str, str]  # of the existing intents by id, as it saw them


def propose(state: State, findings: Findings) -> Action | None:
    """What people decided while the LLM was at work stays as it is."""
    now = {name: state.catalogue.name(id) for id, name in findings.names.items()}
    rows = state.rows(pl.Series(list(findings.labels), dtype=pl.Int64))
    rows = rows.filter(pl.col("intent").is_null(), ~pl.any_horizontal("follows", "removed"))
    said = {text: findings.labels[id] for id, text in rows.sort("id")["id", "text"].rows()}
    answers = {text: name for text, old in said.items() if old and (name := now.get(old, old))}
    if not (action := labelling.answer(state, answers, Origin.MODEL)):
        return None
    edits = list(action.edits)
    for new in action.edits:
        edits.append(labelling.edit(state, Topic.PROPOSED, new.subject, findings.model))
        if description := findings.descriptions.get(new.new):
            edits.append(labelling.edit(state, Topic.DESCRIPTION, new.subject, description))
    # The origin without a label marks a question that is left for a person.
    unsure = rows.filter(~pl.col("text").is_in(list(answers)))
    changes = action.changes + state.decisions.changes(unsure, label=None, origin=Origin.MODEL)
    summary = (
        f"{findings.model} labelled {counted(len(answers), 'query', 'queries')} and proposed "
        f"{counted(len(action.edits), 'intent')}"
    )
    return replace(action, summary=summary, edits=edits, changes=changes)


def accept(state: State, intents: Sequence[str] = ()) -> Action:
    """These proposals, or all. The open clusters that clearly have one are named with it, and
    the LLM's labels in them stay."""
    proposed = state.catalogue.proposed
    if not proposed:
        raise IntentoryError("There is no proposal to accept. `review --llm` makes them.")
    if others := set(intents) - proposed:
        raise IntentoryError(f"{min(others)!r} is no proposed intent. Nothing was changed.")
    chosen = sorted(set(intents) or proposed)
    verdicts = {c: name for c, name in likeliest_intents(state, _NAMED).items() if name in chosen}
    action = labelling.name(state, verdicts) or Action("name", "")
    ids = [id for name in chosen for id in state.catalogue.ids(name)]
    edits = action.edits + [labelling.edit(state, Topic.PROPOSED, id, None) for id in ids]
    named = (edit for edit in action.edits if edit.topic == Topic.LABEL)
    edits += [labelling.edit(state, Topic.ACCEPTED, edit.subject, edit.new) for edit in named]
    by_model = [c for c in action.changes if c.old.get("origin") == Origin.MODEL]
    kept = [change for change in by_model if change.old.get("label")]
    changes = [change for change in action.changes if change not in kept]
    what = f"“{chosen[0]}”" if len(chosen) == 1 else f"{len(chosen):,} proposals"
    summary = f"Accepted {what}, and named {counted(len(verdicts), 'cluster')}"
    return replace(action, summary=summary, edits=edits, changes=changes)


def proposals(state: State) -> pl.DataFrame:
    """Each proposed intent, largest first: its description, its likely `share` of the requests,
    how many `answers` it has, the `clusters` that accepting it names, and examples."""
    if not state.catalogue.proposed:
        return pl.DataFrame(schema=_COLUMNS)
    shares = _shares(state).group_by("likeliest").agg(pl.sum("traffic"))
    traffic, named = dict(shares.rows()), likeliest_intents(state, _NAMED)
    total = max(shares["traffic"].sum(), 1)
    answered = state.sample.sort("count", "key", descending=[True, False])
    texts = dict(answered.group_by("intent").agg("text").rows())
    rows = []
    for name in state.catalogue.proposed:
        description, own = state.catalogue.descriptions.get(name), texts.get(name, [])
        clusters = [cluster for cluster, intent in named.items() if intent == name]
        share = traffic.get(name, 0) / total
        rows.append((name, description, share, len(own), clusters, own[:_EXAMPLES]))
    table = pl.DataFrame(rows, _COLUMNS, orient="row")
    return table.sort("share", "intent", descending=[True, False])


def likeliest_intents(state: State, least: float = _SUGGESTED) -> dict[int, str]:
    """Once an LLM has answered: the intent that more than `least` of each open cluster has,
    unless most of a person's answers in that cluster give another."""
    if Origin.MODEL not in state.answers["origin"]:
        return {}
    open_ = state.clusters.filter(
        ~pl.col("suggested_name").is_in(BARE), status="open", kind="request"
    )
    rows = _shares(state).filter(
        pl.col("share") > least,
        pl.col("confirmed") >= pl.sum("confirmed").over("cluster") / 2,
        pl.col("cluster").is_in(open_["cluster"].implode()),
        pl.col("likeliest").is_in(state.intents),
    )
    return dict(rows.sort("cluster")["cluster", "likeliest"].rows())


def _shares(state: State) -> pl.DataFrame:
    """For each cluster and `likeliest` label: its `share` of the cluster's requests, its traffic,
    and how many of them are `confirmed`.

    The labels are predicted once, after the LLM's latest review, since that takes too long to
    repeat after every decision. A later query has none unless its cluster has an answer, since it
    may be of an intent that the LLM never saw.
    """
    actions = state.decisions.actions
    *_, review = (
        action
        for action in standing(actions)
        if any(change.new.get("origin") == Origin.MODEL for change in action.changes)
    )
    predicted = _predicted(state.snapshot, tuple(actions[: actions.index(review) + 1]))
    names = {label: state.catalogue.named(label) for label in predicted["label"].unique()}
    runs = state.snapshot.about.runs  # a review that is under way has no run yet
    was_there = pl.col("arrived") <= (runs.index(review.run) if review.run in runs else len(runs))
    near_answer = pl.col("intent").is_not_null().any().over("cluster")
    name = pl.col("label").replace_strict(names, return_dtype=pl.String)
    rows = state.sample.filter(IS_REQUEST).join(predicted, on="id")
    likeliest = pl.coalesce("intent", pl.when(was_there | near_answer).then(name))
    rows = rows.with_columns(likeliest=likeliest)
    sums = rows.group_by("cluster", "likeliest").agg(
        pl.len(), pl.sum("traffic"), confirmed=IS_CONFIRMED.sum()
    )
    return sums.with_columns(share=pl.col("len") / pl.sum("len").over("cluster"))


@keep_latest
def _predicted(snapshot: Snapshot, actions: tuple[Action, ...]) -> pl.DataFrame:
    """id, traffic and the likeliest label, as intents' ids, of the pool after these actions."""
    from intentory.review.questions.labelling import labelling_of  # its package imports this module

    found = labelling_of(state := State.of(snapshot, actions))
    labels = pl.Series(list(map(Names(state).label, found.labels)))
    best = found.scores(np.arange(len(found.pool))).argmax(axis=1)
    return found.queries.select("id", traffic=found.pool.traffic, label=labels.gather(best))
