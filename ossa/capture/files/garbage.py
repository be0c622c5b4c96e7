"""Values that no tracker meant become gaps. Poor tracking is left for the fit to judge."""

import numpy as np

from ossa.arrays import Floats
from ossa.capture.files.vectors import length, typical
from ossa.capture.frame import Point

_BLOCK_FRAMES = 10_000
_MAX_REACH_M = 2.2
_MAX_STRETCH_M = 0.6
_CHAINS = (
    ("SpineBase", "SpineMid", "SpineShoulder", "Neck", "Head"),
    *(
        ("SpineShoulder", *(name + side for name in ("Shoulder", "Elbow", "Wrist", "Hand", "HandTip")))
        for side in ("Left", "Right")
    ),
    *(("SpineBase", *(name + side for name in ("Hip", "Knee", "Ankle", "Foot"))) for side in ("Left", "Right")),
    *(("Wrist" + side, "Thumb" + side) for side in ("Left", "Right")),
)
_BONES = [(Point[chain[index]], Point[name]) for chain in _CHAINS for index, name in enumerate(chain[1:])]


def blocks(points: Floats) -> list[Floats]:
    """Views of a few frames each, so that working on a long recording needs little more memory."""
    return [points[start : start + _BLOCK_FRAMES] for start in range(0, len(points), _BLOCK_FRAMES)]


def drop_non_values(points: Floats) -> None:
    """In any unit: half-given points, zeros that stand for gaps, and frames of uninitialised memory."""
    for block in blocks(points):
        size = np.abs(block)
        block[((size > 0) & (size < 1e-100)).any(axis=(1, 2))] = np.nan
        total = size[..., 0] + size[..., 1] + size[..., 2]
        block[~((total > 0) & (total < 1e9))] = np.nan


def drop_strays(points_m: Floats) -> None:
    """Points too far from the rest to be on the same body."""
    for block in blocks(points_m):
        present = (~np.isnan(block[..., 0])).sum(axis=1)
        centre = np.sort(block, axis=1)[np.arange(len(block)), present // 2]
        block[length(block - centre[:, None]) > _MAX_REACH_M] = np.nan


def drop_impossible(points_m: Floats) -> None:
    """Of the 25 points, those torn from all their neighbours, and frames in which most bones are the wrong length."""
    bones, torn = np.zeros((2, len(Point), len(points_m)), np.uint8)
    measured, wrong = np.zeros((2, len(points_m)), np.uint8)
    for a, b in _BONES:
        lengths = length(points_m[:, a] - points_m[:, b])
        usual = typical(lengths[lengths > 0])
        present = ~np.isnan(lengths)
        bones[[a, b]] += present
        torn[[a, b]] += lengths > usual + _MAX_STRETCH_M
        measured += present
        wrong += (lengths < usual / 2) | (lengths > usual * 2)
    points_m[((torn == bones) & (bones > 0)).T] = np.nan
    points_m[wrong > 0.6 * measured] = np.nan
