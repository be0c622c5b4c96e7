"""Where the pose model is, and fetching it when the user agrees."""

import hashlib
import http.client
import os
import tempfile
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from ossa.errors import OssaError
from ossa.paths import data_folder
from ossa.progress import Progress, no_progress

_TIMEOUT_S = 30
_CHUNK_BYTES = 1 << 16


@dataclass(frozen=True, slots=True)
class ModelDownload:
    """What to tell the user before asking for consent, and how the right file is known."""

    url: str
    size_bytes: int
    sha256: str


POSE_MODEL = ModelDownload(
    "https://storage.googleapis.com/mediapipe-models/pose_landmarker/pose_landmarker_full/float16/1/"
    "pose_landmarker_full.task",
    9_398_198,
    "5134a3aad27a58b93da0088d431f366da362b44e3ccfbe3462b3827a839011b1",
)

HOW_TO_GET_MODEL = f"Download {POSE_MODEL.url} and set OSSA_POSE_MODEL to that file."


def find_pose_model() -> Path | None:
    """The file that `OSSA_POSE_MODEL` names, else the downloaded one, else None. Loading it checks it."""
    if named := os.environ.get("OSSA_POSE_MODEL"):
        return Path(named).expanduser()
    return _downloaded_model() if _downloaded_model().is_file() else None


def download_pose_model(progress: Progress = no_progress) -> Path:
    """Fetch `POSE_MODEL` into the data folder: whole and checked, or not at all. Ask the user first."""
    content = _fetch(progress)
    if hashlib.sha256(content).hexdigest() != POSE_MODEL.sha256:
        raise OssaError(
            "What arrived is not the pose model: its checksum is wrong, so it was not kept.",
            "Try again, on another network if this one has a sign-in page.",
            file=POSE_MODEL.url,
        )
    model = _downloaded_model()
    try:
        model.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=model.parent) as scratch:
            unfinished = Path(scratch) / model.name
            with unfinished.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(model)
    except OSError as error:
        raise OssaError(
            f"The pose model could not be saved ({error.strerror}).",
            "Free some space, or set OSSA_HOME to a folder that you can write to.",
            file=model,
        ) from error
    return model


def _downloaded_model() -> Path:
    return data_folder() / "models" / "pose_landmarker_full.task"


def _fetch(progress: Progress) -> bytearray:
    content = bytearray()
    try:
        with urllib.request.urlopen(POSE_MODEL.url, timeout=_TIMEOUT_S) as reply:
            while len(content) <= POSE_MODEL.size_bytes and (chunk := reply.read(_CHUNK_BYTES)):
                content += chunk
                progress("Downloading the pose model", min(len(content) / POSE_MODEL.size_bytes, 1.0))
    except (OSError, http.client.HTTPException) as error:
        raise OssaError(
            f"The pose model could not be downloaded ({error}).",
            "Check the connection, or fetch it on another computer and set OSSA_POSE_MODEL to the file.",
            file=POSE_MODEL.url,
        ) from error
    return content
