"""A gauge's card: the muscle group, its torque, the limit, a bar and the trace."""

import numpy as np

from components.hud import Gauge, GaugeState, Trace
from systems.render.box import Box
from systems.render.layout import CARD_SIZE
from systems.render.painter import Painter, Style, text_width
from systems.render.widgets import bar, panel, warning_sign
from systems.theme import theme

_LEAST_TRACE_LOAD = 0.4
"""The trace's height spans at least this load, so that noise stays small."""


def paint_gauge(painter: Painter, card: Box, screen_unit: float, gauge: Gauge, trace: Trace) -> None:
    colours = theme().colours
    unit = min(card.width / CARD_SIZE[0], card.height / CARD_SIZE[1], screen_unit)
    withheld = gauge.state is GaugeState.WITHHELD
    warning = {GaugeState.NEAR_LIMIT: colours.caution, GaugeState.PAST_LIMIT: colours.alert}.get(gauge.state)
    bright, quiet = (colours.withheld, colours.withheld) if withheld else (colours.text, colours.quiet_text)
    panel(painter, card, unit, colours.withheld_panel if withheld else None, warning)
    inside = card.inset(16 * unit, 11 * unit)

    heading = inside.row(0, 30 * unit)
    side = painter.text((gauge.side or "").upper(), heading, Style(18 * unit, quiet, "bold"), "right")
    painter.text(gauge.muscles, heading.trim(right=side + 8 * unit), Style(27 * unit, bright, "strong"))

    middle = inside.row(32 * unit, 58 * unit)
    label, reference = middle.row(6 * unit, 22 * unit), middle.row(29 * unit, 26 * unit)
    used = max(
        painter.text(gauge.reference_label, label, Style(19 * unit, warning or quiet, "strong"), "right"),
        painter.text(gauge.reference, reference, Style(23 * unit, warning or bright, "strong"), "right"),
    )
    if gauge.state is GaugeState.PAST_LIMIT:
        sign = (middle.right - used - 20 * unit, middle.centre[1])
        warning_sign(painter, sign, 28 * unit, colours.alert, colours.on_bright)
        used += 36 * unit
    reading = middle.trim(right=used + 10 * unit)
    if withheld:
        painter.text(gauge.reason, reading, Style(24 * unit, colours.text, "strong"), most_lines=2)
    else:
        unit_style = Style(26 * unit, quiet, "strong")
        number = reading.trim(right=text_width("Nm", unit_style) + 6 * unit)
        width = painter.text(gauge.reading, number, Style(68 * unit, warning or bright, "bold"))
        painter.text("Nm", reading.trim(left=width + 6 * unit, top=28 * unit), unit_style)

    level = inside.row(93 * unit, 10 * unit).snapped()
    bar(painter, level, gauge.load, colours.alert if gauge.load > 1 else theme().load.colour(gauge.load))
    if gauge.limited:
        stop = level.column(level.width - 4 * unit, 4 * unit).inset(0, -4 * unit)
        painter.box(stop, warning or bright, unit)
    _paint_trace(painter, inside.trim(top=110 * unit, right=3 * unit), unit, gauge, trace)


def _paint_trace(painter: Painter, box: Box, unit: float, gauge: Gauge, trace: Trace) -> None:
    colours = theme().colours
    painter.box(box.row(box.height, max(unit, 1)).snapped(), colours.track)
    known = np.isfinite(trace.loads)
    if not known.any():
        return
    top_load = max(1.0 if gauge.limited else _LEAST_TRACE_LOAD, float(trace.loads[known].max()))
    if gauge.limited:
        for dash in np.linspace(0, box.width - 6 * unit, 24).tolist():
            limit = Box(box.left + dash, box.bottom - box.height / top_load, 6 * unit, max(unit, 1))
            painter.box(limit.snapped(), colours.quiet_text, opacity=0.6)

    heights = trace.loads / top_load
    points = np.column_stack((box.left + trace.times * box.width, box.bottom - heights * box.height))
    grey = gauge.state is GaugeState.WITHHELD
    tints = np.tile(colours.withheld, (len(points), 1)) if grey else theme().load.colours(trace.loads)

    # Under each unbroken step of the line, two triangles fade down to the baseline.
    steps = np.flatnonzero(known[:-1] & known[1:])
    ends = (steps[:, None] + (0, 1, 0, 0, 1, 1)).ravel()
    on_line = np.tile((True, True, False, False, True, False), len(steps))
    corners = np.column_stack((points[ends, 0], np.where(on_line, points[ends, 1], box.bottom)))
    painter.triangles(corners, np.column_stack((tints[ends], 0.06 + 0.4 * heights[ends] * on_line)))
    painter.line(points, 2.5 * unit, tints)
    if known[-1] and not grey:
        painter.disc((points[-1, 0], points[-1, 1]), 4 * unit, colours.text)
