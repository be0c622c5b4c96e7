"""Flat drawing in pixels: shapes and text, gathered into two draw calls. It knows nothing of the game."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import moderngl
import numpy as np

from ossa.arrays import Floats
from systems.render.box import Box
from systems.render.gl import Resources, set_uniforms
from systems.render.text_atlas import TextAtlas
from systems.render.typesetting import CAPITAL_HEIGHT, LINE_HEIGHT, Weight, fit, width_of
from systems.theme import Colour

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]

_SHARE_LEFT_OF_TEXT = {"left": 0.0, "centre": 0.5, "right": 1.0}
_CORNERS = np.array([(-1, -1), (1, -1), (-1, 1), (-1, 1), (1, -1), (1, 1)], float)
_SHAPE_FLOATS = 13


class Style(NamedTuple):
    size_px: float
    colour: Colour
    weight: Weight = "regular"


class Written(NamedTuple):
    """Text as it landed on the screen."""

    text: str
    ink: tuple[Box, ...]
    """One box a line."""
    style: Style
    shortened: bool


class Painter:
    """Between two flushes, shapes cover each other in the order given, and text covers them all."""

    def __init__(self, resources: Resources) -> None:
        self._ctx = ctx = resources.ctx
        self._atlas = TextAtlas(resources)
        self._buffer = resources.keep(ctx.buffer(reserve=1024, dynamic=True))
        shape_layout = (self._buffer, "2f 2f 2f 3f 4f", "position_px", "from_centre_px", "half_size_px", "edge_px")
        text_layout = (self._buffer, "2f 2f 4f", "position_px", "atlas_px")
        self._shape_array, self._text_array = (
            resources.keep(ctx.vertex_array(resources.program(name, name), [(*layout, "colour")]))
            for name, layout in (("shape", shape_layout), ("text", text_layout))
        )
        self._boxes: list[tuple[float, ...]] = []
        self._shape_vertices: list[Floats] = []
        self._sprites: list[tuple[float, ...]] = []
        self.written: list[Written] = []
        """Since `begin`."""

    def begin(self, size_px: tuple[int, int]) -> None:
        self.written = []
        for array in (self._shape_array, self._text_array):
            set_uniforms(array.program, screen_px=size_px)

    def box(self, box: Box, colour: Colour, radius: float = 0, opacity: float = 1) -> None:
        half = (box.width / 2, box.height / 2)
        self._boxes.append((*box.centre, 1, 0, *half, min(radius, *half), 0, 1, *colour, opacity))

    def frame(self, box: Box, colour: Colour, radius: float, width: float) -> None:
        self._boxes.append((*box.centre, 1, 0, box.width / 2, box.height / 2, radius, width, 1, *colour, 1))

    def disc(self, centre: Point, radius: float, colour: Colour, outline: float = 0) -> None:
        self._boxes.append((*centre, 1, 0, radius, radius, radius, outline, 1, *colour, 1))

    def glow(self, centre: Point, radius: float, colour: Colour, opacity: float) -> None:
        self._boxes.append((*centre, 1, 0, radius, radius, radius, 0, radius, *colour, opacity))

    def line(self, points: Floats | Sequence[Point], width: float, colours: Floats | Colour) -> None:
        """Through (n, 2) points, in one colour or one a point. It breaks at a NaN."""
        points = np.asarray(points, float)
        steps = np.diff(points, axis=0)
        lengths = np.hypot(*steps.T)
        rows = np.empty((len(steps), _SHAPE_FLOATS))
        rows[:, :2] = points[:-1] + steps / 2
        rows[:, 2:4] = steps / np.maximum(lengths, 1e-9)[:, None]
        rows[:, 4] = (lengths + width) / 2
        rows[:, 5:9] = width / 2, width / 2, 0, 1
        rows[:, 9:12] = colours if isinstance(colours, tuple) else colours[1:]
        rows[:, 12] = 1
        self._add_vertices(_box_vertices(rows[lengths > 0]))

    def triangles(self, corners: Floats, colours: Floats) -> None:
        """(3n, 2) corners and their (3n, 4) colours. The edges are not smoothed."""
        vertices = np.empty((len(corners), _SHAPE_FLOATS))
        vertices[:, :2], vertices[:, 2:9], vertices[:, 9:] = corners, (0, 0, 1, 1, 0, 0, 1), colours
        self._add_vertices(vertices)

    def wedge(self, corners: Sequence[Point], rounding: float, colour: Colour) -> None:
        """A triangle with smooth edges, grown all round by `rounding`."""
        self.triangles(np.array(corners), np.array((*colour, 1)))
        self.line([*corners, corners[0]], 2 * rounding, colour)

    def text(self, text: str, box: Box, style: Style, align: Align = "left", most_lines: int = 1) -> float:
        """Writes within the box's width, about its middle height. Returns the width used."""
        fitted = fit(text, round(style.size_px), style.weight, int(box.width + 0.01), most_lines)
        inks = []
        for index, line in enumerate(fitted.lines):
            if (sprite := self._atlas.sprite(line)) is None:
                self.flush()
                self._atlas.clear()
                sprite = self._atlas.sprite(line)
                assert sprite is not None
            lines_below_middle = index - (len(fitted.lines) - 1) / 2
            baseline = box.centre[1] + line.size_px * (lines_below_middle * LINE_HEIGHT + CAPITAL_HEIGHT / 2)
            start = box.left + (box.width - width_of(line)) * _SHARE_LEFT_OF_TEXT[align]
            inks.append(Box(round(start) + sprite.offset_px[0], round(baseline) + sprite.offset_px[1], *sprite.size_px))
            self._sprites.append((*inks[-1], *sprite.atlas_px, *style.colour, 1))
        if inks:
            self.written.append(Written(text, tuple(inks), style, fitted.shortened))
        return max(map(width_of, fitted.lines), default=0)

    def flush(self) -> None:
        self._ctx.enable_only(moderngl.BLEND)
        self._add_vertices(np.empty((0, _SHAPE_FLOATS)))
        self._draw(self._shape_array, np.concatenate(self._shape_vertices, dtype="f4").tobytes(), _SHAPE_FLOATS)
        self._shape_vertices.clear()
        if self._sprites:
            sprites = np.array(self._sprites)[:, None]
            within_px = (_CORNERS + 1) / 2 * sprites[..., 2:4]
            parts = (sprites[..., :2] + within_px, sprites[..., 4:6] + within_px, sprites[..., 6:].repeat(6, axis=1))
            self._atlas.texture.use()
            self._draw(self._text_array, np.concatenate(parts, axis=2, dtype="f4").tobytes(), 8)
            self._sprites.clear()

    def _add_vertices(self, vertices: Floats) -> None:
        if self._boxes:
            self._shape_vertices.append(_box_vertices(np.array(self._boxes)))
            self._boxes.clear()
        self._shape_vertices.append(vertices)

    def _draw(self, array: moderngl.VertexArray, vertices: bytes, floats_each: int) -> None:
        if vertices:
            self._buffer.orphan(len(vertices))
            self._buffer.write(vertices)
            array.render(moderngl.TRIANGLES, len(vertices) // (4 * floats_each))


def text_width(text: str, style: Style, most_px: float = 1e5) -> float:
    """What `Painter.text` would use of one line."""
    fitted = fit(text, round(style.size_px), style.weight, int(most_px), 1)
    return float(np.ceil(max(map(width_of, fitted.lines), default=0)))


def _box_vertices(boxes: Floats) -> Floats:
    """A box's row starts with its centre and the direction of its width; a vertex's, with where it is."""
    vertices = boxes[:, None].repeat(6, axis=1)
    local = _CORNERS * (vertices[..., 4:6] + 0.5)
    cosine, sine = vertices[..., 2], vertices[..., 3]
    vertices[..., 0] += local[..., 0] * cosine - local[..., 1] * sine
    vertices[..., 1] += local[..., 0] * sine + local[..., 1] * cosine
    vertices[..., 2:4] = local
    return vertices.reshape(-1, _SHAPE_FLOATS)
