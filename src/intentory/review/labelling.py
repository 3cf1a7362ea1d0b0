"""Giving intents to clusters and to single queries.

Like every operation, each looks at a state and gives the action to store, or None for no change.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

import polars as pl

from intentory.errors import IntentoryError
from intentory.labels import DISCARD, NONE, SKIP, Origin
from intentory.progress import counted
from intentory.review.conditions import IS_CONFIRMED
from intentory.review.names import Names
from intentory.text.key import query_key
from intentory.text.kinds import Kind
from intentory.text.query_keys import query_ids
from intentory.workspace.journal import Action, Change, Edit, Topic
from intentory.workspace.state import State

_SET_ASIDE = pl.col("intent").is_in([NONE, DISCARD]).fill_null(False)


def name(
    state: State, verdicts: Mapping[int, str | None], seen_in: Mapping[int, int] | None = None
) -> Action | None:
    """Label the queries that these clusters have. None takes a decision back, and the same name
    again accepts those that have joined since.

    `seen_in` has the number of the run that the person saw a cluster in, if not this one.
    """
    # This checks each id, and makes a plain int of it.
    verdicts = {state.described(cluster)["cluster"]: each for cluster, each in verdicts.items()}
    names, edits, decided, labels = names_for_renaming(state, verdicts), [], {}, {}
    run = pl.col("cluster").replace_strict(seen_in or {}, default=state.run_number)
    seen = members(state, verdicts).filter(pl.col("joined") <= run)
    grown = set(seen.filter(~pl.col("reviewed"))["cluster"].unique())
    for cluster, intent in verdicts.items():
        intent = None if intent is None else names.checked(intent)
        if intent == state.verdicts.get(cluster) and (not intent or cluster not in grown):
            continue
        # To name an intent's only cluster anew is to rename the intent.
        old = state.verdicts.get(cluster)
        namesakes = sum(each == old for each in state.verdicts.values())
        if intent and old and namesakes == len(state.catalogue.ids(old)) == 1:
            names.rename(old, intent)
        decided[cluster], label = intent, intent and names.label(intent)
        edits.append(edit(state, Topic.LABEL, cluster, label))
        labels[cluster] = label
        # A new name for an intent that is left out must not count it in again.
        is_new = intent not in [*state.intents, NONE, DISCARD]
        if label and is_new and state.label(cluster) in state.left_out - {NONE, DISCARD}:
            edits.append(edit(state, Topic.LEFT_OUT, label, True))
    if not decided:
        return None
    seen = seen.filter(pl.col("cluster").is_in(list(labels)))
    given = pl.col("cluster").replace_strict(labels, return_dtype=pl.String)
    changes = relabelled(state, seen, given, pl.col("cluster"))
    summary = f"Decided {len(decided):,} clusters"
    if len(decided) == 1:
        ((cluster, intent),) = decided.items()
        summary = {
            None: f"Took back the decision on cluster {cluster}",
            DISCARD: f"Discarded cluster {cluster}",
            NONE: f"Marked cluster {cluster} out of scope",
            state.verdicts.get(cluster, ""): f"Accepted the later queries of cluster {cluster}",
        }.get(intent, f"Named cluster {cluster} “{intent}”")
    return Action("name", summary, [*names.edits, *edits], changes)


def members(state: State, clusters: Iterable[int]) -> pl.DataFrame:
    columns = "id", "cluster", "intent", "origin", "reviewed", "follows", "joined"
    return state.members(clusters, *columns)


def relabelled(
    state: State, queries: pl.DataFrame, label: pl.Expr, cluster: pl.Expr | int
) -> list[Change]:
    """The changes that give these `members` a cluster's `label`, and put them in that `cluster`.

    Answers keep their labels. So do queries that another decision discarded or put out of scope.
    """
    verdict = pl.col("cluster").replace_strict(state.verdicts, default=None, return_dtype=pl.String)
    own = pl.col("intent").eq_missing(verdict)
    follows = pl.col("follows") & (own | ~_SET_ASIDE)
    inferred = ~IS_CONFIRMED & ~pl.col("follows") & (own | ~_SET_ASIDE | ~pl.col("reviewed"))
    follows &= label.is_not_null() | own
    inferred &= label.is_not_null() | (own & pl.col("reviewed"))
    origin = pl.when(label.is_not_null()).then(pl.lit(Origin.INFERRED.value))
    changes = state.decisions.changes
    # The cluster is part of the change, since a run may be forming it again just now.
    return [
        *changes(queries.filter(inferred), label=label, origin=origin, cluster=cluster),
        *changes(queries.filter(follows), label=label, cluster=cluster),
        *changes(queries.filter(~inferred & ~follows), cluster=cluster),
    ]


def names_for_renaming(state: State, renamed: Collection[int]) -> Names:
    """`Names`, where the intents that only the `renamed` clusters have may be replaced."""
    own = {state.verdicts.get(cluster) for cluster in renamed}
    others = state.sums.filter(IS_CONFIRMED | ~pl.col("cluster").is_in(list(renamed)))["intent"]
    return Names(state, own - {*others, *state.answers["intent"], *state.known_intents})


def answer(
    state: State, answers: Mapping[str, str | None], origin: Origin = Origin.CONFIRMED
) -> Action | None:
    """By text: intents, new or not, `none`, DISCARD, or None to skip the question."""
    names, labels, texts = Names(state), dict[int, str](), dict[int, str]()
    for text in answers:
        if not isinstance(text, str) or not query_key(text):
            raise IntentoryError(f"An answer is about a text, not {text!r:.60}.")
    for id, (text, intent) in zip(ids_of(list(answers)), answers.items(), strict=True):
        labels[id], texts[id] = SKIP if intent is None else names.checked_label(intent), text
    rows = pl.DataFrame(list(labels.items()), {"id": pl.Int64, "new": pl.String}, orient="row")
    rows = rows.join(state.singly, on="id", how="left")
    rows = rows.join(state.decisions.queries["id", "skipped", "follows"], on="id", how="left")
    same = (pl.col("intent") == pl.col("new")) & (pl.col("origin") == origin)
    same &= ~pl.col("removed") & pl.col("follows").is_null()
    settled = pl.col("intent").is_not_null() | pl.col("skipped")
    unchanged = pl.when(new=SKIP).then(settled).otherwise(same)
    rows = rows.filter(~unchanged.fill_null(False))
    if rows.is_empty():
        return None
    changes = []
    for (label,), each in rows.sort("new").partition_by("new", as_dict=True).items():
        if label == SKIP:
            changes += state.decisions.changes(each, skipped=True)
        else:
            changes += confirmed(state, each, label=names.label(label), origin=origin)
    summary = f"Answered {counted(len(rows), 'question')}"
    if len(rows) == 1:
        summary = "Skipped a question" if rows["new"][0] == SKIP else f"Answered “{rows['new'][0]}”"
    texts = {id: texts[id] for id in rows["id"]} | dict(state.rows(rows["id"])["id", "text"].rows())
    return Action("answer", summary, names.edits, changes, texts)


def confirmed(state: State, queries: pl.DataFrame, **new: object) -> list[Change]:
    """A label for these very queries, which makes examples of them again if they were removed."""
    usual = {"origin": Origin.CONFIRMED, "follows": None, "removed": None, "skipped": None}
    return state.decisions.changes(queries, **usual | new)


def set_kind(state: State, queries: Sequence[str] | int, kind: str) -> Action | None:
    """Of some queries, or of all that a cluster has."""
    if kind not in tuple(Kind):
        raise IntentoryError(f"There is no kind `{kind}`. Choose from {', '.join(Kind)}.")
    if isinstance(queries, Sequence):
        rows = found(state, queries)
        what, texts = counted(len(rows), "query", "queries"), dict(rows["id", "text"].rows())
    else:
        rows = state.members([state.described(queries)["cluster"]], "id")
        what, texts = f"cluster {queries}", {}
    changes = [c for c in state.decisions.changes(rows, kind=kind) if c.old != c.new]
    summary = f"Marked {what} as {kind.replace('_', ' ')}"
    return Action("kind", summary, [], changes, texts) if changes else None


def found(state: State, queries: Sequence[str]) -> pl.DataFrame:
    """Their rows, or an error if one has none."""
    rows = state.rows(ids_of(queries))
    if missing := set(map(query_key, queries)) - set(rows["key"]):
        raise IntentoryError(f"There is no query {min(missing)!r}. Nothing was changed.")
    if rows.is_empty():
        raise IntentoryError("Choose at least one query.")
    return rows


def ids_of(texts: Sequence[str]) -> pl.Series:
    return query_ids(pl.Series(list(map(query_key, texts)), dtype=pl.String))


def edit(state: State, topic: Topic, subject: int | str, new: object) -> Edit:
    return Edit(topic, subject, state.decisions.said(topic).get(subject), new)
