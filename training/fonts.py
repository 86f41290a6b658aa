"""Letters, pictograms and small pictures, from fonts."""

from functools import cache

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from training.packages import installed

SIGN_FONTS = (  # noqa: SIM905
    "RG2014C.ttf RG2014D.ttf RG2014E.ttf RG2014EM.ttf OSP-DIN.ttf routed-gothic.ttf "
    "allerta_medium.otf LiberationSans-Bold.ttf LiberationSansNarrow-Bold.ttf DejaVuSans-Bold.ttf "
    "DejaVuSans.ttf Roboto-Medium.ttf RobotoCondensed-Bold.ttf RobotoCondensed-Medium.ttf "
    "URWGothic-Demi.otf NimbusSans-Regular.otf"
).split()
OFFICE_FONTS = (  # noqa: SIM905
    "LiberationSans-Regular.ttf LiberationSerif-Regular.ttf LiberationSerif-Bold.ttf "
    "LiberationMono-Bold.ttf DejaVuSerif-Bold.ttf DejaVuSansMono.ttf Roboto-Light.ttf "
    "Roboto-Black.ttf URWGothic-Book.otf URWBookman-Demi.otf ComicNeue-Bold.otf"
).split()
HAND_FONTS = (  # noqa: SIM905
    "dkg.ttf dkgBd.ttf Breip.ttf Humor-Sans.ttf Rufscript010.ttf ComicNeue-Regular.otf "
    "ComicNeue-BoldItalic.otf BecauseWeBuild-Regular.otf BecauseWeConnect-Regular.otf "
    "BecauseWeCreate-Regular.otf BecauseWeLearn-Regular.otf BecauseWeMentor-Regular.otf"
).split()
PICTOGRAM_FONTS = {
    "materialdesignicons-webfont.ttf": [range(0xF001, 0xF700)],
    "MaterialIcons-Regular.ttf": [range(0xE000, 0xEC00)],
    "fontawesome-webfont.ttf": [range(0xF000, 0xF300)],
    "Symbola_hint.ttf": [range(0x2600, 0x27C0), range(0x2B00, 0x2B60), range(0x1F300, 0x1F700)],
    "wqy-microhei.ttc": [range(0x4E00, 0x4E80), range(0x30A1, 0x30F0)],
}
EMOJI = ((0x1F330, 0x1F382), (0x1F3A0, 0x1F3C1), (0x1F400, 0x1F43F), (0x1F488, 0x1F4FF),
         (0x1F680, 0x1F6A4), (0x1F940, 0x1F9AF))  # fmt: skip
HEIGHT = 48  # pixels


def trim(mask: np.ndarray) -> np.ndarray:
    """Cut a mask down to its ink."""
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width] if width else mask


@cache
def _font(name: str, height: int = HEIGHT) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(installed(f"fonts/**/{name}")[0], height)


@cache
def _character(character: str, font: str, gap: int = 2) -> np.ndarray:
    canvas = Image.new("L", (2 * HEIGHT, 2 * HEIGHT))
    ImageDraw.Draw(canvas).text((HEIGHT // 4, HEIGHT // 4), character, 255, _font(font))
    mask = np.array(canvas)
    x, _, width, _ = cv2.boundingRect(mask)
    return mask[:, max(x - gap, 0) : x + (width or HEIGHT // 4) + gap].copy()


def write(text: str, font: str, gap: int = 2) -> np.ndarray:
    """Return the mask of centred lines of text, with `gap` pixels on each side of a letter."""
    lines = [trim(np.hstack([_character(c, font, gap) for c in line])) for line in text.split("\n")]
    width = max(line.shape[1] for line in lines)
    rows = []
    for line in lines:
        spare = width - line.shape[1]
        rows.append(cv2.copyMakeBorder(line, 0, 9, spare // 2, spare - spare // 2, 0))
    return trim(np.vstack(rows))


@cache
def emoji() -> list[np.ndarray]:
    """Return pictures of things, as uint8 BGRA with the colours multiplied by the alpha."""
    font, found = _font("NotoColorEmoji.ttf", 109), []  # the one size that it has
    for code in (code for first, last in EMOJI for code in range(first, last + 1)):
        canvas = Image.new("RGBA", (140, 140))
        ImageDraw.Draw(canvas).text((0, 0), chr(code), font=font, embedded_color=True)
        if box := canvas.getbbox():
            picture = cv2.cvtColor(np.array(canvas.crop(box)), cv2.COLOR_RGBA2BGRA)
            if cv2.cvtColor(picture, cv2.COLOR_BGRA2GRAY)[picture[..., 3] > 128].mean() < 190:
                found.append(
                    cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
                )
    return found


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
