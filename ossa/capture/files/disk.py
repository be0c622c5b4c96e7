"""Writing files safely, and saying why it failed."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from ossa.errors import OssaError


def write_error(path: Path, error: OSError) -> OssaError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return OssaError("The disk is full.", "Free some space, or choose another disk.", file=path)
    remedy = "Check that its folder exists and may be written to, and that no other program has it open."
    return OssaError(f"It cannot be written: {error.strerror or error}.", remedy, file=path)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A stream whose text takes the file's place once all of it is on the disk."""
    draft = path.parent / f".ossa-{secrets.token_hex(6)}.tmp"
    try:
        with draft.open("x", encoding="utf-8", errors="replace", newline="\n") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        raise write_error(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()
