"""The Kinect's points, made from the pose model's landmarks."""

import numpy as np

from ossa.arrays import Bytes, Floats
from ossa.capture.frame import Frame, Point, Tracking
from ossa.capture.webcam.sighting import (
    ANKLES,
    EARS,
    ELBOWS,
    HEELS,
    HIPS,
    INDEX_FINGERS,
    KNEES,
    LITTLE_FINGERS,
    SHOULDERS,
    TOES,
    WRISTS,
    Landmark,
    unit,
)

_SHOULDERS_TO_SPINE_M = 0.04
_NECK_SHARE = 0.35  # Of the way from SpineShoulder to Head.
_BALL_SHARE = 0.75  # Of the way from heel to toe.

_BLENDS: dict[Point, dict[Landmark, float]] = {
    Point.SpineBase: dict.fromkeys(HIPS, 0.5),
    Point.SpineShoulder: dict.fromkeys(SHOULDERS, 0.5),
    Point.Head: dict.fromkeys(EARS, 0.5),
}
for _side, _name in enumerate(("Left", "Right")):
    _BLENDS |= {
        Point[f"Shoulder{_name}"]: {SHOULDERS[_side]: 1.0},
        Point[f"Elbow{_name}"]: {ELBOWS[_side]: 1.0},
        Point[f"Wrist{_name}"]: {WRISTS[_side]: 1.0},
        Point[f"Hand{_name}"]: {INDEX_FINGERS[_side]: 0.5, LITTLE_FINGERS[_side]: 0.5},
        Point[f"Hip{_name}"]: {HIPS[_side]: 1.0},
        Point[f"Knee{_name}"]: {KNEES[_side]: 1.0},
        Point[f"Ankle{_name}"]: {ANKLES[_side]: 1.0},
        Point[f"Foot{_name}"]: {HEELS[_side]: 1 - _BALL_SHARE, TOES[_side]: _BALL_SHARE},
    }


def kinect_frame(time_s: float, landmarks_m: Floats, known: Bytes) -> Frame:
    """`known` is each landmark's `Tracking`. Fingertips and thumbs stay missing: the model only guesses at them."""
    frame = Frame.empty(time_s)
    points, tracking = frame.points_m, frame.tracking
    for point, blend in _BLENDS.items():
        points[point] = np.dot(list(blend.values()), landmarks_m[list(blend)])
        tracking[point] = known[list(blend)].min()

    base, top = Point.SpineBase, Point.SpineShoulder
    points[top] += _SHOULDERS_TO_SPINE_M * unit(points[top] - points[base])
    points[Point.SpineMid] = (points[base] + points[top]) / 2
    # With the hips below the picture, the chest still shows which way the trunk runs.
    tracking[Point.SpineMid] = min(tracking[top], max(tracking[base], Tracking.INFERRED))
    points[Point.Neck] = points[top] + _NECK_SHARE * (points[Point.Head] - points[top])
    tracking[Point.Neck] = min(tracking[top], tracking[Point.Head])
    points[tracking == Tracking.MISSING] = np.nan
    return frame
