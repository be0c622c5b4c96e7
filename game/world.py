"""One exercise being played: its esper world, and the one list that orders the systems."""

from itertools import count

import esper

from components.capture import Capture
from components.exercise import Playback
from game.entities import create_bones, create_exercise, create_patient, target_angles_rad
from game.situation import Situation
from ossa.anatomy.coordinates import COORDINATE_INDEX, COORDINATES
from ossa.capture.files import RecordingWriter
from ossa.capture.sensor import Sensor
from ossa.estimate import LiveEstimator
from ossa.exercise import Level
from ossa.exercise.judge import Judge
from ossa.exercise.limits import LimitWatch
from systems.exercise import ExerciseSystem
from systems.kinect_input import KinectInputSystem
from systems.limit import LimitSystem
from systems.multibody import MultibodySystem
from systems.presence import PresenceSystem
from systems.recorder import RecorderSystem
from systems.retarget import RetargetSystem
from systems.single import the
from systems.torque_hud import TorqueHUDSystem

_WORLD_NUMBERS = count()


class Game:
    """Time is passed in, as seconds since play began. The numbers depend on the sensor's frames alone."""

    def __init__(
        self, sensor: Sensor, level: Level, situation: Situation = Situation(), writer: RecordingWriter | None = None
    ) -> None:
        side, estimator = situation.working_side, LiveEstimator(situation.person, situation.setup, sensor.info.rough)
        body = estimator.skeleton, estimator.reading, estimator.figure
        limits = LimitWatch(level, side, *body)
        needed_limbs = {COORDINATES[COORDINATE_INDEX[name]].limb for name in level.expand(level.gauges, side)}

        self._world = f"ossa-{next(_WORLD_NUMBERS)}"
        esper.switch_world(self._world)
        esper.create_entity(Capture(sensor.status))
        create_bones(estimator, limits, target_angles_rad(level, side))
        create_patient(estimator)
        create_exercise(level, side, sensor.info)

        self._presence = PresenceSystem(needed_limbs)
        self._each_sensor_frame: list[esper.Processor] = [
            KinectInputSystem(sensor),
            RetargetSystem(estimator),
            MultibodySystem(estimator),
            self._presence,
            LimitSystem(limits),
            ExerciseSystem(Judge(level, side, *body)),
            RecorderSystem(estimator.reading, writer),
        ]
        self._each_drawn_frame: list[esper.Processor] = [TorqueHUDSystem()]
        for place, system in enumerate((*self._each_sensor_frame, *self._each_drawn_frame)):
            esper.add_processor(system, priority=-place)

        self._is_live, self._capture, self._playback = sensor.info.live, the(Capture), the(Playback)
        self._now_s = self._paused_for_s = 0.0

    @property
    def ended(self) -> bool:
        return self._playback.ended

    def attach(self, render_system: esper.Processor) -> None:
        esper.switch_world(self._world)
        esper.add_processor(render_system, priority=-len(self._each_sensor_frame) - len(self._each_drawn_frame))
        self._each_drawn_frame.append(render_system)

    def advance(self, now_s: float) -> None:
        """Take in every sensor frame that is due."""
        esper.switch_world(self._world)
        before_s, self._now_s = self._now_s, now_s
        if self._playback.paused and not self._is_live:
            self._paused_for_s += now_s - before_s  # A recording waits; a person is still followed.
            return
        while True:
            for system in self._each_sensor_frame:
                system.process(now_s - self._paused_for_s)
            if self._capture.frame is None:
                return

    def present(self, now_s: float) -> None:
        esper.switch_world(self._world)
        for system in self._each_drawn_frame:
            system.process(now_s)

    def toggle_pause(self) -> None:
        esper.switch_world(self._world)
        self._presence.toggle_pause()

    def close(self) -> None:
        esper.switch_world("default")
        esper.delete_world(self._world)
