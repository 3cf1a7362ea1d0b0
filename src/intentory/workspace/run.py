"""Making the next version of a workspace: from its logs and decisions to stored clusters."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from intentory.discovery.large.sampling import SAMPLE
from intentory.discovery.methods import method_named
from intentory.discovery.pipeline import Result, find_clusters
from intentory.discovery.task import Task
from intentory.encoder import OnnxEncoder, choose_encoder
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.formats.entity_lists import EntityLists
from intentory.progress import log
from intentory.storage import Store
from intentory.text.lexicon import Lexicon
from intentory.text.normalize.batch import normalize_all
from intentory.text.requests import Requests
from intentory.traffic.ledger import Ledger
from intentory.traffic.totals import turns
from intentory.workers import Workers
from intentory.workspace.completion import completed
from intentory.workspace.dealing import dealt
from intentory.workspace.decisions import Decisions
from intentory.workspace.erasure import restore_keys
from intentory.workspace.evidence import corrected_kinds, labelled_queries
from intentory.workspace.increment import Increment, only_adds_logs
from intentory.workspace.partitions import Partitions
from intentory.workspace.queries import Queries, goes_in_parts, in_memory
from intentory.workspace.regrouping import release, staying_clusters
from intentory.workspace.snapshot import OWN_ENCODER, About, Settings, Snapshot, write_snapshot
from intentory.workspace.state import State
from intentory.workspace.tail import Tail
from intentory.workspace.tail_decisions import needs_tail, reaches_tail
from intentory.workspace.vectors import VectorCache


@dataclass
class Run:
    """Starts as a copy of the version before. A command changes it, then clusters and saves."""

    folder: Path
    state: State  # of the version before
    workers: Workers
    ledger: Ledger
    settings: Settings
    lexicon: Lexicon
    known: pl.DataFrame
    entity_lists: dict[str, EntityLists]
    vectors: VectorCache | None = None
    _parts: Partitions | None = None
    _incremental: bool = False

    @property
    def before(self) -> Snapshot:
        return self.state.snapshot

    @property
    def number(self) -> int:
        return len(self.before.about.runs)

    @property
    def decisions(self) -> Decisions:
        return Decisions(self.folder.parent)

    @property
    def tail(self) -> Tail:
        return Tail(self.folder.resolve())

    def only_adds_logs(self, encoder: EncoderChoice) -> bool:
        named = replace(
            self.settings, encoder=self.settings.encoder if encoder is None else _name(encoder)
        )
        return only_adds_logs(self.state, self.ledger, named, self.known)

    def queries(self, sample: int = SAMPLE, incremental: bool = False) -> Queries:
        self._incremental = incremental
        if not goes_in_parts(self.before, self.ledger, sample):
            return in_memory(self.state, self.ledger)
        self._incremental &= self.before.tail is not None and not reaches_tail(self.state)
        given = self.ledger, self.state, self.workers, sample, self.settings.seed
        self._parts = dealt(self.tail, *given, self._incremental)
        return self._parts.sampled(self.workers)

    def cluster(
        self, queries: Queries, encoder: EncoderChoice, regroup: bool = False, sample: int = SAMPLE
    ) -> Result:
        increment = (
            Increment.of(self.state, queries, turns(self.ledger)) if self._incremental else None
        )
        texts = (increment.fitted if increment else queries.table)["text"]
        self._learn_from(texts.gather_every(len(texts) // SAMPLE + 1).to_list(), encoder)
        staying, total = staying_clusters(
            self.state, self.settings, self.lexicon, queries.table, regroup, sample
        )
        self.settings = replace(self.settings, clusters=total)
        encoded = pl.Series(list(self.vectors.rows) if self.vectors else [], dtype=pl.String)
        if increment and (len(encoded) or not self.vectors):  # else the encoder has changed
            log.info(
                f"Fitting the new queries beside {increment.fitted['cluster'].count():,} earlier "
                "ones. The others stay as they are."
            )
            task = self._task(increment.fitted, queries.clicks, staying, sample)
            found = find_clusters(replace(task, omitted=increment.omitted))
            found = increment.extended(found, staying, encoded)
        else:
            found = find_clusters(
                task := self._task(queries.table, queries.clicks, staying, sample)
            )
            self._incremental &= self._parts is not None
        return completed(task, found, self._parts, queries, self.tail) if self._parts else found

    def _task(
        self, queries: pl.DataFrame, clicks: pl.DataFrame, staying: pl.DataFrame, sample: int
    ) -> Task:
        queries, settings = release(queries, staying).with_row_index("row"), self.settings
        rows = queries.lazy().select("key", "row")
        # A weekly run must not turn from intents to topics by itself.
        by = settings.by or (None if queries["previous"].count() else self.before.about.by)
        return Task(
            queries=queries,
            clicks=clicks.join(rows.collect(), on="key").drop("key"),
            turns=turns(self.ledger)
            .join(rows, on="key", maintain_order="left")
            .drop("key")
            .collect(),
            known=self.state.standing_examples(self.known),
            kinds=corrected_kinds(self.state),
            labelled=labelled_queries(self.state),
            earlier=staying,
            lexicon=self.lexicon,
            method=settings.method,
            encoder=self.vectors,
            new_ids=self.decisions.new_cluster_ids,
            sample_size=len(queries) if self._parts else sample,
            total=settings.clusters,
            granularity=settings.granularity,
            seed=settings.seed,
            by=by,
            workers=self.workers,
        )

    def save(self, found: Result) -> None:
        if self._parts and self.vectors and len(self.vectors.rows) > 2 * len(found.queries):
            self.keep_vectors_of(found)  # or they would grow with every week's sample
        rows = self.vectors.rows if self.vectors else {}
        vector = pl.col("prepared").replace_strict(rows, default=None, return_dtype=pl.Int32)
        runs = [*self.before.about.runs, self.folder.name]
        lists = {name: [e.synonyms, e.lookups, e.regexes] for name, e in self.entity_lists.items()}
        refitted = self.before.about.refitted if self._incremental else self.ledger.traffic
        write_snapshot(
            self.folder,
            About(
                self.settings,
                self.state.position,
                runs,
                found.by,
                entity_lists=lists,
                refitted=refitted,
            ),
            self.lexicon,
            found.projection,
            queries=found.queries.with_columns(vector=vector),
            clusters=found.clusters,
            clicks=found.clicks,
            known=self.known,
        )
        self.ledger.save()
        if self.vectors:
            self.vectors.save(self.folder)
        restore_keys(self.decisions, self.every_query(found).filter(arrived=self.number))

    def every_query(self, found: Result) -> pl.LazyFrame:
        """key and arrived, of the result and of this run's tail."""
        tables = found.queries.lazy(), self.tail.queries
        return pl.concat((each.select("key", "arrived") for each in tables), how="vertical_relaxed")

    def keep_vectors_of(self, found: Result) -> None:
        """Forget all but those of its queries and of the known examples."""
        if self.vectors:
            known = self.lexicon.prepare(self.known["text"])
            self.vectors.keep([*found.queries["prepared"], *known])

    def _learn_from(self, texts: list[str], choice: EncoderChoice) -> None:
        """The footers that the logs repeat, old and new, and the encoder that suits them."""
        method, requests = method_named(self.settings.method), None
        if not method.as_published:
            earlier = self.lexicon.requests.repeats if self.lexicon.requests else []
            requests = Requests(sorted({*earlier, *Requests.learn(texts).repeats}))
        self.lexicon = replace(self.lexicon, requests=requests)
        if not method.uses_vectors:
            return
        if choice is None and self.settings.encoder == OWN_ENCODER:
            raise IntentoryError("This workspace was made with an encoder object. Pass it again.")
        normal = normalize_all([*texts, *self.known["text"]])
        encoder = choose_encoder(choice or self.settings.encoder, normal, clustering=True)
        self.settings = replace(self.settings, encoder=_name(encoder))
        self.vectors = VectorCache(encoder, self.before.folder, self.workers)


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
            (decisions := Decisions(store.path)).check_present()
            state = State.of(Snapshot(store.current(), load_tail=False), decisions.actions())
            if needs_tail(state):
                state = State.of(Snapshot(store.current()), state.actions)
        before = state.snapshot
        settings = replace(before.settings, granularity=0, clusters=None)
        ledger = before.ledger.carried_to(folder / "traffic")
        yield Run(
            folder,
            state,
            workers,
            ledger,
            settings,
            before.lexicon,
            before.known,
            before.entity_lists,
        )
