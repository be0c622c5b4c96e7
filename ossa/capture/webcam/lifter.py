"""From the patient in a picture to the patient in the room, one frame after another."""

import numpy as np

from ossa.capture.frame import Frame, Tracking
from ossa.capture.webcam.footing import Footing
from ossa.capture.webcam.kinect_points import kinect_frame
from ossa.capture.webcam.limbs import Limbs
from ossa.capture.webcam.options import WebcamOptions
from ossa.capture.webcam.resting_knee import RestingKnee
from ossa.capture.webcam.sighting import KNEES, Sighting

_TYPICAL_HEIGHT_M = 1.7
_VISIBLE = 0.5
_FIRST_STEP_S = 1 / 30
_STEP_RANGE_S = (0.001, 1.0)


class Lifter:
    """A frame depends on its own sighting and earlier ones only."""

    def __init__(self, options: WebcamOptions) -> None:
        self._limbs = Limbs(options.height_m or _TYPICAL_HEIGHT_M)
        self._knees = [RestingKnee(side, angle) for side, angle in enumerate(options.resting_knee_deg)]
        self._footing = Footing()
        self._last_time_s: float | None = None

    def lift(self, sighting: Sighting | None, time_s: float) -> Frame:
        if sighting is None:
            return Frame.empty(time_s)
        gap_s = _FIRST_STEP_S if self._last_time_s is None else time_s - self._last_time_s
        step_s = float(np.clip(gap_s, *_STEP_RANGE_S))
        self._last_time_s = time_s

        in_picture = sighting.in_picture
        seen = in_picture & (sighting.visibility >= _VISIBLE)
        trust = in_picture * sighting.visibility
        guess_m = self._limbs.to_scale(sighting.points_m(), trust)
        guess_m[KNEES] = [knee.corrected(guess_m, seen, time_s, step_s) for knee in self._knees]
        guess_m = self._limbs.to_scale(guess_m, trust)  # The false bend had made the legs too long.
        self._limbs.learn(guess_m, trust, step_s)
        fit_m = self._limbs.fit(guess_m, trust, self._footing.hold(guess_m, seen, step_s))
        self._footing.remember(guess_m, fit_m)

        known = np.select([seen, in_picture], [Tracking.TRACKED, Tracking.INFERRED], Tracking.MISSING)
        return kinect_frame(time_s, fit_m, known.astype(np.uint8))
