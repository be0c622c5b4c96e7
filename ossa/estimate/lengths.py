"""The person's lengths: the median of all that has been seen, which holds still while the raw lengths wander."""

import numpy as np

from ossa.anatomy.skeleton import Skeleton
from ossa.arrays import Floats
from ossa.capture.frame import Point as P
from ossa.estimate.geometry import direction, length, ramp
from ossa.estimate.screening import Sighting

_SPANS = (
    ("hips", P.HipLeft, P.HipRight),
    ("shoulders", P.ShoulderLeft, P.ShoulderRight),
    ("upper_arm", P.ShoulderLeft, P.ElbowLeft),
    ("upper_arm", P.ShoulderRight, P.ElbowRight),
    ("forearm", P.ElbowLeft, P.WristLeft),
    ("forearm", P.ElbowRight, P.WristRight),
    ("thigh", P.HipLeft, P.KneeLeft),
    ("thigh", P.HipRight, P.KneeRight),
    ("shank", P.KneeLeft, P.AnkleLeft),
    ("shank", P.KneeRight, P.AnkleRight),
)
_NAMES = ("hips", "shoulders", "upper_arm", "forearm", "thigh", "shank", "spine", "drop")
_ROWS = np.array([_NAMES.index(name) for name, _, _ in _SPANS])
_STARTS, _ENDS = (np.array([span[end] for span in _SPANS]) for end in (1, 2))
# The long bones, and last the trunk.
_BONE_STARTS, _BONE_ENDS = np.append(_STARTS[2:], P.HipRight), np.append(_ENDS[2:], P.ShoulderRight)

_BIN_M = 0.001
_LEAST_M = -0.1  # the shoulders can sit above the top of the spine
_BINS = 1100

# Nobody's limbs stray further than this from their height's proportions. The trackers' own joints do, a little.
_PROPORTION_RANGE = (0.75, 1.25)
# A smaller skeleton is far more likely a failed track than a child, whose height can be given.
_POSSIBLE_STATURE_M = (1.25, 2.3)
# Tracked joints span less of a body than the template's do: ankles sit high, and shoulders low and close.
_TRACKED_SHARE = 0.95
_USUAL_DROP_M = 0.04
_BONE_AGREES_M = 0.18, 0.09


class Lengths:
    def __init__(self, skeleton: Skeleton, use_legs: bool) -> None:
        self._skeleton, self._use_legs = skeleton, use_legs
        self._counts = np.zeros((len(_NAMES), _BINS))
        self._bone_shares = np.array([skeleton.proportions(1.0)[name] for name, *_ in (*_SPANS[2:], ("trunk",))])
        self.spine_m = skeleton.lengths_m["trunk"] + _USUAL_DROP_M
        """From between the hips to the tracked top of the spine, which is above the shoulders."""

    def is_possible(self, sighting: Sighting) -> bool:
        """A tracker that has lost the body often fits a shrunken one to a part of it."""
        points, seen = sighting.points_m, sighting.trust[_BONE_STARTS] * sighting.trust[_BONE_ENDS] > 0
        if not seen[-1]:
            return True
        spans_m = np.sqrt(((points[_BONE_STARTS] - points[_BONE_ENDS]) ** 2).sum(axis=1))
        stature_m, height_m = (
            spans_m @ seen / (self._bone_shares @ seen) / _TRACKED_SHARE,
            self._skeleton.person.height_m,
        )
        least_m, most_m = np.multiply(_PROPORTION_RANGE, height_m) if height_m else _POSSIBLE_STATURE_M
        return bool(least_m < stature_m < most_m)

    def agreement(self, sighting: Sighting) -> Floats:
        """(limbs,), 0 to 1: whether each limb's two bones are about as long as this person's."""
        starts, ends, lengths_m = _STARTS[2:], _ENDS[2:], self._skeleton.lengths_m
        spans_m = np.sqrt(((sighting.points_m[starts] - sighting.points_m[ends]) ** 2).sum(axis=1))
        errors_m = abs(spans_m - [lengths_m[name] for name, _, _ in _SPANS[2:]]) * (
            sighting.trust[starts] * sighting.trust[ends] > 0
        )
        by_limb = errors_m.reshape(2, 2, 2).max(axis=1).ravel()
        return np.array([1.0, *(ramp(error_m, *_BONE_AGREES_M) for error_m in by_limb)])

    def observe(self, sighting: Sighting, seconds: float) -> None:
        points, trust = sighting.points_m, sighting.trust
        spans = np.sqrt(((points[_STARTS] - points[_ENDS]) ** 2).sum(axis=1))
        weights = trust[_STARTS] * trust[_ENDS]
        weights[-4:] *= self._use_legs

        spine = points[P.SpineShoulder] - (points[P.HipLeft] + points[P.HipRight]) / 2
        axis, spine_trust = direction(spine), weights[0] * trust[P.SpineShoulder]
        drop_m = (points[P.SpineShoulder] - (points[P.ShoulderLeft] + points[P.ShoulderRight]) / 2) @ axis
        # A raised arm lifts its shoulder.
        arms_hang = ((points[_STARTS[2:4]] - points[_ENDS[2:4]]) @ axis > 0.7 * spans[2:4]).all()
        drop_trust = spine_trust * weights[1] * (1.0 if arms_hang else 0.02)

        seen = np.append(spans, (length(spine), drop_m))
        bins = np.clip((seen - _LEAST_M) / _BIN_M, 0, _BINS - 1).astype(int)
        np.add.at(
            self._counts, (np.append(_ROWS, (6, 7)), bins), seconds * np.append(weights, (spine_trust, drop_trust))
        )

    def rescale(self) -> None:
        """Scale the skeleton to what has been seen so far."""
        seen = {name: _median(counts) for name, counts in zip(_NAMES, self._counts, strict=True) if counts.any()}
        drop_m = min(max(seen.pop("drop", _USUAL_DROP_M), -0.02), 0.1)
        if "spine" in seen:
            seen["trunk"] = seen.pop("spine") - drop_m
        lengths_m = self._skeleton.proportions(self._skeleton.person.height_m or self._stature_m(seen))
        least, most = _PROPORTION_RANGE
        for name, metres in seen.items():
            # A Kinect's hip points are closer together than the joints are.
            lowest = 0.92 if name == "hips" else least
            lengths_m[name] = min(max(metres, lowest * lengths_m[name]), most * lengths_m[name])
        self._skeleton.rescale(lengths_m)
        self.spine_m = lengths_m["trunk"] + drop_m

    def _stature_m(self, seen: dict[str, float]) -> float:
        per_metre = self._skeleton.proportions(1.0)
        long_bones = [name for name in seen if name not in ("hips", "shoulders")]
        if not long_bones:
            return self._skeleton.lengths_m["stature"]
        stature_m = sum(seen[name] for name in long_bones) / sum(per_metre[name] for name in long_bones)
        return min(max(stature_m / _TRACKED_SHARE, _POSSIBLE_STATURE_M[0]), _POSSIBLE_STATURE_M[1])


def _median(counts: Floats) -> float:
    total = counts.cumsum()
    return _LEAST_M + _BIN_M * (float(np.searchsorted(total, total[-1] / 2)) + 0.5)
