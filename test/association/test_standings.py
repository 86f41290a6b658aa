import pytest

from msoinn_ros.association.matches import Match, Radii
from msoinn_ros.association.standings import Standings
from msoinn_ros.presence import Presence, Standing
from msoinn_ros.stamps import SECOND


def settle(standings, second, standing, arm_still_since):
    def match(modality, showing, presence=None):
        stamps = second * SECOND, showing * SECOND
        return Match(modality, *stamps, (), Radii(0.3, 0.55, 0.1), 0, presence=presence)

    seen = match("camera", 1, Presence(SECOND, standing))
    return standings.settle(seen, match("arm", arm_still_since), 0).presence.standing


@pytest.mark.parametrize(("still_since", "standing"), [(2, Standing.HELD), (4, Standing.PRESENT)])
def test_what_the_arm_turned_to_is_held_only_if_it_moved_while_the_arm_rested(
    still_since, standing
):
    standings = Standings()
    assert settle(standings, 1, Standing.WITH_VIEW, arm_still_since=1) is Standing.PRESENT
    assert settle(standings, 4, Standing.HELD, still_since) is standing
    assert settle(standings, 9, Standing.HELD, still_since) is standing
