"""Recording files, in and out. docs/files.md describes the layouts."""

from ossa.capture.files.options import ReadOptions
from ossa.capture.files.reading import read_recording

__all__ = ["ReadOptions", "read_recording"]
