"""HTML as a tree, so that whatever users have named stays text."""

import base64
from xml.etree.ElementTree import Element


def tag(name: str, *content: Element | str, **attributes: object) -> Element:
    """Return an element. In attribute names, `class_` is class and `aria_label` is aria-label."""
    element = Element(
        name, {key.strip("_").replace("_", "-"): str(value) for key, value in attributes.items()}
    )
    for part in content:
        if isinstance(part, Element):
            element.append(part)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + part
        else:
            element.text = (element.text or "") + part
    return element


def embed(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
