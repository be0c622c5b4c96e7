"""A gauge's card: the muscle group, its torque, the limit, a bar and the trace."""

from typing import NamedTuple

import numpy as np

from components.hud import Gauge, GaugeState, Trace
from systems.render.box import Box
from systems.render.layout import CARD_SIZE
from systems.render.painter import Align, Painter, Style, text_width
from systems.render.typesetting import CAPITAL_HEIGHT
from systems.render.widgets import bar, panel, warning_sign
from systems.theme import Colour, theme

_LEAST_TRACE_LOAD = 0.4
"""The trace's height spans at least this load, so that noise stays small."""
_TALL_CARD = 224
"""From this height, the number has the card's width to itself and is drawn larger."""


class _Inks(NamedTuple):
    bright: Colour
    quiet: Colour
    warning: Colour | None


def paint_gauge(painter: Painter, card: Box, screen_unit: float, gauge: Gauge, trace: Trace) -> None:
    colours = theme().colours
    unit = min(card.width / CARD_SIZE[0], card.height / CARD_SIZE[1], screen_unit)
    withheld = gauge.state is GaugeState.WITHHELD
    warning = {GaugeState.NEAR_LIMIT: colours.caution, GaugeState.PAST_LIMIT: colours.alert}.get(gauge.state)
    inks = (
        _Inks(colours.withheld, colours.withheld, None)
        if withheld
        else _Inks(colours.text, colours.quiet_text, warning)
    )
    panel(painter, card, unit, colours.withheld_panel if withheld else None, warning)
    inside = card.inset(16 * unit, 11 * unit)

    heading = inside.row(0, 30 * unit)
    side = painter.text((gauge.side or gauge.joint).upper(), heading, Style(18 * unit, inks.quiet, "bold"), "right")
    painter.text(gauge.muscles, heading.trim(right=side + 8 * unit), Style(27 * unit, inks.bright, "strong"))

    if card.height >= _TALL_CARD * unit:
        middle = inside.row(34 * unit, 118 * unit)
        reading, reference = middle.row(0, 88 * unit), middle.row(88 * unit, 28 * unit)
        _paint_reference(painter, reference, reference, "left", unit, gauge, inks)
        used = 0.0
    else:
        reading = middle = inside.row(33 * unit, 58 * unit)
        label, reference = middle.row(4 * unit, 22 * unit), middle.row(28 * unit, 26 * unit)
        used = _paint_reference(painter, label, reference, "right", unit, gauge, inks) + 8 * unit
    if gauge.state is GaugeState.PAST_LIMIT:
        size = 0.5 * reading.height
        warning_sign(
            painter, (reading.right - used - 0.55 * size, reading.centre[1]), size, colours.alert, colours.on_bright
        )
        used += 1.2 * size
    _paint_reading(painter, reading.trim(right=used), unit, gauge, inks)

    level = Box(inside.left, middle.bottom + 3 * unit, inside.width, 10 * unit).snapped()
    track = colours.withheld_track if withheld else colours.track
    bar(painter, level, gauge.load, warning or theme().load.colour(gauge.load), track)
    if gauge.limited:
        painter.box(level.column(level.width - 4 * unit, 4 * unit).inset(0, -3 * unit), warning or inks.bright, unit)
    plot = inside.trim(top=level.bottom - inside.top + 9 * unit, right=7 * unit).snapped()
    painter.box(plot.row(plot.height, max(unit, 1)).snapped(), track)
    _paint_trace(painter, plot, unit, gauge, trace)


def _paint_reference(
    painter: Painter, label: Box, value: Box, label_align: Align, unit: float, gauge: Gauge, inks: _Inks
) -> float:
    return max(
        painter.text(gauge.reference_label, label, Style(20 * unit, inks.warning or inks.quiet, "strong"), label_align),
        painter.text(gauge.reference, value, Style(23 * unit, inks.warning or inks.bright, "strong"), "right"),
    )


def _paint_reading(painter: Painter, box: Box, unit: float, gauge: Gauge, inks: _Inks) -> None:
    if gauge.state is GaugeState.WITHHELD:
        painter.text(gauge.reason, box, Style(0.39 * box.height, theme().colours.text, "strong"), most_lines=2)
        return
    number, small = (
        Style(1.17 * box.height, inks.warning or inks.bright, "bold"),
        Style(0.43 * box.height, inks.quiet, "strong"),
    )
    width = painter.text(gauge.reading, box.trim(right=text_width("Nm", small) + 6 * unit), number)
    to_same_baseline = (number.size_px - small.size_px) * CAPITAL_HEIGHT
    painter.text("Nm", box.trim(left=width + 6 * unit, top=to_same_baseline), small)


def _paint_trace(painter: Painter, box: Box, unit: float, gauge: Gauge, trace: Trace) -> None:
    colours = theme().colours
    grey = gauge.state is GaugeState.WITHHELD
    known = np.isfinite(trace.loads)
    if not known.any() or min(box.width, box.height) < 1:
        return
    peak = float(trace.loads[known].max())
    top_load = max(_LEAST_TRACE_LOAD, min(1.25 * peak, 1), peak)
    if gauge.limited and top_load >= 1:
        limit = box.row(box.height - box.height / top_load, max(unit, 1))
        painter.box(limit.snapped(), colours.withheld, opacity=0.45)

    loads = np.interp(np.arange(1, box.width + 1) / box.width, trace.times, trace.loads, left=np.nan)
    tints = np.array(colours.withheld) if grey else theme().load.colours(loads)
    painter.plot(box, loads / top_load, 2.5 * unit, tints)
    if known[-1] and not grey:
        painter.disc((box.right + 3 * unit, box.bottom - loads[-1] / top_load * box.height), 4.5 * unit, colours.text)
