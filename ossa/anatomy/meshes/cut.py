"""Cuts a surface along a smooth line that need not lie in a plane."""

import numpy as np
from trimesh import Trimesh

from ossa.arrays import Floats


def cut(mesh: Trimesh, margins: Floats) -> Trimesh:
    """The part where a margin, given for each vertex, is positive. It is left open along the cut."""
    triangles = []
    for face in mesh.faces:
        outline = []
        for start, end in zip(face, np.roll(face, -1), strict=True):
            if margins[start] > 0:
                outline.append(mesh.vertices[start])
            if (margins[start] > 0) != (margins[end] > 0):
                share = margins[start] / (margins[start] - margins[end])
                outline.append((1 - share) * mesh.vertices[start] + share * mesh.vertices[end])
        triangles += [[outline[0], outline[n - 1], outline[n]] for n in range(2, len(outline))]
    return Trimesh(np.reshape(triangles, (-1, 3)), np.arange(3 * len(triangles)).reshape(-1, 3))
