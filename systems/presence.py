"""Pauses live play when the sensor or the patient is lost, and goes on when the patient says so."""

import math
from collections.abc import Collection
from dataclasses import replace

import esper

from components.capture import Capture
from components.exercise import Briefing, Playback
from ossa.exercise.presence import HandSignal, absence_hint, out_of_view_hint
from systems.single import the

_PATIENCE_S = 0.5
_PROMPT = "To go on, keep your elbow down and hold up one hand, still. Or press Space."
_HELD_PROMPT = "To go on, press Space."


class PresenceSystem(esper.Processor):
    def __init__(self, needed_limbs: Collection[str]) -> None:
        self._needed_limbs = needed_limbs
        self._signal = HandSignal()
        self._has_begun = self._is_held = False
        self._present_s = self._framed_s = -math.inf

    def toggle_pause(self) -> None:
        """Whoever pauses by hand has a reason that the sensor cannot see, so no signal ends that pause."""
        playback = the(Playback)
        playback.paused = self._is_held = not (playback.paused or playback.ended)
        playback.prompt = _HELD_PROMPT if self._is_held else ""

    def process(self, now_s: float) -> None:
        capture, playback, is_live = the(Capture), the(Playback), the(Briefing).source.live
        if playback.ended:
            playback.paused, playback.hint, playback.prompt = False, "", ""
        elif capture.status.is_down:
            self._stop(playback, capture.status.hint)
        elif capture.frame and capture.pose:
            frame = capture.frame
            framing = out_of_view_hint(capture.pose, self._needed_limbs)
            absence = absence_hint(frame, capture.pose) if is_live else ""
            self._framed_s = self._framed_s if framing else frame.time_s
            if not absence:
                self._has_begun, self._present_s = True, frame.time_s
                playback.hint = framing if frame.time_s - self._framed_s > _PATIENCE_S else ""
                if is_live and playback.paused and not self._is_held:
                    playback.paused = not self._signal.is_given(frame)
                    playback.prompt = _PROMPT if playback.paused else ""
                if not playback.paused:
                    self._signal.reset()
            elif frame.time_s - self._present_s > _PATIENCE_S:
                self._stop(playback, absence)
            if is_live:
                # The frame carries the pause, so that a recording of it is scored in the same way.
                capture.frame = replace(frame, paused=playback.paused or not self._has_begun)

    def _stop(self, playback: Playback, hint: str) -> None:
        """Before the patient has been seen there is nothing to pause."""
        playback.paused, playback.hint = playback.paused or self._has_begun, hint
        playback.prompt = _HELD_PROMPT if self._is_held else ""
        self._signal.reset()
