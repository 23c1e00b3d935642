"""Keep the reads that reproduce the answer key, and rank them by how they behave on the other saved pages."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.reads.candidates import Candidate
from workbench.learning.reads.usual import usual_shape
from workbench.runtime.checks.shapes import oddity
from workbench.runtime.checks.surroundings import METADATA_TAGS
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.formats import Unreadable
from workbench.runtime.rules.reading import Hit, elements
from workbench.runtime.rules.reads import Read, Usual
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.values import Setting, is_readable, link_key, typed

_PER_ORIGIN, _TRIES_PER_ORIGIN, _KEPT, _TRIES, _COMPARED = 4, 40, 60, 900, 30
_FEW = 10

Key = frozenset[str]


@dataclass
class Trial:
    """A read that is right or empty on every lesson."""

    read: Read
    cost: float
    right: dict[Lesson, list[Hit]]  # the lessons with a value that it reproduces
    repeats: bool
    elsewhere: list[list[Hit]] = field(default_factory=list)  # what it finds on the other pages
    keys: list[Key] = field(default_factory=list)

    def observe(self, others: list[Lesson]) -> None:
        self.elsewhere = [other.run(self.read) for other in others]
        self.keys = [value_key(other, hits) for other, hits in zip(others, self.elsewhere, strict=True)]

    @property
    def on_anchor(self) -> bool:
        return all(lesson.anchor is None or lesson.accepts(hits) for lesson, hits in self.right.items())

    @property
    def shown(self) -> bool:
        """Whether it reads the page's body rather than its metadata."""
        lesson, hits = next(iter(self.right.items()))
        return self.read.json is None and lesson.scope.tree.tag(hits[0].nodes[0]) not in METADATA_TAGS

    @property
    def place(self) -> tuple[object, ...]:
        """Reads with the same place take their value from the same element."""
        lesson, hits = next(iter(self.right.items()))
        return lesson.scope.tree.key(hits[0].nodes[0]), *(self.read.json or "").split(".")[:2]


def value_key(lesson: Lesson, hits: list[Hit]) -> Key:
    return frozenset(_text_key(lesson, text) for text in lesson.value(hits))


def _text_key(lesson: Lesson, text: str) -> str:
    return text_identity(lesson.field, text, lesson.setting)


def text_identity(field: Field, text: str, setting: Setting) -> str:
    """Equal for texts that are the same value."""
    if field.is_link:
        return link_key(text, setting.base_url)
    try:
        value = typed(field, text, setting)
    except Unreadable:
        value = text
    amount = getattr(value, "amount", value)
    return text_key(str(amount.normalize() if hasattr(amount, "normalize") else amount))


def has_several(lesson: Lesson, hits: list[Hit]) -> bool:
    return not lesson.field.many and len(hits) > 1 and len({_text_key(lesson, hit.text) for hit in hits}) > 1


def try_read(read: Read, cost: float, lessons: list[Lesson], must_find: Lesson | None = None) -> Trial | None:
    """None if the read gives a wrong value anywhere, or no value at all."""
    right, repeats = {}, False
    for lesson in lessons:
        hits = lesson.run(read)
        if hits and not lesson.matches(hits):
            if (
                lesson.field.many
                and not read.distinct
                and len(hits) > len(lesson.expected) == len(value_key(lesson, hits))
            ):
                return try_read(replace(read, distinct=True), cost + 0.3, lessons, must_find)
            return None
        if hits:
            right[lesson] = hits
            repeats = repeats or has_several(lesson, hits)
        elif lesson is must_find:
            return None
    if not right:
        return None
    sifts = read.cut and len(elements(read, next(iter(right)).scope)) > _FEW
    return Trial(read, cost + weights.FIRST_OF_SEVERAL * repeats + weights.SIFTING * bool(sifts), right, repeats)


def survivors(candidates: list[Candidate], lessons: list[Lesson], check: Callable[[], None]) -> list[Trial]:
    """Try candidates in order of cost, with room for each origin. The first lesson is the one they came from."""
    wanted = sum(bool(lesson.expected) for lesson in lessons)
    kept: Counter[object] = Counter()
    tried: Counter[object] = Counter()
    seen: set[Read] = set()
    trials: list[Trial] = []
    for candidate in sorted(candidates, key=lambda candidate: candidate.cost):
        route = (candidate.origin, route_of(candidate.read))
        if candidate.read in seen or kept[route] >= _PER_ORIGIN or tried[route] >= _TRIES_PER_ORIGIN:
            continue
        if not candidate.clicked and (kept.total() >= _KEPT or len(seen) >= _TRIES):
            continue
        check()
        seen.add(candidate.read)
        tried[route] += 1
        if trial := try_read(candidate.read, candidate.cost, lessons, must_find=lessons[0]):
            trials.append(trial)
            astray = candidate.clicked and not trial.on_anchor  # it finds an earlier twin of the clicked element
            kept[route] += len(trial.right) == wanted and not trial.repeats and not astray
    return trials


def route_of(read: Read) -> str:
    """What a read depends on. A change that breaks one route tends to spare the others."""
    if read.json is not None:
        return "json"
    if read.positional:
        return "position"
    outside_brackets = "".join(part.rpartition("]")[2] for part in ",".join(read.selectors()).split("["))
    named = "." in outside_brackets or "#" in outside_brackets or "[class" in (read.css or "")
    labelled = read.after_label or read.column or read.with_text
    return "labelled " * bool(labelled) + ("class" if named else "tag")


def ranked(trials: list[Trial], lessons: list[Lesson], others: list[Lesson], check: Callable[[], None]) -> list[Trial]:
    """The trials, best first, with the cost of their behaviour on unconfirmed pages added."""
    trials = _shortlist(trials)
    if not others:
        return trials
    shape = usual_shape([text for lesson in lessons for text in lesson.expected], lessons[0].field)
    for trial in trials:
        check()
        trial.observe(others)
    extra = [0.0] * len(trials)
    for page, other in enumerate(others):
        for number, cost in enumerate(
            _costs_on(other, page, trials, shape, all(lesson.expected for lesson in lessons))
        ):
            extra[number] += cost / len(others)
    varied = any(len(set(filter(None, trial.keys))) > 1 for trial in trials)
    taught = {frozenset(_text_key(lesson, text) for text in lesson.expected) for lesson in lessons if lesson.expected}
    for trial, cost in zip(trials, extra, strict=True):
        constant = varied and len(taught | set(filter(None, trial.keys))) == 1
        common = Counter(item for key in trial.keys for item in key if not any(item in known for known in taught))
        padded = lessons[0].field.many and max(common.values(), default=0) > max(2, len(others) / 2)
        trial.cost += cost + weights.CONSTANT * constant + weights.BOILERPLATE * padded
    return sorted(trials, key=lambda trial: trial.cost)


def _shortlist(trials: list[Trial]) -> list[Trial]:
    """The cheapest, but with the best of every place and route among them."""
    trials = sorted(trials, key=lambda trial: trial.cost)
    turn: Counter[object] = Counter()
    rounds = []
    for trial in trials:
        kind = (trial.place, route_of(trial.read))
        rounds.append(trial.cost + 0.7 * turn[kind])
        turn[kind] += 1
    chosen = sorted(range(len(trials)), key=rounds.__getitem__)[:_COMPARED]
    return [trials[number] for number in sorted(chosen)]


def _implausible(other: Lesson, hits: list[Hit], shape: Usual) -> bool:
    return any(oddity(shape, text) or not is_readable(other.field, text, other.setting) for text in other.value(hits))


def _costs_on(other: Lesson, page: int, trials: list[Trial], shape: Usual, always: bool) -> list[float]:
    odd = [_implausible(other, trial.elsewhere[page], shape) for trial in trials]
    voters: dict[Key, dict[object, float]] = defaultdict(dict)
    best = trials[0].cost
    for trial, is_odd in zip(trials, odd, strict=True):
        if trial.keys[page] and not is_odd:
            voters[trial.keys[page]].setdefault(trial.place, 0.5 ** (trial.cost - best))
    votes = {key: sum(places.values()) for key, places in voters.items()}
    most = max(votes.values(), default=0.0)
    costs = []
    for trial, is_odd in zip(trials, odd, strict=True):
        key = trial.keys[page]
        if is_odd:
            costs.append(weights.ODD_ELSEWHERE)
        elif not key:
            costs.append(weights.EMPTY_ELSEWHERE * min(most, 1.0) * (1.0 if always else 0.3))
        else:
            several = has_several(other, trial.elsewhere[page]) and not trial.repeats
            costs.append(weights.OUTVOTED * (1 - votes[key] / most) + weights.SEVERAL_ELSEWHERE * several)
    return costs
