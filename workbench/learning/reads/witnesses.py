"""Choose the reads that will check a field's first read."""

from __future__ import annotations

from dataclasses import replace

from workbench.learning import weights
from workbench.learning.reads.ranking import Trial, route_of
from workbench.runtime.rules.reads import Read

_ELSEWHERE, _IN_ALL = 2, 5


def witnesses_for(ranking: list[Trial]) -> tuple[Read, ...]:
    """Reads from other places first, then other routes to the same place.

    Extraction stops at the first witness that agrees. So one that is known to differ somewhere leads, and then one
    from the other medium, since a page's metadata tends to be wrong all together.
    """
    best, *rivals = ranking
    usable = [trial for trial in rivals if not trial.repeats and _credible(trial, best)]
    near = [t for t in usable if t.cost <= best.cost + weights.WITNESS_MARGIN and not _same_text(t, best)]
    near.sort(key=lambda trial: (trial.read.positional, not _differing(trial, best), trial.shown == best.shown))
    chosen: list[Trial] = []
    for trial in near:
        if len(chosen) < _ELSEWHERE and not any(_same_text(trial, other) for other in chosen):
            chosen.append(trial)
    routes = {route_of(best.read)}
    for trial in usable:
        if len(chosen) < _IN_ALL and route_of(trial.read) not in routes and _same_text(trial, best):
            chosen.append(trial)
            routes.add(route_of(trial.read))
    return tuple(trial.read for trial in chosen)


def _same_text(trial: Trial, other: Trial) -> bool:
    """Whether two reads take the same text on the page, perhaps one through an element around the other's."""
    if trial.read.json or other.read.json or trial.read.attr != other.read.attr:
        return trial.place == other.place
    lesson, hits = next(iter(other.right.items()))
    return replace(lesson, anchor=hits[0].nodes[0]).touches(trial.right[lesson][0].nodes[0])


def _differing(trial: Trial, best: Trial) -> int:
    return sum(bool(ours) and ours != theirs for ours, theirs in zip(trial.keys, best.keys, strict=False))


def _credible(trial: Trial, best: Trial) -> bool:
    """A weak read that differs on many saved pages reads something else, and would only cry wolf."""
    strong = trial.cost < best.cost + weights.STRONG_WITNESS
    if trial.read.cut and not strong:
        return False
    return _differing(trial, best) <= max(1, len(best.keys) // (2 if strong else 4))
