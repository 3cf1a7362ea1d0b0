"""What each query is about, in a log that is clustered by what its queries want."""

from dataclasses import replace

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from intentory.arrays import Floats
from intentory.discovery.describe.terms import distinctive_terms, documents_of, total_shares
from intentory.discovery.geometry import k_means, means, principal, renumbered
from intentory.discovery.joint.tree import Tree
from intentory.discovery.task import Task
from intentory.text.frames import Frames
from intentory.text.kinds import Kind
from intentory.text.lexicon import Lexicon

OTHER = "other"
_MOST, _GROUPS = 60, 300  # topics, and the small groups that merge into them
_DESCRIBED = 150  # queries, to name a topic
_NAMED = 0.3  # of a topic's queries should have a word of its name
_NAMELESS = 0.08  # with fewer, the name would be a few stray words


def with_topics(task: Task, frames: Frames | None, queries: pl.DataFrame) -> pl.DataFrame:
    """The prepared queries with `topic`, which only requests have, and only if there are frames."""
    queries = queries.with_columns(topic=pl.lit(None, pl.String))
    requests = queries.filter(kind=Kind.REQUEST.value)
    if frames is None or task.encoder is None or requests.is_empty():
        return queries
    texts = requests["prepared"].to_list()
    if task.lexicon.entities is not None:  # they are the subjects, and `prepared` lacks them
        texts = Lexicon(requests=task.lexicon.requests).prepare(requests["text"].to_list())
    subjects = [[word for run in frames.subjects(text) for word in run] for text in texts]
    requests = requests.with_columns(word=pl.Series(subjects, dtype=pl.List(pl.String)))
    topics = _topics(task, requests, task.encoder.encode(texts))
    return queries.update(requests.select("row", topic=topics), on="row")


def _topics(task: Task, sample: pl.DataFrame, vectors: Floats) -> pl.Series:
    """Clusters of what is left of the vectors without their intents' means, each by its name."""
    intents = renumbered(sample["cluster"].to_numpy())
    with threadpool_limits(1):
        points = principal(vectors - means(vectors, intents)[intents], 96)
        groups = k_means(points, _GROUPS, task.seed)
        topics = Tree(means(points, groups), groups).cut(min(_MOST, round(len(points) ** 0.5 / 2)))
    documents = []
    for topic in range(topics.max() + 1):
        rows = np.flatnonzero(topics == topic)
        read = sample[rows[:: len(rows) // _DESCRIBED + 1]]
        public = documents_of(read["text"].to_list(), replace(task.lexicon, entities=None))
        documents.append(
            [
                [word for word in each if word in "".join(subject)]
                for each, subject in zip(public, read["word"].to_list(), strict=True)
            ]
        )
    shares = total_shares(documents)
    names = [_name(distinctive_terms(each, shares), each) for each in documents]
    return pl.Series(names).gather(topics)


def _name(terms: list[str], documents: list[list[str]]) -> str:
    """The top term, with the next ones while it speaks for too few, or stands right beside them."""
    chosen = terms[:1]
    having = [each for each in documents if chosen and chosen[0] in each]
    for term in terms[1:3]:
        for pair in (f"{chosen[0]} {term}", f"{term} {chosen[0]}"):
            if sum(pair in " ".join(each) for each in having) > 0.8 * len(having):
                return pair
        if sum(not set(chosen).isdisjoint(each) for each in documents) < _NAMED * len(documents):
            chosen.append(term)
    matching = sum(not set(chosen).isdisjoint(each) for each in documents)
    return ", ".join(chosen) if matching > _NAMELESS * len(documents) else OTHER
