"""Keeps the recent torques for the traces, the peaks for the result, and the frames for a recording."""

import esper
import numpy as np

from components.capture import Capture
from components.patient import PeakTorques, TorqueHistory
from ossa.capture.files import RecordingWriter
from ossa.estimate import Reading
from systems.single import the


class RecorderSystem(esper.Processor):
    def __init__(self, reading: Reading, writer: RecordingWriter | None) -> None:
        self._torque_nm, self._writer = reading.torque_nm, writer

    def process(self, now_s: float) -> None:
        frame, history, peaks_nm = the(Capture).frame, the(TorqueHistory), the(PeakTorques).torque_nm
        if frame is None:
            return
        history.times_s[:-1], history.torque_nm[:-1] = history.times_s[1:], history.torque_nm[1:]
        history.times_s[-1], history.torque_nm[-1] = frame.time_s, self._torque_nm
        np.copyto(peaks_nm, self._torque_nm, where=np.isnan(peaks_nm) | (np.abs(self._torque_nm) > np.abs(peaks_nm)))
        if self._writer:
            self._writer.write(frame)
