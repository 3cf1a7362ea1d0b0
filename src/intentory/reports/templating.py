"""The templates of the reports, with the filters that they share."""

from functools import cache

from jinja2 import Template

from intentory.progress import counted
from intentory.reports.wording import day, percent, rate
from intentory.templating import environment
from intentory.text.excerpt import excerpt
from intentory.text.privacy import mask
from intentory.text.redaction import redact, shown


@cache
def template(name: str) -> Template:
    functions = percent, counted, day, rate, mask, redact, shown, excerpt
    filters = {each.__name__: each for each in functions}
    return environment("intentory.reports", "templates", **filters).get_template(name)
