"""What changes between two systems' answers to one log, in figures and in words."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

import polars as pl

from intentory.errors import IntentoryError
from intentory.evaluation.judging import Gain, gain_of, with_design
from intentory.formats.tables.columns import plain
from intentory.formats.writing import write_table
from intentory.labels import NONE, SEPARATOR, intents_in, join_labels, split_labels
from intentory.progress import counted, log
from intentory.reports.wording import percent
from intentory.storage import write_text
from intentory.text.key import query_key
from intentory.text.redaction import is_harmless

CHANGED = pl.col("old") != pl.col("new")
_EXAMPLES, _KINDS_OF_CHANGE = 3, 20


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    # key, text, count, old, new, and `trained`: whether either model learnt from a changed row
    answers: pl.DataFrame
    old_intents: set[str]
    intents: set[str]  # of the new model
    names: dict[str, str] = field(default_factory=dict)  # of old, new and log
    seed: int = 0
    judgement: Gain | None = None

    def __repr__(self) -> str:
        return f"<Comparison: {' '.join(self.sentences())}>"

    @property
    def traffic(self) -> int:
        return round(self.answers["count"].sum())

    @property
    def fallback_before(self) -> float:
        return self._share(pl.col("old") == NONE)

    @property
    def fallback_after(self) -> float:
        return self._share(pl.col("new") == NONE)

    @property
    def changed(self) -> float:
        """The share of the traffic that gets another answer."""
        return self._share(CHANGED)

    @property
    def gain(self) -> float | None:
        """The change in accuracy on the whole log, once a sample is judged."""
        return None if self.judgement is None else self.judgement.estimate

    @property
    def gain_interval(self) -> tuple[float, float] | None:
        return None if self.judgement is None else (self.judgement.low, self.judgement.high)

    @cached_property
    def new_intents(self) -> pl.DataFrame:
        """intent, traffic, share, and `taken_from`: the old answers, each with its traffic."""
        rows = self.answers.with_columns(intent=pl.col("new").str.split(SEPARATOR)).explode(
            "intent"
        )
        rows = rows.filter(~pl.col("intent").is_in([*self.old_intents, NONE]))
        sources = rows.group_by("intent", "old").agg(traffic=pl.sum("count").round().cast(pl.Int64))
        return (
            sources.sort("traffic", "old", descending=[True, False])
            .group_by("intent")
            .agg(pl.sum("traffic"), taken_from=pl.struct("old", "traffic"))
            .with_columns(share=pl.col("traffic") / max(self.traffic, 1))
            .sort("traffic", "intent", descending=[True, False])
        )

    @cached_property
    def changes(self) -> pl.DataFrame:
        """old, new, traffic, share and harmless examples, of the largest kinds of change."""
        rows = self.answers.filter(CHANGED).sort("count", "key", descending=[True, False])
        kinds = (
            rows.group_by("old", "new")
            .agg(traffic=pl.sum("count").round().cast(pl.Int64), examples=pl.col("text").head(50))
            .sort("traffic", "old", "new", descending=[True, False, False])
            .head(_KINDS_OF_CHANGE)
        )
        # A log's answers to the bot are not told apart here, so only what is harmless is shown.
        candidates = kinds["examples"].to_list()
        examples = [list(islice(filter(is_harmless, texts), _EXAMPLES)) for texts in candidates]
        return kinds.with_columns(
            share=pl.col("traffic") / max(self.traffic, 1),
            examples=pl.Series(examples, dtype=pl.List(pl.String)),
        )

    @property
    def sample(self) -> pl.DataFrame:
        """text, old, new and a blank intent, to be judged. Texts are as written."""
        drawn = self._design.filter("drawn")
        return drawn.select("text", "old", "new", intent=pl.lit(None, pl.String))

    def judged(self, intents: Mapping[str, str]) -> Self:
        """With the gain, from the true intent of some or all of the sample's texts."""
        known = self.old_intents | self.intents
        spellings = {plain(name): name for name in sorted(known)}

        def spelled(label: str) -> str:
            names = (n if n in known else spellings.get(plain(n), n) for n in split_labels(label))
            return join_labels(tuple(sorted(names)))

        truths = {query_key(text): spelled(label) for text, label in intents.items()}
        if others := sorted(intents_in(truths.values()) - known):
            log.warning(
                f"Neither model has {', '.join(map(repr, others[:10]))}, "
                "so both are wrong on those rows. Check the spelling."
            )
        truth = pl.col("key").replace_strict(truths, default=None, return_dtype=pl.String)
        design = self._design.with_columns(intent=pl.when(~pl.col("trained")).then(truth))
        if design.is_empty():
            return replace(self, judgement=Gain(0, 0, 0, 0, 0, 0))
        if not truths:
            raise IntentoryError("No row of the sample is judged. Fill in its column `intent`.")
        if missing := len(truths.keys() - set(self.answers["key"])):
            raise IntentoryError(
                f"The log lacks {missing:,} of the {len(truths):,} judged texts. Give the log that "
                "the sample was drawn from."
            )
        if 2 * design["intent"].count() < len(truths):
            raise IntentoryError(
                "Most of the judged texts get one answer from both, or were trained on. Give the "
                "two that the sample was drawn for, or draw a new one with -o."
            )
        return replace(self, judgement=gain_of(design, self.traffic))

    def sentences(self) -> list[str]:
        """The answer, for someone who reads nothing else."""
        before, after = percent(self.fallback_before), percent(self.fallback_after)
        said = [
            f"Messages with no answer: {before} before, {after} now.",
            f"{percent(self.changed)} of the traffic gets another answer.",
        ]
        if len(new := self.new_intents):
            share = percent(float(new["share"].sum()))
            said.append(f"{counted(len(new), 'new intent takes', 'new intents take')} {share}.")
        if (gain := self.judgement) is None:
            unknown = "Whether those answers are better is not known until some are judged."
            return [*said, unknown] if self.changed else said
        verdict = (
            "better" if gain.low > 0 else "worse" if gain.high < 0 else "not clearly different"
        )
        interval = f"95% interval {100 * gain.low:+.1f} to {100 * gain.high:+.1f}"
        how = interval if gain.low < gain.high else "every change was judged"
        change = f"accuracy changes by {100 * gain.estimate:+.1f} points ({how})"
        return [f"The new model is {verdict}: {change}.", *said]

    def method(self) -> str | None:
        """What the gain rests on."""
        if (gain := self.judgement) is None:
            return None
        said = (
            f"Of {counted(gain.judged, 'changed answer')} that a person judged, {gain.fixed:,} "
            f"became right and {gain.broken:,} became wrong."
        )
        if trained := self._share(CHANGED & pl.col("trained")):
            said += (
                f" Changes on texts that a model was trained on ({percent(trained)} of the "
                "traffic) were not judged, and are taken to be like the others."
            )
        return said

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it. Texts are redacted."""
        return {
            "traffic": self.traffic,
            "fallback_before": self.fallback_before,
            "fallback_after": self.fallback_after,
            "changed": self.changed,
            "gain": self.gain,
            "gain_interval": self.gain_interval,
            **{name: getattr(self.judgement, name, 0) for name in ("judged", "fixed", "broken")},
            "new_intents": self.new_intents.to_dicts(),
            "changes": self.changes.to_dicts(),
        }

    def write_sample(self, target: str | os.PathLike[str]) -> None:
        write_table(self.sample, target)

    def write_report(self, target: str | os.PathLike[str]) -> None:
        """One HTML file that works offline. Texts are redacted."""
        write_text(Path(target), self.render_report())

    def render_report(self) -> str:
        from intentory.reports.templating import template  # Jinja is slow to import

        return template("comparison.html").render(result=self, today=date.today())

    @cached_property
    def _design(self) -> pl.DataFrame:
        return with_design(self.answers.filter(CHANGED), self.seed)

    def _share(self, rows: pl.Expr) -> float:
        return float(self.answers.filter(rows)["count"].sum()) / max(self.traffic, 1)
