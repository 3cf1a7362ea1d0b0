"""Imported by the process that victims are forked from, so that none of them repeats this work.

Nothing here may start a thread, as any query in Polars would.
"""

from importlib import import_module

from fakes import PHRASES
from numba.core.registry import cpu_target
from typer.main import get_command

from intentory.cli import app
from intentory.reports.templating import template
from intentory.text.polarity.refusals import find_refusals
from intentory.text.redaction import redact_all

_OWN = ["commands.discover", "commands.train", "commands.export", "classifier.learners.descent"]
_LIBRARIES = ["filelock", "pydantic.main", "jinja2", "rich.console", "rich.table"]
_LIBRARIES += ["scipy.linalg", "simplemma", "symspellpy", "tokenizers", "xlsxwriter"]

for module in [*(f"intentory.{name}" for name in _OWN), *_LIBRARIES]:
    import_module(module)
cpu_target.target_context.refresh()  # what Numba does before it loads its first kernel
get_command(app)
template("report.html")
_texts = [f"{text} today" for texts in PHRASES.values() for text in texts]
redact_all(_texts)  # these two compile their patterns and read their dictionaries
find_refusals(_texts)
