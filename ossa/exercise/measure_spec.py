"""A measure as a level file writes it, in the units that people read."""

import math
from collections.abc import Iterator
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ossa.anatomy.coordinates import COORDINATE_INDEX, Side
from ossa.anatomy.skeleton import Skeleton
from ossa.estimate.reading import Reading
from ossa.exercise.names import CENTRE_OF_MASS, CoordinateName, PlaceName, on_side, places
from ossa.multibody import measures
from ossa.multibody.vectors import X, Y, Z

_UNITS = {"angle": "°", "torque": "Nm", "torque_per_kg": "Nm/kg", "position": "cm", "height": "cm", "distance": "cm"}
_KINDS = (*_UNITS, "sum", "minimum")
_AXES = {"forward": X, "up": Y, "right": Z}


class Table(BaseModel):
    """A table of a level file. A misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class MeasureSpec(Table):
    angle: CoordinateName | None = None
    torque: CoordinateName | None = None
    torque_per_kg: CoordinateName | None = None
    position: PlaceName | None = None
    along: Literal["forward", "up", "right"] | None = None
    height: PlaceName | None = None
    distance: tuple[PlaceName, PlaceName] | None = None
    sum: tuple["MeasureSpec", ...] | None = Field(None, min_length=1)
    minimum: tuple["MeasureSpec", ...] | None = Field(None, min_length=1)
    times: float = 1.0

    @model_validator(mode="after")
    def _is_one_measure(self) -> Self:
        if len([kind for kind in _KINDS if getattr(self, kind)]) != 1:
            raise ValueError(f"A measure needs exactly one of: {', '.join(_KINDS)}.")
        if bool(self.position) != bool(self.along):
            raise ValueError("A position needs 'along' (forward, up or right), and nothing else takes it.")
        if len({leaf.unit for leaf in self.leaves()}) > 1:
            raise ValueError("The parts of a sum or a minimum must all be in one unit.")
        return self

    @property
    def unit(self) -> str:
        leaf = next(self.leaves())
        return next(unit for kind, unit in _UNITS.items() if getattr(leaf, kind))

    @property
    def coordinate(self) -> str | None:
        return self.angle or self.torque or self.torque_per_kg

    def leaves(self) -> Iterator["MeasureSpec"]:
        if parts := self.sum or self.minimum:
            for part in parts:
                yield from part.leaves()
        else:
            yield self

    def per_si_unit(self, mass_kg: float) -> float:
        """What a single measure's value in SI is multiplied by."""
        return self.times * {"°": 180 / math.pi, "Nm": 1.0, "Nm/kg": 1 / mass_kg, "cm": 100.0}[self.unit]

    def compile(self, side: Side, skeleton: Skeleton, reading: Reading) -> measures.Measure:
        def place(name: str) -> measures.Place:
            return (
                measures.CentreOfMass() if name == CENTRE_OF_MASS else skeleton.landmarks[on_side(name, side, places())]
            )

        if parts := tuple(part.compile(side, skeleton, reading) for part in self.sum or self.minimum or ()):
            whole = measures.Combination(parts) if self.sum else measures.Minimum(parts)
            return measures.Combination((whole,), (self.times,))
        single: measures.Measure
        if self.coordinate:
            values = reading.angle_rad if self.angle else reading.torque_nm
            single = measures.Entry(values, COORDINATE_INDEX[on_side(self.coordinate, side)])
        else:
            located = [place(name) for name in self.distance or (self.position or self.height or "",)]
            single = (
                measures.Distance(*located)
                if self.distance
                else measures.Position(located[0], _AXES[self.along or "up"])
            )
            # A place is withheld with the angles that put it there: they count for nothing, unless they are NaN.
            angles = [measures.Entry(reading.angle_rad, index) for one in located for index in _placing(one)]
            single = measures.Combination((single, *angles), (1.0, *[0.0] * len(angles)))
        return measures.Combination((single,), (self.per_si_unit(skeleton.person.working_mass_kg),))


def _placing(place: measures.Place) -> list[int]:
    """One angle of each limb that a place depends on."""
    names = ["trunk_flexion", "knee_flexion_l", "knee_flexion_r"]
    if isinstance(place, measures.BodyPoint):
        suffix, is_leg = place.body[-2:], place.body.startswith(("femur", "tibia", "foot"))
        names[1:] = [("knee_flexion" if is_leg else "elbow_flexion") + suffix] if suffix in ("_l", "_r") else []
    return [COORDINATE_INDEX[name] for name in names]
