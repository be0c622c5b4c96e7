"""Counts the repetitions, and ends a live exercise when they are done."""

import math

import esper

from components.capture import Capture
from components.exercise import Briefing, Playback, Score
from ossa.exercise.judge import Judge
from systems.single import the


class ExerciseSystem(esper.Processor):
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def process(self, now_s: float) -> None:
        capture, score, judge = the(Capture), the(Score), self._judge
        if (frame := capture.frame) is None:
            if capture.status.is_down:
                score.value = math.nan
            return
        judge.update(frame.time_s, score.past_limit, frame.paused)
        if judge.repetitions > score.repetitions:
            score.last_repetition_s = frame.time_s
        score.value, score.repetitions, score.on_target = judge.value, judge.repetitions, judge.on_target
        if the(Briefing).source.live and score.repetitions >= score.goal:
            the(Playback).ended = True
