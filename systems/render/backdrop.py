"""The glow behind every screen."""

import moderngl

from systems.render.box import Box
from systems.render.gl import Resources, set_uniforms
from systems.theme import theme


class Backdrop:
    def __init__(self, resources: Resources) -> None:
        self._ctx = resources.ctx
        self._disc = resources.disc(resources.program("backdrop", "backdrop"))
        colours = theme().colours
        set_uniforms(self._disc.program, edge_colour=colours.backdrop, glow_colour=colours.backdrop_glow)

    def draw(self, target: moderngl.Framebuffer, glow: Box) -> None:
        """Clears the target and leaves it in use. The glow fills an ellipse."""
        (x, y), (width, height) = glow.centre, target.viewport[2:]
        target.use()
        target.clear(*theme().colours.backdrop, 1)
        set_uniforms(
            self._disc.program,
            centre_clip=(2 * x / width - 1, 1 - 2 * y / height),
            reach_clip=(glow.width / width, glow.height / height),
        )
        self._ctx.enable_only(moderngl.NOTHING)
        self._disc.render()
