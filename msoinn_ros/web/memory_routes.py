"""Read and change the robot's memory over HTTP."""

import asyncio
import tempfile
from pathlib import Path
from typing import Any

from aiohttp import web

from msoinn_ros.client import Client, Kind, MsoinnError
from msoinn_ros.memory.archive import check_archive, write_archive
from msoinn_ros.memory.edits import Edit, Verb
from msoinn_ros.memory.typed_steps import read_steps
from msoinn_ros.web.advice import change_words
from msoinn_ros.web.gallery import Gallery
from msoinn_ros.web.inputs import LARGEST_UPLOAD, chunks, field, read_body
from msoinn_ros.web.memory_follower import MemoryFollower
from msoinn_ros.web.worker import Worker

_FOR_EVER = {"Cache-Control": "private, max-age=31536000, immutable"}
_AS_FILE = {"Content-Disposition": 'attachment; filename="memory.zip"'}


class MemoryRoutes:
    def __init__(self, client: Client, memory: MemoryFollower, worker: Worker) -> None:
        self._client, self._memory, self._worker = client, memory, worker

    def routes(self) -> list[web.RouteDef]:
        entry, verb = "/api/entries/{id:[0-9]+}", "{verb:rename|delete|adopt|ignore|edit}"
        return [
            web.get("/api/overview", self._overview),
            web.get("/api/entries", self._entries),
            web.get(entry, self._details),
            web.post(f"{entry}/{verb}", self._change_entry),
            web.get("/api/pictures/{modality}/{node:[0-9]{1,19}}", self._picture),
            web.post("/api/history/{number:[0-9]+}/undo", self._undo),
            web.get("/api/export", self._export),
            web.post("/api/import", self._import),
        ]

    async def _overview(self, _: web.Request) -> web.Response:
        return web.json_response(text=await self._memory.read(Gallery.overview))

    async def _entries(self, _: web.Request) -> web.Response:
        return web.json_response(await self._memory.read(Gallery.entries))

    async def _details(self, request: web.Request) -> web.Response:
        number = request.match_info["id"]
        return web.json_response(await self._memory.read(lambda gallery: gallery.details(number)))

    async def _picture(self, request: web.Request) -> web.Response:
        place = request.match_info
        if not (jpeg := self._memory.gallery.picture(place["modality"], int(place["node"]))):
            raise web.HTTPNotFound(text="there is no such picture")
        return web.Response(body=jpeg, content_type="image/jpeg", headers=_FOR_EVER)

    async def _change_entry(self, request: web.Request) -> web.Response:
        verb, entry = Verb(request.match_info["verb"]), request.match_info["id"]
        return await self._change(_edit_of(verb, entry, await read_body(request)))

    async def _undo(self, request: web.Request) -> web.Response:
        return await self._change(Edit(Verb.UNDO, argument=request.match_info["number"]))

    async def _export(self, _: web.Request) -> web.Response:
        def archive(gallery: Gallery) -> bytes:
            with tempfile.TemporaryDirectory() as folder:
                write_archive(gallery.memory, file := Path(folder, "memory.zip"))
                return file.read_bytes()

        body = await self._memory.read(archive)
        return web.Response(body=body, content_type="application/zip", headers=_AS_FILE)

    async def _import(self, request: web.Request) -> web.Response:
        """It is checked here first, so that a bad file costs the nodes nothing."""
        try:
            # Nodes that share this folder need not share /tmp.
            with tempfile.TemporaryDirectory("", "upload-", self._client.memory_folder()) as folder:
                with (file := Path(folder, "upload.zip")).open("wb") as upload:
                    async for chunk in chunks(request, LARGEST_UPLOAD):
                        upload.write(chunk)
                await self._worker.call(check_archive, file, "the file")
                return await self._change(Edit(Verb.IMPORT, argument=str(file)))
        except OSError as error:
            raise MsoinnError(f"cannot take in the file: {error.strerror or error}") from None

    async def _change(self, edit: Edit) -> web.Response:
        """Answer once it has been saved, with its number in the history if it has one."""
        events = await asyncio.to_thread(self._client.edit, edit)
        last = await self._memory.read(lambda gallery: max(gallery.memory.history, default=None))
        is_undoable = edit.verb is not Verb.UNDO and any(e.kind is Kind.CHANGED for e in events)
        words = change_words(events[0]) if events else "nothing changed"
        return web.json_response({"words": words, "change": last if is_undoable else None})


def _edit_of(verb: Verb, entry: str, fields: dict[str, Any]) -> Edit:
    if verb is Verb.RENAME:
        return Edit(verb, entry, field(fields, "name", str))
    if verb is Verb.ADOPT:
        return Edit(verb, entry, str(field(fields, "into", int)))
    return Edit(verb, entry, "", *read_steps(fields)) if verb is Verb.EDIT else Edit(verb, entry)
