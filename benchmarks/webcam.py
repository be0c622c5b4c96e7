"""How much rougher one camera is than two, and its time a frame. Run: python -m benchmarks.webcam

It needs ../shared/data, the `webcam` extra and the model that .ci/pose_model.py builds.
"""

import time

import numpy as np
from scipy.signal import find_peaks

from ossa.arrays import Bools, Floats
from ossa.capture.files import read_recording
from ossa.capture.frame import Recording
from ossa.capture.webcam import WebcamOptions
from ossa.capture.webcam.sighting import Sighting
from ossa.capture.webcam.video import lift_all, sight_patient
from ossa.estimate import Analysis, Person, analyze
from ossa.progress import no_progress
from tests.capture.webcam.footage import POSE_MODEL_FOR_TESTS, knee_deg
from tests.needs import SHARED

VIDEOS = SHARED / "data" / "video"
MASS_KG, HEIGHT_M = 80.0, 1.79
MEASURED = WebcamOptions(HEIGHT_M, resting_knee_deg=(0, 0))
TARGET_MS, TARGET_PEAK_DEG = 1000 / 30, 15.0
MOT_KNEE_COLUMNS = {"Right": 10, "Left": 17}
SQUATTING_ABOVE_DEG = 20.0


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.nanmean(values**2)))


def _peaks(angles_deg: Floats) -> Floats:
    return angles_deg[find_peaks(angles_deg, prominence=40)[0]]


def _sight_and_time() -> list[tuple[float, Sighting | None]]:
    sightings, stamps_s = [], []
    for sighting in sight_patient(VIDEOS / "Squats_cam0.mp4", POSE_MODEL_FOR_TESTS, no_progress):
        sightings.append(sighting)
        stamps_s.append(time.perf_counter())
    start_s = time.perf_counter()
    lift_all(sightings, MEASURED, "squats")
    lifting_ms = 1000 * (time.perf_counter() - start_s) / len(sightings)
    median_ms, slow_ms = 1000 * np.percentile(np.diff(stamps_s), (50, 95))
    print(f"A frame: model {median_ms:.1f} ms (95th percentile {slow_ms:.1f}), depth {lifting_ms:.1f} ms", end="")
    print(f"; target {TARGET_MS:.1f} ms in all\n")
    return sightings


def _report_knees(name: str, recording: Recording, two_camera_deg: dict[str, Floats]) -> None:
    for side, truth in two_camera_deg.items():
        read = knee_deg(recording.points_m, side)
        shallow = (truth > 30) & (truth < 70)
        print(
            f"{name}, {side.lower()} knee: peaks off by {(_peaks(read) - _peaks(truth)).round()} "
            f"(target {TARGET_PEAK_DEG:g}), RMS {_rms(read - truth):.1f}, "
            f"mean from 30 to 70 degrees {np.mean((read - truth)[shallow]):+.1f}"
        )


def _report_torques(one: Analysis, two: Analysis, squatting: Bools) -> None:
    print(f"{'Nm/kg':22}{'RMS':>6}{'squatting':>11}{'peak, one':>11}{'peak, two':>11}{'answered':>10}{'degrees':>9}")
    for joint in ("hip_flexion", "knee_flexion", "ankle_dorsiflexion"):
        for name in (f"{joint}_l", f"{joint}_r"):
            rough, fine = one.torque(name) / MASS_KG, two.torque(name) / MASS_KG
            print(
                f"{name:22}{_rms(rough - fine):6.2f}{_rms((rough - fine)[squatting]):11.2f}"
                f"{np.nanmin(rough):11.2f}{np.nanmin(fine):11.2f}{np.isfinite(rough - fine).mean():10.0%}"
                f"{_rms(one.degrees(name) - two.degrees(name)):9.1f}"
            )
        rough, fine = ((each.torque(f"{joint}_l") + each.torque(f"{joint}_r")) / 2 / MASS_KG for each in (one, two))
        print(f"{'  mean of both':22}{_rms(rough - fine):6.2f}{_rms((rough - fine)[squatting]):11.2f}", end="")
        print(f"{np.nanmin(rough):11.2f}{np.nanmin(fine):11.2f}")


def main() -> None:
    sightings = _sight_and_time()
    motion = np.loadtxt(VIDEOS / "Squats.mot", skiprows=11)
    two_camera_deg = {side: motion[:, column] for side, column in MOT_KNEE_COLUMNS.items()}
    one_camera = lift_all(sightings, MEASURED, "squats")
    _report_knees("Height and rest given", one_camera, two_camera_deg)
    _report_knees("Neither given", lift_all(sightings, WebcamOptions(), "squats"), two_camera_deg)

    person, two_cameras = Person(MASS_KG, HEIGHT_M, "male"), read_recording(VIDEOS / "Squats.trc")
    squatting = two_camera_deg["Right"] > SQUATTING_ABOVE_DEG
    reference = analyze(two_cameras, person)
    for live in (False, True):
        print("\nLive" if live else "\nWhole recording")
        _report_torques(analyze(one_camera, person, live=live), reference, squatting)


if __name__ == "__main__":
    main()
