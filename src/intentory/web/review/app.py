"""The routes of the review page. Each calls what the Python interface calls."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

from fastapi import Body, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response

from intentory.commands.workspace import Workspace
from intentory.errors import IntentoryError
from intentory.limits import TEXT_CHARACTERS
from intentory.reports.page import render_report
from intentory.review import operations, search
from intentory.review.split import split
from intentory.web.review import views
from intentory.web.review.guards import Guard
from intentory.web.review.training import Trainer
from intentory.workspace.decisions import Action
from intentory.workspace.state import State

QUERIES = 2_000  # that one request lists or moves
_RESULTS = 100
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_THEME = files("intentory.reports") / "templates" / "theme.css"

Id = Annotated[int, Body(embed=True, strict=True)]


def create_app(work: Workspace, model: Path) -> FastAPI:
    """`model` is where the page saves what it trains."""
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)
    app.add_exception_handler(IntentoryError, _refused)
    app.add_exception_handler(OSError, _refused)
    app.add_exception_handler(RequestValidationError, _malformed)
    _add_pages(app, work)
    _add_reading(app, work)
    _add_deciding(app, work)
    _add_training(app, Trainer(work, model))
    return app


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
        policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
        return HTMLResponse(render_report(work.state), headers={"Content-Security-Policy": policy})


def _add_reading(app: FastAPI, work: Workspace) -> None:
    @app.get("/api/overview")
    def overview(unless: str = "") -> Response:
        """Null if the workspace is still at the version `unless`."""
        state = work.state
        return JSONResponse(None if state.version == unless else _overview(work, state))

    @app.get("/api/clusters/{cluster}")
    def cluster(cluster: int, listed: Annotated[int, Query(ge=0, le=QUERIES)] = 0) -> Response:
        return JSONResponse(views.cluster(work.state, cluster, listed))

    @app.get("/api/search")
    def find(
        text: Annotated[str, Query(max_length=1_000)], by: Literal["words", "meaning"] = "words"
    ) -> Response:
        found, total = search.search(work.state, text, by, _RESULTS)
        return JSONResponse({"queries": views.queries(found), "total": total})


def _add_deciding(app: FastAPI, work: Workspace) -> None:
    new_ids = work.decisions.new_cluster_ids

    def decide(operation: Callable[[State], Action | None]) -> Response:
        action, state = work.do(operation), work.state
        touched = [move.target for move in action.moves] + sorted(action.clusters) if action else []
        answer = {
            "summary": action.summary if action else "Nothing changed",
            "cluster": next((c for c in touched if c in state.descriptions), None),
            "overview": _overview(work, state),
        }
        return JSONResponse(answer)

    @app.post("/api/name")
    def name(cluster: Id, intent: Annotated[str | None, Body()] = None) -> Response:
        return decide(lambda state: operations.name(state, {cluster: intent}))

    @app.post("/api/merge")
    def merge(cluster: Id, into: Id) -> Response:
        return decide(lambda state: operations.merge(state, [cluster], into))

    @app.post("/api/split")
    def split_in_two(cluster: Id) -> Response:
        return decide(lambda state: split(state, cluster, 2, new_ids))

    @app.post("/api/move")
    def move(
        queries: Annotated[list[str], Body(max_length=QUERIES)], to: Annotated[int | str, Body()]
    ) -> Response:
        return decide(lambda state: operations.move(state, queries, to, new_ids))

    @app.post("/api/coverage")
    def leave_out(
        subjects: Annotated[list[int | str], Body()], out: Annotated[bool, Body()]
    ) -> Response:
        return decide(lambda state: operations.leave_out(state, subjects, out))

    @app.post("/api/undo")
    def undo(action: Id) -> Response:
        return decide(lambda state: operations.undo(state, action))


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
        return JSONResponse({"intents": prediction.intents, "ranking": prediction.ranking[:5]})


def _overview(work: Workspace, state: State) -> views.Json:
    return views.overview(state, work.path.resolve().name)


def _refused(_: Request, error: Exception) -> Response:
    return JSONResponse({"detail": str(error)}, 400 if isinstance(error, IntentoryError) else 500)


def _malformed(_: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    return JSONResponse({"detail": f"{first['loc'][-1]}: {first['msg']}."}, 422)
