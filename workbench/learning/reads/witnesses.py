"""Choose the reads that will check a field's first read, and those that will stand in for it."""

from __future__ import annotations

from typing import NamedTuple

from workbench.learning import weights
from workbench.learning.reads.trials import Trial, route_of
from workbench.runtime.rules.reads import Read

_RIVALS = 2
_WITNESSES = 2
_BACKUPS = 4


class Checkers(NamedTuple):
    rivals: tuple[Read, ...] = ()
    witnesses: tuple[Read, ...] = ()
    backups: tuple[Read, ...] = ()


def checkers_for(ranking: list[Trial]) -> Checkers:
    best, *others = ranking
    usable = [trial for trial in others if not trial.repeats and not trial.strays and _is_credible(trial, best)]
    if best.read.place.is_own and not best.first.scope.is_page:  # what rows share says nothing against a row's own
        usable = [trial for trial in usable if trial.read.place.is_own]
    sure = [trial for trial in usable if _is_as_sure(trial, best)]
    rivals, witnesses = _rivals(best, sure), _witnesses(best, sure)
    backups = _backups(best, [trial for trial in usable if trial not in witnesses], witnesses)
    return Checkers(*(tuple(trial.read for trial in trials) for trials in (rivals, witnesses, backups)))


def _is_as_sure(trial: Trial, best: Trial) -> bool:
    """Where a read that counts, or that cuts when the best needs no cut, parts from the best, it is the wrong one."""
    cuts_more = trial.read.cuts and not best.read.cuts and not best.first.field.many
    if trial.read.counts or cuts_more:
        return False
    return trial.cost <= best.cost + weights.WITNESS_MARGIN


def _rivals(best: Trial, sure: list[Trial]) -> list[Trial]:
    """Reads that part from the best on a saved page, each in its own way. With none saved, one that cuts otherwise."""
    chosen: list[Trial] = []
    for trial in sure:
        if trial.cost > best.cost + weights.RIVAL_MARGIN or len(chosen) == _RIVALS:
            continue
        if best.keys:
            is_new = _differing(trial, best) > 0 and all(trial.keys != other.keys for other in chosen)
        else:
            is_new = not chosen and _same_text(trial, best) and trial.read.steps != best.read.steps
        if is_new:
            chosen.append(trial)
    return chosen


def _witnesses(best: Trial, sure: list[Trial]) -> list[Trial]:
    """From other elements. One from the other medium leads: a page's metadata tends to be wrong all together.

    They are heard on every page, so a slow one is left to serve as a backup.
    """
    chosen: list[Trial] = []
    quick = [trial for trial in sure if not trial.is_wide]
    for trial in sorted(quick, key=lambda trial: trial.in_body == best.in_body):
        if len(chosen) < _WITNESSES and not any(_same_text(trial, other) for other in (best, *chosen)):
            chosen.append(trial)
    return chosen


def _backups(best: Trial, usable: list[Trial], witnesses: list[Trial]) -> list[Trial]:
    """One that fills the best's gaps. Then each depends on other things than the best, or reads another element."""
    fillers = [trial for trial in usable if not trial.read.counts and _filled_gaps(trial, best)]
    chosen = sorted(fillers, key=lambda trial: -_filled_gaps(trial, best))[:1]
    known = [best, *witnesses]
    routes: set[tuple[Trial | None, tuple[str, ...]]] = {(trial, route_of(trial.read)) for trial in known}
    for trial in usable:
        twin = next((other for other in known if _same_text(trial, other)), None)
        route = (twin, route_of(trial.read) if twin else ())
        is_near = twin is best or trial.cost <= best.cost + weights.WITNESS_MARGIN
        if len(chosen) < _BACKUPS and route not in routes and is_near and trial not in chosen:
            chosen.append(trial)
            routes.add(route)
    return chosen


def _same_text(trial: Trial, other: Trial) -> bool:
    """Whether two reads take the same text on the page, perhaps one through an element around the other's."""
    both_shown = trial.read.is_shown and other.read.is_shown
    if trial.read.json_path or other.read.json_path or not (both_shown or trial.read.take == other.read.take):
        return trial.place == other.place
    ours, theirs = trial.first, other.first
    return ours.document.holds(ours.node, theirs.node) or ours.document.holds(theirs.node, ours.node)


def _filled_gaps(trial: Trial, best: Trial) -> int:
    return sum(bool(ours) and not theirs for ours, theirs in zip(trial.keys, best.keys, strict=False))


def _differing(trial: Trial, best: Trial) -> int:
    return sum(bool(ours and theirs) and ours != theirs for ours, theirs in zip(trial.keys, best.keys, strict=False))


def _is_credible(trial: Trial, best: Trial) -> bool:
    """A weak read that differs on many saved pages reads something else, and would only cry wolf."""
    if trial.cost < best.cost + weights.STRONG_WITNESS:
        return _differing(trial, best) <= max(1, len(best.keys) // 2)
    return not trial.read.cuts and _differing(trial, best) <= max(1, len(best.keys) // 4)
