"""A header of named columns: which hold a point's coordinates or state, the time, and whom a row shows."""

import re
import unicodedata
from dataclasses import dataclass, field

from ossa.capture.files.table import Table
from ossa.capture.files.text import Line

_UNIT = r"(?:[\W_]+(?P<unit>mm|cm|m|in)\W*)?"
_COORDINATES = (
    re.compile(rf"(?P<label>.+?)(?:[\W_]*(?:position|pos|camera))?[\W_]*(?P<axis>[xyz])[)\]]?{_UNIT}"),
    re.compile(rf"(?P<axis>[xyz])[\W_]+(?P<label>.+?){_UNIT}"),
)
_STATE = re.compile(r"(?P<label>.+?)(?:[\W_]*(?:tracking[\W_]*state|tracking|state)|[\W_]+(?P<level>c))[)\]]?")
_SECONDS_PER_TICK = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "\u03bcs", "usec", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nanoseconds"), 1e-9),
}
_TIME = re.compile(rf"(?:timestamp|time|t|elapsed|elapsedtime|relativetime|datetime)?({'|'.join(_SECONDS_PER_TICK)})?")
_COUNT = re.compile(r"frame(number|no|index|idx|id)?")
_PERSON = re.compile(r"(body|person|tracking|skeleton|subject|user)(id|idx|index)?")


@dataclass(slots=True)
class Header:
    line: Line
    """Its last line."""
    width: int
    coordinates: dict[str, dict[str, int]] = field(default_factory=dict)
    """Columns by label and axis."""
    states: dict[str, int] = field(default_factory=dict)
    levels: dict[str, int] = field(default_factory=dict)
    """The Azure Kinect's confidence levels."""
    units: set[str] = field(default_factory=set)
    time: int | None = None
    seconds_per_tick: float | None = None
    count: int | None = None
    person: int | None = None

    @property
    def labels(self) -> list[str]:
        return [label for label, axes in self.coordinates.items() if len(axes) == 3]


def find_header(table: Table) -> Header | None:
    above: list[str] = []
    for line in table.head[:60]:
        cells = [unicodedata.normalize("NFKC", cell).casefold().lstrip("#").strip() for cell in table.cells(line)]
        if sum(cell in ("x", "y", "z") for cell in cells) >= 6:
            cells = _join_rows(above, cells)
        if sum(bool(re.search("[xyz]", cell)) for cell in cells) >= 6:
            header = _parse(line, cells)
            if len(header.labels) >= 2:
                return header
            if len(header.coordinates) >= 3 and not any("z" in axes for axes in header.coordinates.values()):
                raise line.error("The points have no z column.", "Export them in three dimensions.")
        above = cells
    return None


def _join_rows(labels: list[str], axes: list[str]) -> list[str]:
    """A header in two rows has each label once, above its X, Y and Z."""
    joined, label = [], ""
    for above, below in zip(labels + [""] * len(axes), axes, strict=False):
        label = above or label
        joined.append(f"{label} {below}" if below in ("x", "y", "z") else below or above)
    return joined


def _parse(line: Line, cells: list[str]) -> Header:
    header = Header(line, len(cells))
    for column, cell in enumerate(cell[:200] for cell in cells):
        word = re.sub(r"[\W_]", "", cell)
        if word and (time := _TIME.fullmatch(word)):
            # Of two clocks, one that states its unit is the safer.
            if header.time is None or (time[1] and header.seconds_per_tick is None):
                header.time, header.seconds_per_tick = column, _SECONDS_PER_TICK.get(time[1])
        elif _COUNT.fullmatch(word):
            header.count = column
        elif _PERSON.fullmatch(word):
            header.person = column
        elif state := _STATE.fullmatch(cell):
            (header.levels if state["level"] else header.states)[state["label"]] = column
        elif found := _COORDINATES[0].fullmatch(cell) or _COORDINATES[1].fullmatch(cell):
            axes = header.coordinates.setdefault(found["label"], {})
            if axes.setdefault(found["axis"], column) != column:
                raise line.error(f"Two columns are named {cell!r}.", "Delete or rename one of them.")
            header.units.update(filter(None, [found["unit"]]))
    return header
