"""The geometry of the report's charts. The template draws them."""

import math
import unicodedata
from typing import Any

import numpy as np
import polars as pl

Shape = dict[str, Any]
Box = tuple[float, float, float, float]  # left, top, right, bottom

_WIDTH, _HEIGHT, _MARGIN = 920, 460, 56
_LABELS, _LABEL_CHARACTERS = 32, 26
_LINE_WIDTH, _LINE_HEIGHT = 200, 56


def cluster_map(clusters: pl.DataFrame) -> Shape | None:
    """A circle for each cluster, with its traffic as area, and labels where they fit."""
    clusters = clusters.drop_nulls(["x", "y"])
    if len(clusters) < 2:
        return None
    traffic = clusters["traffic"].to_numpy()
    area = 0.11 * _WIDTH * _HEIGHT * traffic / max(traffic.sum(), 1)
    radii = np.sqrt(area / math.pi)
    radii = np.maximum(radii * min(1, 46 / max(radii.max(), 1)), 2.5)
    places = clusters.select("x", "y").to_numpy()
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    places = _apart(_MARGIN + places * (np.array([_WIDTH, _HEIGHT]) - 2 * _MARGIN), radii)
    circles = [
        row | {"x": round(x, 1), "y": round(y, 1), "r": round(r, 1)}
        for row, (x, y), r in zip(
            clusters.select("name", "status", "traffic").to_dicts(), places, radii, strict=True
        )
    ]
    return {"width": _WIDTH, "height": _HEIGHT, "circles": circles, "labels": _labels(circles)}


def _apart(places: Any, radii: Any) -> Any:
    """Push the larger circles off each other. Clusters come by traffic, so those are the first."""
    large, size = places[:150], radii[:150, None]
    large += np.random.default_rng(0).normal(0, 0.1, large.shape)  # split parts share a place
    for _ in range(30):
        gaps = large[:, None] - large
        distances = np.maximum(np.hypot(gaps[..., 0], gaps[..., 1]), 1e-6)
        overlaps = np.maximum(size + size.T + 3 - distances, 0)
        large += 0.4 * (gaps * (overlaps / distances)[..., None]).sum(axis=1)
        np.clip(large, size + 2, np.array([_WIDTH, _HEIGHT]) - size - 2, out=large)
    return places


def _labels(circles: list[Shape]) -> list[Shape]:
    labels, taken = [], list[Box]()
    for circle in circles[: 3 * _LABELS]:
        text = circle["name"]
        text = text if len(text) <= _LABEL_CHARACTERS else text[: _LABEL_CHARACTERS - 1] + "…"
        half = sum(6.2 if unicodedata.east_asian_width(c) in "WF" else 3.4 for c in text)
        x = min(max(circle["x"], half + 4), _WIDTH - half - 4)
        inside = [0] if circle["r"] > 0.8 * half else []
        for y in (circle["y"] + shift for shift in (*inside, circle["r"] + 9, -circle["r"] - 9)):
            box = (x - half - 3, y - 8, x + half + 3, y + 8)
            if 8 < y < _HEIGHT - 8 and not any(_overlap(box, other) for other in taken):
                taken.append(box)
                labels.append({"text": text, "x": round(x, 1), "y": round(y + 4, 1)})
                break
    return labels[:_LABELS]


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def trend_lines(series: pl.DataFrame, topics: list[Shape]) -> Shape | None:
    """Each topic's share of the traffic, period by period, on one scale that starts at zero."""
    periods = series.select("period", "partial").unique().sort("period")
    if len(periods) < 2 or not topics:
        return None
    shares = [
        series.group_by("period")
        .agg(pl.col("share").filter(pl.col("cluster").is_in(topic["cluster"])).sum())
        .sort("period")["share"]
        .to_numpy()
        for topic in topics
    ]
    days = periods["period"].cast(pl.Int64).to_numpy()
    xs = _LINE_WIDTH * (days - days[0]) / (days[-1] - days[0])
    top = max(float(np.max(shares)), 1e-9)
    # A few days of a period say little, so a change is stated between whole ones if it can be.
    whole = np.flatnonzero(~periods["partial"].to_numpy())
    first, last = map(int, whole[[0, -1]] if len(whole) > 1 else [0, -1])
    lines = []
    for topic, share in zip(topics, shares, strict=True):
        ys = _LINE_HEIGHT * (1 - share / top)
        points = list(zip(xs.round(1), ys.round(1), share, *periods, strict=True))
        lines.append({"topic": topic, "points": points, "first": share[first], "last": share[last]})
    return {
        "width": _LINE_WIDTH,
        "height": _LINE_HEIGHT,
        "lines": lines,
        "from": periods["period"][first],
        "to": periods["period"][last],
        "partial": periods["partial"].any(),
    }
