"""What every request passes first: who may ask, how much they may send, and the counting."""

import hmac
import time
from http import HTTPStatus
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json, to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from intentory.web.loopback import is_local
from intentory.web.serve.messages import BODY_BYTES, Failure
from intentory.web.serve.metrics import Metrics

TOKEN_VARIABLE = "INTENTORY_TOKEN"
Body = TypeVar("Body", bound=BaseModel)


def reply(body: object, status: int = 200) -> Response:
    return Response(to_json(body), status, media_type="application/json")


def failure(code: int, message: str) -> Response:
    reason = HTTPStatus(code).phrase.replace(" ", "")
    response = reply(Failure(reason=reason, message=message, code=code), code)
    if code == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def parsed(request: Request, shape: type[Body]) -> Body:
    """The JSON body, whatever its Content-Type says: Rasa's clients often leave that out."""
    try:
        return shape.model_validate_json(await _body(request))
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))[:80] or "The body"
        status = 413 if first["type"].endswith("too_long") else 400
        raise HTTPException(status, f"{place}: {first['msg']}.") from None


async def _body(request: Request) -> bytes:
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    try:
        if declared <= BODY_BYTES:
            async for chunk in request.stream():
                body += chunk
                if len(body) > BODY_BYTES:
                    break
    except ClientDisconnect:
        raise HTTPException(400, "The body was cut short.") from None
    if max(declared, len(body)) > BODY_BYTES:
        raise HTTPException(413, f"The body is over the limit of {BODY_BYTES:,} bytes.")
    return bytes(body)


async def _token_in_body(request: Request) -> tuple[str, Receive]:
    """Where Rasa's `nlu: url:` puts it, and the means to read the body once more."""
    try:
        token = from_json(body := await _body(request))["token"]
    except (HTTPException, ValueError, LookupError, TypeError):
        return "", request.receive

    async def again() -> Message:
        return {"type": "http.request", "body": body}

    return token if isinstance(token, str) else "", again


class Guard:
    """Plain ASGI, which costs a request far less than FastAPI's own kind of middleware."""

    def __init__(self, app: ASGIApp, token: str | None, metrics: Metrics) -> None:
        self._app, self._token, self._metrics = app, token, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status = time.perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            refusal = self._refusal(request := Request(scope, receive))
            if refusal and self._token and scope["path"] == "/model/parse":
                token, receive = await _token_in_body(request)
                refusal = self._refusal(request, token)
            await (refusal or self._app)(scope, receive, noting)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self._metrics.requests.labels(route, status).inc()
            self._metrics.seconds.labels(route).observe(time.perf_counter() - start)

    def _refusal(self, request: Request, in_body: str = "") -> Response | None:
        if request.scope["path"] == "/health":
            return None
        if self._token and request.method == "GET" and request.scope["path"] in ("/", "/docs"):
            return None  # the page only describes the API, and asks for the token
        if self._token:
            scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
            in_url = request.query_params.get("token", "")  # where a plus reads as a space
            given = bearer * (scheme.lower() == "bearer"), in_url, in_url.replace(" ", "+"), in_body
            if any(hmac.compare_digest(each.encode(), self._token.encode()) for each in given):
                return None
            return failure(401, "Send the token as `Authorization: Bearer ...` or as `?token=...`.")
        # A page on another site can make a browser call a server on loopback.
        places = [request.headers.get("host", "localhost"), request.headers.get("origin")]
        if all(is_local(place) for place in places if place is not None):
            return None
        return failure(403, f"Only local callers are served until {TOKEN_VARIABLE} is set.")
