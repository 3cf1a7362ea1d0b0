"""The review page's application: its files, its routes and its errors."""

from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import polars as pl
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response

import intentory
from intentory.commands.workspace import Workspace
from intentory.discovery.large.student import Student
from intentory.errors import IntentoryError
from intentory.reports.page import render_report
from intentory.review.history import Conflict
from intentory.web.review import views
from intentory.web.review.comparing import Comparer
from intentory.web.review.deciding import add_deciding
from intentory.web.review.guards import Guard
from intentory.web.review.jobs import Job
from intentory.web.review.training import Trainer
from intentory.web.review.views import ROUND, Json, Pending

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_THEME = files("intentory.reports") / "templates" / "theme.css"

Task = Callable[[Workspace], object]


def create_app(work: Workspace, model: Path, llm: Task | None = None) -> FastAPI:
    """`model` is where the page saves what it trains, and `llm` has an LLM do a review."""
    app = FastAPI(openapi_url=None)
    app.state.work = work
    app.add_middleware(Guard)
    app.add_exception_handler(IntentoryError, _refused)
    app.add_exception_handler(OSError, _refused)
    app.add_exception_handler(RequestValidationError, _malformed)
    _add_pages(app, work)
    app.include_router(views.router)
    add_deciding(app, work)
    _add_job(app, work, "/api/regrouping", Job("Forming the clusters"), _regroup)
    _add_job(app, work, "/api/llm", Job("Asking the LLM"), llm)
    _add_model(app, work, model)
    return app


def warm_up(work: Workspace) -> None:
    """Do the work of a run's first search, question and split before the person asks for them."""
    with suppress(IntentoryError):  # the request itself will say what is wrong
        work.search("hello", by="meaning")
    with suppress(IntentoryError):
        work.questions(1)
    Student.fit(["this", "that"], pl.Series([0, 1]))  # loads its compiled code


def _regroup(work: Workspace) -> None:
    intentory.discover(None, work.path, regroup=True)
    warm_up(work)


def _add_pages(app: FastAPI, work: Workspace) -> None:
    assets = [*(files(__package__) / "static").iterdir(), _THEME]
    content = {file.name: file.read_bytes() for file in assets}
    # Naming every module at once spares the browser finding them import by import.
    modules = [f"<static/{name}>; rel=modulepreload" for name in content if name.endswith(".js")]

    @app.get("/")
    async def page() -> Response:
        return HTMLResponse(content["index.html"], headers={"Link": ", ".join(modules)})

    @app.get("/static/{name}")
    async def static(name: str) -> Response:
        if name not in content:
            return JSONResponse({"detail": "Not Found"}, 404)
        # Types are not left to the system, since Windows may call JavaScript plain text.
        return Response(content[name], media_type=_TYPES.get(Path(name).suffix))

    @app.get("/report.html")
    def report() -> Response:
        return _document(render_report(work.state))


def _add_job(app: FastAPI, work: Workspace, path: str, job: Job, task: Task | None) -> None:
    @app.get(path)
    def status() -> Json | None:
        """Null if there is no such task."""
        return dict(job.progress) if task else None

    @app.post(path)
    def start() -> Json | None:
        if task:
            job.start(lambda: task(work))
        return status()


def _add_model(app: FastAPI, work: Workspace, model: Path) -> None:
    trainer = Trainer(work, model)
    comparer = Comparer(work, trainer)
    app.get("/api/training")(trainer.status)
    app.post("/api/training")(trainer.start)
    app.post("/api/predict")(trainer.predict)
    app.get("/api/comparison")(comparer.status)
    app.post("/api/comparison")(comparer.start)

    @app.post("/api/comparison/questions")
    def ask(pending: Pending) -> Json:
        return {"questions": comparer.questions(ROUND, pending)}

    @app.get("/comparison.html")
    def report() -> Response:
        return _document(comparer.result().render_report())


def _document(page: str) -> Response:
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    return HTMLResponse(page, headers={"Content-Security-Policy": policy})


def _refused(_: Request, error: Exception) -> Response:
    status = 409 if isinstance(error, Conflict) else 500 if isinstance(error, OSError) else 400
    return JSONResponse({"detail": str(error)}, status)


def _malformed(_: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    return JSONResponse({"detail": f"{first['loc'][-1]}: {first['msg']}."}, 422)
