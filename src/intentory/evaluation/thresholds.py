"""How right, wrong and unanswered messages move with a model's threshold."""

import numpy as np
import polars as pl

from intentory.classifier.prediction import Answers
from intentory.evaluation.outcomes import Outcomes
from intentory.labels import split_labels
from intentory.templating import environment

_MOST_INTENTS = 10  # in one answer
_STEPS = 20


def likeliest(answers: Answers, multi_label: bool) -> pl.DataFrame:
    """`guesses` and their `chances`, best first: the intents that some threshold would give."""
    if not multi_label:
        best = pl.DataFrame({"guesses": answers.best_guess, "chances": answers.confidence})
        return best.select(pl.concat_list(name) for name in best.columns)
    order = np.argsort(-answers.probabilities, axis=1)[:, :_MOST_INTENTS]
    guesses = np.array(answers.names)[order]
    chances = np.take_along_axis(answers.probabilities, order, axis=1)
    return pl.DataFrame({"guesses": guesses.tolist(), "chances": chances.tolist()})


def by_threshold(rows: pl.DataFrame, used: float | None) -> pl.DataFrame:
    """threshold, right, wrong and unanswered, from guesses, chances, count, label and weight.

    A row is right as often as the model expects, and the judged rows correct that for the
    `weight` messages that each stands for. With every label known, the figures are exact.
    """
    places = range(rows.select(pl.col("chances").list.len().max()).item())  # folds may differ
    padded = rows["chances"].list.gather(list(places), null_on_oob=True).explode().fill_null(0)
    chances, count = padded.to_numpy().reshape(len(rows), -1), rows["count"].to_numpy()
    labelled, weight = rows["label"].is_not_null().to_numpy(), rows["weight"].to_numpy()
    needed = np.zeros(len(rows), int)  # how many guesses make up the label; 0 if none do
    for at, (guesses, label) in zip(
        np.flatnonzero(labelled), rows.filter(labelled)["guesses", "label"].iter_rows(), strict=True
    ):
        intents = set(split_labels(label))
        needed[at] = len(intents) if set(guesses[: len(intents)]) == intents else 0
    points = []
    for threshold in sorted({*(n / _STEPS for n in range(_STEPS + 1)), used or 0.0}):
        given = chances >= max(threshold, 1e-30)
        answered = given.any(axis=1)
        expected = answered * np.where(given, chances, 1 - chances).prod(axis=1)
        actual = answered & (given.sum(axis=1) == needed)
        answers = count @ answered
        rights = np.clip((count - weight) @ expected + weight @ actual, 0, answers)
        shares = np.array([rights, answers - rights, count.sum() - answers]) / count.sum()
        points.append([threshold, *shares.tolist()])
    return pl.DataFrame(points, ["threshold", "right", "wrong", "unanswered"], orient="row")


def threshold_table(curve: pl.DataFrame, used: float | None) -> list[list[str]]:
    """The rows at each tenth and at the threshold in use, as text."""
    return [
        [f"{at:.2f}" + " (in use)" * (at == used), *(f"{share:.1%}" for share in shares)]
        for at, *shares in curve.iter_rows()
        if at == used or (0 < at < 1 and round(at, 1) == at)
    ]


def threshold_chart(curve: pl.DataFrame, used: float | None, old: Outcomes | None) -> str:
    """HTML that needs no style sheet."""
    chart = environment("intentory.evaluation", ".").get_template("chart.html")
    return chart.render(curve=curve.to_dicts(), used=used, old=old)
