"""Which tracked points and which coordinates belong to each limb. Limbs are ordered as `LIMBS`."""

import numpy as np

from ossa.anatomy.coordinates import COORDINATES, LIMBS
from ossa.arrays import Ints
from ossa.capture.frame import Point as P
from ossa.multibody import Model

TRUNK = 0
ARMS = slice(1, 3)
LEGS = slice(3, 5)

ARM_POINTS = np.array([(P.ShoulderLeft, P.ElbowLeft, P.WristLeft), (P.ShoulderRight, P.ElbowRight, P.WristRight)])
LEG_POINTS = np.array([(P.HipLeft, P.KneeLeft, P.AnkleLeft), (P.HipRight, P.KneeRight, P.AnkleRight)])

KEY_POINTS = np.array([(P.SpineShoulder, P.HipLeft, P.HipRight), *ARM_POINTS, *LEG_POINTS])
"""(limbs, 3): the points without which a limb's pose is unknown."""

COORDINATE_LIMBS = np.array([LIMBS.index(coordinate.limb) for coordinate in COORDINATES])


def limb_positions(model: Model) -> Ints:
    """(nq,): the limb that each of the model's own positions belongs to."""
    limbs = np.zeros(model.nq, np.int64)
    for name, at in model.position_index.items():
        if name.endswith(("_l", "_r")):
            limb = ("leg" if name.startswith(("hip", "knee", "ankle")) else "arm") + name[-2:]
            limbs[at : at + (4 if model.is_ball(name) else 1)] = LIMBS.index(limb)
    return limbs
