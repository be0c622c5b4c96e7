"""Turns torques and limits into gauges, traces and glows. It draws nothing.

It keeps no state: everything follows from the newest sensor frame and the torque history, so the drawn frame rate
cannot change a value.
"""

import math

import esper
import numpy as np

from components.bone import Actuator
from components.exercise import Briefing, Playback, Score
from components.hud import Captions, Gauge, GaugeState, JointGlow, Trace, WeightShares
from components.patient import Subject, SupportForces, TorqueHistory
from ossa.anatomy.coordinates import COORDINATE_INDEX, COORDINATES
from ossa.arrays import Floats
from ossa.estimate.reasons import Withheld

NEAR_LIMIT_LOAD = 0.85
TRACE_S = 5.0
TRACE_GAP_S = 0.35
"""A longer silence between two frames breaks the trace."""

# A muscle group takes a gauge over with a clear load at once, or with a slight one that lasts.
CLEAR_LOAD = 0.08
SLIGHT_LOAD = 0.015
LASTING_S = 0.3

_LEAST_REFERENCE_NM = 1e-3
_LEAST_SUPPORT_N = 20.0


class TorqueHUDSystem(esper.Processor):
    def process(self, now_s: float) -> None:
        exercise, (briefing, score, playback) = esper.get_components(Briefing, Score, Playback)[0]
        patient, (subject, support, history) = esper.get_components(Subject, SupportForces, TorqueHistory)[0]
        gauge_entities = {gauge.place: entity for entity, gauge in esper.get_component(Gauge)}

        for bone, actuator in esper.get_component(Actuator):
            references_nm = _references_nm(actuator)
            loads = np.abs(_signed_loads(actuator.torque_nm, references_nm))
            esper.add_component(bone, JointGlow(actuator.centre_m, float(np.fmax.reduce(loads))))
            for place, name in enumerate(briefing.gauges):
                if name not in actuator.coordinates:
                    continue
                row = actuator.coordinates.index(name)
                filled = ~np.isnan(history.times_s)
                times_s = history.times_s[filled]
                past_loads = _signed_loads(history.torque_nm[filled, COORDINATE_INDEX[name]], references_nm[row])
                direction = _working_direction(times_s, past_loads) or _resting_direction(actuator, row)
                entity = gauge_entities.get(place) or esper.create_entity()
                esper.add_component(entity, _gauge(place, actuator, row, direction, references_nm[row]))
                esper.add_component(entity, _trace(times_s - playback.time_s, np.abs(past_loads)))

        # One camera cannot compare the two legs.
        esper.add_component(patient, WeightShares(None) if briefing.source.rough else _weight_shares(support))
        esper.add_component(exercise, _captions(briefing, score, playback, subject))


def _references_nm(actuator: Actuator) -> Floats:
    """(n, 2): the size of the torque that is a full load, in the negative and the positive direction."""
    limits = actuator.torque_limits_nm
    signed = np.where(np.isfinite(limits), limits, actuator.strength_nm)
    return np.maximum(signed * (-1, 1), _LEAST_REFERENCE_NM)


def _signed_loads(torque_nm: Floats, references_nm: Floats) -> Floats:
    return torque_nm / np.where(torque_nm > 0, references_nm[..., 1], references_nm[..., 0])


def _working_direction(times_s: Floats, signed_loads: Floats) -> int:
    """The sign of the group that last took over, or 0 where none has."""
    signs = np.where(np.abs(signed_loads) > SLIGHT_LOAD, np.sign(signed_loads), 0)
    run_starts = np.maximum.accumulate(np.where(np.diff(signs, prepend=0) != 0, np.arange(len(signs)), 0))
    lasting = (signs != 0) & (times_s - times_s[run_starts] >= LASTING_S)
    takeovers = np.flatnonzero(lasting | (np.abs(signed_loads) > CLEAR_LOAD))
    return int(signs[takeovers[-1]]) if len(takeovers) else 0


def _resting_direction(actuator: Actuator, row: int) -> int:
    """With no group at work, the gauge names the one that has a limit, or else the stronger."""
    negative_limited, positive_limited = np.isfinite(actuator.torque_limits_nm[row])
    if negative_limited != positive_limited:
        return 1 if positive_limited else -1
    return 1 if actuator.strength_nm[row].sum() > 0 else -1


def _gauge(place: int, actuator: Actuator, row: int, direction: int, references_nm: Floats) -> Gauge:
    coordinate = COORDINATES[COORDINATE_INDEX[actuator.coordinates[row]]]
    torque_nm = float(actuator.torque_nm[row])
    limits_nm = actuator.torque_limits_nm[row]
    end = int(direction > 0)
    limited = math.isfinite(limits_nm[end])
    reading = reason = label = reference = ""

    if actuator.withheld[row] or not math.isfinite(torque_nm):
        state, load = GaugeState.WITHHELD, math.nan
        reason = Withheld(actuator.withheld[row] or Withheld.STARTING).phrase
        if np.isfinite(limits_nm).any():
            label, reference = f"Limit {_limit_nm(limits_nm[end])}" if limited else "Limit", "unwatched"
    else:
        # While the other group has yet to take over, the named one is doing nothing.
        effort_nm = max(0.0, direction * torque_nm)
        load = effort_nm / float(references_nm[end])
        reading = f"{effort_nm:.{1 if references_nm[end] < 20 else 0}f}"
        state = GaugeState.NORMAL
        label, reference = "Typical max", f"{references_nm[end]:.0f} Nm"
        if limited:
            if load >= NEAR_LIMIT_LOAD:
                state = GaugeState.PAST_LIMIT if load > 1 else GaugeState.NEAR_LIMIT
            label = "Limit" if state is GaugeState.NORMAL else state.value.capitalize()
            reference = _limit_nm(limits_nm[end])

    return Gauge(
        coordinate=coordinate.name,
        place=place,
        side=coordinate.side,
        joint=coordinate.joint,
        muscles=coordinate.muscles(direction).capitalize(),
        state=state,
        load=load,
        reading=reading,
        reason=reason,
        reference_label=label,
        reference=reference,
        limited=limited,
    )


def _limit_nm(limit_nm: float) -> str:
    return f"{round(abs(limit_nm), 1):g} Nm"


def _trace(times_from_now_s: Floats, loads: Floats) -> Trace:
    shown = times_from_now_s >= -TRACE_S
    times_s, loads = times_from_now_s[shown], loads[shown]
    gaps = np.flatnonzero(np.diff(times_s) > TRACE_GAP_S) + 1
    if len(gaps):
        times_s, loads = np.insert(times_s, gaps, times_s[gaps]), np.insert(loads, gaps, np.nan)
    return Trace(1 + times_s / TRACE_S, loads)


def _weight_shares(support: SupportForces) -> WeightShares:
    upward_n = np.maximum(support.force_n[:, 1], 0)
    if not upward_n.sum() > _LEAST_SUPPORT_N:
        return WeightShares(None)
    # Rounding the running total makes the three add up to 100.
    left, both_legs = (round(100 * share) for share in (upward_n.cumsum()[:2] / upward_n.sum()).tolist())
    return WeightShares((left, both_legs - left, 100 - both_legs))


def _captions(briefing: Briefing, score: Score, playback: Playback, subject: Subject) -> Captions:
    source = briefing.source
    caveats = ["Torques are rough estimates from one camera" if source.rough else "Torques are estimates"]
    if subject.mass_assumed:
        caveats.append(f"{subject.mass_kg:.0f} kg assumed")
    if source.relative_angles:
        caveats.append("Angles are relative to the resting pose")
    return Captions(
        caveats=tuple(caveats),
        demonstration="Demonstration, not a real person" if source.kind == "demo" else "",
        measure=_with_unit(score.value, score.unit),
        target=f"Target {_with_unit(score.target, score.unit)}",
        warning="Ease off" if score.past_limit and not (playback.paused or playback.ended) else "",
    )


def _with_unit(value: float, unit: str) -> str:
    if not math.isfinite(value):
        return "\N{EN DASH}"
    return f"{round(value)}{'' if unit == '°' else ' '}{unit}"
