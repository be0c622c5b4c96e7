"""The one bone that myo-sim lacks."""

import numpy as np
from trimesh import Trimesh
from trimesh.creation import revolve

_SEGMENTS_M = ((0.011, 0.0095), (0.008, 0.007), (0.007, 0.0055), (0.006, 0.004))
"""The length and half-width of its four fused vertebrae, from the top."""
_DEPTH_PER_WIDTH = 0.6
_FORWARD_SLOPE, _FORWARD_CURL_PER_M = 0.3, 10.0


def coccyx_below(sacrum: Trimesh) -> Trimesh:
    """A tapering, beaded tail that curls forwards from the sacrum's apex."""
    profile, start_m = [(0.0, 0.0)], 0.0
    for length_m, half_width_m in _SEGMENTS_M:
        profile += [(half_width_m, start_m + 0.3 * length_m), (0.6 * half_width_m, start_m + 0.95 * length_m)]
        start_m += length_m
    straight = revolve(np.array([*profile, (0.0, start_m)]), sections=8)
    across, depth, along = straight.vertices.T
    forward = _DEPTH_PER_WIDTH * depth + _FORWARD_SLOPE * along + _FORWARD_CURL_PER_M * along**2
    apex = sacrum.vertices[sacrum.vertices[:, 1] < sacrum.bounds[0, 1] + 0.001].mean(axis=0) * [1, 1, 0]
    return Trimesh(apex + np.column_stack([forward, 0.005 - along, across]), straight.faces[:, ::-1])
