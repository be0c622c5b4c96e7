"""Take the pose model's false bend out of a knee, without taking out a real one."""

import math
from collections import deque

import numpy as np

from ossa.arrays import Bools, Floats
from ossa.capture.webcam.sighting import ANKLES, HIPS, KNEES, SHOULDERS, facing, unit

# A stance that reads further than this from the resting angle is a bent knee, and not the model's bias.
_LARGEST_BIAS_SIDE_ON_DEG = 15.0
_LARGEST_BIAS_FACING_DEG = 45.0
_UPRIGHT = math.cos(math.radians(40))
_LEVEL_ANKLES_M = 0.12
_SAME_STANCE_DEG = 6.0
_SAME_HEADING = math.cos(math.radians(40))
_HELD_S = 0.4
_LEARNING_S = 2.0
_EASING_S = 0.2
_RIGHT_ANGLE_DEG = 90.0
_HINGED_UNTIL_DEG = (30.0, 60.0)
# Depth is what the model gets wrong, so the knee is moved mostly along its ray.
_ACROSS_RAY_SHARE = 0.3


class RestingKnee:
    """Learns what the model reads for one knee in the patient's straightest stance, and corrects it to the truth.

    The truth is the therapist's measurement. Without one, the bend that shows in the picture is kept and the rest is
    taken out, so that the angle is relative.
    """

    def __init__(self, side: int, measured_deg: float | None) -> None:
        self._leg = [HIPS[side], KNEES[side], ANKLES[side]]
        self._measured_deg = measured_deg
        self._recent: deque[tuple[float, float]] = deque()
        self._rest_deg = 0.0
        self._bias_deg = 0.0
        self._heading: Floats | None = None
        self._samples = 0
        self._learnt_s = 0.0
        self._eased_bias_deg: float | None = None

    def corrected(self, points_m: Floats, seen: Bools, time_s: float, step_s: float) -> Floats:
        """Where the knee is, given all the landmarks in sensor space."""
        hip, knee, ankle = points_m[self._leg]
        right = unit(points_m[HIPS[1]] - points_m[HIPS[0]])
        up = unit(hip - ankle)
        forward = facing(points_m, up)
        ray = unit(knee)

        def flexion_deg(at: Floats) -> float:
            ahead = (at - hip) @ forward
            return math.degrees(math.atan2(ahead, (hip - at) @ up) + math.atan2(ahead, (at - ankle) @ up))

        # A nearly straight knee cannot bend sideways: where depth says that it does, depth is wrong.
        sideways = np.cross(forward, up)
        hinged = np.interp(flexion_deg(knee), _HINGED_UNTIL_DEG, (1, 0))
        knee = knee - hinged * ((knee - hip) @ sideways) * (sideways @ ray) * ray

        read_deg = flexion_deg(knee)
        if seen[self._leg].all() and _is_standing(points_m, up):
            self._learn(read_deg, float(forward @ ray) ** 2, right, time_s, step_s)
        else:
            self._recent.clear()
        wanted_deg = read_deg - self._bias_now_deg(read_deg, right, step_s)

        along_ray = (forward @ ray) * ray
        shift = along_ray + _ACROSS_RAY_SHARE * (forward - along_ray)
        # For two equal bones, the knee stands out from the hip-ankle line by half that line times tan(flexion / 2).
        half_leg_m = np.linalg.norm(hip - ankle) / 2
        ahead_m = half_leg_m * (math.tan(math.radians(wanted_deg) / 2) - math.tan(math.radians(read_deg) / 2))
        moved: Floats = knee + shift * ahead_m / max(shift @ forward, _ACROSS_RAY_SHARE)
        return moved

    def _learn(self, read_deg: float, facing_share: float, right: Floats, time_s: float, step_s: float) -> None:
        self._recent.append((time_s, read_deg))
        held = time_s - self._recent[0][0] >= _HELD_S
        while len(self._recent) > 1 and time_s - self._recent[1][0] >= _HELD_S:
            self._recent.popleft()
        largest_deg = np.interp(facing_share, (0, 1), (_LARGEST_BIAS_SIDE_ON_DEG, _LARGEST_BIAS_FACING_DEG))
        if abs(read_deg - (self._measured_deg or 0.0)) > largest_deg:
            return
        turned = self._heading is None or self._heading @ right < _SAME_HEADING
        straighter = held and max(angle for _, angle in self._recent) < self._rest_deg - _SAME_STANCE_DEG
        if turned or straighter:
            self._heading, self._rest_deg, self._samples, self._learnt_s = right, read_deg, 0, 0.0
        if self._learnt_s < _LEARNING_S and abs(read_deg - self._rest_deg) < _SAME_STANCE_DEG:
            bias_deg = read_deg * facing_share if self._measured_deg is None else read_deg - self._measured_deg
            self._samples += 1
            self._learnt_s += step_s
            self._rest_deg += (read_deg - self._rest_deg) / self._samples
            self._bias_deg += (bias_deg - self._bias_deg) / self._samples

    def _bias_now_deg(self, read_deg: float, right: Floats, step_s: float) -> float:
        # The bias belongs to one view of the leg: it does not hold once the patient has turned.
        bias_deg = self._bias_deg if self._heading is not None and self._heading @ right >= _SAME_HEADING else 0.0
        if self._eased_bias_deg is None:
            self._eased_bias_deg = bias_deg
        self._eased_bias_deg += (bias_deg - self._eased_bias_deg) * -math.expm1(-step_s / _EASING_S)
        # The model never shows a knee quite straight, so a false bend is soon overtaken by a real one.
        unbiased_deg = self._rest_deg + (2 * self._eased_bias_deg if self._eased_bias_deg > 0 else _RIGHT_ANGLE_DEG)
        bias_deg = self._eased_bias_deg * float(np.interp(read_deg, (self._rest_deg, unbiased_deg), (1, 0)))
        # When the model reads straighter than at rest, it is the bias that has shrunk.
        return min(bias_deg, max(read_deg - self._rest_deg + self._eased_bias_deg, 0.0))


def _is_standing(points_m: Floats, leg_up: Floats) -> bool:
    trunk_up = unit((points_m[SHOULDERS] - points_m[HIPS]).mean(axis=0))
    ankles_apart_m = abs((points_m[ANKLES[0]] - points_m[ANKLES[1]]) @ trunk_up)
    return bool(leg_up[1] > _UPRIGHT and leg_up @ trunk_up > _UPRIGHT and ankles_apart_m < _LEVEL_ANKLES_M)
