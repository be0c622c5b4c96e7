"""Estimates from a whole recording: lengths and gravity are learnt first, and the filter has no lag."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ossa.anatomy.person import Person
from ossa.anatomy.skeleton import Skeleton
from ossa.arrays import Bools, Bytes, Floats
from ossa.capture.frame import Frame, Recording
from ossa.estimate.kinetics import Kinetics
from ossa.estimate.pace import held
from ossa.estimate.reasons import Withheld
from ossa.estimate.setup import Setup
from ossa.estimate.smoothing import MotionFilter
from ossa.estimate.tracker import Pose, Tracker
from ossa.progress import Progress, no_progress

# How far a fault reaches through the filter, either way.
_REACH_S = 0.2
# A run of frames shorter than this does not show accelerations.
_SHORTEST_RUN_S = 0.2
_RESTING_HZ, _HZ_PER_M_S, _WIDEST_HZ = 1.0, 2.5, 4.5


class OfflineEstimator:
    def __init__(self, person: Person = Person(), setup: Setup = Setup()) -> None:
        self.skeleton = Skeleton(person, setup.carried_kg)
        self._tracker, self._kinetics = Tracker(self.skeleton, setup), Kinetics(self.skeleton, setup)
        self.reading, self.figure = self._kinetics.reading, self._kinetics.figure

    def run(self, recording: Recording, progress: Progress = no_progress) -> Iterator[float]:
        """Brings `reading` and `figure` to each frame in turn, and yields its time."""

        def frames(stage: int, doing: str) -> Iterator[Frame]:
            for index, frame in enumerate(recording):
                if index % 200 == 0:
                    progress(doing, (stage + index / len(recording)) / 3)
                yield frame

        for frame in frames(0, "Measuring the person"):
            self._tracker.track(frame)
        self._tracker.stop_learning()
        poses = [self._tracker.track(frame) for frame in frames(1, "Fitting the skeleton")]

        motion_filter = MotionFilter(self.skeleton.model)
        cutoffs_hz = np.minimum(_RESTING_HZ + _HZ_PER_M_S * _paces(poses), _WIDEST_HZ)
        run = [filtered for pair in zip(poses, cutoffs_hz, strict=True) if (filtered := motion_filter.update(*pair))]
        is_brief = _in_brief_runs(np.array([f.time_s for f in run]), np.array([math.isinf(f.step_s) for f in run]))
        motion = zip(motion_filter.smooth(run), is_brief, strict=True)
        for _, pose, faults in zip(frames(2, "Finding the torques"), poses, _spread_faults(poses), strict=True):
            if pose.q is None:
                self._kinetics.withhold_all(faults)
            else:
                signals, is_starting = next(motion)
                self._kinetics.update(pose.time_s, signals, self._tracker.up, faults, pose.quality, is_starting)
            yield pose.time_s


def _paces(poses: Sequence[Pose]) -> Floats:
    paces = np.array([pose.paces for pose in poses])
    for order in (range(len(poses)), range(len(poses) - 1, -1, -1)):
        for before, index in zip(order, order[1:], strict=False):
            paces[index] = held(paces[index], paces[before], abs(poses[index].time_s - poses[before].time_s))
    return paces


def _in_brief_runs(times_s: Floats, starts: Bools) -> Bools:
    runs = np.split(times_s, np.flatnonzero(starts)[1:]) if len(times_s) else []
    return np.array([run[-1] - run[0] < _SHORTEST_RUN_S for run in runs for _ in run], bool)


def _spread_faults(poses: Sequence[Pose]) -> Bytes:
    times_s, faults = np.array([pose.time_s for pose in poses]), np.array([pose.faults for pose in poses])
    spread = faults.copy()
    for index in np.flatnonzero(faults.any(axis=1)):
        first, end = np.searchsorted(times_s, (times_s[index] - _REACH_S, times_s[index] + _REACH_S))
        np.copyto(spread[first:end], faults[index], where=spread[first:end] == Withheld.NO)
    return spread
