"""Examples as a bot's training data: what to include, what the tool cannot hold, and the file."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from intentory.errors import IntentoryError
from intentory.formats.bots import dialogflow, dialogflow_cx, lex
from intentory.formats.bots.bot import Bot, Example, as_written_by
from intentory.formats.bots.dialogflow_cx import dump_dialogflow_table, why_not_dialogflow_table
from intentory.formats.bots.fasttext import dump_fasttext, why_not_fasttext
from intentory.formats.bots.package import Package, open_package
from intentory.formats.bots.rasa import domain_lines, dump_rasa, why_not_rasa
from intentory.formats.bots.rasa_project import YAML
from intentory.formats.bots.reading import read_bot, tool_of
from intentory.formats.examples import read_examples
from intentory.formats.files import LAYOUT_OF, suffix_of
from intentory.formats.markup import spans_of
from intentory.formats.options import ReadOptions
from intentory.formats.sources import source_name
from intentory.formats.writing import write_bytes
from intentory.labels import NONE, Origin
from intentory.progress import counted, log
from intentory.reports.exports.training import redacted
from intentory.text.language import foreign_share, mostly_chinese
from intentory.workspace.state import State

_NO_PACKAGES = (*LAYOUT_OF, *YAML)
_FOREIGN_SHARE = 0.1
_KANA = re.compile("[\u3041-\u30fa]")
_NAMED = 10  # rows in a message, for each reason

WhyNot = Callable[[str, str], str | None]  # why a format cannot hold a text with a label
Written = tuple[bytes, list[Example]]  # a file, and the examples that it holds


@dataclass(frozen=True)
class BotExport:
    state: State
    format: str
    target: str | os.PathLike[str]
    everything: bool
    skip_unfit: bool
    language: str | None


def write_for_bot(asked: BotExport, examples: pl.DataFrame) -> str:
    """`examples` are those of `examples_table`. Returns the lines that a Rasa domain needs."""
    known = set(asked.state.known["label"])
    if not asked.everything:
        held = pl.col("text").is_in(_exported_earlier(asked.state, asked.target).implode())
        examples = examples.filter((pl.col("origin") != Origin.GIVEN) | held)
    cells = examples.select("text", "label", "entities").iter_rows()
    rows = [Example(text, label, tuple(spans_of(spans))) for text, label, spans in cells]
    if not rows:
        hint = "" if asked.everything or not known else ", or export the known examples with --all"
        raise IntentoryError(
            f"{asked.state.snapshot.workspace} has no new examples. Name clusters with "
            f"`intentory review`{hint}."
        )
    content, rows = BOTS[asked.format](asked, rows)
    write_bytes(content, asked.target)
    labels = {row.label for row in rows}
    said = f"Wrote {counted(len(rows), 'example')} with {counted(len(labels), 'label')}."
    if known and not asked.everything and asked.format in ("rasa", "fasttext"):
        said += " The known examples are left out; --all adds them."
    log.info(said)
    return domain_lines(labels, known) if asked.format == "rasa" else ""


def _plain(
    dump: Callable[[list[Example]], bytes], why_not: WhyNot, asked: BotExport, rows: list[Example]
) -> Written:
    rows = _fitting(asked, rows, why_not)
    return dump(rows), rows


def _dialogflow(asked: BotExport, rows: list[Example]) -> Written:
    with _users_bot(asked, "Dialogflow") as agent:
        language = _language(asked, rows, dialogflow.languages_of(agent) if agent else [])
        held = dialogflow.phrase_counts(agent, language) if agent else {}
        rows = dialogflow.one_label_each(_not_in(asked, agent, rows), agent)
        rows = _without_replacing(asked, rows, held)
        most = dialogflow.PHRASES_PER_INTENT
        rows = _fitting(asked, rows, dialogflow.why_not_dialogflow, most, held)
        # A new entity type would replace the user's of the same name, as an intent does.
        slots = None if asked.everything and not agent else _read(agent).slots
        return dialogflow.dump_dialogflow(rows, language, slots, agent), rows


def _dialogflow_cx(asked: BotExport, rows: list[Example]) -> Written:
    with _users_bot(asked, "Dialogflow CX") as agent:
        language = _language(asked, rows, dialogflow_cx.languages_of(agent) if agent else [])
        rows = dialogflow.one_label_each(rows, None)
        rows = _fitting(asked, rows, why_not_dialogflow_table, dialogflow.PHRASES_PER_INTENT)
        log.info("Import it under Manage, Intents, and choose `Merge with existing intents`.")
        return dump_dialogflow_table(rows, language, _read(agent).slots), rows


def _lex(asked: BotExport, rows: list[Example]) -> Written:
    with _users_bot(asked, "Lex V2") as bot:
        own = lex.locales_of(bot) if bot else []
        locales = {code.lower().replace("_", "-"): code for code in own or lex.LOCALES}
        language = _language(asked, rows, list(locales) if own else [], english="en-us")
        if not (locale := locales.get(language)):
            raise IntentoryError(
                f"For Lex, --language takes a locale, one of {', '.join(locales.values())}, not "
                f"`{asked.language}`."
            )
        fallbacks = lex.fallback_names(bot, locale)
        if negative := sum(row.label.casefold() in fallbacks for row in rows):
            said = "Lex takes no examples of `none` or of its fallback intent"
            if negative == len(rows):
                raise IntentoryError(f"{said}, and there are no others.")
            log.info(f"{said}, so they are left out ({negative:,}).")
        rows = _not_in(asked, bot, [row for row in rows if row.label.casefold() not in fallbacks])
        held = lex.utterance_counts(bot, locale) if bot else {}
        most, room = lex.UTTERANCES_PER_INTENT, lex.room_in(bot, locale)
        rows = _fitting(asked, rows, lex.why_not_lex, most, held, room)
        return lex.dump_lex(rows, locale, bot), rows


BOTS: dict[str, Callable[[BotExport, list[Example]], Written]] = {
    "rasa": partial(_plain, dump_rasa, why_not_rasa),
    "dialogflow": _dialogflow,
    "dialogflow-cx": _dialogflow_cx,
    "lex": _lex,
    "fasttext": partial(_plain, dump_fasttext, why_not_fasttext),
}


@contextmanager
def _users_bot(asked: BotExport, tool: str) -> Iterator[Package | None]:
    """The last export of that tool among the sources of known examples."""
    for source in asked.state.snapshot.known["source"].unique(maintain_order=True).reverse():
        place = Path(source)
        if place.is_absolute() and not place.exists() and suffix_of(place) not in _NO_PACKAGES:
            problem = f"The known examples came from {place}, which is no longer there."
            if not asked.everything:
                raise IntentoryError(
                    f"{problem} If it is your bot, put it back or give its new place to `discover "
                    "--known`. To make a new bot of all the examples, give --all."
                )
            log.warning(f"{problem} This is a new bot, without that one's responses.")
        if place.is_dir() or (place.is_file() and suffix_of(place) == ".zip"):
            with open_package(place) as package, as_written_by(tool, place):
                if tool_of(package) == tool:
                    log.info(
                        f"Building on {place}. If the bot has changed since, export it again and "
                        "give that to `discover --known` first."
                    )
                    yield package
                    return
    yield None


def _read(own: Package | None) -> Bot:
    return (own and read_bot(own.path, ReadOptions())) or Bot()


def _not_in(asked: BotExport, own: Package | None, rows: list[Example]) -> list[Example]:
    """The copy of the user's bot brings its examples, so their redacted forms are not added."""
    corpus = asked.state.snapshot.corpus
    have = {(redacted(e.text, list(e.spans), corpus)[0], e.label) for e in _read(own).examples}
    return [row for row in rows if (row.text, row.label) not in have]


def _without_replacing(asked: BotExport, rows: list[Example], own: Iterable[str]) -> list[Example]:
    """An import replaces an intent and loses its responses. So a known intent is exported only if
    it is among `own`, the intents of the agent that is being copied."""
    known = {label.casefold() for label in asked.state.snapshot.known["label"].unique()}
    names = sorted({row.label for row in rows if row.label.casefold() in known - {NONE, *own}})
    if not names:
        return rows
    problem = f"Your agent already has {', '.join(names)}, and an import replaces an intent whole."
    if asked.everything:
        log.warning(f"{problem} Import this file only into a new agent.")
        return rows
    remedy = "Give the agent's own zip to `discover --known`, and they are added to a copy."
    if not (kept := [row for row in rows if row.label not in names]):
        raise IntentoryError(f"{problem} There are no other new phrases. {remedy}")
    log.warning(f"{problem} Their new phrases are left out. {remedy}")
    return kept


def _exported_earlier(state: State, target: str | os.PathLike[str]) -> pl.Series:
    """The texts of an earlier export that came back as known examples. The bot has them nowhere
    else, so the file that replaces it must hold them too."""
    place, texts = Path(source_name(target)), []
    if place.is_file() and any(map(place.is_relative_to, state.snapshot.known["source"].unique())):
        rows = read_examples(place, ReadOptions(), entities=True).select("text", "entities")
        corpus = state.snapshot.corpus
        texts = [redacted(text, spans_of(cell), corpus)[0] for text, cell in rows.rows()]
    return pl.Series(texts, dtype=pl.String)


def _fitting(
    asked: BotExport,
    rows: list[Example],
    why_not: WhyNot,
    most: int | None = None,
    held: Mapping[str, int] | None = None,
    take_room: Callable[[Example], str | None] = lambda _: None,
) -> list[Example]:
    """`most` is the limit for an intent, and `held` what each has already."""
    unfit, sizes = {}, Counter(held)
    for row in rows:
        if not (reason := why_not(row.text, row.label)):
            sizes[name := row.label.casefold()] += 1
            reason = f"an intent holds at most {most:,}" if most and sizes[name] > most else None
        if reason := reason or take_room(row):
            unfit[row] = reason
    if not unfit:
        return rows
    listed = _by_reason(unfit, why_not)
    problem = f"`{asked.format}` cannot hold {len(unfit):,} of {len(rows):,} examples: {listed}."
    if not asked.skip_unfit or len(unfit) == len(rows):
        raise IntentoryError(
            f"{problem} Nothing was written. Change them in `intentory review`, export "
            "`examples`, or leave them out with --skip-unfit."
        )
    log.warning(f"{problem} They are left out.")
    return [row for row in rows if row not in unfit]


def _by_reason(unfit: Mapping[Example, str], why_not: WhyNot) -> str:
    """Each reason once, with its rows. Where a label is at fault, one row stands for them all."""
    sizes = Counter(row.label for row in unfit)
    rows_of: dict[str, dict[object, str]] = defaultdict(dict)
    for row, reason in unfit.items():
        is_the_label = why_not("text", row.label) == reason
        others = sizes[row.label] - 1 if is_the_label else 0
        named = f"{row.text[:80]!r}{f' and {others:,} more' if others else ''} as {row.label!r}"
        rows_of[reason].setdefault(row.label if is_the_label else row, named)
    parts = []
    for reason, rows in rows_of.items():
        more = f", and {len(rows) - _NAMED:,} more" if len(rows) > _NAMED else ""
        parts.append(f"{', '.join(list(rows.values())[:_NAMED])}{more} ({reason})")
    return "; ".join(parts)


def _language(asked: BotExport, rows: list[Example], own: list[str], english: str = "en") -> str:
    """`own` are the languages of the user's bot, the default one first."""
    if asked.language is None:
        if not (code := _evident_language([row.text.lower() for row in rows], own, english)):
            choices = f"one of the bot's own: {', '.join(own)}" if own else "such as ko or es-US"
            raise IntentoryError(f"Name the language of these examples with --language, {choices}.")
        log.info(f"The bot's language is `{code}`; --language names another.")
        return code
    code = asked.language.lower().replace("_", "-")
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,4})?", code):
        raise IntentoryError(
            f"--language takes a code such as en or zh-cn, not `{asked.language}`."
        )
    if own and code not in own:
        raise IntentoryError(
            f"--language takes one of the bot's own, {', '.join(own)}, not `{code}`."
        )
    return code


def _evident_language(texts: list[str], own: list[str], english: str) -> str | None:
    """Only English and Chinese can be told from the rest, and English only roughly."""
    if mostly_chinese(["" if _KANA.search(text) else text for text in texts]):
        return next((code for code in own or ["zh-cn"] if code.startswith("zh")), None)
    others = [code for code in own or [english] if not code.startswith("zh")] or own
    if foreign_share(texts) >= _FOREIGN_SHARE:
        return others[0] if len(others) == 1 and not others[0].startswith(("en", "zh")) else None
    has_english = any(code.startswith("en") for code in others)
    return others[0] if others[0].startswith("en") or not has_english else None
