"""`ossa` and `ossa play`: one exercise, in a window or off-screen."""

import math
from contextlib import ExitStack, closing
from pathlib import Path

from components.exercise import Briefing, Playback, Score
from components.patient import PeakTorques, Subject
from game.headless import play_off_screen
from game.outputs import check_outputs
from game.showing import Showing
from game.situation import Situation
from game.sources import SourceOptions, is_file, is_live, offer_pose_model, open_source
from game.status import errors, terminal_progress
from game.summary import Summary, by_coordinate, describe_person, describe_score, describe_source
from game.warm_up import warm_up
from game.window import NoDisplay, open_window
from game.world import Game
from ossa.capture.files import RecordingWriter
from ossa.exercise import Level
from ossa.progress import Progress
from systems.single import the

_RESULT_OF_A_FILE_S = 5.0


def play(
    level: Level, source: str, situation: Situation, options: SourceOptions, showing: Showing, record: Path | None
) -> tuple[Summary, bool]:
    """Returns the result, and whether Ctrl-C ended play."""
    file = Path(source) if is_file(source) else None
    options.check_suits([file or source])
    check_outputs([showing.screenshot], "png", filter(None, (file, record)))
    with ExitStack() as stack:
        window = None
        if not (showing.headless or showing.screenshot):
            offer_pose_model(source)
            try:
                window = stack.enter_context(open_window(showing.tier, showing.fullscreen))
            except NoDisplay as error:
                errors.print(f"{error.cause} Playing off-screen instead.", soft_wrap=True)

        with ExitStack() as loading:
            progress = window.show_progress if window else loading.enter_context(terminal_progress())
            game = _start(stack, level, source, situation, options, record, progress)
        try:
            if window:
                window.run(game, linger_s=_linger_s(source, showing))
            else:
                play_off_screen(game, showing, is_live(source))
        except KeyboardInterrupt:
            return _summary(), True
        return _summary(), False


def _start(
    stack: ExitStack,
    level: Level,
    source: str,
    situation: Situation,
    options: SourceOptions,
    record: Path | None,
    progress: Progress,
) -> Game:
    # A bad file is told of before the wait; a live sensor is opened after it, or its frames would pile up.
    if not is_file(source):
        warm_up(progress)
    sensor, situation = open_source(source, level, situation, options, progress)
    stack.enter_context(closing(sensor))
    if is_file(source):
        warm_up(progress)
    writer = stack.enter_context(RecordingWriter(record, sensor.info, situation.notes())) if record else None
    return stack.enter_context(closing(Game(sensor, level, situation, writer)))


def _linger_s(source: str, showing: Showing) -> float:
    """How long the result stays on screen. A script may be waiting for JSON, or for the next recording."""
    if showing.quiet:
        return 0.0
    return _RESULT_OF_A_FILE_S if is_file(source) else math.inf


def _summary() -> Summary:
    subject, playback, score = the(Subject), the(Playback), the(Score)
    return {
        **describe_source(the(Briefing).source, playback.frames, playback.time_s),
        **describe_person(subject.mass_kg, subject.mass_assumed, subject.height_m),
        "peak_nm": by_coordinate(the(PeakTorques).torque_nm),
        **describe_score(score.repetitions, score.on_target, score.limit_events, score.limits_unwatched_share),
    }
