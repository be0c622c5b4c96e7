"""Draws the world, pass by pass. It decides nothing."""

from collections.abc import Sequence

import esper
import moderngl

from components.camera import Orbit
from components.exercise import Briefing, Playback, Score
from components.hud import Captions, Gauge, JointGlow, Trace, WeightShares
from components.patient import Figure, Subject, SupportForces
from ossa.anatomy.coordinates import COORDINATE_INDEX, COORDINATES
from ossa.anatomy.meshes import load_bone_meshes
from ossa.progress import Progress, no_progress
from systems.render.antialiasing import Multisampler
from systems.render.backdrop import Backdrop
from systems.render.banners import LABEL_HEIGHT, paint_banners, paint_demonstration_label
from systems.render.box import Box
from systems.render.camera import FollowingCamera, View
from systems.render.footer import KeyHint, paint_footer
from systems.render.forces import paint_arrows, paint_shares
from systems.render.gauges import paint_gauge
from systems.render.gl import Resources
from systems.render.glows import glows_of, paint_halos
from systems.render.header import paint_heading, paint_measure, paint_repetitions, paint_warning
from systems.render.layout import Layout, lay_out
from systems.render.painter import Painter
from systems.render.scene import Scene
from systems.render.tiers import QUALITY, Tier, tier_for
from systems.single import the
from systems.theme import theme

_FLOOR_SPILL = 18
"""The floor in front of the feet may run this many units under what is below the stage."""


class RenderSystem(esper.Processor):
    """Fills the viewport of `target`, which needs a depth buffer. Without a `tier`, it follows `GL_RENDERER`."""

    def __init__(
        self,
        ctx: moderngl.Context,
        target: moderngl.Framebuffer,
        tier: Tier | None = None,
        progress: Progress = no_progress,
        keys: Sequence[KeyHint] = (),
    ) -> None:
        self.tier = tier or tier_for(ctx.info["GL_RENDERER"])
        quality, meshes = QUALITY[self.tier], load_bone_meshes(self.tier, progress)
        self._target, self._keys = target, keys
        self._resources = Resources(ctx)
        self._backdrop = Backdrop(self._resources)
        self._scene = Scene(self._resources, meshes, quality)
        samples = min(quality.samples, ctx.max_samples)
        self._multisampler = Multisampler(self._resources, samples) if samples > 1 else None
        self._camera = FollowingCamera()
        self._anyone_seen = False
        self.painter = Painter(self._resources)
        self.view: View | None = None
        """The last frame's."""

    def process(self, now_s: float) -> None:
        size_px = self._target.viewport[2:]
        _, (briefing, captions) = esper.get_components(Briefing, Captions)[0]
        layout = lay_out(size_px, tuple(COORDINATES[COORDINATE_INDEX[name]].side for name in briefing.gauges))
        stage = layout.stage.trim(top=(LABEL_HEIGHT + 6) * layout.unit if captions.demonstration else 0)
        orbit = next((orbit for _, orbit in esper.get_component(Orbit)), Orbit())
        self.painter.begin(size_px)
        self._draw_patient(now_s, briefing, stage.trim(bottom=-_FLOOR_SPILL * layout.unit), orbit, size_px)
        if orbit.zoom > 1:  # the bones may now reach behind the words
            screen = Box(0, 0, *size_px)
            for band in (screen.row(0, layout.stage.top), screen.trim(top=layout.stage.bottom)):
                self.painter.box(band, theme().colours.backdrop, opacity=0.92)
        self._paint_hud(layout, stage)
        self.painter.flush()

    def release(self) -> None:
        self._resources.release()

    def _draw_patient(
        self, now_s: float, briefing: Briefing, stage: Box, orbit: Orbit, size_px: tuple[int, int]
    ) -> None:
        _, (figure, subject, support) = esper.get_components(Figure, Subject, SupportForces)[0]
        if not self._anyone_seen:
            self._camera.forget()
            self._anyone_seen = subject.in_view
        bones_m = self._scene.skeleton.pose(figure)
        azimuth_deg = briefing.view_azimuth_deg
        self.view = view = self._camera.view(now_s, bones_m, subject.height_m, azimuth_deg, orbit, stage, size_px)
        glows = glows_of(glow for _, glow in esper.get_component(JointGlow))

        target = self._multisampler.target(size_px) if self._multisampler else self._target
        self._backdrop.draw(target, stage.centred(1.25 * stage.height, 1.45 * stage.height))
        self._scene.draw(target, view, bones_m, glows, subject.in_view)
        if self._multisampler:
            self._multisampler.resolve_into(self._target)
        paint_halos(self.painter, view, glows)
        paint_arrows(self.painter, view, support, subject.mass_kg)

    def _paint_hud(self, layout: Layout, stage: Box) -> None:
        _, (briefing, score, playback, captions) = esper.get_components(Briefing, Score, Playback, Captions)[0]
        painter, unit = self.painter, layout.unit
        in_view, is_stopped = the(Subject).in_view, playback.paused or playback.ended
        if captions.warning:
            paint_warning(painter, layout.heading, unit, captions.warning)
        else:
            advice = f"{playback.hint} {playback.prompt}".strip() if in_view and not is_stopped else ""
            paint_heading(painter, layout.heading, unit, briefing, advice)
        paint_measure(painter, layout.measure, unit, score, captions)
        paint_repetitions(painter, layout.repetitions, unit, score, playback)
        for _, (gauge, trace) in esper.get_components(Gauge, Trace):
            paint_gauge(painter, layout.gauges[gauge.place], unit, gauge, trace)
        paint_footer(painter, layout.footer, unit, captions, briefing.source.label, self._keys)
        if captions.demonstration:
            paint_demonstration_label(painter, layout.stage, unit, captions.demonstration)
        if in_view and not is_stopped:
            paint_shares(painter, stage, unit, the(WeightShares))
        paint_banners(painter, stage, unit, score, playback, in_view)
