"""Learn by watching: pair each showing of a cue with the hold of a target that goes with it."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from msoinn_ros.association.episodes import SHORTEST, Episode
from msoinn_ros.association.pairing import LEFT_TOGETHER
from msoinn_ros.stamps import SECOND

_LONGEST_MOVE = 60 * SECOND
_LATE = 2 * SECOND  # by when every showing that overlaps a hold has begun to count
_IDLE_SPAN, _MOST_IDLE = 5 * SECOND, 5  # a night at rest must not outweigh a day's showings
_MOST_HOLDS = 256


class Occasion(NamedTuple):
    """Something to count: a showing with its hold, or either without the other."""

    showing: Episode | None
    hold: Episode | None
    times: int = 1


class Observer:
    """Watches one cue and one target. A hold is an episode of the target, as of the arm.

    A showing goes with the hold that it overlaps. If the target `moves`, which a camera does not,
    and sets off while the cue is up, it goes with the hold that follows. Holds without a showing
    are counted too, since they tell how likely each is by chance.
    """

    def __init__(self, cue: str, target: str, moves: bool) -> None:
        self.cue, self.target, self._moves = cue, target, moves
        self._showings: list[Episode] = []
        self._holds: deque[Episode] = deque()
        self._paired_until: dict[Episode, int] = {}
        self._now = self._since = 0  # on the target's clock

    @property
    def is_empty(self) -> bool:
        return not (self._showings or self._holds)

    def add(self, episode: Episode) -> None:
        if episode.modality == self.cue:
            self._showings.append(episode)
        elif episode.modality == self.target:
            self._since = self._since or episode.last
            self._holds.append(episode)

    def hear_target(self, stamp: int) -> None:
        self._now = stamp

    def take(self, shift: int, final: bool) -> list[Occasion]:
        """Return what has been decided. `shift` ns bring the cue's stamps to the target's clock.

        With `final`, no more input will come.
        """
        occasions: list[Occasion] = []
        for showing in [showing for showing in self._showings if showing.is_filed]:
            is_decided, hold = self._partner(showing, shift, final)
            if is_decided and (hold is None or hold.is_filed):
                self._showings.remove(showing)
                occasions += self._pair(showing, hold, shift)
        while self._holds and self._is_spent(self._holds[0], shift, final):
            hold = self._holds.popleft()
            occasions += self._idle(hold, hold.last, is_whole=hold not in self._paired_until)
            self._paired_until.pop(hold, None)
        return occasions

    def _partner(self, showing: Episode, shift: int, final: bool) -> tuple[bool, Episode | None]:
        start, last = showing.start + shift, showing.last + shift
        has_ended = final or showing.is_over
        holds = [hold for hold in self._holds if hold.last >= start]
        if not holds or holds[0].start > last:
            return has_ended, None
        hold = holds[0]
        for following in holds[1:] if self._moves else ():
            if hold.last >= last - LEFT_TOGETHER:
                break
            if not following.is_filed:
                return False, None
            is_tremor = following.cluster == hold.cluster and following.start - hold.last < SHORTEST
            if not is_tremor:
                return True, following
            hold = following
        if self._moves and hold.is_over and hold.last < last - LEFT_TOGETHER:
            return final or self._now - hold.last > _LONGEST_MOVE, None
        # A target that has fallen silent has held nothing since.
        return has_ended, hold if last - hold.last < SECOND or not self._moves else None

    def _pair(self, showing: Episode, hold: Episode | None, shift: int) -> Iterator[Occasion]:
        if showing.cluster is None or showing.is_repeat:
            return
        if hold:
            yield from self._idle(hold, showing.start + shift, is_whole=hold in self._paired_until)
            self._paired_until[hold] = showing.last + shift
        yield Occasion(showing, hold)

    def _idle(self, hold: Episode, until: int, is_whole: bool) -> Iterator[Occasion]:
        """Count a stretch of a hold with no showing: once for every five seconds.

        It counts once more if it `is_whole`: all of a hold, or the gap between two showings.
        """
        since = self._paired_until.get(hold, max(hold.start, self._since))
        if times := is_whole + min(max(until - since, 0) // _IDLE_SPAN, _MOST_IDLE):
            yield Occasion(None, hold, times)

    def _is_spent(self, hold: Episode, shift: int, final: bool) -> bool:
        is_needed = any(showing.start + shift <= hold.last for showing in self._showings)
        is_past = final or (hold.is_over and self._now - hold.last > _LATE)
        return (hold.is_filed and is_past and not is_needed) or len(self._holds) > _MOST_HOLDS
