"""Rank the reads that fit the answer key by how they behave on the other saved pages."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.locate.spots import is_summary
from workbench.learning.reads.trials import Key, Trial, has_several, route_of
from workbench.learning.search.options import Search
from workbench.runtime.checks.texts import text_checks
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.steps import values_in

_SIGN = 5  # characters
IsOdd = Callable[[Lesson, Cell], bool]


def ranked(trials: list[Trial], lessons: list[Lesson], others: list[Lesson], search: Search) -> list[Trial]:
    """The trials, best first, with the cost of their behaviour on unconfirmed pages added."""
    trials = _shortlist(trials, search.breadth.compared)
    for trial in trials:
        search.check()
        trial.observe(others)
        if trial.strays:
            trial.cost += weights.ODD_ELSEWHERE
    if trials and trials[0].first.field.type == "money":
        _prefer_prices(trials)
    others = [other for other in others if other.is_record]
    if not others:
        return sorted(trials, key=lambda trial: trial.cost)
    is_odd = _oddness(lessons)
    share = 1.0 if all(lesson.expected for lesson in lessons) else weights.OPTIONAL_SHARE
    by_page = [_costs_on(other, page, trials, is_odd, share) for page, other in enumerate(others)]
    taught = {lesson.identities for lesson in lessons if lesson.expected}
    varied = [trial for trial in trials if len(taught | set(filter(None, trial.keys))) > 1 and any(trial.keys)]
    headings = {trial.place for trial in varied if _outside(trial) == "above"}
    for trial, *costs in zip(trials, *by_page, strict=True):
        trial.cost += sum(costs) / len(others)
        if varied and len(taught | set(filter(None, trial.keys))) == 1:
            trial.cost += weights.FIRST_HEADING if trial.place in headings else weights.CONSTANT
        if lessons[0].field.many and _is_padded(trial, taught):
            trial.cost += weights.BOILERPLATE
    trials.sort(key=lambda trial: trial.cost)
    if all(lesson.expected for lesson in lessons):
        _promote_fuller(trials, others, is_odd)
    return trials


def _prefer_prices(trials: list[Trial]) -> None:
    """Of the shown texts that an amount could be, those that are written as one."""
    shown = [trial for trial in trials if trial.read.is_shown]
    bare = [trial for trial in shown if not _has_currency(trial.first)]
    if len(bare) < len(shown):
        for trial in bare:
            trial.cost += weights.NO_CURRENCY


def _has_currency(cell: Cell) -> bool:
    before, after = cell.context().beside()
    return bool(values_in("money", before[-_SIGN:] + cell.texts[0] + after[:_SIGN], cell.setting.language))


def _outside(trial: Trial) -> str | None:
    return trial.read.place.outside if isinstance(trial.read.place, Elements) else None


def _promote_fuller(trials: list[Trial], others: list[Lesson], is_odd: IsOdd) -> None:
    """Put first a read that finds all that the best one does, and fitting values where that finds none."""
    best = trials[0]
    gaps = [page for page, key in enumerate(best.keys) if not key and not best.elsewhere[page].placeholder]
    fullest, most = best, 0
    for trial in trials[1:] if gaps else []:
        if trial.cost > best.cost + weights.FULLER_MARGIN or trial.strays or not _is_sure(trial, others[0]):
            continue
        if any(ours and ours != theirs for ours, theirs in zip(best.keys, trial.keys, strict=True)):
            continue
        filled = [page for page in gaps if trial.keys[page]]
        doubtful = (
            is_odd(others[page], trial.elsewhere[page])
            or (has_several(others[page], trial.elsewhere[page]) and not trial.repeats)
            for page in filled
        )
        if len(filled) > most and not any(doubtful):
            fullest, most = trial, len(filled)
    trials.remove(fullest)
    trials.insert(0, fullest)


def _is_sure(trial: Trial, other: Lesson) -> bool:
    """Counting finds a neighbour where a value is missing, but a neighbour is seldom a date or a time too."""
    if trial.read.cuts and is_summary(trial.first.document.attributes(trial.first.node)):
        return False
    return not trial.read.counts or other.field.value_type.is_temporal


def _shortlist(trials: list[Trial], room: int) -> list[Trial]:
    """The cheapest, but with the best of every place and route among them."""
    trials = sorted(trials, key=lambda trial: trial.cost)
    turns: Counter[object] = Counter()
    costs = []
    for trial in trials:
        kind = (trial.place, route_of(trial.read))
        costs.append(trial.cost + weights.SAME_ROUTE * turns[kind])
        turns[kind] += 1
    chosen = sorted(range(len(trials)), key=costs.__getitem__)[:room]
    return [trials[number] for number in sorted(chosen)]


def _oddness(lessons: list[Lesson]) -> IsOdd:
    """A test for values that are unlike the taught ones, or not of the field's type."""
    field = lessons[0].field
    checks = text_checks(field, [text for lesson in lessons for text in lesson.expected])
    known: dict[tuple[int, tuple[str, ...]], bool] = {}

    def is_odd(other: Lesson, cell: Cell) -> bool:
        texts = tuple(other.value(cell))
        if (id(other), texts) not in known:
            unlike = any(check.oddity(text) for text in texts for check in checks)
            known[id(other), texts] = unlike or not cell.with_hits(other.taken(cell)).fits()
        return known[id(other), texts]

    return is_odd


def _is_padded(trial: Trial, taught: set[Key]) -> bool:
    new_items = Counter(item for key in trial.keys for item in key if not any(item in known for known in taught))
    return max(new_items.values(), default=0) > max(2, len(trial.keys) / 2)


def _costs_on(other: Lesson, page: int, trials: list[Trial], is_odd: IsOdd, empty_share: float) -> list[float]:
    odd = [is_odd(other, trial.elsewhere[page]) for trial in trials]
    votes = _votes([trial for trial, out in zip(trials, odd, strict=True) if not out], page, trials[0].cost)
    most = max(votes.values(), default=0.0)
    fitting = (trial for trial, out in zip(trials, odd, strict=True) if trial.keys[page] and not out)
    is_there = not other.scope.is_page and any(not trial.read.counts for trial in fitting)
    costs = []
    for trial, out in zip(trials, odd, strict=True):
        key, cell = trial.keys[page], trial.elsewhere[page]
        if out:
            costs.append(weights.ODD_ELSEWHERE)
        elif not key:
            costs.append(weights.EMPTY_ELSEWHERE * min(most + is_there, 1.0) * empty_share)
        elif has_several(other, cell) and not trial.repeats:
            costs.append(weights.OUTVOTED * (1 - votes[key] / most) + weights.SEVERAL_ELSEWHERE)
        else:
            costs.append(weights.OUTVOTED * (1 - votes[key] / most))
    return costs


def _votes(trials: list[Trial], page: int, best_cost: float) -> dict[Key, float]:
    """Each place votes once for a value, through its cheapest read."""
    voters: dict[Key, dict[object, float]] = defaultdict(dict)
    for trial in trials:
        if trial.keys[page]:
            voters[trial.keys[page]].setdefault(trial.place, weights.VOTE_PER_COST ** (trial.cost - best_cost))
    return {key: sum(places.values()) for key, places in voters.items()}
