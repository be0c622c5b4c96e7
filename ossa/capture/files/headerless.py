"""Finding the rows of a layout that has no header."""

from collections.abc import Callable

import numpy as np

from ossa.arrays import Floats
from ossa.capture.files.table import Rows, Table


def read_matching(table: Table, width: int, matches: Callable[[Floats], bool]) -> Rows | None:
    """All the rows, if one of the first has `width` numbers that `matches` accepts."""
    numeric = [line for line in table.head[:40] if table.is_numeric(line)]
    for line in numeric:
        cells = table.dialect.split(line.text)
        if len(cells) >= width and not any(cells[width:]) and any(cells[width - 8 : width]):
            values = np.array([table.dialect.number(cell) for cell in cells[:width]], float)
            if matches(values):
                return table.read(numeric[0].number, width)
    return None


def are_states(values: Floats) -> bool:
    """Whether these could be the Kinect's tracking states."""
    return bool(np.isin(values[~np.isnan(values)], (0, 1, 2)).all())
