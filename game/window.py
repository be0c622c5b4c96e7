"""The game's window: its loop, its keys and its mouse."""

import math
import time
from contextlib import ExitStack
from types import TracebackType
from typing import TYPE_CHECKING, Protocol, Self

import esper
import moderngl
import pyglet

from components.camera import Orbit
from ossa.errors import OssaError
from systems.render import RenderSystem, Tier
from systems.render.camera import ELEVATION_DEG
from systems.render.loading import LoadingScreen

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

_SIZE, _SMALLEST_SIZE = (1280, 720), (480, 360)
_FRAME_S = 1 / 60
_DRAG_DEG = 200.0
"""For a drag as long as the window is high."""
_KEY_DEG_PER_S = 80.0
_ZOOM_STEP, _ZOOM_RANGE = 1.1, (0.5, 3.0)
_ELEVATION_RANGE_DEG = (2.0, 75.0)
_KEYS = (("Space", "pause"), ("Arrows", "turn"), ("R", "reset view"), ("F11", "full screen"), ("Esc", "leave"))


class NoDisplay(OssaError):
    def __init__(self, detail: str) -> None:
        super().__init__(
            f"Ossa cannot open a window ({detail}).", "Run it on a desktop with OpenGL 3.3, or add --headless."
        )


class Playable(Protocol):
    @property
    def ended(self) -> bool: ...

    def attach(self, render_system: RenderSystem, /) -> None: ...

    def advance(self, now_s: float, /) -> object: ...

    def present(self, now_s: float, /) -> None: ...

    def toggle_pause(self) -> None: ...


def open_window(tier: Tier | None = None, fullscreen: bool = False) -> "GameWindow":
    """Without a `tier`, it follows `GL_RENDERER`."""
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    with ExitStack() as stack:
        try:
            # Importing these loads the system's OpenGL and windowing libraries, which may be missing.
            from pyglet.gl import Config
            from pyglet.window import Window

            config = Config(  # type: ignore[abstract]  # pyglet matches it to the platform's own
                major_version=3, minor_version=3, forward_compatible=True, double_buffer=True, depth_size=24
            )
            screen = pyglet.display.get_display().get_default_screen()
            window = Window(*_first_size(screen.width, screen.height), caption="Ossa", resizable=True, config=config)
            stack.callback(window.close)
            ctx = moderngl.create_context(require=330)
        except Exception as error:  # each platform has exceptions of its own
            raise NoDisplay(str(error).strip() or type(error).__name__) from error
        window.set_minimum_size(*_SMALLEST_SIZE)
        window.set_fullscreen(fullscreen)
        return GameWindow(window, ctx, tier, stack)


def _first_size(screen_width: int, screen_height: int) -> tuple[int, int]:
    """Larger on a dense screen, and never larger than the screen."""
    scale = min(max(1, screen_height / 1080), screen_width / _SIZE[0], screen_height / _SIZE[1])
    return round(_SIZE[0] * scale), round(_SIZE[1] * scale)


class GameWindow:
    """Made by `open_window`. `run` closes it; use it as a context manager to close it when loading fails, too."""

    def __init__(self, window: "BaseWindow", ctx: moderngl.Context, tier: Tier | None, cleanup: ExitStack) -> None:
        from pyglet.window import key

        self._window, self._ctx, self._tier = window, ctx, tier
        self._loading = LoadingScreen(ctx)
        cleanup.callback(self._loading.release)
        self._cleanup = cleanup.pop_all()
        self._orbit = Orbit()
        self._game: Playable | None = None
        self._leaving = False
        self._fullscreen = window.fullscreen
        self._last_pressed = 0
        self._held = key.KeyStateHandler()
        window.push_handlers(
            on_close=self._on_close,
            on_key_press=self._on_key_press,
            on_key_release=self._on_key_release,
            on_mouse_drag=self._on_mouse_drag,
            on_mouse_scroll=self._on_mouse_scroll,
        )
        window.push_handlers(self._held)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self._cleanup.close()

    def show_progress(self, doing: str, share_done: float) -> None:
        """A `Progress`. If the window has been closed meanwhile, it ends the program with status 0."""
        self._take_events()
        if self._leaving:
            self.close()
            raise SystemExit(0)
        self._loading.draw(self._ctx.screen, doing, share_done)
        self._window.flip()

    def run(self, game: Playable, until_s: float = math.inf, linger_s: float = math.inf) -> None:
        """Plays until the window is closed, `until_s` has passed, or the game has been over for `linger_s`."""
        with self:
            render_system = RenderSystem(self._ctx, self._ctx.screen, self._tier, self.show_progress, _KEYS)
            self._cleanup.callback(render_system.release)
            game.attach(render_system)
            esper.create_entity(self._orbit)
            self._take_events()
            game.present(0.0)  # a driver compiles its shaders at their first use, which is no time for play
            self._game = game
            self._loop(game, render_system.tier, until_s, linger_s)

    def _loop(self, game: Playable, tier: Tier, until_s: float, linger_s: float) -> None:
        from pyglet.gl import glFlush

        started_s, now_s = time.perf_counter(), 0.0

        def clock_s() -> float:
            return min(time.perf_counter() - started_s, until_s)

        while now_s < until_s:
            self._take_events()
            if self._leaving:
                return
            before_s, now_s = now_s, clock_s()
            self._turn_by_keys(now_s - before_s)
            game.advance(now_s)
            game.present(now_s)
            if tier == "software":
                # The flip would only wait for the renderer's threads, so take in the next sensor frame meanwhile.
                glFlush()
                game.advance(clock_s())
            self._window.flip()
            if game.ended:
                until_s = min(until_s, now_s + linger_s)
            time.sleep(max(0.0, now_s + _FRAME_S - clock_s()))

    def _take_events(self) -> None:
        self._window.dispatch_events()
        self._window.set_fullscreen(self._fullscreen)
        self._window.switch_to()
        # On a dense screen the framebuffer has more pixels than the window has points.
        width, height = (max(side, 1) for side in self._window.get_framebuffer_size())
        self._ctx.screen.viewport = self._ctx.screen.scissor = (0, 0, width, height)

    def _on_close(self) -> bool:
        self._leaving = True
        return True  # or pyglet would close the window in the middle of a frame

    def _on_key_press(self, symbol: int, modifiers: int) -> bool:
        from pyglet.window import key

        self._last_pressed = symbol
        if symbol == key.SPACE and self._game:
            self._game.toggle_pause()
        elif symbol == key.R:
            self._orbit.turn_deg, self._orbit.tilt_deg, self._orbit.zoom = 0.0, 0.0, 1.0
        return True  # or pyglet would close the window on Esc

    def _on_key_release(self, symbol: int, modifiers: int) -> None:
        """Full screen makes the window anew. Were that done on the press, the key could stay down for ever."""
        from pyglet.window import key

        if symbol != self._last_pressed:
            return
        self._last_pressed = 0
        if symbol == key.F11 or (symbol == key.ESCAPE and self._fullscreen):
            self._fullscreen = not self._fullscreen
        elif symbol == key.ESCAPE:
            self._leaving = True

    def _on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self._turn(dx * _DRAG_DEG / self._window.height, dy * _DRAG_DEG / self._window.height)

    def _on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._orbit.zoom = _within(self._orbit.zoom * _ZOOM_STEP**scroll_y, _ZOOM_RANGE)

    def _turn_by_keys(self, step_s: float) -> None:
        from pyglet.window import key

        held, step_deg = self._held, _KEY_DEG_PER_S * step_s
        self._turn((held[key.RIGHT] - held[key.LEFT]) * step_deg, (held[key.DOWN] - held[key.UP]) * step_deg)

    def _turn(self, rightward_deg: float, upward_deg: float) -> None:
        """The side of the skeleton that is in view moves that way on the screen."""
        self._orbit.turn_deg -= rightward_deg
        elevation_deg = _within(ELEVATION_DEG + self._orbit.tilt_deg - upward_deg, _ELEVATION_RANGE_DEG)
        self._orbit.tilt_deg = elevation_deg - ELEVATION_DEG


def _within(value: float, bounds: tuple[float, float]) -> float:
    return min(max(value, bounds[0]), bounds[1])
