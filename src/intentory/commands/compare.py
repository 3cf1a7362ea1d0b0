"""The verb `compare`: what two models, or a live bot and a model, make of one log."""

import os
from collections.abc import Mapping
from itertools import compress
from pathlib import Path

import polars as pl

from intentory.classifier.model import Model, load
from intentory.commands.workspace import Workspace
from intentory.encoder import OnnxEncoder
from intentory.encoder.remembering import Remembering
from intentory.errors import IntentoryError
from intentory.evaluation.answers import canonical
from intentory.evaluation.judging import CHANGED
from intentory.evaluation.thresholds import likeliest
from intentory.formats.logs import read_log
from intentory.formats.options import ReadOptions
from intentory.formats.predictions import read_predictions
from intentory.formats.sources import Source, Sources, each_source, source_name
from intentory.labels import DISCARD, SKIP, intents_in
from intentory.llm.chat import Chat
from intentory.llm.judge import judge as judge_sample
from intentory.progress import log as notes
from intentory.progress import track
from intentory.reports.comparison import PERSON, Comparison
from intentory.review.table import read_decisions
from intentory.storage import is_store
from intentory.text.key import query_key
from intentory.text.query_keys import query_keys
from intentory.workspace.vectors import TrainingCache

_STEP = 10_000  # texts answered at a time


def compare(
    old: "Model | Source",
    new: Model | str | os.PathLike[str],
    log: "Sources | Workspace",
    *,
    judged: "Source | Mapping[str, str] | None" = None,
    judge: str = PERSON,
    llm: str | None = None,
    llm_model: str | None = None,
    threshold: float | None = None,
    seed: int = 0,
    options: ReadOptions | None = None,
) -> Comparison:
    """Compare answers on an unlabelled log, or on a workspace's traffic.

    `old` is a model, or a table of a live bot's answers. `judged` is the result's `sample` with
    its intents filled in, or a dict of text and intent; it gives the verdict, and `judge` says
    whose labels those are. Or `llm_model` judges the sample, masked, at the address `llm`.
    `threshold` replaces the new model's own.
    """
    options = options or ReadOptions()
    if llm is not None and judged is not None:
        raise IntentoryError("Give --judged or --llm, not both: a sample has one judge.")
    chat = None if llm is None and llm_model is None else Chat(llm or "", llm_model)
    (old_name, new_name), (log_name,) = short_names(old, new), short_names(log)
    names = {"old": old_name or "the old model", "new": new_name or "the new model"}
    names["log"] = log_name or "the log"
    truths = None if judged is None else _truths(judged, options.beside_log())
    new = new if isinstance(new, Model) else load(new)
    threshold = new.threshold if threshold is None else threshold
    old = load(old) if is_store(old) else old
    log = Workspace(log) if is_store(log) else log
    run = log.snapshot.folder if isinstance(log, Workspace) else None
    rows = _queries(log, options)
    if chat and not run and rows["reply"].any():
        raise IntentoryError(
            "This log has conversations, and users' replies to the bot are never sent to an LLM. "
            "Give its workspace as LOG: `discover` tells replies from requests."
        )
    if isinstance(old, Model):
        rows, old_intents = _with_answers(rows, threshold, run, old=old, new=new), set(old.intents)
    else:
        is_the_log = isinstance(old, str | os.PathLike) and _path(old) == _path(log)
        rows, old_intents = _with_live_answers(rows, old, options.beside_log(main=is_the_log))
        rows = _with_answers(rows, threshold, run, new=new)
    changed = rows.filter(CHANGED)["text"].to_list()
    trained = [
        text
        for model in (old, new)
        if isinstance(model, Model) and changed
        for text in compress(changed, model.examples.contains(changed, checked=True))
    ]
    rows = rows.with_columns(trained=pl.col("text").is_in(trained))
    result = Comparison(rows, old_intents, set(new.intents), threshold, names, seed)
    if chat:
        models = [model for model in (old, new) if isinstance(model, Model)]
        truths, judge = judge_sample(chat, result, models) or None, f"the LLM {chat.model}"
    return result if truths is None else result.judged(truths, judge)


def _queries(log: "Sources | Workspace", options: ReadOptions) -> pl.DataFrame:
    """key, text, count, and whether it may be a `reply` to the bot."""
    if isinstance(log, Workspace):
        return log.queries.select("key", "text", "count", reply=pl.col("kind").eq_missing("answer"))
    rows = [read_log(source, options).kept for source in each_source(log)]
    if not rows:
        raise IntentoryError("Give a log to compare on.")
    reply = pl.any_horizontal(pl.col("conversation", "prompt").is_not_null())
    sums = pl.sum("count"), pl.col("reply").any()
    alike = pl.concat(rows).with_columns(reply=reply).group_by("text", maintain_order=True)
    texts = alike.agg(*sums).collect(engine="streaming")
    if not texts["count"].sum():
        raise IntentoryError("The log has no queries to compare on.")
    return _keyed(texts).group_by("key", maintain_order=True).agg(pl.first("text"), *sums)


def _with_answers(
    rows: pl.DataFrame, threshold: float, run: Path | None, **models: Model
) -> pl.DataFrame:
    """A column of answers for each model. Those with the same encoder encode a text once, and
    not at all if the workspace's `run` or its training has done so."""
    found: dict[str, list[str]] = {name: [] for name in models}
    guesses = []
    for at in track(range(0, len(rows), _STEP), "Predicting"):
        texts, shared = rows["text"][at : at + _STEP].to_list(), dict[object, Remembering]()
        for name, model in models.items():
            if (encoder := model.encoder) is not None:
                identity = encoder.identity if isinstance(encoder, OnnxEncoder) else id(encoder)
                if identity not in shared:
                    shared[identity] = Remembering(encoder)
                    if run:
                        shared[identity].encoder = TrainingCache(encoder, run)
                model = model.using(shared[identity])
            answers = model.answers(texts, threshold=threshold if name == "new" else None)
            found[name] += answers.intent
            if name == "new":
                guesses.append(likeliest(answers, model.multi_label))
    rows = rows.hstack(pl.concat(guesses))
    return rows.with_columns(_canonical(pl.Series(name, found[name], pl.String)) for name in found)


def _with_live_answers(
    rows: pl.DataFrame, table: Source, options: ReadOptions
) -> tuple[pl.DataFrame, set[str]]:
    """A text that the bot answered in several ways has its traffic divided among them."""
    given = _keyed(read_predictions(table, options))
    given = given.group_by("key", old=_canonical(given["intent"])).agg(pl.sum("count"))
    given = given.select(
        "key", "old", share=(pl.col("count") / pl.sum("count").over("key")).fill_nan(0)
    )
    answered = rows.join(given, on="key").with_columns(pl.col("count") * pl.col("share"))
    if answered.is_empty():
        raise IntentoryError(f"{source_name(table)} has answers to none of the log's texts.")
    if missing := int(rows["count"].sum()) - round(answered["count"].sum()):
        notes.warning(
            f"The old answers lack {missing:,} of the log's {rows['count'].sum():,} messages. The "
            "comparison leaves those out."
        )
    return answered.drop("share").sort("key", "old"), intents_in(given["old"])


def _truths(judged: "Source | Mapping[str, str]", options: ReadOptions) -> Mapping[str, str]:
    if isinstance(judged, Mapping):
        return {text: intent for text, intent in judged.items() if intent}
    table = read_decisions(judged, options)
    if not table.of_texts:
        raise IntentoryError(f"{table.name} is no judged sample. `compare -o FILE` draws one.")
    truths: dict[str, str] = {}
    for row in (row for row in table.rows if row.intent not in ("", SKIP, DISCARD)):
        if (first := truths.setdefault(query_key(row.subject), row.intent)) != row.intent:
            raise IntentoryError(
                f"{table.name}, line {row.line}: {row.intent!r} here and {first!r} above."
            )
    return truths


def _keyed(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(key=query_keys(rows["text"]))


def _canonical(labels: pl.Series) -> pl.Series:
    return labels.replace({label: canonical(label) for label in labels.unique()})


def _path(given: object) -> Path | None:
    if isinstance(given, list | tuple) and len(given) == 1 and isinstance(given[0], Path):
        given = given[0]
    path = given.path if isinstance(given, Workspace) else given
    return Path(path).resolve() if isinstance(path, str | os.PathLike) else None


def short_names(*given: object) -> list[str]:
    """Names without folders, since a report is passed on, unless only folders tell them apart.
    What is no path has an empty name."""
    paths = list(map(_path, given))
    found = [path for path in paths if path]
    if len(set(found)) > 1 and len({(path.drive, path.name) for path in found}) == 1:
        return [path.relative_to(os.path.commonpath(found)).as_posix() for path in found]
    return [path.name if path else "" for path in paths]
