"""Makes the 135 meshes at one level of detail."""

from collections.abc import Callable
from fnmatch import fnmatchcase

import numpy as np

from ossa.anatomy.bones import bone_list
from ossa.anatomy.meshes.bone_meshes import BoneMeshes, Detail
from ossa.anatomy.meshes.dissect import dissect
from ossa.anatomy.meshes.myo import myo_meshes
from ossa.anatomy.meshes.resample import resampled, shaded

_TRIANGLES: dict[str, tuple[int, int]] = {
    "skull": (2800, 10000),
    "jaw": (760, 2900),
    "vertebra_c*": (150, 800),
    "vertebra_t*": (170, 1000),
    "vertebra_l*": (260, 1200),
    "rib_1[12]": (140, 700),
    "rib_cartilage": (1000, 4400),
    "rib_*": (300, 1600),
    "sternum": (160, 900),
    "pelvis": (1400, 7000),
    "sacrum": (380, 1800),
    "coccyx": (60, 300),
    "clavicle_r": (140, 700),
    "scapula_r": (460, 2400),
    "humerus_r": (420, 2000),
    "ulna_r": (240, 1200),
    "radius_r": (240, 1200),
    "carpus_r": (220, 1400),
    "metacarpal*": (56, 320),
    "finger*_proximal_r": (44, 240),
    "finger1_distal_r": (36, 180),
    "finger*_distal_r": (64, 340),
    "femur_r": (640, 3000),
    "patella_r": (70, 300),
    "tibia_r": (400, 1800),
    "fibula_r": (160, 800),
    "tarsus_r": (80, 400),
    "calcaneus_r": (140, 700),
    "midfoot_r": (170, 900),
    "metatarsal*": (60, 300),
    "toe1_*": (44, 220),
    "toe5_distal_r": (40, 180),
    "toe*_proximal_r": (36, 160),
    "toe*": (20, 90),
}
"""For the software and the full tier, by the first pattern that fits. Most go to the face, the chest and the hips."""

_SHARE_FOR_LOADING = 0.5


def build_bone_meshes(detail: Detail, report_share: Callable[[float], None]) -> BoneMeshes:
    bodies = dissect(myo_meshes())
    shapes = {}
    for done, (name, body) in enumerate(bodies.items()):
        report_share(_SHARE_FOR_LOADING + (1 - _SHARE_FOR_LOADING) * done / len(bodies))
        vertices, normals, triangles = shapes[name] = shaded(resampled(body, _budget(name, detail)))
        if name.endswith("_r"):
            # myo-sim's left limbs are mirror images of its right ones.
            shapes[name.removesuffix("_r") + "_l"] = vertices * [1, 1, -1], normals * [1, 1, -1], triangles[:, ::-1]

    all_vertices, all_normals, all_triangles = zip(*(shapes[bone.name] for bone in bone_list()), strict=True)
    counts = np.array([len(vertices) for vertices in all_vertices])
    starts = np.cumsum(counts) - counts
    report_share(1.0)
    return BoneMeshes(
        np.concatenate(all_vertices).astype(np.float32),
        np.concatenate(all_normals).astype(np.float32),
        np.concatenate([own + start for own, start in zip(all_triangles, starts, strict=True)]).astype(np.uint32),
        np.repeat(np.arange(len(counts), dtype=np.int32), counts),
    )


def _budget(name: str, detail: Detail) -> int:
    software, full = next(counts for pattern, counts in _TRIANGLES.items() if fnmatchcase(name, pattern))
    return {"software": software, "full": full}[detail]
