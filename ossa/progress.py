"""How slow library work tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done, and the share of it that is finished, from 0 to 1."""


def no_progress(doing: str, share_done: float) -> None:
    """For callers that show nothing."""
