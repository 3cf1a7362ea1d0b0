"""The routes of the review page. Each calls what the Python interface calls."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

from fastapi import Body, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response

import intentory
from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.limits import TEXT_CHARACTERS
from intentory.reports.page import render_report
from intentory.review import search
from intentory.review.history import Conflict
from intentory.review.questions import estimate, questions
from intentory.web.review import views
from intentory.web.review.comparing import Comparer
from intentory.web.review.deciding import QUERIES, add_deciding
from intentory.web.review.guards import Guard
from intentory.web.review.jobs import Job
from intentory.web.review.training import Trainer

_PENDING, _NEAREST = 100, 4
_ROUND = 5  # questions; few, so that their suggestions know the latest answers
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_THEME = files("intentory.reports") / "templates" / "theme.css"

# The texts of the questions that the page holds already.
Pending = Annotated[list[str], Body(embed=True, max_length=_PENDING)]
Task = Callable[[Workspace], object]
Listed = Annotated[int, Query(ge=0, le=QUERIES)]


def create_app(work: Workspace, model: Path, llm: Task | None = None) -> FastAPI:
    """`model` is where the page saves what it trains, and `llm` has an LLM do a review."""
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)
    app.add_exception_handler(IntentoryError, _refused)
    app.add_exception_handler(OSError, _refused)
    app.add_exception_handler(RequestValidationError, _malformed)
    _add_pages(app, work)
    _add_reading(app, work)
    add_deciding(app, work)
    _add_asking(app, work)
    _add_job(app, work, "/api/regrouping", Job("Forming the clusters"), _regroup)
    _add_job(app, work, "/api/llm", Job("Asking the LLM"), llm)
    _add_training(app, trainer := Trainer(work, model))
    _add_comparing(app, Comparer(work, trainer))
    return app


def warm_up(work: Workspace) -> None:
    """Do the work of a run's first search and first question before the person asks for them."""
    with suppress(IntentoryError):  # the request itself will say what is wrong
        work.search("hello", by="meaning")
    with suppress(IntentoryError):
        work.questions(1)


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


def _add_reading(app: FastAPI, work: Workspace) -> None:
    @app.get("/api/overview")
    def overview(unless: str = "") -> Response:
        """Null if the workspace is still at the version `unless`."""
        state = work.state
        return JSONResponse(None if state.version == unless else views.overview(state))

    @app.get("/api/clusters/{cluster}")
    def cluster(cluster: int, listed: Listed = 0) -> Response:
        return JSONResponse(views.cluster(work.state, cluster, listed))

    @app.post("/api/conversations")
    def conversations(text: Annotated[str, Body(embed=True)]) -> Response:
        return JSONResponse(views.conversations(work.state, text))

    @app.get("/api/findings")
    def findings() -> Response:
        return JSONResponse(views.findings(work.state))

    @app.get("/api/intents")
    def intents() -> Response:
        return JSONResponse(views.intents(work.state))

    @app.get("/api/intent")
    def intent(name: str) -> Response:
        return JSONResponse(views.intent(work.state, name))

    @app.get("/api/search")
    def find(
        text: Annotated[str, Query(max_length=1_000)],
        by: Literal["words", "meaning"] = "words",
        listed: Listed = 100,
    ) -> Response:
        found, total = search.search(work.state, text, by, listed)
        return JSONResponse({"queries": views.queries(found), "total": total})

    @app.get("/api/finding")
    def finding(
        need: str, listed: Listed, topic: str | None = None, failed: bool = False
    ) -> Response:
        found = views.behind(work.state, need, topic, failed)
        return JSONResponse({"queries": views.queries(found.head(listed)), "total": len(found)})


def _add_asking(app: FastAPI, work: Workspace) -> None:
    @app.post("/api/questions")
    def ask(pending: Pending) -> Response:
        return JSONResponse({"questions": questions(work.state, _ROUND, pending).to_dicts()})

    @app.post("/api/nearest")
    def nearest(text: Annotated[str, Body(embed=True)]) -> Response:
        return JSONResponse(search.nearest_answered(work.state, text, _NEAREST).to_dicts())

    @app.get("/api/estimate")
    def labelled_correctly() -> Response:
        right = estimate(work.state)
        return JSONResponse(right and asdict(right))


def _add_job(app: FastAPI, work: Workspace, path: str, job: Job, task: Task | None) -> None:
    @app.get(path)
    def status() -> Response:
        """Null if there is no such task."""
        return JSONResponse(job.progress if task else None)

    @app.post(path)
    def start() -> Response:
        if task:
            job.start(lambda: task(work))
        return status()


def _add_training(app: FastAPI, trainer: Trainer) -> None:
    @app.get("/api/training")
    def status() -> Response:
        return JSONResponse(trainer.status())

    @app.post("/api/training")
    def train(method: Annotated[Literal["hybrid", "fast"], Body(embed=True)]) -> Response:
        trainer.start(method)
        return status()

    @app.post("/api/predict")
    def predict(text: Annotated[str, Body(embed=True, max_length=TEXT_CHARACTERS)]) -> Response:
        (prediction,) = trainer.model().predict([text])
        return JSONResponse(views.prediction(prediction))


def _add_comparing(app: FastAPI, comparer: Comparer) -> None:
    @app.get("/api/comparison")
    def status() -> Response:
        return JSONResponse(comparer.status())

    @app.post("/api/comparison")
    def compare() -> Response:
        comparer.start()
        return status()

    @app.post("/api/comparison/questions")
    def ask(pending: Pending) -> Response:
        return JSONResponse({"questions": comparer.questions(_ROUND, pending)})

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
