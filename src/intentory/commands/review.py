"""The verb `review --llm`: an LLM reviews a workspace."""

import os
import shutil
from dataclasses import dataclass, field

from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.labels import Origin
from intentory.llm.chat import Chat
from intentory.llm.prompts import Prompts
from intentory.llm.replies import Nonsense
from intentory.llm.reviewer import ANSWERS, Reviewer
from intentory.progress import counted, log
from intentory.review.proposals import propose
from intentory.workspace.erasure import LLM_REPLIES


@dataclass(frozen=True)
class LlmReview:
    """Of a dry run, the cost is an estimate, and `preview` has what would be sent first."""

    requests: int
    tokens: int
    answers: int = 0
    unsure: int = 0
    proposed: list[str] = field(default_factory=list)
    preview: list[str] = field(default_factory=list, repr=False)


def review_with_llm(
    work: Workspace | str | os.PathLike[str],
    url: str,
    model: str,
    *,
    answers: int | None = None,
    about: str | None = None,
    granularity: str | None = None,
    dry_run: bool = False,
) -> LlmReview:
    """Have an LLM propose intents and label up to `answers` queries, as one decision.

    Masked messages go to the OpenAI-compatible server at `url`, with the key in OPENAI_API_KEY.
    `about` is a sentence on the product, and `granularity` one on how fine intents should be.
    """
    if answers is not None and answers < 1:
        raise IntentoryError(f"--llm-answers takes a number from 1 up, not {answers}.")
    work = work if isinstance(work, Workspace) else Workspace(work)
    before, cache = work.state, work.path / LLM_REPLIES
    chat = Chat(url, model, cache)
    reviewer = Reviewer(before, chat, Prompts(about, granularity), answers or ANSWERS)
    if dry_run:
        preview, requests, tokens = reviewer.preview()
        return LlmReview(requests, tokens, preview=preview)
    log.info(f"Sending masked messages to {model} at {chat.host}.")
    try:
        findings = reviewer.run()
    except Nonsense:
        shutil.rmtree(cache, ignore_errors=True)  # or the next review would get the same
        raise
    except (IntentoryError, KeyboardInterrupt):
        if cache.exists():
            log.warning("The replies so far are kept. The same command goes on from there.")
        raise
    action = work.do(lambda state: propose(state, findings))
    shutil.rmtree(cache, ignore_errors=True)
    labelled = work.state.answers.filter(origin=Origin.MODEL.value)["id"]
    result = LlmReview(
        chat.requests,
        chat.tokens,
        len(findings.labels.keys() & set(labelled)),
        list(findings.labels.values()).count(None),
        sorted(work.state.catalogue.proposed - before.catalogue.proposed),
    )
    log.info(
        f"{action.summary if action else f'{model} decided nothing'}, and was unsure of "
        f"{result.unsure:,}. That took {counted(chat.requests, 'request')} and about "
        f"{chat.tokens:,} tokens."
    )
    return result
