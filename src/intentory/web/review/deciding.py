"""The routes that change the workspace."""

import threading
from collections.abc import Callable
from typing import Annotated

from fastapi import Body, Depends, FastAPI, Query

from intentory.commands.workspace import Workspace
from intentory.review import clusters, history, intents, labelling, proposals
from intentory.review.history import Seen
from intentory.review.split import split
from intentory.web.review import views
from intentory.web.review.views import Json
from intentory.workspace.journal import Action
from intentory.workspace.state import State

QUERIES = 2_000  # that one request lists or moves

Operation = Callable[[State], Action | None]
Id = Annotated[int, Body(embed=True, strict=True)]
Name = Annotated[str, Body(embed=True)]
NameOrNone = Annotated[str | None, Body()]
Texts = Annotated[list[str], Body(max_length=QUERIES)]


class Decider:
    """Stores decisions, each once: a page that got no answer sends it again with the same token."""

    def __init__(self, work: Workspace) -> None:
        self._work, self._lock = work, threading.Lock()
        self._answers: dict[str, Json] = {}

    def decide(self, operation: Operation, seen: Seen | None, token: str) -> Json:
        def checked(state: State) -> Action | None:
            action = operation(state)
            if action and seen:
                seen.check(state, action)
            return action

        with self._lock:
            if not token or token not in self._answers:
                self._answers[token] = views.outcome(self._work.do(checked), self._work.state)
            return self._answers[token] | {"overview": views.overview(self._work.state)}


def add_deciding(app: FastAPI, work: Workspace) -> None:
    decider, new_ids = Decider(work), work.journal.new_cluster_ids

    def seen_by(seen: str = "", own: Annotated[list[int] | None, Query()] = None) -> Seen | None:
        return Seen(seen, set(own or [])) if seen else None

    LastSeen = Annotated[Seen | None, Depends(seen_by)]

    def deciding(seen: LastSeen, token: str = "") -> Callable[[Operation], Json]:
        return lambda operation: decider.decide(operation, seen, token)

    Decide = Annotated[Callable[[Operation], Json], Depends(deciding)]

    @app.post("/api/name")
    def name(decide: Decide, cluster: Id, intent: NameOrNone = None) -> Json:
        return decide(lambda state: labelling.name(state, {cluster: intent}))

    @app.post("/api/merge")
    def merge(decide: Decide, cluster: Id, into: Id) -> Json:
        return decide(lambda state: clusters.merge(state, [cluster], into))

    @app.post("/api/split")
    def split_in_two(decide: Decide, cluster: Id) -> Json:
        return decide(lambda state: split(state, cluster, 2, new_ids))

    @app.post("/api/move")
    def move(decide: Decide, queries: Texts, to: Annotated[int | str, Body()]) -> Json:
        return decide(lambda state: clusters.move(state, queries, to))

    @app.post("/api/coverage")
    def leave_out(
        decide: Decide, subjects: Annotated[list[int | str], Body()], out: Annotated[bool, Body()]
    ) -> Json:
        return decide(lambda state: intents.leave_out(state, subjects, out))

    @app.post("/api/kind")
    def set_kind(decide: Decide, kind: Name, cluster: Id, queries: Texts) -> Json:
        """Of the `queries`, or if there are none, of the cluster."""
        return decide(lambda state: labelling.set_kind(state, queries or cluster, kind))

    @app.post("/api/answer")
    def answer(decide: Decide, text: Name, intent: NameOrNone = None) -> Json:
        return decide(lambda state: labelling.answer(state, {text: intent}))

    @app.post("/api/intents/rename")
    def rename_intent(decide: Decide, intent: Name, to: Name) -> Json:
        return decide(lambda state: intents.rename_intent(state, intent, to))

    @app.post("/api/intents/describe")
    def describe_intent(decide: Decide, intent: Name, description: Name) -> Json:
        return decide(lambda state: intents.describe_intent(state, intent, description))

    @app.post("/api/intents/merge")
    def merge_intents(decide: Decide, intent: Name, into: Name) -> Json:
        return decide(lambda state: intents.merge_intents(state, [intent], into))

    @app.post("/api/intents/delete")
    def delete_intent(decide: Decide, intent: Name) -> Json:
        return decide(lambda state: intents.delete_intent(state, intent))

    @app.post("/api/intents/accept")
    def accept(decide: Decide, names: Annotated[list[str], Body(embed=True)]) -> Json:
        return decide(lambda state: proposals.accept(state, names))

    @app.post("/api/examples/remove")
    def remove_example(decide: Decide, text: Name) -> Json:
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
