"""The words on the play screen, at many sizes and in every state."""

from itertools import combinations

import numpy as np
import pytest

from game.offscreen import OffscreenCanvas
from ossa.anatomy.coordinates import COORDINATES
from ossa.capture.frame import SourceInfo
from ossa.estimate.reasons import Withheld
from systems.render import text_atlas
from systems.render.typesetting import Line, rasterise
from tests.picture.colour import contrast
from tests.picture.staged import LEGS, Staged

SIZES = [(1280, 720), (1920, 1080), (480, 360), (1024, 768), (720, 1280), (700, 700), (2100, 600)]
ONE_ARM = tuple(f"shoulder_{name}_l" for name in ("shrug", "plane", "rotation", "flexion", "abduction", "elevation"))
GAUGES = [
    LEGS,
    ("trunk_rotation",),
    ("hip_rotation_l", "hip_rotation_r"),
    ONE_ARM[:4],
    ONE_ARM,
    (*ONE_ARM[:5], LEGS[1]),
]
REASONS = sorted(filter(None, Withheld), key=lambda reason: len(reason.phrase))
WEBCAM = SourceInfo("webcam", "Webcam 1", rough=True, relative_angles=True)
INSTRUCTION = "Stand with your feet apart. Bend your hips and knees as if to sit down, then stand tall again."


def crowded(gauges, **briefing):
    """Every gauge has a limit; they are past it, near it and withheld in turn."""
    world = Staged(gauges, **{"source": WEBCAM, "instruction": INSTRUCTION} | briefing)
    for place, name in enumerate(gauges):
        world.limit(name, -120.5, 120.5)
        world.frame(**{name: (-188, 110, REASONS[-1])[place % 3]})
    world.subject.mass_assumed = True
    world.support.force_n[:, 1] = 100, 200, 400
    world.score.repetitions, world.score.on_target, world.score.goal, world.score.value = 118, 108, 120, 135
    world.playback.hint, world.playback.prompt = "Step back until your feet are in view.", "Press Space to go on."
    return world


def states(world):
    yield
    world.subject.in_view = False
    yield
    world.subject.in_view = True
    world.score.past_limit, world.score.limit_events = True, 12
    yield
    world.playback.paused = True
    yield
    world.playback.ended = True
    yield


def words(canvas):
    return [each.text for each in canvas.render_system.painter.written]


def assert_nothing_overlaps(canvas, size):
    lines = [(each.text[:30], box) for each in canvas.render_system.painter.written for box in each.ink]
    for text, box in lines:
        assert 0 <= box.left < box.right <= size[0], text
        assert 0 <= box.top < box.bottom <= size[1], text
    for (one, a), (other, b) in combinations(lines, 2):
        across, down = min(a.right, b.right) - max(a.left, b.left), min(a.bottom, b.bottom) - max(a.top, b.top)
        assert min(across, down) <= 0, (one, other)


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_no_text_overlaps_or_is_cut_off(opengl, size):
    with OffscreenCanvas(size, "software") as canvas:
        for gauges in GAUGES:
            world = crowded(gauges)
            for _ in states(world):
                world.draw(canvas)
                assert_nothing_overlaps(canvas, size)
                assert [each.text for each in canvas.render_system.painter.written if each.shortened] == []


def test_every_muscle_group_and_every_reason_fits_a_gauge(canvas):
    names = [coordinate.name for coordinate in COORDINATES if coordinate.side != "left"]
    for first in range(0, len(names), 3):
        gauges = tuple(names[first : first + 3])
        world = Staged(gauges)
        reasons = {name: REASONS[(first + place) % len(REASONS)] for place, name in enumerate(gauges)}
        for torques in (dict.fromkeys(gauges, -90), dict.fromkeys(gauges, 90), reasons):
            for name in gauges:
                world.limit(name, -100, 100)
            world.frame(**torques)
            world.draw(canvas)
            assert [each.text for each in canvas.render_system.painter.written if each.shortened] == []


@pytest.mark.parametrize(
    "text",
    ["W" * 5000, "Приседание " * 40, "تمرين القرفصاء " * 40, "深蹲" * 200, "<b>{0}</b> %s\n\t\x00\udcff", ""],
    ids=["unbroken", "cyrillic", "arabic", "chinese", "markup", "empty"],
)
def test_users_text_of_any_length_or_script_keeps_to_its_place(canvas, text):
    world = crowded(LEGS, title=text, instruction=text, source=SourceInfo("demo", text))
    world.score.measure_label = world.playback.hint = world.playback.prompt = text
    for _ in states(world):
        world.draw(canvas)
        assert_nothing_overlaps(canvas, (1280, 720))


@pytest.mark.parametrize("pair", ["ЖЩ", "λΩ", "שא", "عب"])
def test_other_scripts_are_drawn_as_letters_rather_than_boxes(pair):
    one, other = (rasterise(Line(letter, 30, "regular"))[0].tobytes() for letter in pair)
    assert one != other


@pytest.mark.parametrize("source", [WEBCAM, SourceInfo("demo", "Demo")])
def test_all_text_stands_out_from_the_pixels_behind_it(canvas, source):
    world = crowded(LEGS, source=source)
    for _ in states(world):
        picture = world.draw(canvas)
        for each in canvas.render_system.painter.written:
            for box in each.ink:
                around = picture[box.top - 2 : box.bottom + 2, box.left - 2 : box.right + 2].reshape(-1, 3)
                assert contrast(each.style.colour, np.median(around, axis=0) / 255) >= 4.5, each.text


def test_a_withheld_gauge_is_grey_and_says_why(canvas):
    world = Staged(("knee_flexion_l",))
    world.limit("knee_flexion_l", -80)
    card = np.s_[140:390, 36:340]
    for _ in range(30):
        world.frame(knee_flexion_l=-52)
    assert np.ptp(world.draw(canvas)[card], axis=2).max() > 80
    assert {"Knee extensors", "LEFT", "52", "Nm", "Limit", "80 Nm"} <= set(words(canvas))
    world.frame(knee_flexion_l=Withheld.HIDDEN)
    assert np.ptp(world.draw(canvas)[card], axis=2).max() < 16
    assert {"Out of view", "unwatched"} <= set(words(canvas))
    assert not {"52", "Nm"} & set(words(canvas))


def test_each_state_says_its_piece_and_torques_are_always_called_estimates(canvas):
    world = crowded(LEGS, source=SourceInfo("demo", "Demo"))
    hint, prompt = world.playback.hint, world.playback.prompt
    expected = [
        {"Squat", "118", "of 120", "108 on target", "135°", "Target 90°", f"{hint} {prompt}"},
        {INSTRUCTION, hint, prompt},
        {"Ease off"},
        {"Paused", hint, prompt},
        {"Finished", "118 of 120 repetitions", "Past a limit 12 times"},
    ]
    for _, wanted in zip(states(world), expected, strict=True):
        world.draw(canvas)
        assert wanted | {"Torques are estimates · 70 kg assumed", "Demonstration, not a real person"} <= set(
            words(canvas)
        )


def test_a_full_text_atlas_changes_no_pixel(opengl, monkeypatch):
    def checksums():
        with OffscreenCanvas((1280, 720), "software") as canvas:
            world, pictures = Staged(), []
            for first_nm in range(10, 100, 6):
                world.frame(**{name: -first_nm - place for place, name in enumerate(LEGS)})
                pictures.append(world.draw(canvas).sum())
            return pictures

    roomy = checksums()
    monkeypatch.setattr(text_atlas, "_SIDE_PX", 400)
    assert checksums() == roomy
