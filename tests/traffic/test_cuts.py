"""One true stream of events, cut into exports in ordinary ways: the total is the truth, or the
run is refused. Some ways are never refused."""

import os
import random
from collections import Counter
from datetime import datetime, timedelta

import pytest

from intentory import IntentoryError

DAYS = 12
START = datetime(2026, 3, 1)
SEEDS = range(int(os.environ.get("CUTS", 3)))


def stream(chance):
    queries = ["hi", "thanks", *(f"query {number}" for number in range(40))]
    size = chance.choice([120, 400])
    texts = chance.choices(queries, [1 / rank for rank in range(1, 43)], k=size)
    seconds = sorted(chance.sample(range(DAYS * 86_400), size))
    return [(START + timedelta(seconds=s), text) for s, text in zip(seconds, texts, strict=True)]


def periods(way, chance):
    """In days since the start."""
    length, hour = chance.randint(2, 5), chance.random()
    return {
        "consecutive": [(day, day + length) for day in range(0, DAYS, length)],
        "growing": [(0, day + hour) for day in range(1, DAYS + 1, length)],
        "rolling days": [(day, day + 5) for day in range(0, DAYS, length)],
        "rolling hours": [(day + hour - 5, day + hour) for day in range(1, DAYS + 1, length)],
        "rotated": [(day + hour - length, day + hour) for day in range(0, DAYS + 5, length)],
        "any": [sorted(chance.uniform(0, DAYS) for _ in range(2)) for _ in range(4)],
    }[way]


def lines(shape, events):
    if shape == "tally":
        counts = Counter((time.date(), text) for time, text in events)
        return ["date,query,count", *(f"{day},{text},{n}" for (day, text), n in counts.items())]
    if shape == "undated":
        return ["query", *(text for _, text in events)]
    return ["date,query", *(f"{t if shape == 'times' else t.date()},{text}" for t, text in events)]


WAYS = ["consecutive", "growing", "rolling days", "rolling hours", "rotated", "any"]
CUTS = [(way, shape) for way in WAYS for shape in ("times", "days", "tally")]
CUTS += [(way, "undated") for way in ("consecutive", "growing", "rotated")]


@pytest.mark.parametrize(("way", "shape"), CUTS)
@pytest.mark.parametrize("given", ["one path", "a path each", "one run"])
def test_the_total_is_the_truth_or_the_run_is_refused(new_traffic, way, shape, given):
    for seed in SEEDS:
        chance, traffic = random.Random(f"{seed} {way} {shape} {given}"), new_traffic(str(seed))
        events, order = stream(chance), chance.choice([list, lambda rows: rows[::-1]])
        exports = [
            [e for e in events if START + timedelta(first) <= e[0] < START + timedelta(last)]
            for first, last in periods(way, chance)
        ]
        exports, seen, files = [export for export in exports if export], set(), []
        for number, export in enumerate(exports):
            name = "log.csv" if given == "one path" else f"log-{number}.csv"
            files.append(traffic.write(name, *lines(shape, order(export))))
            if given == "one run" and number < len(exports) - 1:
                continue
            try:
                counts = traffic.add(files if given == "one run" else files[-1])
            except IntentoryError as error:
                assert "--replace" in str(error)
                assert shape != "times" and way != "consecutive", seed
                assert (way, given) != ("growing", "one path"), seed
                continue
            seen.update(*exports if given == "one run" else [export])
            assert counts == Counter(text for _, text in seen), (seed, traffic.folder)
