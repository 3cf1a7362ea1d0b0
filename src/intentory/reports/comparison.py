"""What changes between two systems' answers to one log, in figures and in words."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

import polars as pl

from intentory.errors import IntentoryError
from intentory.evaluation.answers import canonical
from intentory.evaluation.judging import CHANGED, DRAWABLE, SAMPLE, Judgement, in_sample_order
from intentory.evaluation.outcomes import LABEL, NEW, OLD, Outcomes, right
from intentory.evaluation.thresholds import by_threshold, threshold_chart
from intentory.formats.tables.columns import plain
from intentory.formats.writing import write_table
from intentory.labels import NONE, SEPARATOR, intents_in, join_labels, split_labels
from intentory.progress import counted, log
from intentory.reports.templating import template
from intentory.reports.wording import percent
from intentory.storage import write_text
from intentory.text.key import query_key
from intentory.text.redaction import Corpus, is_harmless, redact

PERSON = "a person"
_EXAMPLES, _CANDIDATES, _KINDS_OF_CHANGE = 3, 50, 20
_CHANGES = pl.Schema(
    {"old": str, "new": str, "traffic": int}
    | {"examples": list[str], "marks": list[str], "share": float}
)
_VERDICTS = {"better": "is better", "worse": "is worse", "unclear": "is not clearly different"}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    # key, text, count, old, new, the new model's guesses and chances, and `trained`: whether
    # either model was given the right label of a changed row
    answers: pl.DataFrame
    old_intents: set[str]
    intents: set[str]  # of the new model
    threshold: float  # of the new model
    names: dict[str, str]  # of old, new and log
    seed: int = 0
    judgement: Judgement | None = None
    corpus: Corpus | None = None  # of the log, if it is at hand

    def __repr__(self) -> str:
        return f"<Comparison: {' '.join(self.sentences())}>"

    @property
    def traffic(self) -> int:
        return round(self.answers["count"].sum())

    @property
    def fallback_before(self) -> float:
        return self._share(OLD == NONE)

    @property
    def fallback_after(self) -> float:
        return self._share(NEW == NONE)

    @property
    def changed(self) -> float:
        """The share of the traffic that gets another answer."""
        return self._share(CHANGED)

    @property
    def gain(self) -> float | None:
        """The change in accuracy on the whole log, once a sample is judged."""
        return None if self.judgement is None else self.judgement.gain.value

    @property
    def gain_interval(self) -> tuple[float, float] | None:
        return None if self.judgement is None else self.judgement.gain[1:]

    @property
    def lost(self) -> float | None:
        """The share of the traffic that the old model gave its right intent, and the new not."""
        return None if self.judgement is None else self.judgement.lost.value

    @property
    def verdict(self) -> str | None:
        return None if self.judgement is None else self.judgement.shift.verdict

    def shows(self, requirement: str) -> bool:
        """Whether the judged sample shows that the new model is `better`, or `not-worse`."""
        if requirement not in ("better", "not-worse"):
            raise IntentoryError(f"Require `better` or `not-worse`, not {requirement!r}.")
        if self.judgement is None:
            return requirement == "not-worse" and not self.changed
        shift = self.judgement.shift
        return shift.verdict == "better" if requirement == "better" else shift.not_worse

    @cached_property
    def new_intents(self) -> pl.DataFrame:
        """intent, traffic, share, and `taken_from`: the old answers, each with its traffic."""
        rows = self.answers.with_columns(intent=NEW.str.split(SEPARATOR)).explode("intent")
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
        """old, new, traffic, share and redacted examples, of the largest kinds of change.
        `marks` says of each example whether it is `fixed`, `broken`, `both wrong` or not judged."""
        rows = self._rows.filter(CHANGED)
        kinds = (
            rows.sort(LABEL.is_not_null(), "count", "key", descending=[True, True, False])
            .group_by("old", "new")
            .agg(pl.sum("count"), pl.col("text", "label").head(_CANDIDATES))
            .sort("count", "old", "new", descending=[True, False, False])
            .head(_KINDS_OF_CHANGE)
        )
        table = []
        for old, new, count, texts, labels in kinds.rows():
            # A text may be a reply to the bot, such as a name, unless a judge gave it an intent.
            safe = (
                (text, label)
                for text, label in zip(texts, labels, strict=True)
                if label not in (None, NONE) or is_harmless(text, self._corpus)
            )
            shown, mark = list(islice(safe, _EXAMPLES)), {new: "fixed", old: "broken", None: None}
            examples = [self._redact(text) for text, _ in shown]
            marks = [mark.get(label, "both wrong") for _, label in shown]
            table.append((old, new, round(count), examples, marks, count / max(self.traffic, 1)))
        return pl.DataFrame(table, _CHANGES, orient="row")

    @cached_property
    def lost_answers(self) -> pl.DataFrame:
        """By intent, the judged `rows` that were right and no longer are, the `share` of traffic
        that they stand for, and as `answers` their redacted text and new answer."""
        rows = self._rows.filter(CHANGED, right(OLD) == 1)
        share = pl.sum("weight") / max(self.traffic, 1)
        return (
            rows.with_columns(text=pl.Series(map(self._redact, rows["text"]), dtype=pl.String))
            .group_by(intent=OLD)
            .agg(rows=pl.len(), share=share, answers=pl.struct("text", "new"))
            .sort(pl.col("share").round(9), "intent", descending=[True, False])
        )

    @cached_property
    def by_threshold(self) -> pl.DataFrame:
        """threshold, right, wrong and unanswered: what to expect of the new model."""
        return by_threshold(self._rows, self.threshold)

    @property
    def sample(self) -> pl.DataFrame:
        """text, old, new and intent, which is blank until judged. Texts are as written."""
        return self._rows.filter(DRAWABLE).head(SAMPLE).select("text", "old", "new", intent=LABEL)

    def renamed(self, old: Mapping[str, str], new: Mapping[str, str]) -> Self:
        """Before judging: with other names for some intents of the old and the new model."""

        def relabelled(column: str, names: Mapping[str, str]) -> pl.Expr:
            labels = self.answers[column].unique()
            parts = ([names.get(name, name) for name in split_labels(label)] for label in labels)
            return pl.col(column).replace(labels, [canonical(SEPARATOR.join(p)) for p in parts])

        guesses = pl.col("guesses").list.eval(pl.element().replace(new))
        answers = self.answers.with_columns(relabelled("old", old), relabelled("new", new), guesses)
        old_intents = {old.get(name, name) for name in self.old_intents}
        intents = {new.get(name, name) for name in self.intents}
        return replace(self, answers=answers, old_intents=old_intents, intents=intents)

    def judged(self, intents: Mapping[str, str], judge: str = PERSON) -> Self:
        """With the gain, from the true intent of the sample's first texts, or of any more."""
        known = self.old_intents | self.intents
        spellings = {plain(name): name for name in sorted(known)}

        def spelled(label: str) -> str:
            names = (n if n in known else spellings.get(plain(n), n) for n in split_labels(label))
            return join_labels(tuple(sorted(names)))

        truths = {query_key(text): spelled(label) for text, label in intents.items()}
        if not truths and self.changed:
            raise IntentoryError("No row of the sample is judged. Fill in its column `intent`.")
        if others := sorted(intents_in(truths.values()) - known):
            log.warning(
                f"Neither model has {', '.join(map(repr, others[:10]))}, "
                "so both are wrong on those rows. Check the spelling."
            )
        if missing := len(truths.keys() - set(self.answers["key"])):
            raise IntentoryError(
                f"The log lacks {missing:,} of the {len(truths):,} judged texts. Give the log that "
                "the sample was drawn from."
            )
        truth = pl.col("key").replace_strict(truths, default=None, return_dtype=pl.String)
        rows = self._rows.with_columns(label=truth if truths else LABEL)
        judgement = Judgement.of(rows, judge)
        if self.changed and not judgement.counts["judged"]:
            raise IntentoryError(
                "The judged texts get one answer from both models. Give the two that the sample "
                "was drawn for, or draw a new one with -o."
            )
        return replace(self, judgement=judgement)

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
        if not self.changed:
            return said
        if self.judgement is None:
            return [*said, "Whether those answers are right is not known until some are judged."]
        shift, lost = self.judgement.shift, self.judgement.lost
        verdict = _VERDICTS.get(shift.verdict) or f"gives {shift.trade}"
        at_most = f" (at most {percent(lost.high)})" if lost.high > lost.value else ""
        return [
            f"The new model {verdict}, as judged by {self.judgement.judge}.",
            str(shift),
            f"{percent(lost.value)} of the traffic{at_most} had its right intent and has lost it.",
            *said,
        ]

    def method(self) -> str | None:
        """What the verdict rests on."""
        if (judgement := self.judgement) is None or not self.changed:
            return None
        judged, fixed, broken = judgement.counts.values()
        said = (
            f"Of {counted(judged, 'changed answer')} that {judgement.judge} judged, {fixed:,} "
            f"became right and {broken:,} became wrong. Counting silence as right for a message "
            f"out of scope, accuracy changes by {judgement.gain}."
        )
        if trained := self._share(CHANGED & pl.col("trained") & LABEL.is_null()):
            said += (
                f" Changes on texts that a model was trained on ({percent(trained)} of the "
                "traffic) were not judged, and are taken to be like the others."
            )
        if judgement.unknown:
            said += (
                f" No judged row stands for {percent(judgement.unknown)} of the traffic, so the "
                "intervals allow for the best and the worst there."
            )
        return said

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it. Texts are redacted."""
        judged: dict[str, Any] = dict.fromkeys(["judge", "before", "after", "right", "wrong"])
        judged |= {"judged": 0, "fixed": 0, "broken": 0}
        if judgement := self.judgement:
            judged = {"judge": judgement.judge, **judgement.shift.to_dict(), **judgement.counts}
        figures = ["traffic", "fallback_before", "fallback_after", "changed", "threshold"]
        figures += ["verdict", "gain", "gain_interval", "lost"]
        tables = ["lost_answers", "new_intents", "changes", "by_threshold"]
        return {
            **{name: getattr(self, name) for name in figures},
            **judged,
            **{name: getattr(self, name).to_dicts() for name in tables},
        }

    def write_sample(self, target: str | os.PathLike[str]) -> None:
        write_table(self.sample, target)

    def write_report(self, target: str | os.PathLike[str]) -> None:
        """One HTML file that works offline. Texts are redacted."""
        write_text(Path(target), self.render_report())

    def render_report(self) -> str:
        old = None
        if self.judgement:  # the curve covers unjudged rows too, so the old level follows from it
            shift = self.judgement.shift
            _, rights, wrongs, _ = self.by_threshold.filter(threshold=self.threshold).row(0)
            rights, wrongs = max(rights - shift.right.value, 0), max(wrongs - shift.wrong.value, 0)
            old = Outcomes(rights, wrongs, self.fallback_before, 0)
        chart = threshold_chart(self.by_threshold, self.threshold, old)
        return template("comparison.html").render(result=self, chart=chart, today=date.today())

    @cached_property
    def _rows(self) -> pl.DataFrame:
        """`answers` in the sample's order, with each judged row's `label` and `weight`."""
        if self.judgement:
            return self.judgement.rows
        rows = in_sample_order(self.answers, self.seed)
        return rows.with_columns(label=pl.lit(None, pl.String), weight=0.0)

    @cached_property
    def _corpus(self) -> Corpus:
        return self.corpus or Corpus.of(self.answers["text"], self.old_intents | self.intents)

    def _redact(self, text: str) -> str:
        return redact(text, corpus=self._corpus)

    def _share(self, rows: pl.Expr) -> float:
        return float(self._rows.filter(rows)["count"].sum()) / max(self.traffic, 1)
