"""The names that a level uses for coordinates and landmarks. A paired name may leave out its `_l` or `_r`."""

import difflib
from collections.abc import Collection
from typing import Annotated

from pydantic import AfterValidator

from ossa.anatomy.coordinates import COORDINATE_INDEX, SUFFIX, Side
from ossa.anatomy.definition import patient_definition

CENTRE_OF_MASS = "centre_of_mass"


def places() -> list[str]:
    return [*patient_definition().landmarks, CENTRE_OF_MASS]


def on_side(name: str, side: Side, known: Collection[str] = COORDINATE_INDEX) -> str:
    return name if name in known else name + SUFFIX[side]


def suggestion(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(sorted(known))}."


def _checked(name: str, what: str, known: Collection[str]) -> str:
    if on_side(name, "right", known) not in known:
        unsided = {other[:-2] if other.endswith(tuple(SUFFIX.values())) else other for other in known}
        raise ValueError(f"There is no {what} called {name!r}. {suggestion(name, unsided)}")
    return name


CoordinateName = Annotated[str, AfterValidator(lambda name: _checked(name, "coordinate", COORDINATE_INDEX))]
PlaceName = Annotated[str, AfterValidator(lambda name: _checked(name, "landmark", places()))]
