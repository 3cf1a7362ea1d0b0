"""Long messages and spoken turns, cut down to the sentences that ask for something.

A story differs from one message to the next, while a request is like the requests in others. So a
message's request is the sentence that is nearest to what the rest of the log asks.
"""

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.task import Task
from intentory.text.lexicon import Lexicon
from intentory.text.parts import Mood
from intentory.text.parts.asking import has_substance, is_spoken, sentences

_LONG, _MANY = 150, 3  # bytes or sentences, from which a message may have a story
_MOST_ASKED, _NEIGHBOURS, _STEP = 5_000, 10, 2_048
_BY_MOOD = np.array([0, 0.1, 0.1, 0.15])  # added to a sentence's cosine with its neighbours
_SPOKEN, _FEWEST = 0.25, 50  # the share of turns that read as speech in a log of it, of this many
_ASKS_ALOUD = 0.2  # added there for a sentence that asks
_RELATED = 0.4  # the cosine with the request from which another sentence stays
_COHERENT = 0.1  # a message stays whole if it is at most this much farther from its neighbours


def with_stories_cut(task: Task, queries: pl.DataFrame) -> pl.DataFrame:
    """The queries, with the `prepared` text of long requests cut."""
    if task.encoder is None:
        return queries
    lexicon, asking = task.lexicon, queries["by_rule"].is_null().arg_true()
    texts, prepared = (queries[name].gather(asking).to_list() for name in ("text", "prepared"))
    spoken = sum(is_spoken(text, lexicon.languages) for text in texts)
    is_speech = len(texts) >= _FEWEST and spoken >= _SPOKEN * len(texts)
    long = _divided(texts, prepared, lexicon, is_speech)
    if not long:
        return queries

    parts = [each for found in long.values() for each in found]
    moods, written = np.array([mood for _, mood in parts]), [text for text, _ in parts]
    said = lexicon.prepare(written)
    rows = np.repeat([*long], list(map(len, long.values())))
    telling = np.array([has_substance(text, lexicon.languages) for text in said])
    # What the log asks: its short messages, and those sentences of the others that may ask.
    asked = {said[n]: rows[n] for n in np.flatnonzero(telling & (moods > Mood.TELLS))}
    asked |= {text: row for row, text in enumerate(prepared) if row not in long}
    known = sorted(asked)[:: len(asked) // _MOST_ASKED + 1]
    if len(known) <= _NEIGHBOURS:
        return queries

    vectors = task.encoder.encode(said + known)
    vectors = unit_rows(vectors - vectors.mean(axis=0) / 2)  # what all share says less
    points, others = vectors[: len(said)], vectors[len(said) :]
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    wholes = unit_rows(np.add.reduceat(points * np.array([[len(text)] for text in said]), starts))
    origins, place = np.array([asked[text] for text in known]), {t: n for n, t in enumerate(known)}
    same = np.array([place.get(text, -1) for text in said])
    near = _nearness(points, others, rows, origins, same)
    near_whole = _nearness(wholes, others, rows[starts], origins, np.full(len(starts), -1))

    likely, cut = near + _BY_MOOD[moods] - ~telling, []
    if is_speech:  # callers chat about the same things, but say outright what they want
        likely += _ASKS_ALOUD * (moods == Mood.ASKS)
    for at, whole in zip(np.split(np.arange(len(rows)), starts[1:]), near_whole, strict=True):
        request = at[likely[at].argmax()]
        stays = points[at] @ points[request] >= _RELATED
        if whole >= near[request] - _COHERENT and not is_speech:
            stays = telling[at]
        cut.append(" ".join(written[n] for n in at[stays | (at == request)]))
    changed = queries["prepared"].clone().scatter(asking.gather([*long]), lexicon.prepare(cut))
    return queries.with_columns(prepared=changed)


def _divided(
    texts: list[str], prepared: list[str], lexicon: Lexicon, is_speech: bool
) -> dict[int, list[tuple[str, Mood]]]:
    """By row, the sentences of the messages that may have a story: in speech, all of them."""
    found = {}
    for row, (text, short) in enumerate(zip(texts, prepared, strict=True)):
        is_long = len(short.encode(errors="replace")) >= _LONG
        least = 1 if is_speech else 2 if is_long else _MANY
        if is_long or sum(map(short.count, ".?!。")) >= least - 1:  # quicker than dividing
            its = sentences(lexicon.blanked(text, courtesies=True), lexicon.languages)
            if len(its) >= least:
                found[row] = its
    return found


def _nearness(points: Floats, others: Floats, rows: Ints, origins: Ints, same: Ints) -> Floats:
    """Each point's mean cosine with the nearest `others` that come from another row. `same` is
    the place among them of its own text, or -1."""
    means = []
    for start in range(0, len(points), _STEP):
        at = slice(start, start + _STEP)
        cosines = points[at] @ others.T
        cosines[(rows[at, None] == origins) | (same[at, None] == np.arange(len(others)))] = 0
        means.append(np.partition(cosines, -_NEIGHBOURS, axis=1)[:, -_NEIGHBOURS:].mean(axis=1))
    return np.concatenate(means)
