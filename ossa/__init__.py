"""Joint torque from tracked points: the library under the Ossa game."""
