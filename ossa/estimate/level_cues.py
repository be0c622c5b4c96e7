"""Evidence about which way is up. Each cue gives a quadratic form: `u @ form @ u` is its objection to up = u."""

import numpy as np

from ossa.arrays import Floats

TRUSTED_AFTER_S = 0.5
_MEMORY_S = 120.0
_IDENTITY = np.eye(3)


class Mean:
    """A weighted mean over time, which counts for less until it has been fed for a while."""

    def __init__(self, *shape: int) -> None:
        self.total, self.seconds = np.zeros(shape), 0.0

    def add(self, value: Floats, seconds: float) -> None:
        self.fade(1.0 - seconds / _MEMORY_S)
        self.total, self.seconds = self.total + seconds * value, self.seconds + seconds

    def fade(self, kept: float) -> None:
        self.total, self.seconds = kept * self.total, kept * self.seconds

    def value(self) -> Floats:
        return self.total / max(self.seconds, TRUSTED_AFTER_S)


class Directions(Mean):
    """Directions that are level or plumb, to within an error that no amount of watching averages away."""

    def __init__(self, error_deg: float) -> None:
        super().__init__(3, 3)
        self._weight = float(np.radians(error_deg)) ** -2

    def level(self, along: Floats, seconds: float) -> None:
        if seconds:
            self.add(np.outer(along, along), seconds)

    def plumb(self, along: Floats, seconds: float) -> None:
        if seconds:
            self.add(_IDENTITY - np.outer(along, along), seconds)

    def objection(self) -> Floats:
        return self._weight * self.value()


class Places(Mean):
    """Points that lie in one level plane."""

    def __init__(self, error_m: float) -> None:
        super().__init__(4, 4)
        self._error_m = error_m

    def visit(self, point_m: Floats, seconds: float) -> None:
        homogeneous = np.append(point_m, 1.0)
        self.add(np.outer(homogeneous, homogeneous), seconds)

    def objection(self) -> Floats:
        moments = self.value()
        scatter_m2: Floats = moments[:3, :3] - np.outer(moments[:3, 3], moments[:3, 3]) / max(moments[3, 3], 1e-12)
        # Points that are tracked unsteadily are also tracked wrongly.
        return scatter_m2 / (self._error_m**2 + 0.25 * float(np.linalg.eigvalsh(scatter_m2)[0]))
