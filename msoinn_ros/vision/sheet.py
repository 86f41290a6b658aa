"""Signs to print, cut out and hold up."""

import base64
from collections.abc import Sequence
from pathlib import Path

import cv2

from msoinn_ros.errors import MsoinnError
from msoinn_ros.vision.signs import SIGNS, draw_sign

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Signs to print</title>
<style>
@page {{ margin: 10mm }}
body {{ margin: 0 auto; width: 186mm; font: 8pt sans-serif; color: #999 }}
figure {{ float: left; box-sizing: border-box; width: 92mm; height: 84mm; margin: 0;
  padding-top: 6mm; text-align: center; border: 0.2mm dashed #ccc; break-inside: avoid }}
img {{ display: block; width: 68mm; margin: 0 auto 4mm }}
</style>
{cards}
</html>
"""


def _card(name: str) -> str:
    png = base64.b64encode(cv2.imencode(".png", draw_sign(name, 800))[1].tobytes()).decode()
    image = f'<img alt="{name}" src="data:image/png;base64,{png}">'
    return f"<figure>{image}<figcaption>{name.replace('_', ' ')}</figcaption></figure>"


def write_sheet(path: str | Path, names: Sequence[str] = SIGNS) -> None:
    """Write one self-contained HTML file that prints six cards to an A4 or Letter page."""
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise MsoinnError(f"the sheet is a web page, so {path} must end in .html")
    page = _PAGE.format(cards="\n".join(map(_card, names)))
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise MsoinnError(f"cannot write {path}: {error.strerror}") from error
