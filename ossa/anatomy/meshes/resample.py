"""Gives a closed surface a chosen number of triangles, and normals to shade it by."""

import fast_simplification
import numpy as np
from trimesh import Trimesh

from ossa.anatomy.meshes.mend import joined, pieces, without_fins
from ossa.arrays import Floats, Ints

_FEWEST_TRIANGLES = 16
_SMOOTH_FROM = 2
"""A surface is rounded until it has this many times the triangles wanted, so that they can go where it curves."""
_CREASE_COSINE = 0.25


def resampled(mesh: Trimesh, triangles: int) -> Trimesh:
    """Each piece gets its own share, so that a small bone is not lost beside a large one."""
    parts = pieces(mesh)
    sizes = np.sqrt([part.area for part in parts])
    shares = _FEWEST_TRIANGLES + (triangles - _FEWEST_TRIANGLES * len(parts)) * sizes / sizes.sum()
    return joined(_resampled_piece(part, int(share)) for part, share in zip(parts, shares, strict=True))


def shaded(mesh: Trimesh) -> tuple[Floats, Floats, Ints]:
    """Vertices, normals and triangles. A corner on a knife edge gets its own vertex, or it would shade black."""
    normals, faces = _vertex_normals(mesh), mesh.faces.copy()
    facing = np.einsum("fcx,fx->fc", normals[faces], mesh.face_normals)
    face, corner = np.nonzero(facing < _CREASE_COSINE)
    shared = faces[face, corner]
    leaned = normals[shared] + (0.5 - facing[face, corner, None]) * mesh.face_normals[face]
    faces[face, corner] = len(normals) + np.arange(len(shared))
    return np.vstack([mesh.vertices, mesh.vertices[shared]]), np.vstack([normals, _unit(leaned)]), faces


def _resampled_piece(mesh: Trimesh, triangles: int) -> Trimesh:
    volume_m3 = mesh.volume
    if len(mesh.faces) < _SMOOTH_FROM * triangles:
        mesh = _rounded(mesh, _SMOOTH_FROM * triangles)
    # The simplifier's error thresholds are absolute, and suit a mesh of about this size.
    scale = 1 / mesh.scale
    vertices, faces = fast_simplification.simplify(mesh.vertices * scale, mesh.faces, target_count=triangles)
    mesh = without_fins(Trimesh(vertices / scale, faces, process=False))
    # Rounding and simplifying both cut corners, which would leave a thin bone thinner.
    swell_m = (volume_m3 - mesh.volume) / mesh.area
    return Trimesh(mesh.vertices + swell_m * _vertex_normals(mesh), mesh.faces, process=False)


def _rounded(mesh: Trimesh, least_triangles: int) -> Trimesh:
    """Loop-style subdivision, from a cage pushed out so that the result passes near the original vertices."""
    mesh = Trimesh(mesh.vertices + 0.6 * (mesh.vertices - _averaged(mesh)), mesh.faces, process=False)
    while len(mesh.faces) < least_triangles:
        mesh = mesh.subdivide()
        mesh = Trimesh(_averaged(mesh), mesh.faces, process=False)
    return mesh


def _averaged(mesh: Trimesh) -> Floats:
    starts, ends = mesh.edges.T
    neighbour_sums = np.zeros((len(mesh.vertices), 3))
    np.add.at(neighbour_sums, starts, mesh.vertices[ends])
    averaged: Floats = 0.25 * mesh.vertices + 0.75 * neighbour_sums / np.bincount(starts)[:, None]
    return averaged


def _vertex_normals(mesh: Trimesh) -> Floats:
    """Weighted by each corner's angle, so that a fan of slivers counts for no more than one broad triangle."""
    sums = np.zeros((len(mesh.vertices), 3))
    np.add.at(sums, mesh.faces, mesh.face_angles[:, :, None] * mesh.face_normals[:, None, :])
    return _unit(sums)


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit
