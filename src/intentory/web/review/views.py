"""A state of the workspace, as the JSON that the page draws."""

from dataclasses import asdict
from typing import Any

import polars as pl

from intentory.classifier.prediction import Prediction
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
from intentory.review.search import conversations_with
from intentory.workspace.journal import Action, standing
from intentory.workspace.state import State

Json = dict[str, Any]
_HISTORY, _DOUBTFUL, _FAILING = 200, 30, 6
_GOOD_PART = 0.15  # of a cluster's queries


def overview(state: State) -> Json:
    figures = figures_of(state)
    # A new need keeps its own name, also while a known intent takes its queries.
    novel = pl.col("cluster").is_in(list(dict(state.snapshot.about.novel)))
    novel &= pl.col("intent").is_null()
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


def cluster(state: State, cluster: int, listed: int) -> Json:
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
        "columns": [(title, queries(table)) for title, table in columns.items()],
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


def queries(table: pl.DataFrame) -> list[Json]:
    return table.select(
        *("key", "text", "count", "cluster", "score", "origin", "intent", "kind", "topic"),
        *("covered_by", "guess", "guess_confidence", "failed"),
    ).to_dicts()


def conversations(state: State, text: str) -> list[list[Json]]:
    """Context needs no one's name or number, so answers come without their text."""
    needed = (pl.col("kind") != "answer") | pl.col("asked")
    turns = conversations_with(state, text).with_columns(pl.when(needed).then("text"))
    return [each.to_dicts() for each in turns.partition_by("conversation")]


def findings(state: State) -> Json:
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


def behind(state: State, need: str, topic: str | None, failed: bool) -> pl.DataFrame:
    """The queries behind a finding: those of a need that have failed, or else no intent."""
    figures = figures_of(state)
    found = figures.with_need(figures.sample).filter(need=need)
    found = found.filter(pl.col("failed") > 0 if failed else IS_OPEN)
    found = found if topic is None else found.filter(topic=topic)
    found = figures.sample.join(found, on="id", how="semi")  # with their whole traffic
    return found.sort("failed" if failed else "count", "key", descending=[True, False])


def intents(state: State) -> list[Json]:
    raised = figures_of(state).conversation_shares
    rows = intent_figures(state).sort(
        "share", descending=True, nulls_last=True, maintain_order=True
    )
    proposed = {row["intent"]: row for row in proposals(state).to_dicts()}
    return [
        row | {"conversations": raised.get(row["intent"]), "proposal": proposed.get(row["intent"])}
        for row in rows.to_dicts()
    ]


def intent(state: State, name: str) -> Json:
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


def prediction(found: Prediction) -> Json:
    return {
        "text": found.text,
        "intents": found.intents,
        "ranking": found.ranking[:5],
        "entities": [asdict(entity) for entity in found.entities],
    }
