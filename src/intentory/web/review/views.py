"""The routes that read the workspace, each giving the JSON that the page draws."""

from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Body, Depends, Query, Request

from intentory.labels import SEPARATOR
from intentory.reports import gaps, wording
from intentory.reports.alerts import KINDS, alerts_table
from intentory.reports.demand import IS_COUNTED, IS_OPEN, STATUSES
from intentory.reports.figures import SECTIONS, figures_of
from intentory.reports.intent_table import intent_figures
from intentory.reports.topics import Topics
from intentory.review.conditions import IS_CONFIRMED
from intentory.review.examples import examples_of
from intentory.review.members import by_traffic, typical_and_borderline
from intentory.review.proposals import proposals
from intentory.review.questions import Estimate, estimate, questions
from intentory.review.search import conversations_with, nearest_answered, search
from intentory.workspace.journal import Action, standing
from intentory.workspace.state import State

QUERIES = 2_000  # that one request lists or moves
ROUND = 5  # questions; few, so that their suggestions know the latest answers
_HISTORY, _DOUBTFUL, _FAILING, _NEAREST = 200, 30, 6, 4
_GOOD_PART = 0.15  # of a cluster's queries


def _current_state(request: Request) -> State:
    state: State = request.app.state.work.state
    return state


Json = dict[str, Any]
Current = Annotated[State, Depends(_current_state)]
Listed = Annotated[int, Query(ge=0, le=QUERIES)]
Text = Annotated[str, Body(embed=True)]
Pending = Annotated[list[str], Body(embed=True, max_length=100)]  # questions that the page holds

router = APIRouter(prefix="/api")


@router.get("/overview")
def overview(state: Current, unless: str = "") -> Json | None:
    """None if the workspace is still at the version `unless`."""
    if state.version == unless:
        return None
    figures = figures_of(state)
    # A new need keeps its own name, also while a known intent takes its queries.
    novel = pl.col("cluster").is_in(list(figures.novel)) & pl.col("intent").is_null()
    clusters = figures.clusters.select(
        *("cluster", "intent", "covered_by", "status", "left_out", "section", "kind"),
        *("group", "queries", "traffic", "share", "added", "cohesion", "nearest"),
        *("failed", "failure_rate", "failure_low", "failure_high"),
        name=pl.when(novel).then("suggested_name").otherwise("name"),
        novel=novel,
        gap=figures.share("uncovered"),
        example=pl.coalesce("title", pl.col("examples").list.first()).str.head(200),
    )
    history = reversed(standing(state.decisions.actions)[-_HISTORY:])
    return {
        "name": state.snapshot.workspace.resolve().name,
        "version": state.version,
        "clusters": clusters.to_dicts(),
        "groups": figures.groups.to_dicts(),
        "coverage": figures.coverage.filter(IS_COUNTED, pl.col("queries") > 0).to_dicts(),
        "handled": figures.handled,
        "whole": wording.whole(figures),
        "covered_range": wording.covered_doubt(figures),
        "not_requests": wording.not_requests(figures),
        "decided_share": figures.decided_share,
        "grew": bool((clusters["added"] != clusters["traffic"]).any()),
        "answers": state.answers.filter(IS_CONFIRMED).height,
        "statuses": STATUSES,
        "sections": SECTIONS,
        "intents": state.intents,
        "proposed": sorted(state.catalogue.proposed),
        "descriptions": state.catalogue.descriptions,
        "left_out": list(state.left_out),
        "history": [{"id": a.id, "summary": _summary(state, a), "at": a.at} for a in history],
    }


@router.get("/clusters/{cluster}")
def cluster(state: Current, cluster: int, listed: Listed = 0) -> Json:
    """`columns` are titles and queries: the typical and the doubtful, or `listed` of them all."""
    described, figures = state.described(cluster), figures_of(state)
    if listed:
        columns = {"All queries, by traffic": by_traffic(state, cluster, listed)}
    else:
        name = figures.clusters.filter(cluster=cluster)["name"].item()
        typical, borderline = typical_and_borderline(state, cluster, state.label(cluster) or name)
        columns = {"Typical": typical, "Borderline": borderline}
        if described["covered_by"] and len(gap := figures.sample.filter(IS_OPEN, cluster=cluster)):
            gap = gap.sort("count", "key", descending=[True, False]).head(_DOUBTFUL)
            typical = typical.join(gap, on="key", how="anti", maintain_order="left")
            columns = {"Typical": typical, "Not covered": gap}
    raised = {} if state.label(cluster) else figures.conversation_shares
    return {
        "top_terms": described["top_terms"],
        "top_sites": list(wording.top_sites(described).values()),
        "columns": [(title, _queries(table)) for title, table in columns.items()],
        "likely": _likely_intents(state, cluster),
        "unreviewed": state.unreviewed(cluster),
        "conversations": raised.get(figures.need_of(cluster)),
    }


def _likely_intents(state: State, cluster: int) -> list[str]:
    """The existing intents that a good part of an undecided cluster has, or nearly has."""
    if state.label(cluster):
        return []
    sums = state.sums.filter(cluster=cluster)
    nearly = pl.when(pl.col("guess_confidence") >= gaps.NEARLY).then("guess")
    parts = sums.group_by(name=pl.coalesce("intent", nearly)).agg(pl.sum("queries"))
    parts = parts.filter(pl.col("queries") >= _GOOD_PART * pl.sum("queries"))
    ranked = parts.sort("queries", "name", descending=[True, False])["name"]
    return [name for name in ranked if name in state.intents]


def _queries(table: pl.DataFrame) -> list[Json]:
    return table.select(
        *("key", "text", "count", "cluster", "score", "origin", "intent", "kind", "topic"),
        *("covered_by", "guess", "guess_confidence", "failed"),
    ).to_dicts()


@router.get("/search")
def find(
    state: Current,
    text: Annotated[str, Query(max_length=1_000)],
    by: Literal["words", "meaning"] = "words",
    listed: Listed = 100,
) -> Json:
    found, total = search(state, text, by, listed)
    return {"queries": _queries(found), "total": total}


@router.post("/questions")
def ask(state: Current, pending: Pending) -> Json:
    return {"questions": questions(state, ROUND, pending).to_dicts()}


@router.post("/nearest")
def nearest(state: Current, text: Text) -> list[Json]:
    return nearest_answered(state, text, _NEAREST).to_dicts()


@router.get("/estimate")
def labelled_correctly(state: Current) -> Estimate | None:
    return estimate(state)


@router.post("/conversations")
def conversations(state: Current, text: Text) -> list[list[Json]]:
    """Context needs no one's name or number, so answers come without their text."""
    needed = (pl.col("kind") != "answer") | pl.col("asked")
    turns = conversations_with(state, text).with_columns(pl.when(needed).then("text"))
    return [each.to_dicts() for each in turns.partition_by("conversation")]


@router.get("/findings")
def findings(state: Current) -> Json:
    figures = figures_of(state)
    topics = Topics(figures)
    alerts = alerts_table(state).with_columns(badge=pl.col("kind").replace(KINDS))
    return {
        "alerts": alerts.drop("since").to_dicts(),
        "no_alerts": state.snapshot.timeline and wording.no_alerts(figures),
        "unhandled": figures.failing(handled=False)[:_FAILING],
        "mishandled": figures.failing(handled=True)[:_FAILING],
        "subjects": topics.by_need(needs=40, topics=10),
        "cells": topics.uncovered(15),
        "hidden": figures.with_texts(gaps.hidden(figures)[:15]),
        "missed": gaps.missed(figures, examples=3)[:15],
    }


@router.get("/finding")
def finding(
    state: Current, need: str, listed: Listed, topic: str | None = None, failed: bool = False
) -> Json:
    """The queries behind a finding: those of a need that have failed, or else no intent."""
    figures = figures_of(state)
    found = figures.with_need(figures.sample).filter(need=need)
    found = found.filter(pl.col("failed") > 0 if failed else IS_OPEN)
    found = found if topic is None else found.filter(topic=topic)
    found = figures.sample.join(found, on="id", how="semi")  # with their whole traffic
    found = found.sort("failed" if failed else "count", "key", descending=[True, False])
    return {"queries": _queries(found.head(listed)), "total": len(found)}


@router.get("/intents")
def intents(state: Current) -> list[Json]:
    raised = figures_of(state).conversation_shares
    rows = intent_figures(state).sort(
        "share", descending=True, nulls_last=True, maintain_order=True
    )
    proposed = {row["intent"]: row for row in proposals(state).to_dicts()}
    return [
        row | {"conversations": raised.get(row["intent"]), "proposal": proposed.get(row["intent"])}
        for row in rows.to_dicts()
    ]


@router.get("/intent")
def intent(state: Current, name: str) -> Json:
    examples = examples_of(state).filter(pl.col("label").str.split(SEPARATOR).list.contains(name))
    missed = (each for each in gaps.missed(figures_of(state), _DOUBTFUL) if each["name"] == name)
    return {
        "examples": examples.select("text", "origin").to_dicts(),
        "missed": next(missed, {"texts": []})["texts"],
    }


def outcome(action: Action | None, state: State) -> Json:
    """What a decision did. `state` is the one that it led to."""
    if action is None:
        return {"summary": "Nothing changed", "action": None, "clusters": []}
    summary = _summary(state, action)
    return {"summary": summary, "action": state.decisions.position, "clusters": action.clusters}


def _summary(state: State, action: Action) -> str:
    """With the query's text, if the action is about just one."""
    single = sum(len(change.ids) for change in action.changes) == 1
    text = state.texts.get(int(action.ids[0])) if single else None
    return f"{action.summary}: “{text[:80]}”" if text else action.summary
