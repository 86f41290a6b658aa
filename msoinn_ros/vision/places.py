"""Boxes in a frame's miniature, which has 160x120 pixels in a grid of 20x15 cells."""

from typing import NamedTuple

import numpy as np

from msoinn_ros.vision.region import Region

WIDTH, HEIGHT, _CELL = 160, 120, 8
GRID = (WIDTH // _CELL, HEIGHT // _CELL)


class Place(NamedTuple):
    """An upright box in a view, by its centre and size in the view's pixels."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def of(cls, region: Region, frame: np.ndarray) -> "Place":
        zoom = np.array([WIDTH / frame.shape[1], HEIGHT / frame.shape[0]])
        centre, size = (region.centre + 0.5) * zoom, 2 * np.hypot(*region.axes.T) * zoom
        return cls(*centre.tolist(), *size.tolist())

    def offset(self, other: "Place") -> float:
        """Return the largest difference in position or size, as a share of the larger size."""
        size = max(self.width, self.height, other.width, other.height)
        return max(abs(mine - theirs) for mine, theirs in zip(self, other, strict=True)) / size

    def way_to(self, other: "Place") -> float:
        """Return the distance between the centres, as a share of the larger size."""
        size = max(self.width, self.height, other.width, other.height)
        return max(abs(other.x - self.x), abs(other.y - self.y)) / size

    def shifted(self, right: float, down: float) -> "Place":
        """Return the box moved by that many of its widths and heights."""
        return self._replace(x=self.x + right * self.width, y=self.y + down * self.height)

    def encloses(self, other: "Place") -> bool:
        """Tell whether the middle of another box, over half of it each way, lies within this."""
        return (
            abs(other.x - self.x) + 0.3 * other.width <= self.width / 2
            and abs(other.y - self.y) + 0.3 * other.height <= self.height / 2
        )

    def disc(self, window: tuple[slice, slice], zoom: float = 1.0) -> np.ndarray:
        """Return a mask of the pixels of a window that lie in the box's inscribed ellipse."""
        rows, columns = np.ogrid[window]
        across, down = (columns + 0.5 - self.x) / self.width, (rows + 0.5 - self.y) / self.height
        return across**2 + down**2 <= zoom**2 / 4

    def window(self, zoom: float = 1.0, border: float = 0.0) -> tuple[slice, slice]:
        """Return the rows and the columns of the box, enlarged about its centre."""
        rows = _span(self.y, zoom * self.height / 2 + border, HEIGHT)
        return rows, _span(self.x, zoom * self.width / 2 + border, WIDTH)

    def cells(self, zoom: float, border: float = 0.0) -> np.ndarray:
        """Return a mask of the cells that the enlarged box touches."""
        mask = np.zeros(GRID[::-1], bool)
        rows, columns = (
            slice(span.start // _CELL, -(-span.stop // _CELL)) for span in self.window(zoom, border)
        )
        mask[rows, columns] = True
        return mask


def _span(centre: float, reach: float, limit: int) -> slice:
    """Return at least two pixels, within the view."""
    start = min(max(round(centre - reach), 0), limit - 2)
    return slice(start, min(max(round(centre + reach), start + 2), limit))
