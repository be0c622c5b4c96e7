"""The only code that holds the Kinect runtime's COM objects.

pykinect2's own `PyKinectRuntime` is of no use: it gives no body frame with today's numpy, and never a timestamp.
"""

import ctypes
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from ossa.arrays import Floats
from ossa.capture.frame import Point
from ossa.capture.kinect.body import JOINT, Body, floor_from

_BODY_SLOTS = 6
_TICKS_PER_S = 10_000_000
_NOTHING_NEW = 0x8000000A  # E_PENDING


class RuntimeFault(Exception):
    """A call into the runtime failed."""

    def __init__(self, hresult: int) -> None:
        self.hresult = hresult & 0xFFFFFFFF
        super().__init__(f"0x{self.hresult:08X}")


@dataclass(frozen=True, slots=True)
class Scene:
    time_s: float
    """By the sensor's clock."""
    bodies: list[Body]
    floor: Floats | None


class BodyStream:
    """The default sensor, open for body frames alone. It opens even when no sensor is plugged in."""

    def __init__(self, bindings: ModuleType) -> None:
        self._bindings = bindings
        with self._faults(), ExitStack() as held:
            self._sensor = held.enter_context(_owned(ctypes.POINTER(bindings.IKinectSensor)()))
            bindings.DefaultKinectSensor._GetDefaultKinectSensorProto(ctypes.byref(self._sensor))
            self._sensor.Open()
            held.callback(self._sensor.Close)
            source = held.enter_context(_owned(self._sensor.BodyFrameSource))
            self._reader = held.enter_context(_owned(source.OpenReader()))
            self._held = held.pop_all()

    def is_available(self) -> bool:
        """False for the first seconds even when a sensor is plugged in."""
        with self._faults():
            return bool(self._sensor.IsAvailable)

    def latest(self) -> Scene | None:
        """None if nothing is new, or no sensor is there.

        It is polled, because pykinect2 declares the runtime's event handles too small for 64 bits.
        """
        try:
            with self._faults(), _owned(self._reader.AcquireLatestFrame()) as frame:
                plane = frame.FloorClipPlane
                floor = floor_from(np.array([plane.x, plane.y, plane.z, plane.w]))
                return Scene(frame.RelativeTime / _TICKS_PER_S, self._bodies(frame), floor)
        except RuntimeFault as fault:
            if fault.hresult == _NOTHING_NEW or not self.is_available():
                return None
            raise

    def close(self) -> None:
        # A sensor that has gone may refuse to close. Everything is released all the same.
        with suppress(RuntimeFault), self._faults():
            self._held.close()

    def _bodies(self, frame: Any) -> list[Body]:
        slots = (ctypes.POINTER(self._bindings.IBody) * _BODY_SLOTS)()
        with ExitStack() as held:
            # Each is a view of its slot. Indexing a filled slot again would release its body once more.
            bodies = [held.enter_context(_owned(slot)) for slot in slots]
            frame.GetAndRefreshBodyData(_BODY_SLOTS, slots)
            return [self._body(body) for body in bodies if body and body.IsTracked]

    def _body(self, body: Any) -> Body:
        joints = (self._bindings._Joint * len(Point))()
        body.GetJoints(len(Point), joints)
        return Body.from_joints(body.TrackingId, np.frombuffer(joints, JOINT))

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except self._bindings.COMError as error:
            raise RuntimeFault(error.hresult) from None
        except OSError as error:
            # ctypes reports a plain function's failed HRESULT so. With no code it is a crash inside the DLL.
            if (hresult := getattr(error, "winerror", None)) is None:
                raise
            raise RuntimeFault(hresult) from None


@contextmanager
def _owned(pointer: Any) -> Iterator[Any]:
    """Releases a COM object on the spot: the sensor sends no new frame while an old one waits to be collected."""
    try:
        yield pointer
    finally:
        if pointer:
            pointer.Release()
            # comtypes releases whatever a pointer still holds when it dies.
            ctypes.memset(ctypes.addressof(pointer), 0, ctypes.sizeof(pointer))
