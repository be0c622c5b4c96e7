"""Small parts that any screen can use."""

from systems.render.box import Box
from systems.render.painter import Painter, Point
from systems.theme import Colour, theme


def panel(painter: Painter, box: Box, unit: float, fill: Colour | None = None, edge: Colour | None = None) -> None:
    painter.box(box, fill or theme().colours.panel, 14 * unit)
    if edge:
        painter.frame(box, edge, 14 * unit, max(round(4 * unit), 1))


def bar(painter: Painter, box: Box, share: float, colour: Colour, track: Colour | None = None) -> None:
    """Filled from the left; empty for a NaN."""
    painter.box(box, track or theme().colours.track, box.height)
    if share > 0:
        painter.box(box.column(0, max(min(share, 1) * box.width, box.height)), colour, box.height)


def warning_sign(painter: Painter, centre: Point, size: float, colour: Colour, ink: Colour) -> None:
    x, y = centre
    corners = [(x, y - 0.38 * size), (x + 0.44 * size, y + 0.38 * size), (x - 0.44 * size, y + 0.38 * size)]
    painter.wedge(corners, 0.08 * size, colour)
    painter.box(Box(x - 0.06 * size, y - 0.18 * size, 0.12 * size, 0.36 * size), ink, size)
    painter.disc((x, y + 0.3 * size), 0.07 * size, ink)


def tick(painter: Painter, centre: Point, size: float, colour: Colour) -> None:
    x, y = centre
    points = [(x - 0.4 * size, y + 0.02 * size), (x - 0.12 * size, y + 0.3 * size), (x + 0.4 * size, y - 0.28 * size)]
    painter.line(points, 0.18 * size, colour)
