"""A review by an LLM: it drafts intents, answers rounds of questions, merges and revises.

Its findings are laid over the state in memory. Nothing is stored here.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from math import ceil

import numpy as np
import polars as pl

from intentory.arrays import Ints
from intentory.errors import IntentoryError
from intentory.labels import NONE
from intentory.llm import selection
from intentory.llm.chat import Chat
from intentory.llm.prompts import (
    EXAMPLES,
    ROUND,
    Answer,
    Draft,
    Intent,
    Prompts,
    Request,
    as_sent,
    described_by,
    shortened,
)
from intentory.llm.replies import Spellings, check_sense
from intentory.progress import track
from intentory.review.conditions import IS_REQUEST
from intentory.review.proposals import Findings, propose
from intentory.review.questions import questions
from intentory.review.questions.labelling import Labelling, labelling_of
from intentory.text.redaction import redact
from intentory.workspace.state import State

ANSWERS, REQUESTS, TOKENS = 800, 25, 80_000  # the budget; more answers raise the other two
_DRAFT_CLUSTERS, _DRAFT_MESSAGES = 50, 150  # in one request
_LEAST_UNEXPECTED = 0.1  # of a round's answers, for another round to follow
_REVISIONS = 2  # rounds
_ANSWER_TOKENS, _INTENT_TOKENS = 12, 25  # expected of each, in a reply


class Reviewer:
    def __init__(self, state: State, chat: Chat, prompts: Prompts, answers: int) -> None:
        self._base, self._chat, self._prompts, self._budget = state, chat, prompts, answers
        self._scale = max(answers / ANSWERS, 1)
        self._start = labelling_of(state)
        self._texts = self._start.queries["text"]
        self._corpus = state.snapshot.corpus
        if not (undecided := self._start.where(selection.undecided(state))).any():
            raise IntentoryError("Every request has a decision already, so nothing was sent.")
        self._undecided = int(undecided.sum())
        order = state.clusters.sort("group", "x", "cluster")  # like clusters side by side
        self._groups = selection.draft_groups(self._start, undecided, order)
        self._existing = self._described_intents()
        self._spellings = Spellings(state.intents)
        self._proposed: dict[str, str] = {}  # the LLM's new intents, with their descriptions
        self._labels: dict[int, str | None] = {}  # by row of the pool; None is unsure

    def run(self) -> Findings:
        self._draft()
        for round in track(range(ceil(self._budget / ROUND)), "The LLM answers questions"):
            if not self._round(checked=not round):
                break
        if any(self._labels.values()):
            self._merge()
            self._revise()
        return self._findings

    def preview(self) -> tuple[list[str], int, int]:
        """The draft's requests and a round's, as far as they are known before any reply. Then
        about how many requests and tokens the whole review takes, if it does not stop early."""
        drafts = [request for request, _ in self._drafts()]
        rows = self._questions(self._base)[0]
        round = self._prompts.answer(self._intents(rows), self._masked(rows))
        answers = min(self._budget, self._undecided)
        drafted = min(sum(request.messages for request in drafts), self._budget // 2)
        rounds = max(ceil((answers - drafted) / ROUND), 1) + 1 + _REVISIONS
        intents = _INTENT_TOKENS * len(self._groups)
        each = round.tokens + _ANSWER_TOKENS * len(rows) + intents
        total = sum(request.tokens for request in drafts) + 2 * intents + rounds * each
        total = min(total, int(TOKENS * self._scale))
        return [*map(str, drafts), str(round)], len(drafts) + rounds, total

    def _draft(self) -> None:
        """The messages that it lists count as answers: up to half the budget, evenly by intent."""
        members: dict[str, list[int]] = {}
        for request, rows in self._drafts():
            drafted = self._chat.ask(request).intents
            said = [Answer(id=id, intent=each.name) for each in drafted for id in each.message_ids]
            labels = self._spellings.labels(said, len(rows))
            self._learn(drafted, labels)
            for row, label in zip(rows, labels, strict=True):
                if label:
                    members.setdefault(label, []).append(row)
        in_turn = zip_longest(*([(row, label) for row in rows] for label, rows in members.items()))
        self._labels.update([*filter(None, chain(*in_turn))][: self._budget // 2])

    def _drafts(self) -> Iterator[tuple[Request[Draft], list[int]]]:
        """Made one at a time, so that each lists the intents of the replies before it."""
        groups, messages = self._groups, sum(map(len, self._groups))
        parts = ceil(max(len(groups) / _DRAFT_CLUSTERS, messages / _DRAFT_MESSAGES))
        size = ceil(len(groups) / parts)
        for start in track(range(0, len(groups), size), "The LLM drafts intents"):
            part = groups[start : start + size]
            rows = np.concatenate(part).tolist()
            yield self._prompts.draft(self._intents(rows), map(self._masked, part)), rows

    def _round(self, checked: bool) -> bool:
        """Ask a round, with control messages if `checked`. True if another is worth asking."""
        rows, expected = self._questions(self._state)
        groups = selection.controls(self._start) if checked else []
        control = {int(row): number for number, group in enumerate(groups) for row in group}
        if not (asked := sorted({*rows, *control})):
            return False
        before = self._chat.tokens
        labels = self._ask(np.random.default_rng(0).permutation(asked).tolist())
        check_sense(self._chat.model, [labels[row] for row in control], [*control.values()])
        self._labels.update((row, labels[row]) for row in rows)
        pairs = zip(rows, expected, strict=True)
        unexpected = sum(labels[row] not in (None, suggested) for row, suggested in pairs)
        # Three requests: the next round, the merge and a revision.
        return unexpected > _LEAST_UNEXPECTED * len(rows) and self._affords(
            3, self._chat.tokens - before
        )

    def _questions(self, state: State) -> tuple[list[int], list[str]]:
        """The rows that a person would be asked about, and the answers to suggest."""
        if not (count := min(ROUND, self._budget - len(self._labels))):
            return [], []
        asked = questions(state, count, only=selection.undecided(state))
        asked = asked.join(self._texts.to_frame().with_row_index(), "text", maintain_order="left")
        return asked["index"].to_list(), asked["suggestion"].to_list()

    def _merge(self) -> None:
        """Only the LLM's own intents are merged away, and only in the pairs that it was shown."""
        labelling = labelling_of(self._state)
        pairs = [
            pair for pair in selection.close_pairs(labelling, self._proposed) if NONE not in pair
        ]
        described = self._existing | self._proposed
        intents = {
            name: {
                "description": described.get(name, ""),
                "examples": self._examples(labelling, name),
            }
            for name in sorted(set(chain(*pairs)))
        }
        request = self._prompts.merge(intents, pairs)
        if not pairs or not self._affords(1, request.tokens + _INTENT_TOKENS * len(pairs)):
            return
        merged: dict[str | None, str] = {}
        for merge in self._chat.ask(request).merges:
            pair = self._spellings.name(merge.intent), self._spellings.name(merge.into)
            if pair in pairs or pair[::-1] in pairs:
                ends = (merged.get(name, str(name)) for name in pair)
                old, new = sorted(ends, key=lambda name: name not in self._proposed)
                if old != new and old in self._proposed:
                    merged = {a: new if b == old else b for a, b in merged.items()} | {old: new}
                    del self._proposed[old]
        self._labels = {row: merged.get(label, label) for row, label in self._labels.items()}

    def _revise(self) -> None:
        """Ask again where an answer disagrees with those of similar messages."""
        rivals = labelling_of(self._state).disputed()
        rows = [row for row in rivals if row in self._labels][: _REVISIONS * ROUND]
        for start in track(range(0, len(rows), ROUND), "The LLM revises its answers"):
            part = rows[start : start + ROUND]
            both = [sorted([str(self._labels[row]), rivals[row]]) for row in part]
            request = self._prompts.answer(self._intents(part), self._masked(part), both)
            if self._affords(1, request.tokens + 2 * _ANSWER_TOKENS * len(part)):
                self._labels |= self._ask(part, both)

    def _ask(self, rows: list[int], both: Sequence[Sequence[str]] = ()) -> dict[int, str | None]:
        reply = self._chat.ask(self._prompts.answer(self._intents(rows), self._masked(rows), both))
        labels = self._spellings.labels(reply.answers, len(rows))
        self._learn(reply.new_intents, labels)
        return dict(zip(rows, labels, strict=True))

    def _learn(self, intents: Iterable[Intent], labels: Iterable[str | None]) -> None:
        """Note the LLM's new intents, also those that it uses without describing them."""
        described = [(self._spellings.name(each.name), each.description) for each in intents]
        for name, description in [*described, *((label, "") for label in labels)]:
            if (
                name
                and name != NONE
                and name not in self._existing
                and not self._proposed.get(name)
            ):
                self._proposed[name] = "".join(filter(str.isprintable, shortened(description)))

    def _affords(self, requests: int, tokens_each: int) -> bool:
        return (
            self._chat.requests + requests <= REQUESTS * self._scale
            and self._chat.tokens + requests * tokens_each <= TOKENS * self._scale
        )

    @property
    def _findings(self) -> Findings:
        ids = self._start.queries["id"]
        labels = {ids[row]: label for row, label in self._labels.items()}
        return Findings(self._chat.model, labels, self._proposed, self._base.catalogue.names)

    @property
    def _state(self) -> State:
        action = propose(self._base, self._findings)
        id = self._base.decisions.position + 1
        return self._base.after([replace(action, id=id)] if action else [])

    def _masked(self, rows: list[int] | Ints) -> list[str]:
        return as_sent(self._texts.gather(rows), self._corpus)

    def _examples(self, labelling: Labelling, intent: str) -> list[str]:
        rows = np.flatnonzero(labelling.where(IS_REQUEST & (pl.col("intent") == intent)))
        return self._masked(rows[:EXAMPLES])

    def _intents(self, rows: list[int]) -> dict[str, str]:
        """The likeliest for these rows first, since the list may be too long to send whole."""
        guesses = self._start.queries["guess"].gather(rows).drop_nulls()
        intents = self._proposed | self._existing
        return {name: intents[name] for name in guesses if name in intents} | intents

    def _described_intents(self) -> dict[str, str]:
        """An intent that has no description is described by examples."""
        state = self._base
        labelled = self._start.queries.filter(IS_REQUEST).select("text", label="intent")
        rows = pl.concat([state.known.select("text", "label"), labelled])
        examples = dict(rows.group_by("label").agg(pl.col("text").head(EXAMPLES)).rows())
        own, corpus = state.catalogue.descriptions, self._corpus
        return {
            name: redact(own[name], corpus=corpus)
            if name in own
            else described_by(examples.get(name, []), corpus)
            for name in state.intents
        }
