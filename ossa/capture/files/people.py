"""Following one person through a file that shows several."""

import numpy as np

from ossa.arrays import Floats, Ints
from ossa.capture.files.vectors import length, typical

_SAME_SPOT_M = 0.75
_MOST_IDENTITIES = 500


def follow(people: Floats, order: Floats, places_m: Floats) -> Ints:
    """The rows of the person who is seen longest; of two who are seen about as long, the nearer.

    A tracker renumbers someone whom it lost, so a number that takes over on the same spot is followed too.
    `order` is anything that rises with time.
    """
    seen = ~np.isnan(places_m[:, 0])
    people = np.nan_to_num(people, nan=-1.0)
    identities, counts = np.unique(people[seen], return_counts=True)
    if not len(identities):
        return np.arange(len(people))
    commonest = identities[np.argsort(-counts, kind="stable")[:_MOST_IDENTITIES]]
    spells = [np.flatnonzero(seen & (people == identity)) for identity in commonest]
    rivals = [rows for rows in spells if len(rows) >= 0.9 * len(spells[0])]
    followed = [min(rivals, key=lambda rows: typical(length(places_m[rows])))]

    def joins(before: Ints, after: Ints) -> bool:
        last, first = before[-1], after[0]
        return bool(order[last] < order[first] and length(places_m[last] - places_m[first]) < _SAME_SPOT_M)

    for rows in sorted(spells, key=lambda rows: order[rows[0]]):
        if joins(followed[-1], rows):
            followed.append(rows)
    for rows in sorted(spells, key=lambda rows: -order[rows[-1]]):
        if joins(rows, followed[0]):
            followed.insert(0, rows)
    return np.concatenate(followed)
