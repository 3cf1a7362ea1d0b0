"""Long messages and spoken turns, cut down to the sentences that ask for something.

A story differs from one message to the next, while a request is like the requests in others. So a
message's request is the sentence that is nearest to what the rest of the log asks.
"""

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints, unit_rows
from intentory.discovery.geometry import in_blocks
from intentory.discovery.task import Task
from intentory.text.lexicon import Lexicon
from intentory.text.parts import Mood
from intentory.text.parts.asking import has_substance, is_spoken, sentences

_LONG, _MANY = 150, 3  # bytes or sentences, from which a message may have a story
# Where under this share of the messages may have one, they are mostly wordy requests, and only
# those of so many bytes or sentences are worth encoding by the sentence.
_FEW_STORIES, _VERY_LONG, _VERY_MANY = 0.25, 250, 5
_SPOKEN, _FEWEST_TURNS = 0.25, 50  # a log is speech if this share of so many turns read as spoken
_MOST_REQUESTS = 5_000  # that sentences are compared with
_NEIGHBOURS = 10
# Added to a sentence's cosine with its neighbours. Callers chat about the same things, but say
# outright what they want, so in speech asking counts for more.
_MOOD_BONUS, _SPOKEN_MOOD_BONUS = np.array([0, 0.1, 0.1, 0.15]), np.array([0, 0.1, 0.1, 0.35])
_RELATED = 0.4  # the cosine with the request from which another sentence stays
_COHERENT = 0.1  # a message stays whole if it is at most this much farther from its neighbours


def with_stories_cut(task: Task, queries: pl.DataFrame) -> pl.DataFrame:
    """The queries, with the `prepared` text of long requests cut."""
    if task.encoder is None:
        return queries
    lexicon, asking = task.lexicon, queries["by_rule"].is_null().arg_true()
    texts, prepared = (queries[name].gather(asking).to_list() for name in ("text", "prepared"))
    spoken = sum(is_spoken(text, lexicon.languages) for text in texts)
    is_speech = len(texts) >= _FEWEST_TURNS and spoken >= _SPOKEN * len(texts)
    long = _sentences_by_row(texts, prepared, lexicon, is_speech)
    if not long:
        return queries

    written, moods = zip(*(each for found in long.values() for each in found), strict=True)
    said, rows = lexicon.prepare(written), np.repeat([*long], list(map(len, long.values())))
    substantial = np.array([has_substance(text, lexicon.languages) for text in said])
    # What the log asks: its short messages, and those sentences of the others that may ask.
    row_of = {said[n]: rows[n] for n in np.flatnonzero(substantial) if moods[n] > Mood.TELLS}
    row_of |= {text: row for row, text in enumerate(prepared) if row not in long}
    requests = sorted(row_of)[:: len(row_of) // _MOST_REQUESTS + 1]
    if len(requests) <= _NEIGHBOURS:
        return queries

    vectors = task.encoder.encode(said + requests)
    vectors = unit_rows(vectors - vectors.mean(axis=0) / 2)  # what all share says less
    points, others = vectors[: len(said)], vectors[len(said) :]
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    messages = unit_rows(np.add.reduceat(points * np.array([[len(t)] for t in said]), starts))
    origins = np.array([row_of[text] for text in requests])
    place = {text: number for number, text in enumerate(requests)}
    near = _nearness(points, others, rows, origins, np.array([place.get(t, -1) for t in said]))
    near_whole = _nearness(messages, others, rows[starts], origins, np.full(len(starts), -1))

    bonus = (_SPOKEN_MOOD_BONUS if is_speech else _MOOD_BONUS)[np.array(moods)]
    likely, cut = near + bonus - ~substantial, []
    for own, whole in zip(np.split(np.arange(len(rows)), starts[1:]), near_whole, strict=True):
        request = own[likely[own].argmax()]
        stays = points[own] @ points[request] >= _RELATED
        if whole >= near[request] - _COHERENT and not is_speech:
            stays = substantial[own]
        cut.append(" ".join(written[n] for n in own[stays | (own == request)]))
    changed = queries["prepared"].clone().scatter(asking.gather([*long]), lexicon.prepare(cut))
    return queries.with_columns(prepared=changed)


def _sentences_by_row(
    texts: list[str], prepared: list[str], lexicon: Lexicon, is_speech: bool
) -> dict[int, list[tuple[str, Mood]]]:
    """Of the messages that may have a story: in speech, all of them."""
    series = pl.Series(prepared, dtype=pl.String)
    size, stops = series.str.len_bytes().to_numpy(), series.str.count_matches("[.?!。]").to_numpy()
    fewest = np.where(is_speech, 1, np.where(size >= _LONG, 2, _MANY))
    likely = (size >= _LONG) | (stops >= fewest - 1)  # quicker than dividing them all
    if likely.sum() < _FEW_STORIES * len(texts):
        likely = (size >= _VERY_LONG) | (stops >= _VERY_MANY - 1)
    divided = {
        row: sentences(lexicon.blanked(texts[row], courtesies=True), lexicon.languages)
        for row in np.flatnonzero(likely).tolist()
    }
    return {row: found for row, found in divided.items() if len(found) >= fewest[row]}


def _nearness(points: Floats, others: Floats, rows: Ints, origins: Ints, same: Ints) -> Floats:
    """Each point's mean cosine with the nearest `others` that come from another row. `same` is
    the place among them of its own text, or -1."""

    def nearness(at: slice) -> Floats:
        cosines = points[at] @ others.T
        cosines[(rows[at, None] == origins) | (same[at, None] == np.arange(len(others)))] = 0
        cosines.partition(-_NEIGHBOURS, axis=1)
        return np.asarray(cosines[:, -_NEIGHBOURS:].mean(axis=1))

    return np.concatenate(in_blocks(nearness, len(points)))
