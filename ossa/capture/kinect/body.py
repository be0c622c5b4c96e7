"""What the Kinect reports, in Ossa's terms."""

from dataclasses import dataclass

import numpy as np

from ossa.arrays import Bytes, Floats, Records
from ossa.capture.frame import Tracking

JOINT = np.dtype([("type", "<i4"), ("position_m", "<f4", 3), ("state", "<i4")])
"""The runtime's `Joint` structure."""

_UNIT_TOLERANCE = 0.01


@dataclass(frozen=True, slots=True)
class Body:
    """One of the up to six people in view. The arrays are as in `Frame`."""

    tracking_id: int
    """It changes whenever the sensor loses a person and finds them again."""
    points_m: Floats
    tracking: Bytes

    @classmethod
    def from_joints(cls, tracking_id: int, joints: Records) -> "Body":
        points_m, states = joints["position_m"].astype(np.float64), joints["state"]
        in_front = np.isfinite(points_m).all(axis=1) & (points_m[:, 2] > 0)
        seen = in_front & ((states == Tracking.INFERRED) | (states == Tracking.TRACKED))
        points_m[~seen] = np.nan
        return cls(tracking_id, points_m, np.where(seen, states, Tracking.MISSING).astype(np.uint8))


def floor_from(clip_plane: Floats) -> Floats | None:
    """None until the sensor has found the floor: it then reports zeros."""
    length = float(np.linalg.norm(clip_plane[:3]))
    return clip_plane / length if np.isfinite(clip_plane).all() and abs(length - 1) < _UNIT_TOLERANCE else None
