"""What a level file holds. docs/levels.md describes it."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field, model_validator

from ossa.anatomy.coordinates import SIDES, Side
from ossa.exercise.measure_spec import MeasureSpec, Table
from ossa.exercise.names import CoordinateName, on_side

LEVEL_VERSION = 1
_MOST_GAUGES = 6


class Movement(Table):
    label: str
    measure: MeasureSpec
    rest: float = 0.0
    """A usual resting value. It says which way is out; repetitions count from the patient's own rest."""
    target: float
    smallest: float = Field(gt=0)
    """The least movement that is a repetition, and not the sensor's noise."""

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if self.target == self.rest:
            raise ValueError("The target is the same as the rest. Move one of them.")
        return self


class Limit(Table):
    measure: MeasureSpec
    lowest: float | None = None
    highest: float | None = None

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.lowest is None and self.highest is None:
            raise ValueError("A limit limits nothing. Give it 'lowest', 'highest' or both.")
        if self.lowest is not None and self.highest is not None and self.lowest >= self.highest:
            raise ValueError("A limit's 'lowest' must be below its 'highest'.")
        return self


class Demonstration(Table):
    seconds: float = Field(ge=1, le=30)
    """For one repetition."""
    rest: dict[CoordinateName, float] = Field(default_factory=dict)
    """Degrees."""
    peak: dict[CoordinateName, float] = Field(min_length=1)
    """What differs from `rest`."""


class Level(Table):
    version: Literal[1]
    title: str = Field(min_length=1)
    instruction: str
    repetitions: int = Field(ge=1, le=100)
    both_sides: bool = False
    """Whether a paired name without `_l` or `_r` means both sides in gauges, limits and the demonstration."""
    view_deg: float = 0.0
    gauges: tuple[CoordinateName, ...] = Field(min_length=1)
    movement: Movement
    limits: tuple[Limit, ...] = ()
    demonstration: Demonstration

    @model_validator(mode="after")
    def _gauges_fit(self) -> Self:
        if len(self.expand(self.gauges, "right")) > _MOST_GAUGES:
            raise ValueError(f"There is room for {_MOST_GAUGES} gauges, counting each side. Remove some.")
        return self

    def sides(self, side: Side) -> tuple[Side, ...]:
        return SIDES if self.both_sides else (side,)

    def expand(self, names: Iterable[str], side: Side) -> tuple[str, ...]:
        """The coordinates that these names mean when the patient works this side."""
        return tuple(dict.fromkeys(on_side(name, one) for name in names for one in self.sides(side)))
