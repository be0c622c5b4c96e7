"""What is known of a person without looking at them."""

from dataclasses import dataclass
from typing import Literal

from ossa.errors import OssaError

Sex = Literal["female", "male"]

ASSUMED_MASS_KG = 70.0
MASS_RANGE_KG = (10.0, 350.0)
HEIGHT_RANGE_M = (0.8, 2.5)


@dataclass(frozen=True, slots=True)
class Person:
    mass_kg: float | None = None
    """Unknown, 70 kg is assumed."""
    height_m: float | None = None
    """Unknown, it comes from the tracked points."""
    sex: Sex | None = None
    """Unknown, the two tables are averaged."""

    def __post_init__(self) -> None:
        for what, value, (least, most), unit, example in (
            ("mass", self.mass_kg, MASS_RANGE_KG, "kg", "kilograms, such as 72.5"),
            ("height", self.height_m, HEIGHT_RANGE_M, "m", "metres, such as 1.72"),
        ):
            if value is not None and not least <= value <= most:
                cause = f"A {what} of {value:g} {unit} is outside {least:g} to {most:g} {unit}."
                raise OssaError(cause, f"Give it in {example}.")
        if self.sex not in (None, "female", "male"):
            raise OssaError(f"There is no table of body masses for {self.sex!r}.", "Give female or male, or neither.")

    @property
    def mass_assumed(self) -> bool:
        return self.mass_kg is None

    @property
    def working_mass_kg(self) -> float:
        return ASSUMED_MASS_KG if self.mass_kg is None else self.mass_kg

    @property
    def sex_weights(self) -> tuple[float, float]:
        """How much of a table's female and male figures to take."""
        return {"female": (1.0, 0.0), "male": (0.0, 1.0), None: (0.5, 0.5)}[self.sex]
