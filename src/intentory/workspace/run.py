"""Making the next version of a workspace: count, sample, fit, label and store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from intentory.discovery.large.sampling import SAMPLE, choose_sample
from intentory.discovery.methods import method_named
from intentory.discovery.pipeline import Result, find_clusters
from intentory.discovery.sites import with_top_sites
from intentory.discovery.task import Task
from intentory.encoder import OnnxEncoder, choose_encoder
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.formats.entity_lists import EntityLists
from intentory.labels import DISCARD, NONE, Origin
from intentory.languages import INSTALLED
from intentory.progress import log
from intentory.storage import Store
from intentory.text.lexicon import Lexicon
from intentory.text.normalize.batch import normalize_all
from intentory.text.redaction import Corpus
from intentory.text.requests import Requests
from intentory.traffic.ledger import Ledger
from intentory.traffic.totals import changed_logs, turns
from intentory.workers import Workers
from intentory.workspace.counting import Counted, count
from intentory.workspace.journal import Journal
from intentory.workspace.labelling import Labelling
from intentory.workspace.plan import Plan, make_plan, sample_ids
from intentory.workspace.snapshot import OWN_ENCODER, RunInfo, Settings, Snapshot, write_snapshot
from intentory.workspace.state import State
from intentory.workspace.table import Table
from intentory.workspace.timeline import timeline_of
from intentory.workspace.vectors import VectorCache

_SUREST = 20  # queries of a named cluster, which teach the clustering its metric
_PUBLIC_SITE = 3  # queries that click it


@dataclass
class Run:
    """Starts as a copy of the version before. A command changes it, counts, and finishes it."""

    folder: Path
    state: State  # of the version before
    workers: Workers
    ledger: Ledger
    settings: Settings
    lexicon: Lexicon
    known: pl.DataFrame
    entity_lists: dict[str, EntityLists]
    encoder: EncoderChoice = None
    sample_size: int = SAMPLE
    # If a log was removed: the queries whose texts the journal must lose. Nothing that was made
    # from earlier texts is then carried over.
    erased: list[int] | None = None
    _vectors: VectorCache | None = field(default=None, init=False)

    @property
    def before(self) -> Snapshot:
        return self.state.snapshot

    @property
    def number(self) -> int:
        return len(self.before.about.runs)

    def count(self) -> Counted:
        moved = self.state.decisions.queries.select("id", "cluster").drop_nulls()
        return count(self.folder, self.ledger, self.before, moved, self.workers)

    def finish(self, counted: Counted, regroup: bool = False) -> None:
        table, spoken = counted.table, turns(self.ledger)
        plan = make_plan(
            self.state, self.settings, counted, regroup or self._refits(), self._only_logs()
        )
        ids = sample_ids(table, plan, self.state, spoken, self.sample_size, self.settings.seed)
        queries = plan.released(table.rows(ids)).sort("key")  # a log's order does not matter
        self._learn_from(queries["text"].to_list())
        clicks = table.rows(ids, "clicks")
        self.lexicon = replace(self.lexicon, corpus=self._corpus(plan, queries["text"], clicks))
        task = self._task(plan, queries, clicks, spoken)
        task = replace(task, periods=self._periods(table, queries, plan))
        unsampled = counted.queries - len(queries)
        if not plan.whole:
            log.info(f"Fitting the new queries beside {queries['cluster'].count():,} earlier ones.")
            unsampled = counted.new - queries["cluster"].null_count()
        elif unsampled:
            log.info(
                f"The log has {counted.queries:,} distinct queries. Fitting a sample of "
                f"{len(queries):,}; the rest follow by their words and clicks."
            )
        found, labelling = find_clusters(task), Labelling(table, plan, self.workers)
        if (self.before.about.by, found.by, self.settings.by) == ("intent", "topic", None):
            log.info("The clusters now follow subjects. `--by intent` groups as before.")
        doubtful = found.queries.clear()
        if unsampled:
            found, doubtful = labelling.label_rest(task, found, counted.queries)
        rows = pl.concat([found.queries, doubtful], how="diagonal_relaxed")
        # The table has the kinds that runs found, so that a correction can be undone.
        rows = rows.update(queries.join(task.kinds, on="key", how="semi")["id", "kind"], on="id")
        rows = rows.filter(pl.col("previous").is_null() | plan.whole)
        labelling.store(rows, task.known, self.number)
        self._save(plan, counted, found)

    def _refits(self) -> bool:
        """Whether the earlier clusters were fitted in another way than this run is to."""
        was, now, old = self.before.settings, self.settings, self.before.lexicon
        encoder = was.encoder if self.encoder is None else _name(self.encoder)
        if not method_named(now.method).uses_vectors:
            encoder = was.encoder
        return (
            (was.method, was.encoder, was.seed) != (now.method, encoder, now.seed)
            or now.by not in (was.by, self.before.about.by)
            or (old.tags is None and self.lexicon.tags is not None)
            or (old.entities is None and self.lexicon.entities is not None)
        )

    def _only_logs(self) -> bool:
        """Whether what the run before found about its queries still holds."""
        gone, come = changed_logs(self.before.ledger, self.ledger)
        since = (a for a in self.state.decisions.actions if a.id > self.before.about.decided)
        return (
            bool(come and not gone)
            and self.erased is None
            and self.lexicon is self.before.lexicon
            and self.known.drop("source").equals(self.before.known.drop("source"))
            and not any(
                "removed" in c.new and c.new["removed"] != c.old["removed"]
                for a in since
                for c in a.changes
            )
        )

    def _learn_from(self, texts: list[str]) -> None:
        """The footers that the logs repeat, old and new, and the encoder that suits them."""
        method, requests = method_named(self.settings.method), None
        if not method.as_published:
            kept = self.lexicon.requests if self.erased is None else None
            requests = Requests(
                sorted({*(kept.repeats if kept else []), *Requests.learn(texts).repeats})
            )
        self.lexicon = replace(self.lexicon, requests=requests, languages=INSTALLED)
        if not method.uses_vectors:
            return
        if self.encoder is None and self.settings.encoder == OWN_ENCODER:
            raise IntentoryError("This workspace was made with an encoder object. Pass it again.")
        normal = normalize_all([*texts, *self.known["text"]])
        encoder = choose_encoder(self.encoder or self.settings.encoder, normal, clustering=True)
        self.settings = replace(self.settings, encoder=_name(encoder))
        self._vectors = VectorCache(encoder, self.before.folder, self.workers)

    def _corpus(self, plan: Plan, texts: pl.Series, clicks: pl.DataFrame) -> Corpus:
        """Which of the log's words may be shown. A run that fits only some queries adds to it."""
        sites = clicks.group_by("site").agg(pl.n_unique("id")).filter(pl.col("id") >= _PUBLIC_SITE)
        labels = [*self.known["label"].unique(), *self.state.intents, *sites["site"]]
        corpus, earlier = Corpus.of([*texts, *self.known["text"]], labels), self.before.corpus
        return corpus | earlier if earlier and not plan.whole and self.erased is None else corpus

    def _task(
        self, plan: Plan, queries: pl.DataFrame, clicks: pl.DataFrame, spoken: pl.DataFrame
    ) -> Task:
        state, settings = self.state, self.settings
        seen = state.labelled(queries.with_columns(cluster="previous").lazy()).collect()
        earlier = self.before.clusters
        if self.before.folder:
            earlier = state.clusters.filter(pl.col("cluster").is_in(plan.staying))
        if self.erased is not None:
            earlier = earlier.with_columns(suggested_name=pl.lit(None, pl.String))
        return Task(
            queries=queries.with_row_index("row"),
            clicks=clicks.join(queries["id", "key"], on="id").sort("key", "site"),
            turns=_turns_beside(queries["id"], spoken),
            known=state.without_removed(self.known),
            kinds=seen.filter("corrected").select("key", "kind"),
            labelled=_labelled(state, seen),
            earlier=earlier,
            lexicon=self.lexicon,
            method=settings.method,
            encoder=self._vectors,
            new_ids=Journal(self.folder.parent).new_cluster_ids,
            total=plan.total,
            granularity=plan.granularity,
            seed=settings.seed,
            by=settings.by
            or (None if plan.forms and not settings.granularity else self.before.about.by),
            retired=frozenset(state.decisions.once_named),
            names=dict(self.before.clusters["cluster", "suggested_name"].rows()),
        )

    def _periods(self, table: Table, fitted: pl.DataFrame, plan: Plan) -> pl.DataFrame | None:
        """See `Task.periods`."""
        if not (timeline := timeline_of(table, self.ledger)):
            return None
        queries = self._earlier_sample().select("id", "prepared", "cluster", "kind")
        queries = queries.clear() if plan.whole else queries
        queries = queries.join(fitted.select("id"), on="id", how="full", coalesce=True)
        days = table.rows(queries["id"], "days").filter(timeline.step >= timeline.earlier)
        recent = timeline.step >= timeline.recent
        seen = days.group_by("id").agg(earlier=~recent.all(), recent=recent.any())
        return queries.join(seen, on="id").sort("id")

    def _earlier_sample(self) -> pl.DataFrame:
        """With the `prepared` text that each query's vector is of."""
        texts = list(self._vectors.rows) if self._vectors else []
        encoded = pl.col("vector").replace_strict(
            range(len(texts)), texts, default=None, return_dtype=pl.String
        )
        return self.state.sample.head(len(self.before.sample)).with_columns(prepared=encoded)

    def _save(self, plan: Plan, counted: Counted, found: Result) -> None:
        before, sample = self.before.about, found.queries.select("id", "count", "prepared")
        clusters = found.clusters
        if not plan.whole:
            earlier = self._earlier_sample().select(sample.columns)
            sample = pl.concat([sample, earlier]).unique("id", keep="first", maintain_order=True)
            sample = choose_sample(sample, 2 * self.sample_size, self.settings.seed)
            kept = self.state.clusters.select(clusters.columns).drop("group", "nearest", "x", "y")
            clusters = clusters.update(kept, on="cluster", include_nulls=True)
        clusters = with_top_sites(clusters, counted.table.clicks_by_cluster())
        rows = counted.table.rows(sample["id"]).join(sample.drop("count"), on="id").sort("order")
        if vectors := self._vectors:
            if self.erased is not None or len(vectors.rows) > 2 * (len(rows) + len(self.known)):
                vectors.keep([*rows["prepared"], *self.lexicon.prepare(self.known["text"])])
            vectors.save(self.folder)
            vector = pl.col("prepared").replace_strict(vectors.rows, default=None)
            rows = rows.with_columns(vector=vector)
        as_asked, steps = self.settings.clusters is not None, self.settings.granularity
        about = RunInfo(
            self.settings,
            self.state.decisions.position,
            [*before.runs, self.folder.name],
            found.by,
            {name: [e.synonyms, e.lookups, e.regexes] for name, e in self.entity_lists.items()},
            counted.table.partitions,
            counted.crowded_sites,
            formed_from=counted.queries if plan.whole else before.formed_from,
            formed_as_asked=as_asked if plan.forms else before.formed_as_asked,
            granularity=before.granularity + steps if steps else plan.granularity,
            erased=self.erased or [],
            kept_clusters=bool(plan.staying),
            novel=list(found.novel.items()),
        )
        tables = {"sample": rows, "clusters": clusters, "known": self.known}
        write_snapshot(self.folder, about, self.lexicon, found.projection, **tables)
        self.ledger.save()


def _turns_beside(ids: pl.Series, spoken: pl.DataFrame) -> pl.DataFrame:
    """The whole conversations of these queries. Another query's `row` lies beyond theirs."""
    rows = ids.to_frame().with_row_index("row")
    spoken = spoken.join(rows, on="id", how="left", maintain_order="left")
    spoken = spoken.filter(pl.col("row").is_not_null().any().over("conversation"))
    return spoken.with_columns(pl.col("row").fill_null(len(ids))).drop("id")


def _labelled(state: State, queries: pl.DataFrame) -> pl.DataFrame:
    """text and label: single answers, and the surest queries of the clusters that were named.
    Known intents have the names of their files, as in the Task's examples."""
    singly = pl.col("origin") != Origin.INFERRED.value
    named = queries.filter(pl.col("reviewed") | singly, ~pl.col("intent").is_in([NONE, DISCARD]))
    ranked = named.sort("score", "key", descending=[True, False], nulls_last=True)
    ids = {name: id for id, name in reversed(state.catalogue.names.items())}
    surest = pl.int_range(pl.len()).over("cluster") < _SUREST
    return ranked.filter(surest | singly).select("text", label=pl.col("intent").replace(ids))


def _name(encoder: object) -> str:
    if isinstance(encoder, str | os.PathLike):
        return str(encoder)
    return encoder.name if isinstance(encoder, OnnxEncoder) else OWN_ENCODER


@contextmanager
def new_run(store: Store, workers: Workers) -> Iterator[Run]:
    """It becomes the workspace's current version when the block succeeds."""
    with store.new_version() as folder:
        state = State.of(Snapshot(None), [])
        if store.version():
            state = State.of(Snapshot(store.current()), Journal(store.path).actions())
        before = state.snapshot
        settings = replace(before.settings, granularity=0, clusters=None)
        ledger = before.ledger.carried_to(folder / "traffic")
        lexicon, lists = before.lexicon, before.entity_lists
        yield Run(folder, state, workers, ledger, settings, lexicon, before.known, lists)
