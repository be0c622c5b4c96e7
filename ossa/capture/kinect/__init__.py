"""The live Kinect v2."""

from ossa.capture.kinect.sensor import kinect_is_available, open_kinect

__all__ = ["kinect_is_available", "open_kinect"]
