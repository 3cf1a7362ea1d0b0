"""The Jinja settings that every report shares."""

from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined


def environment(package: str, folder: str, **filters: Callable[..., object]) -> Environment:
    """For the templates in a package's folder. Values are escaped, and a missing one raises."""
    templates = Environment(
        loader=PackageLoader(package, folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(filters, number="{:,}".format)
    return templates
