"""Read what a page sends, within stated limits."""

import json
from collections.abc import AsyncIterator
from typing import Any

from aiohttp import web

from msoinn_ros.errors import MsoinnError

LARGEST_MESSAGE = 4_000_000  # bytes; the longest routine, or a webcam's frame, takes under a third
LARGEST_UPLOAD = 200_000_000  # bytes


async def chunks(request: web.Request, limit: int) -> AsyncIterator[bytes]:
    """Yield a request's body. One that says it is over `limit` bytes is refused unread."""
    size = 0
    while max(size, request.content_length or 0) <= limit:
        if not (chunk := await request.content.readany()):
            return
        size += len(chunk)
        yield chunk
    words = f"nothing changed: it is over the limit of {limit // 10**6} MB"
    raise web.HTTPRequestEntityTooLarge(limit, size, text=words)


async def read_body(request: web.Request) -> dict[str, Any]:
    return read_object(b"".join([chunk async for chunk in chunks(request, LARGEST_MESSAGE)]))


def read_object(text: str | bytes) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MsoinnError(f"the request is not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise MsoinnError("the request is not a JSON object")
    return fields


def field(fields: dict[str, Any], key: str, kind: type) -> Any:
    if type(fields.get(key)) is not kind:
        raise MsoinnError(f"the request needs `{key}`, of the type {kind.__name__}")
    return fields[key]
