"""Letters and pictograms, as masks, from the Debian font packages in `PACKAGES`."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

PACKAGES = (
    "fonts-allerta fonts-dejavu-core fonts-font-awesome fonts-liberation "
    "fonts-material-design-icons-iconfont fonts-materialdesignicons-webfont fonts-opendin "
    "fonts-roadgeek fonts-roboto-unhinted fonts-routed-gothic fonts-symbola fonts-urw-base35 "
    "fonts-wqy-microhei"
)
TEXT_FONTS = (  # noqa: SIM905
    "RG2014C.ttf RG2014D.ttf RG2014E.ttf RG2014EM.ttf OSP-DIN.ttf routed-gothic.ttf "
    "allerta_medium.otf LiberationSans-Bold.ttf LiberationSansNarrow-Bold.ttf DejaVuSans-Bold.ttf "
    "DejaVuSans.ttf Roboto-Medium.ttf RobotoCondensed-Bold.ttf RobotoCondensed-Medium.ttf "
    "URWGothic-Demi.otf NimbusSans-Regular.otf"
).split()
PICTOGRAM_FONTS = {
    "materialdesignicons-webfont.ttf": [range(0xF001, 0xF700)],
    "MaterialIcons-Regular.ttf": [range(0xE000, 0xEC00)],
    "fontawesome-webfont.ttf": [range(0xF000, 0xF300)],
    "Symbola_hint.ttf": [range(0x2600, 0x27C0), range(0x2B00, 0x2B60), range(0x1F300, 0x1F700)],
    "wqy-microhei.ttc": [range(0x4E00, 0x4E80), range(0x30A1, 0x30F0)],
}
HEIGHT = 48  # pixels


def trim(mask: np.ndarray) -> np.ndarray:
    """Cut a mask down to its ink."""
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width] if width else mask


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    for path in sorted(Path("/usr/share/fonts").rglob(name)):
        return ImageFont.truetype(path, HEIGHT)
    raise SystemExit(f"The font {name} is missing. Run: sudo apt install {PACKAGES}")


@cache
def _character(character: str, font: str) -> np.ndarray:
    canvas = Image.new("L", (2 * HEIGHT, 2 * HEIGHT))
    ImageDraw.Draw(canvas).text((HEIGHT // 4, HEIGHT // 4), character, 255, _font(font))
    mask = np.array(canvas)
    x, _, width, _ = cv2.boundingRect(mask)
    return mask[:, max(x - 2, 0) : x + width + 2].copy()


def write(text: str, font: str) -> np.ndarray:
    """Return the mask of centred lines of text."""
    lines = [trim(np.hstack([_character(c, font) for c in line])) for line in text.split("\n")]
    width = max(line.shape[1] for line in lines)
    rows = []
    for line in lines:
        spare = width - line.shape[1]
        rows.append(cv2.copyMakeBorder(line, 0, 9, spare // 2, spare - spare // 2, 0))
    return trim(np.vstack(rows))


@cache
def pictograms() -> list[np.ndarray]:
    """Return every pictogram that is bold enough for a sign and is no framed tile itself."""
    found = []
    for font, ranges in PICTOGRAM_FONTS.items():
        known = TTFont(_font(font).path, fontNumber=0).getBestCmap()
        for code in (code for codes in ranges for code in codes if code in known):
            mask = trim(_character(chr(code), font))
            outline = (
                np.concatenate([mask[1], mask[-2], mask[:, 1], mask[:, -2]])
                if min(mask.shape) > 6
                else mask
            )
            if max(mask.shape) > 20 and 60 < mask.mean() < 190 and outline.mean() < 150:
                found.append(mask)
    return found
