"""Learn one field's rule from its lessons."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.reads.candidates import Candidate, for_value, longest_parts, paragraphs, splittings
from workbench.learning.reads.lists import for_list
from workbench.learning.reads.ranking import Trial, has_several, ranked, survivors, try_read
from workbench.learning.reads.usual import with_usual
from workbench.learning.reads.witnesses import witnesses_for
from workbench.runtime.rules.reads import Read, Rows, Rule

_SOURCES = 2  # lessons whose places are searched at a time
_MOST_SOURCES, _FALLBACKS = 6, 12


@dataclass(frozen=True)
class Search:
    """How a search for rules is run."""

    check: Callable[[], None] = lambda: None  # raises when the job is cancelled
    allowed: Callable[[Trial], bool] = lambda trial: True
    offered: Mapping[str, Sequence[Read]] = field(default_factory=dict)  # proposals by field id, tried like any read
    offered_rows: Sequence[Rows] = ()


@dataclass(frozen=True)
class Learned:
    rule: Rule
    cost: float
    rivals: list[Read]  # the other reads that fit the answer key, best first


@dataclass(frozen=True)
class FieldLearner:
    lessons: list[Lesson]
    others: list[Lesson]  # the same field on saved pages, or in rows, that nobody has confirmed
    search: Search

    def learn(self, current: Rule | None = None) -> Learned | None:
        """A rule that reproduces every lesson. Current reads that only found nothing are kept, and gain fallbacks."""
        wanted = [lesson for lesson in self.lessons if lesson.expected]
        kept, missed = self._still_right(current)
        if not wanted:
            return self._only_absent(current or Rule(), bool(kept))
        chain = self._cover(missed) if missed else []
        if chain is None:
            return self.learn() if kept else None
        reads = (*kept, *(trials[0].read for trials in chain))
        witnesses = current.witnesses if current and kept else witnesses_for(chain[0])
        witnesses = tuple(read for read in witnesses if try_read(read, 0.0, self.lessons))
        repeats = any(has_several(lesson, next(filter(None, map(lesson.run, reads)))) for lesson in wanted)
        rule = with_usual(Rule(reads, witnesses), self.lessons, self.others, repeats)
        near = [t.read for trials in chain for t in trials[1:] if t.cost <= trials[0].cost + weights.WITNESS_MARGIN]
        return Learned(rule, max((trials[0].cost for trials in chain), default=0.0), near)

    def _only_absent(self, current: Rule, right: bool) -> Learned:
        """Every answer is "not on this page". That says nothing against what the rule reads on other pages."""
        if right:
            silent = tuple(read for read in current.witnesses if not any(lesson.run(read) for lesson in self.lessons))
            return Learned(Rule(current.reads, silent, replace(current.usual, filled=False)), 0.0, [])
        found = ((other, next(filter(None, map(other.run, current.reads)), [])) for other in self.others)
        assumed = [replace(other, expected=other.value(hits), anchor=hits[0].nodes[0]) for other, hits in found if hits]
        wrong = [lesson.value(hits) for lesson in self.lessons for hits in map(lesson.run, current.reads)]
        assumed = [lesson for lesson in assumed if lesson.expected not in wrong][:_SOURCES]
        narrower = replace(self, lessons=[*assumed, *self.lessons]).learn() if assumed else None
        return narrower or Learned(Rule(), 0.0, [])

    def _still_right(self, current: Rule | None) -> tuple[tuple[Read, ...], list[Lesson]]:
        """The current reads if they are nowhere wrong, and the lessons that remain to be learned."""
        reads, missed = current.reads if current else (), []
        for lesson in self.lessons:
            hits = next(filter(None, map(lesson.run, reads)), [])
            if hits and not lesson.accepts(hits):
                return (), self.lessons
            missed += [] if hits else [lesson]
        return reads, missed if any(lesson.expected for lesson in missed) else []

    def _cover(self, lessons: list[Lesson]) -> list[list[Trial]] | None:
        """An ordered list of reads, each with its rivals. Each is right or empty on what the earlier ones leave."""
        chain: list[list[Trial]] = []
        while wanted := [lesson for lesson in lessons if lesson.expected]:
            trials = self._trials(wanted, lessons)
            usable = [trial for trial in trials if trial.on_anchor]
            if not usable or len(chain) == _FALLBACKS:
                return None
            widest = max(usable, key=lambda trial: len(trial.right) - trial.cost / 100)
            most = widest.right.keys()
            order = ranked([t for t in trials if t.right.keys() == most], lessons, self.others, self.search.check)
            best = next((trial for trial in order if trial.on_anchor), widest)
            chain.append([best, *(trial for trial in order if trial is not best)])
            lessons = [lesson for lesson in lessons if lesson not in most]
        return chain

    def _trials(self, wanted: list[Lesson], lessons: list[Lesson]) -> list[Trial]:
        trials: dict[Read, Trial] = {}
        sources = sorted(wanted, key=lambda lesson: (lesson.anchor is None, -min(len(lesson.expected), 3)))
        for number, source in enumerate(sources[:_MOST_SOURCES]):
            if (number >= _SOURCES and trials) or _settled(trials, wanted):
                break
            order = [source, *(lesson for lesson in lessons if lesson is not source)]
            fresh = [candidate for candidate in self._candidates(source, wanted) if candidate.read not in trials]
            found = survivors(fresh, order, self.search.check)
            trials |= {trial.read: _in_order(trial, lessons) for trial in found if self.search.allowed(trial)}
        return list(trials.values())

    def _candidates(self, source: Lesson, wanted: list[Lesson]) -> list[Candidate]:
        """Joins are searched only for a value that stands nowhere whole."""
        offered = [Candidate(read, weights.PLAIN_CLASS, read) for read in self.search.offered.get(source.field.id, ())]
        if source.field.many:
            return offered + for_list(source)
        plain = for_value(source, source.expected[0])
        if source.field.is_link:
            return offered + plain
        whole = plain if source.anchor is None else [c for c in plain[:50] if source.accepts(source.run(c.read))]
        return [
            *offered,
            *plain,
            *paragraphs(source, source.expected[0]),
            *(() if whole else self._joins(source, wanted)),
        ]

    def _joins(self, source: Lesson, wanted: list[Lesson]) -> Iterator[Candidate]:
        value = source.expected[0]
        ways = [*splittings(value), (" ", longest_parts(source, value))]
        for number, (joiner, parts) in enumerate(ways):
            split = {source: parts} | {
                lesson: twin
                for lesson in wanted[:4]
                if lesson is not source and (twin := _same_split(lesson, joiner, len(parts)))
            }
            learned = []
            for place in range(len(parts) if len(parts) > 1 else 0):
                text = source.field.model_copy(update={"type": "text"})
                pieces = [replace(lesson, field=text, expected=[p[place]], anchor=None) for lesson, p in split.items()]
                trials = survivors(for_value(pieces[0], parts[place]), pieces, self.search.check)
                others = [replace(other, field=text) for other in self.others]
                whole = [t for t in trials if len(t.right) == len(pieces)] or trials
                if not whole:
                    break
                learned.append(ranked(whole, pieces, others, self.search.check)[0])
            if len(learned) == len(parts) > 1:
                read = Read(parts=tuple(trial.read for trial in learned), join=joiner.replace("\n", " "))
                yield Candidate(read, max(trial.cost for trial in learned) + weights.JOINED, ("join", number))


def _settled(trials: dict[Read, Trial], wanted: list[Lesson]) -> bool:
    return any(len(t.right) == len(wanted) and t.cost < weights.BARE_TAG and t.on_anchor for t in trials.values())


def _in_order(trial: Trial, lessons: list[Lesson]) -> Trial:
    trial.right = {lesson: trial.right[lesson] for lesson in lessons if lesson in trial.right}
    return trial


def _same_split(lesson: Lesson, joiner: str, count: int) -> list[str] | None:
    value = lesson.expected[0]
    ways = [longest_parts(lesson, value)] if joiner == " " else [p for j, p in splittings(value) if j == joiner]
    return next((parts for parts in ways if len(parts) == count), None)
