"""Who may use the page: a browser on this computer that has the token, and only from the page itself."""

import os
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path

from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp

LOOPBACK = "127.0.0.1"
_NAMES = (LOOPBACK, "localhost")
_COOKIE_S = 30 * 86_400
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = (
    "Open the address that 'turnout serve' printed, with its token.\n请打开 turnout serve 显示的地址（含 token）。"
)


def token_of(folder: Path) -> str:
    """The station's token. It is kept, readable by its owner alone, so that a bookmark outlives a restart."""
    path = folder / "token"
    if not (path.exists() and path.read_text().strip()):
        path.unlink(missing_ok=True)
        with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_urlsafe(32))
    return path.read_text().strip()


class Guard(BaseHTTPMiddleware):
    """The token comes in the address, in ``Authorization: token ...``, or in the cookie that opening the page leaves."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        super().__init__(app)
        self.token = token

    async def dispatch(self, request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        """Answer ``request``, or refuse it."""
        if not _is_own_site(request):
            response: Response = PlainTextResponse("Only the station's own page may ask this.", 403)
        elif not self._has_token(request):
            response = PlainTextResponse(_NO_TOKEN, 403)
        else:
            response = await call_next(request)
            if _opens_page(request):
                response.set_cookie(_cookie(request), self.token, _COOKIE_S, httponly=True, samesite="strict")
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def _has_token(self, request: Request) -> bool:
        offered = [
            request.query_params.get("token", ""),
            request.headers.get("authorization", "").removeprefix("token "),
        ]
        # A browser sends the cookie from a page on any port of this computer, so it counts only from this very page.
        from_page = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        if _opens_page(request) or (from_page and (request.method == "GET" or "origin" in request.headers)):
            offered.append(request.cookies.get(_cookie(request), ""))
        return any(secrets.compare_digest(token.encode(), self.token.encode()) for token in offered)


def _is_own_site(request: Request) -> bool:
    """Another site can point a name of its own at this computer, or have its page send a request here."""
    host = request.headers.get("host", "")
    return host.partition(":")[0] in _NAMES and request.headers.get("origin") in (None, f"http://{host}")


def _opens_page(request: Request) -> bool:
    return request.method == "GET" and request.url.path == "/"


def _cookie(request: Request) -> str:
    """Each port has its own, so that two stations can be open at once."""
    return f"turnout-{request.scope['server'][1]}"
