"""An LLM judges the sample of `compare`, without being told what either model answered."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from intentory.classifier.model import Model
from intentory.errors import IntentoryError
from intentory.labels import NONE, SEPARATOR
from intentory.llm.chat import Chat
from intentory.llm.prompts import ROUND, Prompts, as_sent, described_by
from intentory.llm.replies import Spellings, check_sense
from intentory.llm.selection import CONTROL_GROUPS, CONTROL_SIZE
from intentory.progress import log, track
from intentory.reports.comparison import Comparison
from intentory.text.redaction import Corpus


def judge(chat: Chat, result: Comparison, models: Sequence[Model]) -> dict[str, str]:
    """The intents of the sample's texts, except replies to the bot and where the LLM is unsure."""
    rows = result.answers.filter(~pl.col("reply"))
    if pl.concat([rows["old"], rows["new"]]).str.contains(SEPARATOR, literal=True).any():
        raise IntentoryError(
            "An LLM gives each message one intent, and these models give several. Draw a sample "
            "for a person with -o."
        )
    sample = result.sample.filter(pl.col("text").is_in(rows["text"].implode()))
    if sample.is_empty():
        return {}
    names = result.old_intents | result.intents
    corpus = Corpus.of(result.answers["text"], names)
    examples: dict[str, list[str]] = {name: [] for name in sorted(names)}
    for model in models:
        for text, label in zip(model.examples.texts, model.examples.labels, strict=True):
            examples.get(label, []).append(text)
    # The sample's intents come first, since the list may be too long to send whole.
    order = [*sorted({*sample["old"], *sample["new"]} & names), *examples]
    intents = {name: described_by(examples[name], corpus) for name in dict.fromkeys(order)}

    control = _controls(rows)
    texts = list(dict.fromkeys([*sample["text"], *control]))
    texts = [texts[n] for n in np.random.default_rng(0).permutation(len(texts))]
    log.info(f"Sending {len(texts):,} masked messages to {chat.model} at {chat.host}.")
    spellings, labels = Spellings(names), dict[str, str | None]()
    for start in track(range(0, len(texts), ROUND), "The LLM judges"):
        part = texts[start : start + ROUND]
        reply = chat.ask(Prompts().answer(intents, as_sent(part, corpus)))
        labels.update(zip(part, spellings.labels(reply.answers, len(part)), strict=True))
    check_sense(chat.model, [labels[text] for text in control], [*control.values()])
    # For an intent that neither model has, the right answer is none.
    judged = {text: said for text in sample["text"] if (said := labels[text])}
    if not judged:
        raise IntentoryError(f"{chat.model} was unsure of every row. Draw a sample with -o.")
    return {text: label if label in names else NONE for text, label in judged.items()}


def _controls(rows: pl.DataFrame) -> dict[str, str]:
    """A few texts of each of the new model's commonest intents, preferably where the old agrees."""
    rows = rows.filter(pl.col("new") != NONE).with_columns(size=pl.len().over("new"))
    rows = rows.sort(pl.col("old") != pl.col("new"), -pl.col("count"), "key")
    groups = rows.group_by("new", "size").agg(pl.col("text").head(CONTROL_SIZE))
    groups = groups.sort("size", "new", descending=[True, False]).head(CONTROL_GROUPS)
    return {text: intent for intent, _, texts in groups.rows() for text in texts}
