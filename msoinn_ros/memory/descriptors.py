"""Describe a camera's nodes anew from their pictures, when the descriptor has changed."""

from dataclasses import replace

import cv2
import numpy as np

from msoinn_ros.events import Event, Kind, Reason
from msoinn_ros.layout import Layout, Mismatch
from msoinn_ros.memory.contents import EntryCopy
from msoinn_ros.memory.entries import copy_of, remove_entry, restore
from msoinn_ros.memory.memory import HISTORY, NETWORKS, Memory
from msoinn_ros.vision.camera import SignCamera


def redescribe(memory: Memory, modality: str, camera: SignCamera) -> list[Event]:
    """Give every node of a camera, in the history too, the pattern that `camera` sees in it.

    A node without a picture is dropped. If that would lose an entry, it raises `Mismatch`.
    """
    network, patterns = memory.networks[modality], dict[bytes, np.ndarray]()

    def describe(jpeg: bytes) -> np.ndarray | None:
        if jpeg and jpeg not in patterns:
            picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
            if picture is not None:
                patterns[jpeg] = camera.describe_picture(picture).astype(float)
        return patterns.get(jpeg)

    def described(copy: EntryCopy) -> EntryCopy:
        if copy.entry.modality != modality:
            return copy
        pictures = dict(copy.pictures)
        found = [(node, describe(pictures.get(node.id, b""))) for node in copy.nodes]
        nodes = tuple(replace(node, pattern=new) for node, new in found if new is not None)
        if not nodes:
            raise Mismatch(f"{copy.entry.name} has no picture to describe anew")
        return replace(copy, nodes=nodes)

    entries = sorted(memory.nodes[modality].clusters)
    copies = [described(copy_of(memory, entry)) for entry in entries]
    for number, item in list(memory.history.items()):
        memory.put((HISTORY, number), replace(item, before=tuple(map(described, item.before))))
    for entry in entries:
        remove_entry(memory, entry)
    memory.put((NETWORKS, modality), replace(network, layout=Layout(camera.identity)))
    restore(memory, copies)
    return [Event(Kind.CHANGED, Reason.REDESCRIBED, modality=modality, detail=camera.identity)]
