"""Weighing names by a log: is each an entity there, and of which type, or just ordinary words?

Entities of one type have the same neighbours: "who directed _", "starring _". A name is kept when
the words beside it are likelier beside the other names of its type than anywhere in the log.
"""

import math
from collections.abc import Sequence

import numpy as np
import polars as pl

from intentory.knowledge.catch_all import borrowed
from intentory.knowledge.common_words import is_common, substance
from intentory.text.lookup.names import NameFinder, longest, name_key
from intentory.text.privacy import mask
from intentory.text.tokens import listed_words

SAMPLE = 50_000  # texts; a name that is too rare to be in them matters to few queries
_PRIOR = (-8.0, 1.0, 9.0)  # log odds of an entity, for names of 0, 1 and more uncommon words
_PART_PRIOR = 0.5  # the same for a part of a name, which needs evidence from the log
_CATEGORY = 0.01  # of a type's names
_LONG = 12  # tokens of the longest name whose parts are tried
_TRUSTED = 3  # mentions: more of one name are hardly more evidence, since they repeat each other
_UNSEEN = 0.1  # the share of an entity's neighbours that may be any word at all
_FEW = 10  # names, below which little is known of a type's neighbours
_ROUNDS = 4


def sample_of(texts: Sequence[str], size: int = SAMPLE) -> list[str]:
    """Evenly spaced, since logs are often sorted."""
    return list(texts[:: max(1, math.ceil(len(texts) / size))])


def weigh(entities: pl.DataFrame, texts: Sequence[str]) -> tuple[dict[str, str], pl.DataFrame]:
    """From name, type and weight: the type of each key kept, and the keys' mentions.

    Mentions have key, left and right, and include those of the keys that were dropped.
    """
    sample = sample_of(texts)
    names = _candidates(entities, sample)
    mentions = _mentions(names, sample)
    mentioned = pl.col("key").is_in(mentions["key"].implode())
    names = names.with_columns(seen=mentioned).filter(mentioned | (pl.col("prior") != _PART_PRIOR))
    anywhere = _ordinary_neighbours(sample, set(mentions["key"]))
    return dict(_likely_entities(names, mentions, anywhere).iter_rows()), mentions


def _candidates(entities: pl.DataFrame, sample: list[str]) -> pl.DataFrame:
    """key, type, weight and prior, with the other forms of names that the texts use."""
    name, key, weight = pl.col("name"), pl.col("key"), pl.col("weight")
    # A name loses its punctuation here, so an address among them could never be masked later.
    public = name == name.map_elements(mask, pl.String)
    names = entities.filter(public).with_columns(key=name.map_elements(name_key, pl.String))
    names = names.select("type", weight.cast(pl.Float64), key).filter(key != "")
    spellings, shortened = pl.concat([_respelled(names), borrowed(names)]), _shortened(names)
    finder = NameFinder({*spellings["key"], *shortened["key"]})
    used = key.is_in(list({found for text in sample for _, _, found in finder.find(text)}))
    whole = pl.concat([names, spellings.filter(used)])
    prior = key.map_elements(lambda k: _PRIOR[min(substance(k), 2)], pl.Float64)
    shortened = shortened.filter(used).filter(prior > 0).join(whole, on="key", how="anti")
    both = [whole.with_columns(prior=prior), shortened.with_columns(prior=pl.lit(_PART_PRIOR))]
    return pl.concat(both).group_by("key", "type", "prior").agg(weight.sum()).sort("key", "type")


def _respelled(names: pl.DataFrame) -> pl.DataFrame:
    """Plurals, and names without their apostrophes."""
    key = pl.col("key")
    plural = (key + "s").str.replace(r"([^aeiou ])ys$", "${1}ies")
    plural = plural.str.replace(r"(ss|ch|sh|x)s$", "${1}es")
    forms = plural, key.str.replace_all(r" (s|t)\b", "$1")
    return pl.concat(names.filter(key != form).with_columns(key=form) for form in forms)


def _shortened(names: pl.DataFrame) -> pl.DataFrame:
    """People leave out a brand or a subtitle. One word alone must end many names of its type, as
    "tent" does in a catalogue."""
    key, weight = pl.col("key"), pl.col("weight") / 10
    parts = names.with_columns(key.map_elements(_parts, pl.List(pl.String)), weight)
    parts = parts.with_columns(names=pl.len().over("type")).explode("key").drop_nulls()
    ends_many = pl.len().over("key", "type") >= (_CATEGORY * pl.col("names")).clip(3)
    return parts.filter(key.str.contains(" ") | ends_many).drop("names")


def _parts(key: str) -> list[str]:
    tokens = key.split()
    if not 1 < len(tokens) <= _LONG:
        return []
    parts = [tokens[at:] for at in range(1, len(tokens))]
    parts += [tokens[:at] for at in range(2, len(tokens))]
    return [
        " ".join(part) for part in parts if listed_words("stop").isdisjoint((part[0], part[-1]))
    ]


def _mentions(names: pl.DataFrame, sample: list[str]) -> pl.DataFrame:
    finder, rows = NameFinder(names["key"].unique()), []
    for text in sample:
        for start, end, key in longest(finder.find(text)):
            before, after = name_key(text[max(start - 40, 0) : start]), name_key(text[end:][:40])
            rows.append((key, before.rpartition(" ")[2], after.partition(" ")[0]))
    return pl.DataFrame(rows, dict.fromkeys(("key", "left", "right"), pl.String), orient="row")


def _ordinary_neighbours(sample: list[str], names: set[str]) -> pl.DataFrame:
    """How likely each word is on each side of an ordinary word: any at all, or an uncommon one."""
    word = pl.col("own")
    tokens = (
        pl.DataFrame({"own": [["", *name_key(text).split(), ""] for text in sample] or [[""]]})
        .explode("own")
        .with_columns(left=word.shift(1), right=word.shift(-1))
        .filter(word != "")
    )
    named = {token for key in names for token in key.split()}
    plain = [own for own in tokens["own"].unique() if own not in named and not is_common(own)]
    vote = word.is_in(plain) / pl.len().over("own", "side").sqrt()
    return (
        tokens.unpivot(index="own", variable_name="side", value_name="word")
        .with_columns(vote=vote)
        .group_by("side", "word")
        .agg(pl.len(), pl.col("vote").sum())
        .select(
            "side",
            "word",
            anywhere=pl.max_horizontal(
                pl.col("len") / pl.col("len").sum().over("side"),
                pl.col("vote") / (pl.col("vote").sum().over("side") + _FEW),
            ),
        )
    )


def _likely_entities(
    names: pl.DataFrame, mentions: pl.DataFrame, anywhere: pl.DataFrame
) -> pl.DataFrame:
    """key and type of the entities, by expectation-maximisation."""
    neighbours = (
        mentions.unpivot(index="key", variable_name="side", value_name="word")
        .group_by("key", "side", "word")
        .len()
        .with_columns(times=pl.col("len").sum().over("key", "side"))
        .with_columns(share=pl.col("len") / pl.col("times"))
        .join(anywhere, on=["side", "word"])
    )
    names = names.with_columns(evidence=0.0, asked=1.0)
    for _ in range(_ROUNDS):
        names = _with_beliefs(names)
        # Types that the log asks about win ambiguous names: a writer-director is a director.
        asked = ((pl.col("belief") * pl.col("seen")).sum() + 1) / (pl.col("weight").sum() + 1)
        names = names.with_columns(asked=asked.over("type")).update(
            _evidence(names, neighbours), on=["key", "type"]
        )
    return (
        _with_beliefs(names)
        .filter(pl.col("belief").sum().over("key") > 0.5)
        .sort("key", pl.col("belief").round(9), "type", descending=[False, True, False])
        .unique("key", keep="first", maintain_order=True)
        .select("key", "type")
    )


def _with_beliefs(names: pl.DataFrame) -> pl.DataFrame:
    """`belief` is the probability of each type; what is left of 1 is "ordinary words"."""
    expected = pl.col("weight") * pl.col("asked")
    odds = expected / expected.sum().over("key") * (pl.col("prior") + pl.col("evidence")).exp()
    return names.with_columns(belief=odds / (1 + odds.sum().over("key")))


def _evidence(names: pl.DataFrame, neighbours: pl.DataFrame) -> pl.DataFrame:
    """The log likelihood ratio of each name's neighbours. Every other name has one vote."""
    belief, share = pl.col("belief"), pl.col("share")
    others = (belief * share).sum().over("type", "side") - belief
    alike = (belief * share).sum().over("type", "side", "word") - belief * share
    known = (1 - _UNSEEN) * others / (others + _FEW)
    ratio = 1 - known + known * alike / (others + np.finfo(float).eps) / pl.col("anywhere")
    return (
        neighbours.join(names.select("key", "type", "belief"), on="key")
        .with_columns(evidence=share * ratio.log() * (pl.col("times") - 0.5).clip(0, _TRUSTED))
        .group_by("key", "type")
        .agg(pl.col("evidence").sum())
    )
