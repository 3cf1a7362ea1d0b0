"""The page has no login, so only the page itself, on this machine, may talk to its server."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from intentory.web.loopback import is_local

BODY_BYTES = 2_000_000

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refusal := _refusal(scope)):
            app = JSONResponse({"detail": refusal[1]}, refusal[0])
        await app(scope, receive, send_guarded)


def _refusal(scope: Scope) -> tuple[int, str] | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not is_local(host):
        return 400, "Unexpected Host header. Open the page at 127.0.0.1 or localhost."
    link = (scope["method"], scope["path"]) == ("GET", "/")  # any site may link to the page
    elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not link
    if elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "Requests from other origins are refused."
    if scope["method"] == "POST":
        if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return 415, "Send application/json."
        if "transfer-encoding" in headers or not headers.get("content-length", "").isdigit():
            return 411, "Send a Content-Length."
        if int(headers["content-length"]) > BODY_BYTES:
            return 413, f"The body is over the limit of {BODY_BYTES:,} bytes."
    return None
