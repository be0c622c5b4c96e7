"""Levels, repetitions and the demonstration."""

from ossa.exercise.demo import demo_recording
from ossa.exercise.level import Level
from ossa.exercise.loading import load_level

__all__ = ["Level", "demo_recording", "load_level"]
