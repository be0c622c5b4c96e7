"""Tracking states, as the Kinect's words or numbers."""

from functools import lru_cache

from ossa.capture.frame import Tracking

_WORDS = {
    Tracking.MISSING: ("", "0", "nan", "na", "nottracked", "not tracked", "not_tracked", "missing", "false"),
    Tracking.INFERRED: ("1", "inferred"),
    Tracking.TRACKED: ("2", "tracked", "true"),
}
_STATES = {word: float(state) for state, words in _WORDS.items() for word in words}


@lru_cache(maxsize=64)
def read_state(cell: str) -> float | None:
    whole, _, fraction = cell.strip().lower().replace(",", ".").partition(".")
    return None if fraction.strip("0") else _STATES.get(whole)
