"""How much torque a typical person of a given size can hold."""

from functools import cache

import numpy as np

from ossa.anatomy.coordinates import COORDINATES
from ossa.anatomy.definition import read_table
from ossa.anatomy.person import Person
from ossa.arrays import Floats
from ossa.multibody.model import GRAVITY_M_S2


@cache
def _shares() -> Floats:
    table = read_table("strength")
    shares = table["measured"] | table["rough"]
    return np.array(
        [shares[coordinate.name[:-2] if coordinate.side else coordinate.name] for coordinate in COORDINATES]
    )


def typical_strength_nm(person: Person, height_m: float) -> Floats:
    """(coordinates, 2): the most negative torque, and the most positive."""
    strength: Floats = _shares() @ person.sex_weights * person.working_mass_kg * GRAVITY_M_S2 * height_m * [-1, 1]
    return strength
