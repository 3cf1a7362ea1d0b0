"""The verb `logs`: taking a log out of a workspace."""

import os
from dataclasses import replace

from intentory.commands.workspace import Workspace
from intentory.encoder.choice import EncoderChoice
from intentory.progress import counted, log
from intentory.reports.page import write_report
from intentory.storage import Store
from intentory.traffic.counting import Counter
from intentory.traffic.totals import respelled
from intentory.workers import Workers
from intentory.workspace.erasure import Erasure
from intentory.workspace.run import new_run
from intentory.workspace.vectors import TRAINING_VECTORS


def remove_log(
    work: Workspace | str | os.PathLike[str], id: int, *, encoder: EncoderChoice = None
) -> Workspace:
    """Take a log out, with the texts and vectors that only it brought. Decisions stay, and what
    it had replaced counts again. A workspace made with an encoder object needs that `encoder`."""
    work = work if isinstance(work, Workspace) else Workspace(work)
    store = Store(work.path, "workspace")
    with new_run(store, Workers()) as run:
        Counter(run.ledger).remove(id)
        queries = run.queries()
        found = run.cluster(replace(queries, table=respelled(queries.table, run.ledger)), encoder)
        left = run.every_query(found).select("key")
        erasure = Erasure.of(run.before, id, left, found.clicks["site"])
        run.keep_vectors_of(found)
        run.save(replace(found, clusters=erasure.from_clusters(found.clusters)))
    erasure.from_journal(work.decisions)
    store.forget_earlier()
    (work.path / TRAINING_VECTORS).unlink(missing_ok=True)
    write_report(work.overview)
    log.info(
        f"Removed log {id}, and {counted(len(erasure.gone), 'query', 'queries')} that only it "
        f"had. Traffic: {run.ledger.traffic:,} in all. A model trained before keeps "
        "its examples."
    )
    return work
