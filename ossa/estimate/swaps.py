"""Finds points whose left and right labels have been exchanged, and puts them back."""

import numpy as np

from ossa.arrays import Bytes, Floats
from ossa.capture.frame import Point as P
from ossa.estimate.geometry import cross, direction
from ossa.estimate.limbs import ARMS, LEGS
from ossa.estimate.reasons import Withheld

_ALL = slice(None)
# The points that a sensor mixes up together, of which the first is the evidence, and the limbs that they spoil.
_GROUPS = [
    ([P[f"{name}Left"] for name in names], [P[f"{name}Right"] for name in names], limbs)
    for names, limbs in (
        (("Hip",), _ALL),
        (("Shoulder",), _ALL),
        (("Elbow",), ARMS),
        (("Knee",), LEGS),
        (("Ankle", "Foot"), LEGS),
        (("Wrist", "Hand", "HandTip", "Thumb"), ARMS),
    )
]
_LEFTS, _RIGHTS = np.array([(left[0], right[0]) for left, right, _ in _GROUPS]).T
_DOUBTED_S = 2.0


class Swaps:
    def __init__(self) -> None:
        self._since_s: dict[int, float] = {}

    def undo(self, time_s: float, points_m: Floats, tracking: Bytes, expected_m: Floats, faults: Bytes) -> None:
        """In place. `expected_m` is (2, 25, 3): where the points last were, and where they were heading."""
        is_impossible = _is_mislabelled(points_m)
        now, before = points_m[_RIGHTS] - points_m[_LEFTS], expected_m[:, _RIGHTS] - expected_m[:, _LEFTS]
        # The line from left to right has turned round between two frames.
        has_reversed = (((now + 0.7 * before) * before).sum(axis=2) < -0.002).all(axis=0)
        for group in self._since_s:
            has_reversed[group] = now[group] @ before[0, group] < 0
        self._since_s = {group: self._since_s.get(group, time_s) for group in np.flatnonzero(has_reversed).tolist()}
        order = np.arange(len(P))
        for group, since_s in self._since_s.items():
            left, right, limbs = _GROUPS[group]
            faults[limbs] = Withheld.SWAPPED
            # Labels that last and make a possible body were right after all: it was the earlier ones that were wrong.
            if is_impossible or time_s - since_s < _DOUBTED_S:
                order[left + right] = right + left
        if self._since_s and not _is_mislabelled(points_m[order]):
            points_m[:], tracking[:] = points_m[order], tracking[order]
        elif is_impossible:
            faults[:] = Withheld.SWAPPED


def _is_mislabelled(points_m: Floats) -> bool:
    """Whether the shoulders face away from the hips, elbows or knees cross right over, or both feet point back."""
    hips, shoulders, elbows, knees, *_ = points_m[_RIGHTS] - points_m[_LEFTS]
    hips, shoulders = direction(hips), direction(shoulders)
    if hips @ shoulders < -0.3 or elbows @ shoulders < -0.12 or knees @ hips < -0.12:
        return True
    shanks = points_m[[P.KneeLeft, P.KneeRight]] - points_m[[P.AnkleLeft, P.AnkleRight]]
    feet = points_m[[P.FootLeft, P.FootRight]] - points_m[[P.AnkleLeft, P.AnkleRight]]
    return all(direction(cross(shank, hips)) @ direction(foot) < -0.6 for shank, foot in zip(shanks, feet, strict=True))
