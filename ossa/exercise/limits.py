"""Watches a level's limits. They never clamp anything: they only say when they are passed."""

import math

import numpy as np

from ossa.anatomy.coordinates import COORDINATE_INDEX, COORDINATES, Side
from ossa.anatomy.skeleton import Skeleton
from ossa.arrays import Floats
from ossa.estimate.reading import Reading
from ossa.estimate.reasons import Withheld
from ossa.exercise.level import Level
from ossa.exercise.names import on_side
from ossa.multibody import State
from ossa.multibody.measures import Measure

# Passes closer together than this are one event.
_CALM_S = 0.5


class LimitWatch:
    def __init__(self, level: Level, side: Side, skeleton: Skeleton, reading: Reading, figure: State) -> None:
        self._model, self._reading, self._figure = skeleton.model, reading, figure
        self.angle_limits_rad, self.torque_limits_nm = np.tile([-np.inf, np.inf], (2, len(COORDINATES), 1))
        """(coordinates, 2). A change to either holds from the next frame."""
        self._others: list[tuple[Measure, Floats]] = []
        for limit in level.limits:
            spec = limit.measure
            ends = np.array(
                [-np.inf if limit.lowest is None else limit.lowest, np.inf if limit.highest is None else limit.highest]
            )
            for one in level.sides(side):
                if spec.coordinate and spec.times:
                    row = (self.angle_limits_rad if spec.angle else self.torque_limits_nm)[
                        COORDINATE_INDEX[on_side(spec.coordinate, one)]
                    ]
                    lowest, highest = np.sort(ends / spec.per_si_unit(skeleton.person.working_mass_kg))
                    row[:] = max(row[0], lowest), min(row[1], highest)
                else:
                    self._others.append((spec.compile(one, skeleton, reading), ends))
        self.events, self.is_past = 0, False
        self._passed_s = -math.inf
        self._frames = self._unwatched_frames = 0

    @property
    def unwatched_share(self) -> float:
        """Of the frames after start-up, those in which some limit's value was withheld. NaN before there is one."""
        return self._unwatched_frames / self._frames if self._frames else math.nan

    def update(self, time_s: float) -> None:
        """A withheld value passes no limit, and keeps none: its gauge says that the limit is unwatched."""
        watched: list[tuple[Floats | float, Floats]] = [
            (self._reading.angle_rad, self.angle_limits_rad),
            (self._reading.torque_nm, self.torque_limits_nm),
            *((measure.value(self._model, self._figure), ends) for measure, ends in self._others),
        ]
        if not (self._reading.withheld == Withheld.STARTING).any():
            self._frames += 1
            self._unwatched_frames += any(_unwatched(values, ends) for values, ends in watched)
        if any(_outside(values, ends) for values, ends in watched):
            self.events += time_s - self._passed_s >= _CALM_S
            self._passed_s = time_s
        self.is_past = time_s - self._passed_s < _CALM_S


def _outside(values: Floats | float, ends: Floats) -> bool:
    return bool(((values < ends[..., 0]) | (values > ends[..., 1])).any())


def _unwatched(values: Floats | float, ends: Floats) -> bool:
    return bool((np.isnan(values) & np.isfinite(ends).any(axis=-1)).any())
