"""The geometry of the report's charts. The template draws them."""

import math
import unicodedata
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from intentory.arrays import Floats, Ints
from intentory.text.excerpt import excerpt

Shape = dict[str, Any]
Box = tuple[float, float, float, float]  # left, top, right, bottom

_FILLED = 0.11  # the share of a map that its circles take
_AREA_EACH = 3_500  # square pixels of map for each circle that it holds
_LABELS, _LABEL_CHARACTERS, _LABEL_HEIGHT = 32, 24, 15
_LARGE = 12  # the radius from which a circle has room for the middle of its label
_LINE_WIDTH, _LINE_HEIGHT = 200, 56
_TOPS = 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75, 1


def cluster_map(clusters: pl.DataFrame, width: int, height: int) -> Shape | None:
    """A circle for each of the largest clusters, with its traffic as area, and labels for
    the large ones and wherever there is room. `clusters` has name, status, traffic, x and y."""
    clusters = clusters.drop_nulls(["x", "y"]).sort("traffic", "name", descending=[True, False])
    clusters = clusters.head(width * height // _AREA_EACH)
    if len(clusters) < 2:
        return None
    traffic, size = clusters["traffic"].to_numpy(), np.array([width, height])
    radii = np.sqrt(_FILLED * width * height * traffic / max(traffic.sum(), 1) / math.pi)
    radii = np.maximum(radii * min(1, size.min() / 10 / max(radii.max(), 1)), 2.5)
    places = clusters.select("x", "y").to_numpy()
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    places = _pushed_apart(size * (0.1 + 0.8 * places), radii, size)
    x, y = places.round(1).T
    circles = clusters.select("name", "status", "traffic", x=x, y=y, r=radii.round(1)).to_dicts()
    labels = _labels(circles, width, height)
    return {"width": width, "height": height, "circles": circles, "labels": labels}


def _pushed_apart(places: Floats, radii: Floats, size: Ints) -> Floats:
    """Push circles off each other, the largest far enough for a label between them."""
    radii = radii[:, None]
    reach = radii + np.where(np.arange(len(radii)) < _LABELS, 0.9 * _LABEL_HEIGHT, 2)[:, None]
    places += np.random.default_rng(0).normal(0, 0.1, places.shape)  # split parts share a place
    for _ in range(60):
        gaps = places[:, None] - places
        distances = np.maximum(np.hypot(gaps[..., 0], gaps[..., 1]), 1e-6)
        overlaps = np.maximum(reach + reach.T - distances, 0)
        places += 0.4 * (gaps * (overlaps / distances)[..., None]).sum(axis=1)
        np.clip(places, radii + 2, size - radii - 2, out=places)
    return places


def _labels(circles: list[Shape], width: int, height: int) -> list[Shape]:
    labels, taken = [], list[Box]()
    for circle in circles[:_LABELS]:
        text = excerpt(circle["name"], _LABEL_CHARACTERS)
        half_width = 2 + sum(6.2 if unicodedata.east_asian_width(c) in "WF" else 3.4 for c in text)
        options = list[tuple[int, int, float, float, Box]]()
        for x, y in _label_positions(circle, half_width):
            x = min(max(x, half_width), width - half_width)
            box = (x - half_width, y - _LABEL_HEIGHT / 2, x + half_width, y + _LABEL_HEIGHT / 2)
            if box[1] >= 0 and box[3] <= height and not any(_overlap(box, each) for each in taken):
                touched = sum(_touches(box, each) for each in circles if each is not circle)
                options.append((touched, len(options), x, y, box))
        # A large circle is labelled even if its label must reach over a neighbour.
        if options and (not min(options)[0] or circle["r"] >= _LARGE):
            _, _, x, y, box = min(options)
            taken.append(box)
            labels.append({"text": text, "x": round(x, 1), "y": round(y + 4, 1)})
    return labels


def _label_positions(circle: Shape, half_width: float) -> Iterator[tuple[float, float]]:
    """Middles for a label: across its circle, which leaves no doubt whose it is, or beside it."""
    x, y, r = circle["x"], circle["y"], circle["r"]
    if r >= _LARGE:
        yield from ((x + shift * max(half_width - r, 0), y) for shift in (0, 0.5, -0.5, 1, -1))
    yield from ((x + side * (r + half_width + 1), y) for side in (1, -1))
    yield from ((x, y + side * (r + _LABEL_HEIGHT / 2)) for side in (1, -1))


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _touches(box: Box, circle: Shape) -> bool:
    x, y = circle["x"], circle["y"]
    gap = math.hypot(max(box[0] - x, 0, x - box[2]), max(box[1] - y, 0, y - box[3]))
    return bool(gap < circle["r"] + 2)


def trend_line(series: pl.DataFrame, column: str) -> Shape:
    """One need's `column` in each `period`, on a scale from zero to a round `top`."""
    series, period, value = series.drop_nulls(column), pl.col("period").cast(int), pl.col(column)
    top = next(top for top in _TOPS if top >= min(series.select(value.max()).item() or 0, 1))
    x = (_LINE_WIDTH * (period - period.min()) / (period.max() - period.min())).fill_nan(0)
    y = _LINE_HEIGHT * (1 - value / top)
    points = series.select("period", "partial", value=value, x=x.round(1), y=y.round(1))
    return {"width": _LINE_WIDTH, "height": _LINE_HEIGHT, "top": top, "points": points.to_dicts()}
