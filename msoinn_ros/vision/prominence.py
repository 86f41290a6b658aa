"""How strongly something in a frame claims to be the sign that is being shown."""

import math
from enum import Enum, auto

from msoinn_ros.vision.aligner import Alignment

MIN_EVIDENCE = 1.5  # log-odds, from both networks
PLAIN_DOUBT = 3.0  # writing or a cut-out needs this much more, as many things resemble one
OLD_DOUBT = 1.5  # and anything that is not new, this much
BENEFIT = 2.0  # the followed sign needs this much less
SURE = 7.0  # the evidence from which more adds little prominence
PLAIN_WEIGHT = 0.4  # the prominence of writing or a cut-out, beside a road sign of its size
LOYALTY = 1.3  # how many times more prominent another sign must be to take over


class Age(Enum):
    """What the frames before tell of something in view."""

    ALONE = auto()  # it is new and its surroundings are not, so it is no part of a passer-by
    NEW = auto()  # the view has just changed there, or it is being shown
    SETTLED = auto()  # the view has not
    LYING = auto()  # it has been found to be part of the room

    @property
    def weight(self) -> float:
        """The factor on its prominence."""
        return {Age.SETTLED: 0.2, Age.LYING: 0.05}.get(self, 1.0)


def evidence(found: Alignment) -> float:
    """Return the aligner's log-odds that it is a sign, allowing for how many things look plain."""
    return found.belief - PLAIN_DOUBT * found.plainness


def is_beyond_doubt(found: Alignment) -> bool:
    """Tell whether the aligner's word is enough."""
    return evidence(found) >= MIN_EVIDENCE


def most_prominence(score: float, size: float, age: Age, is_followed: bool) -> float:
    """Return the limit for a proposal with that `score`, before the aligner has seen it."""
    return score * size * age.weight * (LOYALTY if is_followed else 1)


def prominence(score: float, found: Alignment, age: Age, is_followed: bool) -> float:
    """Return the size, weighted by how surely it is a sign; 0 if it is too doubtful."""
    odds = math.log(score / max(1 - score, 1e-3)) + found.belief
    odds -= PLAIN_DOUBT * found.plainness * (age is not Age.ALONE)
    if odds + BENEFIT * is_followed - OLD_DOUBT * (age.weight < 1) < MIN_EVIDENCE:
        return 0.0
    sureness = min(max(odds, 1) / SURE, 1)
    plain = 1 - (1 - PLAIN_WEIGHT) * found.plainness
    return sureness * plain * most_prominence(score, found.region.size, age, is_followed)
