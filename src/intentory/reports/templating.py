"""The templates of the reports, with the filters that they share."""

from functools import cache

from jinja2 import Template

from intentory.progress import counted
from intentory.reports.wording import day, percent, rate
from intentory.templating import environment
from intentory.text.privacy import mask
from intentory.text.redaction import redact, shown


@cache
def template(name: str) -> Template:
    templates = environment(
        "intentory.reports",
        "templates",
        percent=percent,
        counted=counted,
        day=day,
        rate=rate,
        mask=mask,
        redact=redact,
        shown=shown,
    )
    return templates.get_template(name)
