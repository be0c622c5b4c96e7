"""Every bone's triangles in one set of arrays, ready for one draw call."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Detail = Literal["full", "software"]
"""About 120,000 triangles, or at most 24,000."""


@dataclass(frozen=True, slots=True)
class BoneMeshes:
    """In the atlas frame: myo-sim's standing pose, with its origin between the hips, X forward, Y up and Z right.

    The pose is the model's default, except that each patella is where the model's own knee couplings put it.
    """

    vertices_m: NDArray[np.float32]
    """(n, 3)"""
    normals: NDArray[np.float32]
    """(n, 3), of unit length."""
    triangles: NDArray[np.uint32]
    """(m, 3), anticlockwise from outside."""
    vertex_bones: NDArray[np.int32]
    """(n,), each vertex's place in `bone_list()`. It never decreases."""

    def bone(self, index: int) -> tuple[NDArray[np.float32], NDArray[np.uint32]]:
        """One bone's vertices, and its triangles as indices into them."""
        start, stop = np.searchsorted(self.vertex_bones, [index, index + 1])
        own = self.vertex_bones[self.triangles[:, 0]] == index
        return self.vertices_m[start:stop], self.triangles[own] - np.uint32(start)
