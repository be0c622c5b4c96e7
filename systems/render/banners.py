"""What is said over the stage: the demonstration's label, hints, the pause and the result."""

from components.exercise import Playback, Score
from systems.render.box import Box
from systems.render.painter import Painter, Style, text_width
from systems.render.typesetting import LINE_HEIGHT, fit
from systems.render.widgets import panel
from systems.theme import theme

LABEL_HEIGHT = 36
_WIDEST = 520


def paint_demonstration_label(painter: Painter, stage: Box, unit: float, words: str) -> None:
    colours = theme().colours
    style = Style(22 * unit, colours.on_bright, "bold")
    width = text_width(words, style, stage.width - 32 * unit) + 32 * unit
    label = stage.row(0, LABEL_HEIGHT * unit).centred(width, LABEL_HEIGHT * unit).snapped()
    painter.box(label, colours.quiet_text, label.height)
    painter.text(words, label.inset(12 * unit, 0), style, "centre")


def paint_banners(painter: Painter, stage: Box, unit: float, score: Score, playback: Playback, in_view: bool) -> None:
    """While somebody is playing there is none: the heading carries any hint."""
    colours = theme().colours
    advice = [
        (playback.hint, Style(30 * unit, colours.text, "strong")),
        (playback.prompt, Style(23 * unit, colours.quiet_text)),
    ]
    heading = Style(54 * unit, colours.text, "bold")
    if playback.ended:
        result = [
            ("Well done" if score.repetitions >= max(score.goal, 1) else "Finished", heading),
            (f"{score.repetitions} of {score.goal} repetitions", Style(36 * unit, colours.text, "strong")),
            (f"{score.on_target} on target", Style(36 * unit, colours.accent, "strong")),
            (_limit_events(score.limit_events), Style(26 * unit, colours.alert, "strong")),
        ]
        _paint_card(painter, stage, unit, result + advice)
    elif playback.paused:
        _paint_card(painter, stage, unit, [("Paused", heading), *advice])
    elif not in_view:
        _paint_card(painter, stage, unit, advice)


def _limit_events(count: int) -> str:
    return {0: "", 1: "Past a limit once"}.get(count, f"Past a limit {count} times")


def _paint_card(painter: Painter, stage: Box, unit: float, paragraphs: list[tuple[str, Style]]) -> None:
    """A panel in the middle of the stage, as large as its paragraphs need."""
    colours = theme().colours
    width, padding, spacing = min(_WIDEST * unit, stage.width), 20 * unit, 6 * unit
    shown = [(words, style) for words, style in paragraphs if words]
    if not shown:
        return
    width = min(width, max(text_width(words, style) for words, style in shown) + 4 * padding)
    for most_lines in (3, 2, 1):
        heights = [_height(words, style, width - 2 * padding, most_lines) + spacing for words, style in shown]
        height = sum(heights) + 1.5 * padding
        if height <= stage.height:
            break
    card = stage.centred(width, height)
    panel(painter, card.snapped(), unit, edge=colours.track)
    rest = card.inset(padding, 0.75 * padding)
    for (words, style), paragraph_height in zip(shown, heights, strict=True):
        painter.text(words, rest.row(0, paragraph_height), style, "centre", most_lines)
        rest = rest.trim(top=paragraph_height)


def _height(words: str, style: Style, width: float, most_lines: int) -> float:
    lines = fit(words, round(style.size_px), style.weight, int(width), most_lines).lines
    return sum(line.size_px for line in lines) * LINE_HEIGHT
