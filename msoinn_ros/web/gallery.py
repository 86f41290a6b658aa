"""A memory as the page shows it: entries, look-alikes, history and networks, as plain values."""

import json
import zlib
from typing import Any
from urllib.parse import quote

from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import Entry, Node
from msoinn_ros.memory.edits import find_entry
from msoinn_ros.memory.memory import PICTURES, Memory
from msoinn_ros.report import listing
from msoinn_ros.web.likeness import Contests, likeliest_matches
from msoinn_ros.web.networks import draw_networks

_MOST_VIEWS = 12  # that are shown of one entry


class Gallery:
    def __init__(self, memory: Memory) -> None:
        self.memory, self._contests = memory, Contests(memory)
        self._overview = ""

    def take_change(self) -> None:
        self._overview = ""

    def overview(self) -> str:
        """Return all that the page shows at first, as JSON. It is made once for each change."""
        if not self._overview:
            memory, matches = self.memory, likeliest_matches(self.memory)
            entries = [entry for _, entry in sorted(memory.entries.items())]
            history = sorted(memory.history.items(), reverse=True)
            fields = {
                "entries": [self._card(e) | {"match": matches.get(e.id)} for e in entries],
                "contested": self._contests.pairs(),
                "history": [
                    {"number": number, "when": listing.when(item.stamp), "words": item.words}
                    for number, item in history
                ],
                "networks": draw_networks(memory),
            }
            self._overview = json.dumps(fields)
        return self._overview

    def entries(self) -> list[dict[str, Any]]:
        return listing.all_fields(self.memory)

    def details(self, number: str) -> dict[str, Any]:
        memory, entry = self.memory, find_entry(self.memory, number)
        views = memory.nodes[entry.modality].members(entry.id)[:_MOST_VIEWS]
        arm = memory.networks.get(POSE)
        return listing.fields(memory, entry) | {
            "pictures": list(filter(None, (self._address(entry, node) for node in views))),
            "when": listing.when(entry.last_seen),
            "joints": arm.layout.names if arm else (),
            "prismatic": arm.layout.prismatic if arm else (),
        }

    def picture(self, modality: str, node: int) -> bytes:
        """Return a JPEG, or b"" if there is none. Any thread may call it."""
        return self.memory.rows.get((PICTURES, modality, node), b"")

    def _card(self, entry: Entry) -> dict[str, Any]:
        return {
            "id": entry.id,
            "name": entry.name,
            "state": entry.state,
            "modality": entry.modality,
            "showings": entry.showings,
            "steps": len(entry.steps),
            "picture": self._address(entry, self.memory.nodes[entry.modality].exemplar(entry.id)),
        }

    def _address(self, entry: Entry, node: Node) -> str:
        """It changes with the picture, so a browser may keep that for ever."""
        jpeg = self.picture(entry.modality, node.id)
        path = f"/api/pictures/{quote(entry.modality, safe='')}/{node.id}"
        return f"{path}?crc={zlib.crc32(jpeg)}" if jpeg else ""
