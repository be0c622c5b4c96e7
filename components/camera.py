"""The camera's entity."""

from dataclasses import dataclass


@dataclass(slots=True)
class Orbit:
    """How the viewer has moved the camera from where the exercise puts it."""

    turn_deg: float = 0.0
    """Towards the patient's right."""
    tilt_deg: float = 0.0
    """Upwards."""
    zoom: float = 1.0
    """At 1 the whole person just fits."""
