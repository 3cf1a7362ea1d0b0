"""The routes that change the workspace."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Body, Depends, FastAPI, Query

from intentory.commands.workspace import Workspace
from intentory.review import clusters, history, intents, labelling, proposals
from intentory.review.history import Seen
from intentory.review.split import split
from intentory.web.review import views
from intentory.web.review.views import QUERIES, Json, Text
from intentory.workspace.journal import Action
from intentory.workspace.state import State

Operation = Callable[[State], Action | None]
Id = Annotated[int, Body(embed=True, strict=True)]
NameOrNone = Annotated[str | None, Body()]
Texts = Annotated[list[str], Body(max_length=QUERIES)]


def _seen(seen: str = "", own: Annotated[list[int] | None, Query()] = None) -> Seen | None:
    return Seen(seen, set(own or [])) if seen else None


LastSeen = Annotated[Seen | None, Depends(_seen)]


def add_deciding(app: FastAPI, work: Workspace) -> None:
    # A page that got no answer sends its decision again with the same token. It is stored once.
    outcomes, lock = dict[str, Json](), threading.Lock()

    def store(seen: Seen | None, token: str, operation: Operation) -> Json:
        def checked(state: State) -> Action | None:
            action = operation(state)
            if action and seen:
                seen.check(state, action)
            return action

        with lock:
            if not token or token not in outcomes:
                action = work.do(checked)
                outcomes[token] = views.outcome(action, work.state)
            return outcomes[token] | {"overview": views.overview(work.state)}

    def deciding(seen: LastSeen, token: str = "") -> Callable[[Operation], Json]:
        return partial(store, seen, token)

    Decide = Annotated[Callable[[Operation], Json], Depends(deciding)]

    @app.post("/api/name")
    def name(decide: Decide, cluster: Id, intent: NameOrNone = None) -> Json:
        return decide(lambda state: labelling.name(state, {cluster: intent}))

    @app.post("/api/merge")
    def merge(decide: Decide, cluster: Id, into: Id) -> Json:
        return decide(lambda state: clusters.merge(state, [cluster], into))

    @app.post("/api/split")
    def split_in_two(decide: Decide, cluster: Id) -> Json:
        return decide(lambda state: split(state, cluster, 2, work.journal.new_cluster_ids))

    @app.post("/api/move")
    def move(decide: Decide, queries: Texts, to: Annotated[int | str, Body()]) -> Json:
        return decide(lambda state: clusters.move(state, queries, to))

    @app.post("/api/coverage")
    def leave_out(
        decide: Decide, subjects: Annotated[list[int | str], Body()], out: Annotated[bool, Body()]
    ) -> Json:
        return decide(lambda state: intents.leave_out(state, subjects, out))

    @app.post("/api/kind")
    def set_kind(decide: Decide, kind: Text, cluster: Id, queries: Texts) -> Json:
        """Of the `queries`, or if there are none, of the cluster."""
        return decide(lambda state: labelling.set_kind(state, queries or cluster, kind))

    @app.post("/api/answer")
    def answer(decide: Decide, text: Text, intent: NameOrNone = None) -> Json:
        return decide(lambda state: labelling.answer(state, {text: intent}))

    @app.post("/api/intents/rename")
    def rename_intent(decide: Decide, intent: Text, to: Text) -> Json:
        return decide(lambda state: intents.rename_intent(state, intent, to))

    @app.post("/api/intents/describe")
    def describe_intent(decide: Decide, intent: Text, description: Text) -> Json:
        return decide(lambda state: intents.describe_intent(state, intent, description))

    @app.post("/api/intents/merge")
    def merge_intents(decide: Decide, intent: Text, into: Text) -> Json:
        return decide(lambda state: intents.merge_intents(state, [intent], into))

    @app.post("/api/intents/delete")
    def delete_intent(decide: Decide, intent: Text) -> Json:
        return decide(lambda state: intents.delete_intent(state, intent))

    @app.post("/api/intents/accept")
    def accept(decide: Decide, names: Annotated[list[str], Body(embed=True)]) -> Json:
        return decide(lambda state: proposals.accept(state, names))

    @app.post("/api/examples/remove")
    def remove_example(decide: Decide, text: Text) -> Json:
        return decide(lambda state: intents.remove_examples(state, [text]))

    @app.post("/api/undo")
    def undo(
        decide: Decide, seen: LastSeen, action: Annotated[int | None, Body(embed=True)] = None
    ) -> Json:
        """That `action`, or else the latest if it is the page's own."""

        def operation(state: State) -> Action:
            if seen and action is None:
                seen.check_undo(state)
            return history.undo(state, action)

        return decide(operation)
