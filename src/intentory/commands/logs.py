"""The verb `logs`: taking a log out of a workspace."""

import os

from intentory.commands.workspace import Workspace
from intentory.encoder.choice import EncoderChoice
from intentory.progress import counted, log
from intentory.storage import Store
from intentory.traffic.counting import Counter
from intentory.workers import Workers
from intentory.workspace.erasure import begin_erasure, only_in
from intentory.workspace.run import new_run


def remove_log(
    work: Workspace | str | os.PathLike[str], id: int, *, encoder: EncoderChoice = None
) -> Workspace:
    """Take a log out, with the texts and vectors that only it brought. Decisions stay, and what
    it had replaced counts again. A workspace made with an encoder object needs that `encoder`."""
    work = work if isinstance(work, Workspace) else Workspace(work)
    with new_run(Store(work.path, "workspace"), Workers()) as run:
        Counter(run.ledger).remove(id)
        run.encoder = encoder
        run.erased = only_in(run.before.ledger, run.ledger, run.state.texts)
        run.finish(table := run.count())
        gone = run.state.sums["queries"].sum() - (table.queries - table.new)
        begin_erasure(work.path)
    Workspace(work.path)  # opening it finishes the erasure
    log.info(
        f"Removed log {id}, and {counted(int(gone), 'query', 'queries')} that only it had. "
        f"Traffic: {run.ledger.traffic:,} in all. A model trained before keeps its examples."
    )
    return work
