"""Making the next version of a workspace: from its logs and decisions to stored clusters."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from intentory.discovery.methods import method_named
from intentory.discovery.pipeline import Result, find_clusters
from intentory.discovery.sampling import SAMPLE
from intentory.discovery.task import Task
from intentory.encoder import OnnxEncoder, choose_encoder
from intentory.encoder.choice import EncoderChoice
from intentory.errors import IntentoryError
from intentory.formats.entity_lists import EntityLists
from intentory.storage import Store
from intentory.text.batch import normalize_all
from intentory.text.lexicon import Lexicon
from intentory.text.requests import Requests
from intentory.traffic.ledger import Ledger
from intentory.traffic.totals import changed_logs, recounted, turns
from intentory.workers import Workers
from intentory.workspace.clicks import clicks_by_site
from intentory.workspace.decisions import Decisions
from intentory.workspace.erasure import restore_keys
from intentory.workspace.evidence import corrected_kinds, labelled_queries
from intentory.workspace.partitions import CARRIED, Partitions
from intentory.workspace.regrouping import release, staying_clusters
from intentory.workspace.snapshot import OWN_ENCODER, About, Settings, Snapshot, write_snapshot
from intentory.workspace.state import State
from intentory.workspace.tail import completed
from intentory.workspace.vectors import VectorCache

_MOST_QUERIES, _MOST_ROWS = 200_000, 5_000_000  # a log with more goes in parts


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
    _clicks: pl.DataFrame = field(init=False)  # key, site and clicks
    _parts: tuple[Partitions, int] | None = None  # and the distinct queries in them

    @property
    def before(self) -> Snapshot:
        return self.state.snapshot

    @property
    def number(self) -> int:
        return len(self.before.about.runs)

    @property
    def decisions(self) -> Decisions:
        return Decisions(self.folder.parent)

    def queries(self, sample: int = SAMPLE) -> pl.DataFrame:
        """Those of the ledger, or of a large one only the sample. New ones have no cluster."""
        if self._is_large(sample):
            folder, seed = self.folder / "parts", self.settings.seed
            parts = Partitions.of(folder, self.ledger, self.state, self.workers, sample, seed)
            queries, self._clicks, total = parts.sampled(self.workers)
            self._parts = parts, total
            return queries
        earlier = next(self.state.carried()).select("text", *CARRIED)
        self._clicks = clicks_by_site(self.ledger.counted())
        return recounted(earlier, self.before.ledger, self.ledger).with_columns(
            pl.col("arrived").fill_null(self.number),
            pinned=pl.col("key").is_in(self.state.pinned.implode()),
        )

    def cluster(
        self,
        queries: pl.DataFrame,
        encoder: EncoderChoice,
        regroup: bool = False,
        sample: int = SAMPLE,
    ) -> Result:
        self._learn_from(
            queries["text"].gather_every(len(queries) // SAMPLE + 1).to_list(), encoder
        )
        staying, total = staying_clusters(
            self.state, self.settings, self.lexicon, queries, regroup, sample
        )
        self.settings = settings = replace(self.settings, clusters=total)
        queries = release(queries, staying).with_row_index("row")
        rows = queries.lazy().select("key", "row")
        # A weekly run must not turn from intents to topics by itself.
        by = settings.by or (None if queries["previous"].count() else self.before.about.by)
        task = Task(
            queries=queries,
            clicks=self._clicks.join(rows.collect(), on="key").drop("key"),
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
            total=total,
            granularity=settings.granularity,
            seed=settings.seed,
            by=by,
            workers=self.workers,
        )
        found = find_clusters(task)
        return completed(task, found, *self._parts, self.folder) if self._parts else found

    def save(self, found: Result) -> None:
        rows = self.vectors.rows if self.vectors else {}
        vector = pl.col("prepared").replace_strict(rows, default=None, return_dtype=pl.Int32)
        runs = [*self.before.about.runs, self.folder.name]
        lists = {name: [e.synonyms, e.lookups, e.regexes] for name, e in self.entity_lists.items()}
        write_snapshot(
            self.folder,
            About(self.settings, self.state.position, runs, found.by, entity_lists=lists),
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
        restore_keys(self.decisions, found.queries.filter(arrived=self.number)["key"])

    def _is_large(self, sample: int) -> bool:
        if (
            self.before.tail
            or sum(e.content.rows for e in self.ledger.entries if e.counted) > _MOST_ROWS
        ):
            return True
        _, come = changed_logs(self.before.ledger, self.ledger)
        keys = [self.before.queries.lazy(), *([self.ledger.counted(*come)] if come else [])]
        distinct = pl.concat(each.select("key") for each in keys).select(
            pl.col("key").hash().n_unique()
        )
        return bool(distinct.collect(engine="streaming").item() > max(_MOST_QUERIES, sample))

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
        name = encoder.name if isinstance(encoder, OnnxEncoder) else OWN_ENCODER
        self.settings = replace(self.settings, encoder=name)
        self.vectors = VectorCache(encoder, self.before.folder, self.workers)


@contextmanager
def new_run(store: Store, workers: Workers) -> Iterator[Run]:
    """It becomes the workspace's current version when the block succeeds."""
    with store.new_version() as folder:
        state = State.of(Snapshot(None), [])
        if store.version():
            snapshot, decisions = Snapshot(store.current()), Decisions(store.path)
            decisions.check_present()
            state = State.of(snapshot, decisions.actions())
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
