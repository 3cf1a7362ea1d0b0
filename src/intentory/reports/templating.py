"""The templates of the reports, with the filters that they share."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from intentory.progress import counted
from intentory.reports.wording import percent
from intentory.text.privacy import mask
from intentory.text.redaction import redact, shown


@cache
def template(name: str) -> Template:
    templates = Environment(
        loader=PackageLoader("intentory.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        percent=percent,
        counted=counted,
        number="{:,}".format,
        day=lambda day: f"{day.day} {day:%B %Y}",
        mask=mask,
        redact=redact,
        shown=shown,
    )
    return templates.get_template(name)
