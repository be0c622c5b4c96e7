"""The glow behind every screen."""

import moderngl

from systems.render.box import Box
from systems.render.gl import Resources, set_uniforms
from systems.theme import theme


class Backdrop:
    def __init__(self, resources: Resources) -> None:
        self._ctx = resources.ctx
        self._square = resources.square(resources.program("screen", "backdrop"))
        colours = theme().colours
        set_uniforms(self._square.program, edge_colour=colours.backdrop, glow_colour=colours.backdrop_glow)

    def draw(self, brightest: Box, size_px: tuple[int, int]) -> None:
        x, y = brightest.centre
        reach_px = 1.1 * brightest.height
        set_uniforms(self._square.program, centre_px=(x, size_px[1] - y), reach_px=(reach_px, reach_px))
        self._ctx.enable_only(moderngl.NOTHING)
        self._square.render()
