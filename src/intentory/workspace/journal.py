"""What the journal's actions come to in the end, whatever the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from intentory.labels import NONE, SEPARATOR, split_labels
from intentory.text.query_keys import query_keys
from intentory.workspace.decisions import DISCARD, SKIP, Action, Topic, latest, settled, standing


@dataclass(frozen=True, eq=False)
class Journal:
    actions: Sequence[Action]

    @property
    def position(self) -> int:
        """The id of the latest action."""
        return self.actions[-1].id if self.actions else 0

    @cached_property
    def settled(self) -> set[int]:
        return settled(self.actions)

    @cached_property
    def verdicts(self) -> dict[int, str]:
        return latest(self.actions, Topic.INTENT)

    @cached_property
    def left_out(self) -> set[int | str]:
        """The clusters and intents that coverage does not count."""
        return set(latest(self.actions, Topic.LEFT_OUT))

    @cached_property
    def answered(self) -> dict[str, str]:
        """By key, skips included, in the order of their first answers."""
        return latest(self.actions, Topic.ANSWER)

    @cached_property
    def answers(self) -> pl.DataFrame:
        """key and intent, in order; and the `text` of those that no log had."""
        texts = latest(self.actions, Topic.TEXT)
        rows = [(k, intent, texts.get(k)) for k, intent in self.answered.items() if intent != SKIP]
        return pl.DataFrame(rows, dict.fromkeys(["key", "intent", "text"], pl.String), orient="row")

    @cached_property
    def skipped(self) -> set[str]:
        return {key for key, intent in self.answered.items() if intent == SKIP}

    @cached_property
    def kinds(self) -> dict[int | str, str]:
        """People's corrections, by a cluster's id or a query's key."""
        return latest(self.actions, Topic.KIND)

    @cached_property
    def removed(self) -> set[str]:
        """The keys of the texts that a person took out of the examples."""
        return set(latest(self.actions, Topic.REMOVED))

    @cached_property
    def renamed(self) -> dict[str, str | None]:
        """The known intents that a person renamed, merged or deleted (None)."""
        renamed = latest(self.actions, Topic.RENAMED)
        return {old: None if new == DISCARD else new for old, new in renamed.items()}

    @cached_property
    def confirmed(self) -> pl.Series:
        """The keys of the queries that a person put somewhere one by one."""
        keys = (m.keys for a in standing(self.actions) if a.kind == "move" for m in a.moves)
        return pl.concat([pl.Series(dtype=pl.String), *keys])

    @property
    def pinned(self) -> pl.Series:
        """The keys that a person has said something about, one by one."""
        keys = [*self.answered, *(key for key in self.kinds if isinstance(key, str))]
        return pl.concat([self.confirmed, pl.Series(keys, dtype=pl.String)])

    def standing_examples(self, known: pl.DataFrame) -> pl.DataFrame:
        """Without the removed examples, and those of deleted intents."""
        deleted = [label for label in known["label"].unique() if not self._relabelled(label)]
        known = known.filter(~pl.col("label").is_in(deleted))
        if self.removed and len(known):
            return known.filter(~query_keys(known["text"]).is_in(list(self.removed)))
        return known

    def _relabelled(self, label: str | None) -> str | None:
        if not (intents := split_labels(label or NONE)) or self.renamed.keys().isdisjoint(intents):
            return label
        names = (self.renamed.get(intent, intent) for intent in intents)
        return SEPARATOR.join(dict.fromkeys(filter(None, names))) or None
