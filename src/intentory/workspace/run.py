"""Making the next version of a workspace: from its logs and decisions to stored clusters."""

import os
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
from intentory.progress import log
from intentory.storage import Store
from intentory.text.batch import normalize_all
from intentory.text.lexicon import Lexicon
from intentory.text.requests import Requests
from intentory.traffic.ledger import Ledger
from intentory.traffic.totals import changed_logs, recounted, turns
from intentory.workers import Workers
from intentory.workspace.clicks import clicks_by_site
from intentory.workspace.completion import completed
from intentory.workspace.dealing import CARRIED, dealt
from intentory.workspace.decisions import Decisions, Topic
from intentory.workspace.erasure import restore_keys
from intentory.workspace.evidence import corrected_kinds, labelled_queries
from intentory.workspace.increment import to_fit, with_earlier
from intentory.workspace.partitions import Partitions, Sample
from intentory.workspace.regrouping import release, staying_clusters
from intentory.workspace.snapshot import OWN_ENCODER, About, Settings, Snapshot, write_snapshot
from intentory.workspace.state import State
from intentory.workspace.tail import Tail
from intentory.workspace.vectors import VectorCache

_MOST_QUERIES, _MOST_ROWS = 200_000, 5_000_000  # a log with more goes in parts
_REFIT = 1.5  # times the traffic of the last run that was not incremental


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
    _parts: tuple[Partitions, Sample] | None = None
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
        """Whether what the earlier run found still holds, so that this one may be incremental."""
        about, settings = self.before.about, self.settings
        name = (
            os.fspath(encoder)
            if isinstance(encoder, str | os.PathLike)
            else encoder and _name(encoder)
        )
        since = (e.topic for a in self.state.actions if a.id > about.decided for e in a.edits)
        return (
            any(changed_logs(self.before.ledger, self.ledger))
            and self.ledger.traffic <= _REFIT * about.refitted
            and settings
            == replace(about.settings, where=settings.where, granularity=0, clusters=None)
            and name in (None, settings.encoder)
            and self.known.drop("source").equals(self.before.known.drop("source"))
            and {Topic.REMOVED, Topic.RENAMED}.isdisjoint(since)
        )

    def queries(self, sample: int = SAMPLE, incremental: bool = False) -> pl.DataFrame:
        """Those of the ledger, or of a large one only the sample. New ones have no cluster."""
        self._incremental = incremental
        if self._is_large(sample):
            self._incremental &= self.before.tail is not None and not self.state.reaches_tail
            given = self.ledger, self.state, self.workers, sample, self.settings.seed
            parts = dealt(self.tail, *given, self._incremental)
            self._parts = parts, (sampled := parts.sampled(self.workers))
            self._clicks = sampled.clicks
            return sampled.queries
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
        corrected, fitted = corrected_kinds(self.state)["key"], queries
        if self._incremental and self.before.about.by != "intent":  # topics are named afresh
            fitted = to_fit(queries, corrected, self.settings.seed)
        self._learn_from(fitted["text"].gather_every(len(fitted) // SAMPLE + 1).to_list(), encoder)
        encoded = pl.Series(list(self.vectors.rows) if self.vectors else [], dtype=pl.String)
        if self.vectors and encoded.is_empty():  # another version of the encoder
            fitted = queries
        staying, total = staying_clusters(
            self.state, self.settings, self.lexicon, queries, regroup, sample
        )
        self.settings = replace(self.settings, clusters=total)
        task = self._task(release(fitted, staying), staying, sample)
        found = find_clusters(task)
        if len(fitted) < len(queries):
            log.info(
                f"Fitted the new queries beside {fitted['cluster'].count():,} earlier ones. "
                "The others stay as they were."
            )
            found = with_earlier(found, queries, corrected, self.before, staying, encoded)
            found = replace(
                found,
                clicks=self._clicks.join(found.queries.filter("fitted"), on="key", how="semi"),
            )
        elif not self._parts:
            self._incremental = False
        return completed(task, found, *self._parts, self.tail) if self._parts else found

    def _task(self, queries: pl.DataFrame, staying: pl.DataFrame, sample: int) -> Task:
        queries, settings = queries.with_row_index("row"), self.settings
        rows = queries.lazy().select("key", "row")
        # A weekly run must not turn from intents to topics by itself.
        by = settings.by or (None if queries["previous"].count() else self.before.about.by)
        return Task(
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

    def _is_large(self, sample: int) -> bool:
        rows = sum(entry.content.rows for entry in self.ledger.entries if entry.counted)
        if rows > _MOST_ROWS or (self.before.stored_tail and self.before.stored_tail.files):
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
        self.settings = replace(self.settings, encoder=_name(encoder))
        self.vectors = VectorCache(encoder, self.before.folder, self.workers)


def _name(encoder: object) -> str:
    return encoder.name if isinstance(encoder, OnnxEncoder) else OWN_ENCODER


@contextmanager
def new_run(store: Store, workers: Workers) -> Iterator[Run]:
    """It becomes the workspace's current version when the block succeeds."""
    with store.new_version() as folder:
        state = State.of(Snapshot(None), [])
        if store.version():
            (decisions := Decisions(store.path)).check_present()
            state = State.overview(store.current(), decisions.actions())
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
