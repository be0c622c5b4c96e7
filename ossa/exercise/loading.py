"""Finds and reads level files."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from ossa.errors import OssaError
from ossa.exercise.level import LEVEL_VERSION, Level
from ossa.exercise.names import suggestion
from ossa.paths import bundled

_LARGEST_BYTES = 1_000_000
_SEE_MANUAL = "docs/levels.md lists what a level file may hold."


def built_in_levels() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("levels").glob("*.toml"))}


def load_level(level: str | Path) -> Level:
    """By a built-in level's id, or a file's path."""
    path = built_in_levels().get(str(level), Path(level))
    if not path.suffix and not path.is_file():
        raise OssaError(f"There is no level called {str(level)!r}.", suggestion(str(level), built_in_levels()))
    table = _read_toml(path)
    if isinstance(version := table.get("version"), int) and version > LEVEL_VERSION:
        raise OssaError(f"It is a version {version} level, which is newer than this Ossa.", "Update Ossa.", file=path)
    try:
        return Level.model_validate(table)
    except ValidationError as error:
        # A misspelt key is also a missing one, and its own spelling says more.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"] if part != "[key]")
        causes = {"missing": "It is missing.", "extra_forbidden": "No such key is known."}
        cause = causes.get(first["type"]) or first["msg"].removeprefix("Value error, ")
        raise OssaError(cause if cause[-1] in ".?" else f"{cause}.", _SEE_MANUAL, file=path, place=place) from None


def _read_toml(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_BYTES + 1)
        if len(content) > _LARGEST_BYTES:
            raise OssaError("It is far too large for a level.", "Name a level's TOML file.", file=path)
        return tomllib.loads(content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except OSError as error:
        raise OssaError(f"It cannot be read ({error.strerror}).", "Check the path.", file=path) from None
    except UnicodeDecodeError:
        raise OssaError("It is not UTF-8 text.", "Save it as UTF-8.", file=path) from None
    except tomllib.TOMLDecodeError as error:
        raise OssaError(f"It is not valid TOML: {error}.", "Correct that line.", file=path) from None
