"""From a rough guess at a sign to its exact place and tilt."""

from typing import NamedTuple

import numpy as np

from msoinn_ros.vision.inputs import ALIGNER_FILL, ALIGNER_SIZE, standardise
from msoinn_ros.vision.network import Network, probability
from msoinn_ros.vision.region import Region

_WORD_ASPECT = 1.4


class Alignment(NamedTuple):
    region: Region
    belief: float  # log-odds that there is a sign at all
    plainness: float  # 0 for the shapes of road signs, up to 1 for mere writing or a cut-out

    @property
    def is_word(self) -> bool:
        """Whether it is writing of several letters, which a square picture squeezes together."""
        width, height = np.hypot(*self.region.axes)
        return bool(self.plainness > 0.5 and width > _WORD_ASPECT * height)


class Aligner:
    """Each call moves a region closer to the sign in it."""

    def __init__(self) -> None:
        self._network = Network.shipped("aligner")

    def __call__(self, frame: np.ndarray, guess: Region) -> Alignment:
        guess = guess.square()  # and so no error in its tilt outlasts a frame
        window = guess.cut(frame, ALIGNER_SIZE, ALIGNER_FILL)
        output = self._network(standardise(window, ALIGNER_FILL))
        change = guess.axes @ np.clip(output[:6], -0.9, 0.9).reshape(2, 3)
        region = Region(guess.centre + change[:, 2], guess.axes + change[:, :2])
        return Alignment(region, float(output[7]), probability(output[6]))

    def settle(self, frame: np.ndarray, rough: Region) -> Region:
        """Refine a region that has been aligned once; twice more if it was still far off."""
        better = self(frame, rough).region
        return better if better.matches(rough, 0.08) else self(frame, better).region
