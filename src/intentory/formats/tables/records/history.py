"""Calls to a model, each of which repeats the conversation so far, as turns that count once."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from intentory.formats.tables.records.paths import Record, text_of, words_of

USERS, AGENTS = ("user", "human"), ("assistant", "ai", "model", "gpt", "bot")


@dataclass(frozen=True, slots=True)
class Call:
    number: int  # of its record
    fields: Record  # with any `timestamp`, `conversation` and `trace`
    outcome: Record  # the fields that are only about its last text
    texts: list[str]  # the user's
    prompts: list[str | None]  # what the model said before each
    follows_tool: bool  # it returns a tool's result, so an earlier call had its last text too

    @classmethod
    def of(cls, number: int, fields: Record, outcome: Record, messages: list[Any]) -> "Call":
        """From the messages that were sent. Instructions and tools' results are not kept."""
        texts, prompts = list[str](), list[str | None]()
        prompt, follows_tool = None, False
        for role, text in messages_in(messages):
            if role in USERS and text and text.strip():
                texts.append(sys.intern(text.strip()))
                prompts.append(prompt)
                prompt, follows_tool = None, False
            elif role in AGENTS and text:
                prompt = sys.intern(text[-1000:])
            elif role not in ("system", "developer"):
                follows_tool = True
        return cls(number, fields, outcome, texts, prompts, follows_tool)


def messages_in(turns: list[Any]) -> Iterator[tuple[str, str | None]]:
    """The role and the text of each message sent to a model."""
    for turn in (each for each in turns if isinstance(each, dict)):
        text = words_of(turn["content"]) if "content" in turn else text_of(turn)
        yield str(turn.get("role") or turn.get("type")).lower(), text


def each_turn_once(calls: Iterable[Call]) -> Iterator[tuple[int, Record]]:
    """Each call gives its last user turn, and any earlier ones that no other call has given."""
    # By session and text: the conversations whose latest turn is that text.
    ends: dict[tuple[str, str], list[str | int]] = defaultdict(list)
    traces: dict[str, list[str]] = defaultdict(list)  # the texts counted in each
    ordered = sorted(
        (call for call in calls if call.texts),
        key=lambda c: (str(c.fields.get("timestamp") or ""), len(c.texts), c.follows_tool),
    )
    for index, call in enumerate(ordered):
        texts, fields = call.texts, dict(call.fields)
        session, trace = (str(fields.pop(key, None) or "") for key in ("conversation", "trace"))
        counted = traces[trace] if trace else []
        # An app may put the request into a template of its own.
        is_template = counted and len(texts) == 1 and counted[0] in texts[0]
        if is_template or counted.count(texts[-1]) >= texts.count(texts[-1]):
            continue
        start = len(texts) - (not call.follows_tool or bool(trace))
        while start and not ends[session, texts[start - 1]]:
            start -= 1
        conversation = session or (ends["", texts[start - 1]].pop() if start else index + 1)
        for text in texts[start:] if session else texts[-1:]:
            ends[session, text].append(conversation)
        counted += texts[start:] if counted else texts[::-1]
        row = {"conversation": conversation}
        for at in range(start, len(texts)):
            if call.prompts[at]:
                yield call.number, row | {"role": "agent", "text": call.prompts[at]}
            outcome = call.outcome if at == len(texts) - 1 else {}
            yield call.number, outcome | fields | row | {"role": "user", "text": texts[at]}
