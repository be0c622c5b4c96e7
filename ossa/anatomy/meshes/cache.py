"""Keeps built meshes on disk, so that only the first run pays for them."""

import contextlib
import hashlib
import importlib.metadata
import io
import uuid
from dataclasses import asdict
from pathlib import Path

import numpy as np

from ossa.anatomy.bones import bone_list
from ossa.anatomy.meshes.bone_meshes import BoneMeshes, Detail
from ossa.paths import cache_folder
from ossa.progress import Progress, no_progress

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def load_bone_meshes(detail: Detail, progress: Progress = no_progress) -> BoneMeshes:
    """From the cache, or else built, which takes some seconds and reports its progress."""
    path = cache_folder() / "bones" / f"{detail}-{_recipe_key()}.bin"
    meshes = _read(path)
    if meshes is None:
        progress("Preparing the bones", 0.0)
        from ossa.anatomy.meshes.build import build_bone_meshes  # MuJoCo and trimesh take a second to import.

        meshes = build_bone_meshes(detail, lambda share_done: progress("Preparing the bones", share_done))
        _write(path, meshes)
    return meshes


def _recipe_key() -> str:
    """Changes with anything that shapes the meshes. That includes this file, so it versions the format too."""
    recipe = hashlib.sha256(f"{importlib.metadata.version('myo-sim')} {bone_list()}".encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        recipe.update(source.read_bytes())
    return recipe.hexdigest()[:16]


def _read(path: Path) -> BoneMeshes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if hashlib.sha256(payload).digest() != checksum:
        return None
    with np.load(io.BytesIO(payload)) as arrays:
        return BoneMeshes(**arrays)


def _write(path: Path, meshes: BoneMeshes) -> None:
    """Another copy of Ossa sees the whole file or none. Where nothing can be written, the next run builds again."""
    payload = io.BytesIO()
    np.savez(payload, **asdict(meshes))
    draft = path.with_suffix(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(hashlib.sha256(payload.getvalue()).digest() + payload.getvalue())
        draft.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
