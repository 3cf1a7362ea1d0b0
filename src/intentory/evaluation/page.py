"""The HTML report of an evaluation."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from intentory.evaluation.baseline import BROKEN, FIXED
from intentory.evaluation.metrics import confusion_matrix
from intentory.labels import NONE
from intentory.text.privacy import mask

_LEGIBLE = 32  # intents in a matrix that fits the page


@dataclass(frozen=True)
class Matrix:
    names: list[str]
    cells: list[tuple[int, int, int, float]]  # row, column, count, and shade from 0 to 1

    @property
    def margin(self) -> int:
        """Pixels for the longest name, which the page cuts at 28 Latin letters."""
        letters = max(len(name) * (1 if name.isascii() else 2) for name in self.names)
        return 19 + 7 * min(max(letters, 9), 28)


def render(result: Any) -> str:
    """`result` is an Evaluation, which calls this."""
    pages = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"mask": mask, "percent": "{:.1%}".format, "number": "{:,}".format}
    cells = confusion_matrix(result.answers)
    names = sorted({name for pair in cells for name in pair}, key=lambda n: (n == NONE, n))
    # Taken pair by pair, so that intents which are mistaken for each other lie side by side.
    confused = dict.fromkeys(name for c in result.confusions for name in (c.label, c.intent))
    closer = [name for name in confused if name != NONE][: _LEGIBLE - 1] + [NONE] * (
        NONE in confused
    )
    return pages.get_template("report.html").render(
        result=result,
        whole=_matrix(cells, names),
        closer=_matrix(cells, closer) if closer and len(names) > _LEGIBLE else None,
        broken=result.answers.filter(BROKEN) if result.baseline else None,
        fixed=result.answers.filter(FIXED) if result.baseline else None,
    )


def _matrix(cells: Counter[tuple[str, str]], names: list[str]) -> Matrix:
    totals = Counter[str]()
    for (label, _), count in cells.items():
        totals[label] += count
    place = {name: number for number, name in enumerate(names)}
    return Matrix(
        names,
        [
            (place[label], place[intent], count, (count / totals[label]) ** 0.5)
            for (label, intent), count in sorted(cells.items())
            if label in place and intent in place
        ],
    )
