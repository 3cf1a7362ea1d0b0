"""`report.html`: one self-contained page about a workspace."""

from jinja2 import Environment, PackageLoader

from intentory.storage import atomic_file
from intentory.text.privacy import mask
from intentory.workspace.workspace import Workspace


def write_report(work: Workspace) -> None:
    templates = Environment(loader=PackageLoader("intentory.workspace"), autoescape=True)
    templates.filters["mask"] = mask
    clusters = work.clusters
    page = templates.get_template("report.html").render(
        clusters=clusters.to_dicts(), traffic=max(clusters["traffic"].sum(), 1)
    )
    with atomic_file(work.path / "report.html") as scratch:
        scratch.write_text(page, encoding="utf-8")
