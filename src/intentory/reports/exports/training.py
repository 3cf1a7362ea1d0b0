"""A workspace's examples, redacted and marked up, for training somewhere else."""

from functools import reduce
from operator import or_

import polars as pl

from intentory.formats.entity_lists import EntityLists
from intentory.formats.markup import Span, entities_column, spans_of
from intentory.labels import Origin
from intentory.review.examples import examples_of
from intentory.text.privacy import mask
from intentory.text.redaction import PLACEHOLDER, Corpus, private_spans
from intentory.workspace.state import State


def examples_table(state: State) -> pl.DataFrame:
    """text, label, origin and entities. Redacting can make two rows one."""
    examples, known = examples_of(state), state.known
    cells = known.select("text", "entities").iter_rows()
    marked = {text: spans_of(cell) for text, cell in cells if cell}
    rows = [
        redacted(text, marked.get(text, []), state.snapshot.corpus) for text in examples["text"]
    ]
    texts, spans = [text for text, _ in rows], [each for _, each in rows]
    is_new = (examples["origin"] != Origin.GIVEN) & ~examples["text"].is_in(list(marked))
    if marked and (new := is_new.arg_true().to_list()):
        from intentory.reports.exports.marking import checked_spans  # it loads the tagger

        lists = reduce(or_, state.snapshot.entity_lists.values(), EntityLists())
        labels = examples["label"].gather(new).to_list()
        found = checked_spans(known, lists, [texts[row] for row in new], labels)
        for row, sure in zip(new, found, strict=True):
            hidden = [each.span() for each in PLACEHOLDER.finditer(texts[row])]
            spans[row] = [s for s in sure if all(b <= s.start or s.end <= a for a, b in hidden)]
    table = examples.select("label", "origin").with_columns(
        pl.Series("text", texts, pl.String), entities_column(spans)
    )
    table = table.unique(["text", "label"], keep="first", maintain_order=True)
    return table.select("text", "label", "origin", "entities")


def redacted(text: str, spans: list[Span], corpus: Corpus | None = None) -> tuple[str, list[Span]]:
    """What the user marked as an entity stays, unless it is an e-mail address or a long number."""
    keep = [(s.start, s.end) for s in spans if mask(written := text[s.start : s.end]) == written]
    for start, end, placeholder in reversed(private_spans(text, keep, corpus)):
        text, shift = text[:start] + placeholder + text[end:], len(placeholder) - (end - start)
        moved = []
        for span in spans:
            if span.start >= end:
                moved.append(span._replace(start=span.start + shift, end=span.end + shift))
            elif span.end > start:
                first, last = min(span.start, start), max(span.end, end) + shift
                moved.append(span._replace(start=first, end=last, value=None))
            else:
                moved.append(span)
        spans = moved
    return text, spans
