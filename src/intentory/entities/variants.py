"""More examples, made by swapping names and adding the words that people put around a request.

They teach the tagger to go by context, and that a greeting or a full stop is no part of a name.
"""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

from intentory.entities.examples import Example
from intentory.languages import INSTALLED
from intentory.text.characters import HAN

_EACH, _ENOUGH, _LEAST = 6, 5_000, 400  # variants: of each example; with the examples; in any case
_ADDED = 0.25  # the share of variants that get an opening, and the share that get an ending


def variants(
    examples: Sequence[Example], listed: Mapping[str, list[str]], seed: int
) -> list[Example]:
    """`listed` has more names of some types."""
    draw, marked = random.Random(seed), [each for each in examples if each.spans]
    names = defaultdict(list)
    for text, _, spans in marked:
        for span in spans:
            names[span.type].append(text[span.start : span.end])

    # What the examples mark, as they may "now", is not added unmarked.
    taken = {name.lower() for each in names.values() for name in each}
    around = {  # by whether they are in Chinese characters
        bool(HAN.search(table["openings"][0])): [
            [phrase for phrase in table[key] if phrase.strip().lower() not in taken]
            for key in ("openings", "endings")
        ]
        for table in INSTALLED.tables("entities").values()
    }

    def varied(example: Example) -> Example:
        chinese, done = bool(HAN.search(example.text)), 0
        opening, ending = (draw.choice(each) * (draw.random() < _ADDED) for each in around[chinese])
        text, spans = opening + " " * bool(opening and not chinese), []
        for span in example.spans:
            if span.start >= done:  # else it shares its place with the one before
                own = names[span.type]
                name = draw.choice(draw.choice([own, listed.get(span.type) or own]))
                text, done = text + example.text[done : span.start] + name, span.end
            spans.append(span._replace(start=len(text) - len(name), end=len(text), value=None))
        return Example(text + example.text[done:] + ending, example.intents, spans)

    count = min(_EACH * len(marked), max(_ENOUGH - len(examples), _LEAST))
    return list(map(varied, draw.choices(marked, k=count)))
