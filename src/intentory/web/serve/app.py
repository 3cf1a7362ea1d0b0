"""The routes."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, PackageLoader
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from intentory import limits
from intentory.web.serve import messages as m
from intentory.web.serve.guard import Guard, failure, parsed, reply
from intentory.web.serve.rasa import payload_answer, rasa_answer
from intentory.web.serve.service import Service

_LIMITS = (
    f"Limits: {m.BODY_BYTES:,} bytes in a body, {m.BATCH_TEXTS:,} texts in a batch and "
    f"{limits.TEXT_CHARACTERS:,} characters in a text. Past them, the answer is 413."
)


def create_app(service: Service, token: str | None = None) -> FastAPI:
    """With a token, every route but /health and the page of docs asks for it."""
    app = FastAPI(
        title="intentory",
        version=m.RELEASE,
        description=_LIMITS,
        lifespan=lambda _: service.following(),
        docs_url=None,  # FastAPI's own pages load their scripts from the internet
        redoc_url=None,
    )
    app.add_middleware(Guard, token=token, metrics=service.metrics)

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        response = failure(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    async def failed(_: Request, error: Exception) -> Response:
        return failure(500, "The server failed on this request. Its log has the cause.")

    @app.post("/predict", **_described(m.One, m.Answer))
    async def predict(request: Request) -> Response:
        """Classify one text."""
        asked = await parsed(request, m.One)
        [answered] = await service.answer([asked.text], asked.threshold)
        return reply(m.answer(answered))

    @app.post("/predict/batch", **_described(m.Several, m.Answers))
    async def predict_batch(request: Request) -> Response:
        """Classify several texts. The answers are in the same order."""
        asked = await parsed(request, m.Several)
        answers = await service.answer(asked.texts, asked.threshold)
        return reply({"predictions": list(map(m.answer, answers))})

    @app.post("/model/parse", **_described(m.RasaMessage, m.RasaAnswer))
    async def parse(request: Request) -> Response:
        """Classify one text, for clients of Rasa."""
        asked = await parsed(request, m.RasaMessage)
        if pressed := payload_answer(asked.text, service.live.current.model.intents):
            return reply(pressed)
        [answered] = await service.answer([asked.text], None)
        return reply(rasa_answer(answered))

    @app.get("/model")
    async def model() -> m.ServedModel:
        """The model in service."""
        loaded = service.live.current
        return m.ServedModel(
            model=loaded.version,
            method=loaded.model.method,
            intents=loaded.model.intents,
            multi_label=loaded.model.multi_label,
            threshold=loaded.model.threshold if service.threshold is None else service.threshold,
        )

    @app.head("/health", include_in_schema=False)
    @app.get("/health")
    async def health() -> m.Health:
        """Answers once the model is warm. It never needs the token."""
        return m.Health(model=service.live.current.version)

    @app.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """Counts and timings, in Prometheus's text format."""
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    pages = Environment(loader=PackageLoader(__package__, "."), autoescape=True)

    @app.get("/", include_in_schema=False)
    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        page = pages.get_template("docs.html")
        return HTMLResponse(page.render(api=app.openapi(), needs_token=bool(token)))

    return app


def _described(body: type[BaseModel], answer: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI entry of a route that reads its own body."""
    content = {"application/json": {"schema": body.model_json_schema()}}
    return {
        "response_model": answer,
        "responses": {"4XX": {"model": m.Failure}},
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
    }
