"""Keeping numbers whole, and reading their values."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from intentory.languages import Languages, rules_for
from intentory.text.characters import fold
from intentory.text.lookup.gazetteer import Entity

DIGITS = r"\d+(?:[.,．]\d+|['\u00a0\u202f]\d{3}(?!\d))*"
_RUN = f"(?:{DIGITS}|{{numeral}})+(?:{{point}}{{numeral}}+)?"
_AMOUNT = r"[^\w-]*(?:{currency} ?)?(.+?) ?{currency}?[^\w%]*"
_GROUPED = r"-?(?:\d+|[1-9]\d{0,2}(?:%s\d{2,3})*%s\d{3})(?:%s\d+)?"
_DECIMAL_POINT = re.compile(_GROUPED % (",", ",", r"\."))
_DECIMAL_COMMA = re.compile(_GROUPED % (r"\.", r"\.", ","))
_NO_NUMBER = re.compile(
    r"-?(?:[1-9]\d{0,2}\.\d{3}|0\d.*)|\d{16,}"
)  # 1.200 is either; 007 is a code


def with_numbers(text: str, entities: list[Entity], languages: Languages) -> list[Entity]:
    """The entities, from left to right, with each one that cuts a number widened to all of it."""
    found: dict[tuple[int, int, str], Entity] = {}
    runs = list(rules_for(languages, "numbers")[_RUN].finditer(text)) if entities else []
    for entity in entities:
        for run in runs:
            if run.start() < entity.end and entity.start < run.end():
                entity = _widened(entity, run, entities, languages)
        number = number_in(entity.value, languages)
        entity = entity if number is None else replace(entity, number=number)
        found.setdefault((entity.start, entity.end, entity.type), entity)
    return [e for e in found.values() if not any(_within(e, other) for other in found.values())]


@lru_cache(1 << 12)
def number_in(written: str, languages: Languages) -> float | None:
    """The value of a number or an amount of money, in digits or words. None for anything else."""
    rules = rules_for(languages, "numbers")
    if not (amount := rules[_AMOUNT].fullmatch(fold(written))):
        return None
    number = re.sub(r"(?<=\d)[' ](?=\d{3})", "", amount[1])
    if _NO_NUMBER.fullmatch(number):
        return None
    if _DECIMAL_POINT.fullmatch(number):
        return float(number.replace(",", ""))
    if _DECIMAL_COMMA.fullmatch(number):
        return float(number.replace(".", "").replace(",", "."))
    if rules[_RUN].fullmatch(number):
        import cn2an  # slow to load

        with suppress(ValueError, LookupError):
            return float(cn2an.cn2an(number, "smart"))
    elif len(number) > 1:
        from text_to_num import text2num  # type: ignore[import-untyped]

        for code in rules.words("in_words"):
            with suppress(ValueError):
                return float(text2num(number, code))
    return None


def _widened(
    entity: Entity, run: re.Match[str], every: list[Entity], languages: Languages
) -> Entity:
    text, (start, end) = run.string, run.span()
    if not re.fullmatch(DIGITS, run[0]):
        # A name may end in a numeral, as in 给张三五十块.
        others = [other for other in every if other.type != entity.type]
        start = max([start, *(other.end for other in others if other.end <= entity.start)])
        end = min([end, *(other.start for other in others if other.start >= entity.end)])
        is_name = any(map(str.isalpha, text[entity.start : start]))
        if is_name or number_in(text[start:end], languages) is None:
            return entity
    elif not any(map(str.isdecimal, text[max(start, entity.start) : min(end, entity.end)])):
        return entity
    start, end = min(start, entity.start), max(end, entity.end)
    if (start, end) == (entity.start, entity.end):
        return entity
    return replace(entity, start=start, end=end, value=text[start:end])


def _within(inner: Entity, outer: Entity) -> bool:
    shorter = inner.end - inner.start < outer.end - outer.start
    return shorter and outer.start <= inner.start and inner.end <= outer.end
