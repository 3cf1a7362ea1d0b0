"""What each query is about, in a log that is clustered by what its queries want."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from intentory.arrays import Floats
from intentory.discovery.describe.terms import distinctive_terms, documents_of
from intentory.discovery.geometry import centroids, k_means, means, principal, renumbered
from intentory.discovery.joint.tree import Tree
from intentory.discovery.task import Task
from intentory.text.frames import Frames
from intentory.text.kinds import Kind
from intentory.text.lexicon import Lexicon
from intentory.text.tokens import UNSPACED, is_stopword
from intentory.threads import one_blas_thread

OTHER = "other"
_MOST, _GROUPS = 60, 300  # topics, and the small groups that merge into them
_DESCRIBED = 150  # queries, to name a topic
_TERMS = 3  # of each cluster may become topics
_NO_SUBJECT = re.compile(rf"\d+|[{UNSPACED}]")  # a number, or a lone character
_FEWEST = 3  # queries of a topic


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
    """Clusters of what is left of the vectors without their intents' means offer the names."""
    intents = renumbered(sample["cluster"].to_numpy())
    with one_blas_thread:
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
    offered = list(map(_names, distinctive_terms(documents), documents))
    return _named(sample["word"].to_list(), [offered[topic] for topic in topics], points)


def _names(terms: list[str], documents: list[list[str]]) -> list[str]:
    """The top terms, each with another if that nearly always stands beside it."""
    names = []
    for term in terms[:_TERMS]:
        having = [" ".join(each) for each in documents if term in each]
        pairs = (pair for other in terms for pair in (f"{term} {other}", f"{other} {term}"))
        usual = (pair for pair in pairs if sum(pair in each for each in having) > 0.8 * len(having))
        names.append(next(usual, term))
    return [name for name in names if not (_NO_SUBJECT.fullmatch(name) or is_stopword(name))]


def _named(subjects: list[list[str]], offered: list[list[str]], points: Floats) -> pl.Series:
    """A name must describe its queries. So a query takes one that it contains, first of those that
    its own cluster `offered`; else one whose queries it is as near as most of them are."""
    spelled = {name.replace(" ", ""): name for name in sorted({n for e in offered for n in e})}
    found = []
    for words, own in zip(subjects, offered, strict=True):
        runs = ("".join(words[at : at + size]) for size in (3, 2, 1) for at in range(len(words)))
        has = [spelled[run] for run in runs if run in spelled]
        found.append(next((name for name in (*own, *has) if name in has), None))
    names = pl.Series("name", found, pl.String)
    common = names.drop_nulls().value_counts().filter(pl.col("count") >= _FEWEST)
    kept = common.sort("count", "name", descending=True)["name"].head(_MOST).to_list()
    topics = names.replace_strict(kept, range(len(kept)), default=-1).to_numpy().astype(int)
    if kept:
        cosines = points @ centroids(points, topics).T
        usual = np.array([np.median(cosines[topics == n, n]) for n in range(len(kept))])
        nearest = cosines.argmax(axis=1)
        topics = np.where((topics < 0) & (cosines.max(axis=1) >= usual[nearest]), nearest, topics)
    return pl.Series([*kept, OTHER]).gather(topics)
