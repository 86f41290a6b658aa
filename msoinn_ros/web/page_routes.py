"""The page's own files, which are read once."""

from pathlib import Path

from aiohttp import web

from msoinn_ros.web.guard import Guard

_FOLDER = Path(__file__).with_name("page")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class PageRoutes:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._files = {
            f"/{file.relative_to(_FOLDER)}": (file.read_text(encoding="utf-8"), _TYPES[file.suffix])
            for file in sorted(_FOLDER.rglob("*"))
            if file.suffix in _TYPES
        }

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/", self._open), *(web.get(path, self._send) for path in self._files)]

    async def _open(self, request: web.Request) -> web.Response:
        """Name every module at once, or the browser would learn of them import by import."""
        response = self._response("/index.html")
        modules = (path for path in self._files if path.endswith(".js"))
        response.headers["Link"] = ", ".join(f"<{path}>; rel=modulepreload" for path in modules)
        self._guard.remember(request, response)
        return response

    async def _send(self, request: web.Request) -> web.Response:
        return self._response(request.path)

    def _response(self, path: str) -> web.Response:
        text, content_type = self._files[path]
        return web.Response(text=text, content_type=content_type)
