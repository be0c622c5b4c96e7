"""The skeleton's 135 bodies, by name."""

import tomllib
from dataclasses import dataclass
from functools import cache

from ossa.paths import bundled


@dataclass(frozen=True, slots=True)
class Bone:
    name: str
    """With `_l` or `_r` where paired: `femur_r`."""
    segment: str
    """The moving segment that carries it."""


@cache
def bone_list() -> tuple[Bone, ...]:
    """Every bone. A bone's place here is its index wherever bones are numbered."""
    table = tomllib.loads((bundled("assets") / "skeletons" / "bones.toml").read_text(encoding="utf-8"))
    return tuple(Bone(name, segment) for segment, names in table["segments"].items() for name in names)
