"""Admit only the requests of whoever has the printed address, and of our own page."""

import secrets
import socket
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from aiohttp import web

from msoinn_ros.errors import MsoinnError
from msoinn_ros.wording import printable

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache, private",
}


class Guard:
    """The token comes as `?token=`, as a bearer token, or in the cookie that the page is given.

    The Host check stops a site that points its own name at this machine, and the Origin check one
    that makes a browser send our cookie.
    """

    def __init__(self, host: str) -> None:
        self.token = secrets.token_urlsafe(24)
        machine = socket.gethostname()
        self._names = {name.lower() for name in (*_LOOPBACK, host, machine, f"{machine}.local")}

    def protect(self, app: web.Application) -> None:
        @web.middleware
        async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
            self._check(request)
            try:
                return await handler(request)
            except MsoinnError as refusal:
                raise web.HTTPBadRequest(text=printable(str(refusal))) from None

        app.middlewares.append(admit)
        app.on_response_prepare.append(_add_headers)

    def remember(self, request: web.Request, response: web.StreamResponse) -> None:
        """Let this browser's further requests carry the token."""
        response.set_cookie(_cookie(request), self.token, httponly=True, samesite="Strict")

    def _check(self, request: web.Request) -> None:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        if _name_in(host) not in (*self._names, _local_end(request)[0]):
            raise web.HTTPForbidden(text="This is not one of the server's names; see --host.")
        if origin not in (None, f"http://{host}"):
            raise web.HTTPForbidden(text="Requests from other sites are refused.")
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        given = request.query.get("token") or bearer or request.cookies.get(_cookie(request), "")
        if not (given.isascii() and secrets.compare_digest(given, self.token)):
            raise web.HTTPUnauthorized(
                text="Open the address that msoinn printed, with its token. "
                "Each start prints a new one."
            )


def _name_in(host: str) -> str | None:
    """The port is left out, as a tunnel may give the server another."""
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _local_end(request: web.Request) -> tuple[str, int]:
    """Return the address and the port at which a request came in."""
    return request.get_extra_info("sockname", ("", 0))[:2]


def _cookie(request: web.Request) -> str:
    """Browsers share cookies between ports, so each server's has a name of its own."""
    return f"msoinn_{_local_end(request)[1]}"


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
