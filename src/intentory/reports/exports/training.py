"""A workspace's examples, redacted and marked up, for training somewhere else."""

from collections.abc import Callable, Sequence

import polars as pl

from intentory.formats.markup import Span, entities_column, spans_of
from intentory.labels import Origin
from intentory.review.examples import examples_of
from intentory.text.privacy import mask
from intentory.text.redaction import PLACEHOLDER, private_spans
from intentory.workspace.state import State

# From texts and their labels to the entities that it is sure of.
Tagger = Callable[[list[str], list[str]], Sequence[Sequence[Span]]]


def examples_table(state: State, tagger: Tagger | None = None) -> pl.DataFrame:
    """text, label, origin and entities. Redacting can make two rows one."""
    examples, known = examples_of(state), state.known
    cells = known["entities"].to_list() if "entities" in known.columns else []
    marked = {
        text: spans_of(cell) for text, cell in zip(known["text"], cells, strict=False) if cell
    }
    rows = [redacted(text, marked.get(text, [])) for text in examples["text"]]
    texts, spans = [text for text, _ in rows], [each for _, each in rows]
    if tagger:
        is_new = (examples["origin"] != Origin.GIVEN) & ~examples["text"].is_in(
            known["text"].implode()
        )
        new = is_new.arg_true().to_list()
        found = tagger([texts[row] for row in new], examples["label"].gather(new).to_list())
        for row, sure in zip(new, found, strict=True):
            hidden = [each.span() for each in PLACEHOLDER.finditer(texts[row])]
            spans[row] = [s for s in sure if all(b <= s.start or s.end <= a for a, b in hidden)]
    table = examples.select("label", "origin").with_columns(
        pl.Series("text", texts, pl.String), entities_column(spans)
    )
    table = table.unique(["text", "label"], keep="first", maintain_order=True)
    return table.select("text", "label", "origin", "entities")


def redacted(text: str, spans: list[Span]) -> tuple[str, list[Span]]:
    """What the user marked as an entity stays, unless it is an e-mail address or a long number."""
    keep = [(s.start, s.end) for s in spans if mask(written := text[s.start : s.end]) == written]
    for start, end, placeholder in reversed(private_spans(text, keep)):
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
