"""The top of the play screen: the exercise, its counted measure and the repetitions."""

import math

from components.exercise import Briefing, Playback, Score
from components.hud import Captions
from systems.render.box import Box
from systems.render.painter import Painter, Style, text_width
from systems.render.typesetting import CAPITAL_HEIGHT
from systems.render.widgets import bar, panel, tick, warning_sign
from systems.theme import theme

_TARGET_AT = 0.8
"""Of the measure's bar, which leaves room to show a movement beyond the target."""
_FLASH_S = 0.7
_MOST_PIPS = 20


def paint_heading(painter: Painter, box: Box, unit: float, briefing: Briefing, advice: str) -> None:
    """Advice takes the instruction's place, where it hides nothing of the skeleton."""
    colours = theme().colours
    painter.text(briefing.title, box.row(0, 44 * unit), Style(42 * unit, colours.text, "bold"), "centre")
    below = box.row(48 * unit, 54 * unit)
    if not advice:
        painter.text(briefing.instruction, below, Style(23 * unit, colours.quiet_text), "centre", most_lines=2)
        return
    style, inside = Style(28 * unit, colours.text, "strong"), below.inset(12 * unit, 0)
    if text_width(advice, style) > inside.width:
        style = style._replace(size_px=22 * unit)
    painter.box(below.snapped(), colours.track, 14 * unit)
    painter.text(advice, inside, style, "centre", most_lines=2)


def paint_warning(painter: Painter, box: Box, unit: float, words: str) -> None:
    """In the heading's place: the skeleton stays in view, and the instruction to move does not."""
    colours = theme().colours
    style = Style(64 * unit, colours.on_bright, "bold")
    panel(painter, box.snapped(), unit, colours.alert)
    inside = box.centred(text_width(words, style) + 76 * unit, box.height)
    warning_sign(painter, (inside.left + 28 * unit, box.centre[1]), 54 * unit, colours.on_bright, colours.alert)
    painter.text(words, inside.trim(left=76 * unit), style)


def paint_measure(painter: Painter, box: Box, unit: float, score: Score, captions: Captions) -> None:
    colours = theme().colours
    panel(painter, box, unit)
    inside = box.inset(16 * unit, 10 * unit)
    words = inside.row(0, 54 * unit)
    value = Style(56 * unit, colours.text if math.isfinite(score.value) else colours.withheld, "bold")
    painter.text(captions.measure, words.trim(left=0.56 * words.width), value, "right")
    labels = words.column(0, 0.54 * words.width)
    painter.text(score.measure_label, labels.row(0, 28 * unit), Style(23 * unit, colours.text, "strong"))
    painter.text(captions.target, labels.row(28 * unit, 24 * unit), Style(20 * unit, colours.quiet_text, "strong"))

    span = score.target - score.rest
    progress = (score.value - score.rest) / span if span else math.nan
    track = inside.row(61 * unit, 10 * unit).snapped()
    bar(painter, track, progress * _TARGET_AT, colours.accent)
    target = (track.left + _TARGET_AT * track.width, track.centre[1])
    painter.disc(target, 11 * unit, colours.panel)
    if progress >= 1 and not score.past_limit:
        painter.disc(target, 10 * unit, colours.accent)
        tick(painter, target, 12 * unit, colours.on_bright)
    else:
        painter.disc(target, 9 * unit, colours.text, outline=3 * unit)


def paint_repetitions(painter: Painter, box: Box, unit: float, score: Score, playback: Playback) -> None:
    colours = theme().colours
    panel(painter, box, unit)
    flash = 1 - (playback.time_s - score.last_repetition_s) / _FLASH_S
    if 0 < flash <= 1 and not (playback.paused or playback.ended):
        painter.box(box, colours.accent, 14 * unit, opacity=0.2 * flash)
    inside = box.inset(16 * unit, 10 * unit)
    words = inside.row(0, 54 * unit)
    count = words.column(0, 0.56 * words.width)
    size = 64 if max(score.repetitions, score.goal) < 100 else 52
    width = painter.text(str(score.repetitions), count, Style(size * unit, colours.text, "bold"))
    goal = count.trim(left=width + 8 * unit, top=(size - 30) * CAPITAL_HEIGHT * unit)
    painter.text(f"of {score.goal}", goal, Style(30 * unit, colours.quiet_text, "strong"))
    labels = words.trim(left=0.58 * words.width)
    painter.text("Repetitions", labels.row(0, 28 * unit), Style(23 * unit, colours.text, "strong"), "right")
    on_target = Style(20 * unit, colours.accent, "strong")
    painter.text(f"{score.on_target} on target", labels.row(28 * unit, 24 * unit), on_target, "right")

    track = inside.row(61 * unit, 10 * unit).snapped()
    pips = score.goal if 0 < score.goal <= _MOST_PIPS else 1
    step = (track.width + 4 * unit) / pips
    for pip in range(pips):
        done = score.repetitions * pips / max(score.goal, 1) - pip
        bar(painter, track.column(pip * step, step - 4 * unit), done, colours.accent)
