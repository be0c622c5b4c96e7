"""Where each part of the play screen goes, at any size. Lengths are in units: pixels of a 1280x720 screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ossa.anatomy.coordinates import Side
from systems.render.box import Box

CARD_SIZE = (328, 168)
"""The least that a gauge needs to be drawn at full size."""
_TALLEST_CARD = 280
_MARGIN, _GAP = 24, 12
_HEADER = 96
_FOOTER_ROW = 28
_MOST_ROWS = 4


@dataclass(frozen=True, slots=True)
class Layout:
    unit: float
    heading: Box
    measure: Box
    repetitions: Box
    stage: Box
    """What the skeleton has to itself."""
    gauges: tuple[Box, ...]
    footer: Box


def unit_px(size_px: tuple[int, int]) -> float:
    width, height = size_px
    return min(width / 720, height / 1180) if _is_upright(size_px) else min(width / 1200, height / 720)


@lru_cache(maxsize=4)
def lay_out(size_px: tuple[int, int], gauge_sides: tuple[Side | None, ...]) -> Layout:
    unit = unit_px(size_px)
    gap, header_height = _GAP * unit, _HEADER * unit
    page = Box(0, 0, *size_px).inset(_MARGIN * unit, 0).trim(top=16 * unit, bottom=8 * unit)
    footer_height = _FOOTER_ROW * unit * (3 if _is_upright(size_px) else 2)
    footer = page.row(page.height - footer_height, footer_height)
    header = page.row(0, header_height)
    left, right = _by_screen_side(gauge_sides)

    if _is_upright(size_px):
        half = (page.width - gap) / 2
        counters = page.row(header_height + gap, header_height)
        heading, measure, repetitions = header, counters.column(0, half), counters.column(half + gap, half)
        body = page.trim(top=2 * (header_height + gap), bottom=footer_height + gap / 2)
        rows = max(len(left), len(right))
        band_height = min(rows * (CARD_SIZE[1] * unit + gap) - gap, body.height * 0.48)
        band = body.row(body.height - band_height, band_height)
        areas = band.column(0, half), band.column(half + gap, half)
        stage = body.trim(bottom=band_height + gap)
    else:
        counter_width = CARD_SIZE[0] * unit
        repetitions = header.column(header.width - counter_width, counter_width)
        measure = header.column(0, counter_width)
        heading = header.inset(counter_width + gap, 0)
        body = page.trim(top=header_height + gap, bottom=footer_height + gap / 2)
        card_width = min(CARD_SIZE[0] * unit, 0.68 * body.width / max(_columns(left) + _columns(right), 1))
        widths = [
            max(_columns(side), 1 - _columns(other) // 2) * (card_width + gap)
            for side, other in ((left, right), (right, left))
        ]
        areas = body.column(0, widths[0] - gap), body.column(body.width - widths[1] + gap, widths[1] - gap)
        stage = body.trim(left=widths[0], right=widths[1])

    rows = max(_rows(left), _rows(right), 1)
    card_height = min((areas[0].height + gap) / rows - gap, _TALLEST_CARD * unit)
    cards = _cards(left, areas[0], card_height, gap) | _cards(right, areas[1], card_height, gap)
    gauges = tuple(cards[place] for place in range(len(gauge_sides)))
    return Layout(unit, heading, measure.snapped(), repetitions.snapped(), stage, gauges, footer)


def _is_upright(size_px: tuple[int, int]) -> bool:
    return size_px[0] < 0.95 * size_px[1]


def _by_screen_side(gauge_sides: Sequence[Side | None]) -> tuple[list[int], list[int]]:
    """As in a mirror, left is on the left. The trunk's gauges go wherever there is more room."""
    left, right = ([place for place, side in enumerate(gauge_sides) if side == name] for name in ("left", "right"))
    for place, side in enumerate(gauge_sides):
        if side is None:
            (left if len(left) < len(right) else right).append(place)
    return left, right


def _columns(places: Sequence[int]) -> int:
    return math.ceil(len(places) / _MOST_ROWS)


def _rows(places: Sequence[int]) -> int:
    return math.ceil(len(places) / max(_columns(places), 1))


def _cards(places: Sequence[int], area: Box, height: float, gap: float) -> dict[int, Box]:
    across, down = (area.width + gap) / max(_columns(places), 1), height + gap
    cells = (divmod(index, _rows(places)) for index in range(len(places)))
    return {
        place: Box(area.left + column * across, area.top + row * down, across - gap, height).snapped()
        for place, (column, row) in zip(places, cells, strict=True)
    }
