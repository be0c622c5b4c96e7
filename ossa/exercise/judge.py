"""Scores a patient's movement against a level."""

import math

from ossa.anatomy.coordinates import Side
from ossa.anatomy.skeleton import Skeleton
from ossa.estimate.reading import Reading
from ossa.exercise.level import Level
from ossa.exercise.repetitions import RepetitionCounter
from ossa.multibody import State


class Judge:
    """It reads an estimator's `reading` and `figure`, which change in place."""

    def __init__(self, level: Level, side: Side, skeleton: Skeleton, reading: Reading, figure: State) -> None:
        self._movement, self._model, self._figure = level.movement, skeleton.model, figure
        self._measure = level.movement.measure.compile(side, skeleton, reading)
        self._outwards = math.copysign(1.0, level.movement.target - level.movement.rest)
        self._counter = RepetitionCounter(level.movement.smallest)
        self._passed_a_limit = False
        self.value, self.repetitions, self.on_target = math.nan, 0, 0

    def update(self, time_s: float, past_limit: bool, paused: bool) -> None:
        """A repetition that passes a limit counts, but not as on target."""
        self.value = self._measure.value(self._model, self._figure)
        if paused:
            self._counter.forget()
            return
        self._passed_a_limit = past_limit or (self._passed_a_limit and self._counter.is_out)
        peak = self._counter.update(time_s, self._outwards * self.value)
        if peak is not None:
            self.repetitions += 1
            self.on_target += peak >= self._outwards * self._movement.target and not self._passed_a_limit
