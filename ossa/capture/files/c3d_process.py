"""The script that `c3d` runs: SOURCE.c3d to TARGET.npz."""

import sys
from pathlib import Path

import ezc3d
import numpy as np


def _limit_memory(file_bytes: int) -> None:
    """A damaged count can make ezc3d ask for all the memory there is."""
    if sys.platform == "linux":
        import resource

        wanted, (_, most) = 1_500_000_000 + 100 * file_bytes, resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (wanted if most < 0 else min(wanted, most), most))


def _convert(source: str, target: str) -> None:
    _limit_memory(Path(source).stat().st_size)
    content = ezc3d.c3d(source)
    group = content["parameters"]["POINT"]
    points = content["data"]["points"][:3].T
    parts = [name for name in ("LABELS", *(f"LABELS{part}" for part in range(2, 10))) if name in group]
    labels = [label for name in parts for label in group[name]["value"]][: points.shape[1]]
    np.savez(
        target,
        labels=np.array(labels, str),
        points=points.astype(np.float32),
        rate_hz=content["header"]["points"]["frame_rate"],
        units="".join(group["UNITS"]["value"][:1]),
    )


if __name__ == "__main__":
    _convert(*sys.argv[1:])
