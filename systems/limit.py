"""Says when an angle or a torque passes its limit."""

import esper

from components.capture import Capture
from components.exercise import Score
from ossa.exercise.limits import LimitWatch
from systems.single import the


class LimitSystem(esper.Processor):
    def __init__(self, watch: LimitWatch) -> None:
        self._watch = watch

    def process(self, now_s: float) -> None:
        if frame := the(Capture).frame:
            self._watch.update(frame.time_s)
            score = the(Score)
            score.limit_events, score.past_limit = self._watch.events, self._watch.is_past
            score.limits_unwatched_share = self._watch.unwatched_share
