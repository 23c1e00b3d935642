"""Choose the reads that will check a field's first read."""

from __future__ import annotations

from workbench.learning import weights
from workbench.learning.reads.trials import Trial, route_of
from workbench.runtime.rules.reads import Read

_ELSEWHERE, _IN_ALL = 2, 5


def witnesses_for(ranking: list[Trial]) -> tuple[Read, ...]:
    """Reads from other places first, then other routes to the same place.

    Extraction stops at the first witness that agrees. So one that is known to differ somewhere leads, and then one
    from the other medium, since a page's metadata tends to be wrong all together.
    """
    best, *rivals = ranking
    usable = [trial for trial in rivals if not trial.repeats and _is_credible(trial, best)]
    if best.read.place.is_own and not best.first.scope.is_page:  # what rows share says nothing against a row's own value
        usable = [trial for trial in usable if trial.read.place.is_own]
    near = [trial for trial in usable if trial.cost <= best.cost + weights.WITNESS_MARGIN]
    near.sort(key=lambda trial: (trial.read.counts, not _differing(trial, best), trial.in_body == best.in_body))
    chosen: list[Trial] = []
    for trial in near:
        if len(chosen) < _ELSEWHERE and not any(_same_text(trial, other) for other in (best, *chosen)):
            chosen.append(trial)
    routes = {route_of(best.read)}
    for trial in usable:
        if len(chosen) < _IN_ALL and route_of(trial.read) not in routes and _same_text(trial, best):
            chosen.append(trial)
            routes.add(route_of(trial.read))
    return tuple(trial.read for trial in chosen)


def _same_text(trial: Trial, other: Trial) -> bool:
    """Whether two reads take the same text on the page, perhaps one through an element around the other's."""
    both_shown = trial.read.is_shown and other.read.is_shown
    if trial.read.json_path or other.read.json_path or not (both_shown or trial.read.take == other.read.take):
        return trial.place == other.place
    ours, theirs = trial.first, other.first
    return ours.document.holds(ours.node, theirs.node) or ours.document.holds(theirs.node, ours.node)


def _differing(trial: Trial, best: Trial) -> int:
    return sum(bool(ours) and ours != theirs for ours, theirs in zip(trial.keys, best.keys, strict=False))


def _is_credible(trial: Trial, best: Trial) -> bool:
    """A weak read that differs on many saved pages reads something else, and would only cry wolf."""
    if trial.cost < best.cost + weights.STRONG_WITNESS:
        return _differing(trial, best) <= max(1, len(best.keys) // 2)
    return not trial.read.cuts and _differing(trial, best) <= max(1, len(best.keys) // 4)
