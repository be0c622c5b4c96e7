"""The script that `c3d` runs: SOURCE.c3d to TARGET.npz."""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path

import ezc3d
import numpy as np

_BLOCK_BYTES = 512
_PIECE_BYTES = 4_000_000


def _limit_memory(file_bytes: int) -> None:
    """A damaged count can make ezc3d ask for all the memory there is."""
    if sys.platform == "linux":
        import resource

        wanted, (_, most) = 1_500_000_000 + 100 * file_bytes, resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (wanted if most < 0 else min(wanted, most), most))


def _pieces(source: Path) -> Iterator[Path]:
    """The file, a few megabytes of frames at a time: ezc3d needs fifteen times a file's size in memory."""
    with source.open("rb") as stream:
        header = stream.read(_BLOCK_BYTES)
        points, analog, first, last, _, scale, data_block = struct.unpack_from("<5HfH", header, 2)
        header += stream.read(max(data_block - 2, 0) * _BLOCK_BYTES)
        is_intel = header[(header[0] - 1) * _BLOCK_BYTES + 3 :][:1] == b"T"
        if source.stat().st_size <= _PIECE_BYTES or not is_intel or not points or b"ROTATION" in header:
            yield source
            return
        frame_bytes = (4 * points + analog) * (4 if scale < 0 else 2)
        # The header's count stops at 65535, and a longer file is read to its end.
        left = source.stat().st_size if last == 0xFFFF else max(last - first + 1, 0) * frame_bytes
        piece, step = Path("piece.c3d"), _PIECE_BYTES // frame_bytes * frame_bytes
        while len(frames := stream.read(min(step, left))) >= frame_bytes:
            left -= len(frames)
            piece.write_bytes(header + frames)
            yield piece


def _convert(source: str, target: str) -> None:
    _limit_memory(Path(source).stat().st_size)
    parts = []
    for piece in _pieces(Path(source)):
        content = ezc3d.c3d(str(piece))
        parts.append(content["data"]["points"][:3].T.astype(np.float32))
    points, group = np.concatenate(parts), content["parameters"]["POINT"]
    lists = [name for name in ("LABELS", *(f"LABELS{part}" for part in range(2, 10))) if name in group]
    np.savez(
        target,
        labels=np.array([label for name in lists for label in group[name]["value"]][: points.shape[1]], str),
        points=points,
        rate_hz=content["header"]["points"]["frame_rate"],
        units="".join(group["UNITS"]["value"][:1]),
    )


if __name__ == "__main__":
    _convert(*sys.argv[1:])
