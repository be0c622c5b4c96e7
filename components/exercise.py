"""The exercise's entity: what is being played, and how it is going."""

from dataclasses import dataclass

from ossa.anatomy.coordinates import Side
from ossa.capture.frame import SourceInfo


@dataclass(frozen=True, slots=True)
class Briefing:
    """What the screen says about the exercise. It does not change during play."""

    title: str
    instruction: str
    side: Side
    gauges: tuple[str, ...]
    """One to six coordinates, such as `knee_flexion_l`."""
    view_azimuth_deg: float
    """Where the camera starts: 0 faces the patient, 90 is at their right."""
    source: SourceInfo


@dataclass(slots=True)
class Score:
    goal: int
    """The repetitions asked for."""
    measure_label: str
    """What is counted: `Knee bend`."""
    unit: str
    """Of `value`, `rest` and `target`, as shown: `°`, `cm` or `Nm`."""
    target: float
    rest: float
    value: float = float("nan")
    """NaN while withheld."""
    repetitions: int = 0
    on_target: int = 0
    last_repetition_s: float = float("-inf")
    """When the last one was counted, on the sensor's clock."""
    limit_events: int = 0
    past_limit: bool = False
    limits_unwatched_share: float = float("nan")
    """Of the frames so far. NaN during start-up."""


@dataclass(slots=True)
class Playback:
    time_s: float = 0.0
    """The newest frame's."""
    frames: int = 0
    paused: bool = False
    ended: bool = False
    hint: str = ""
    """One plain sentence for the patient, such as why play is paused. Empty when all is well."""
    prompt: str = ""
    """How to go on, shown under the hint."""
