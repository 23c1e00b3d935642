"""Learn one field's rule from its lessons."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.reads.candidates import Candidate, for_value
from workbench.learning.reads.items import paragraphs
from workbench.learning.reads.joins import Splitting, ways_to_split
from workbench.learning.reads.lists import for_list
from workbench.learning.reads.ranking import ranked
from workbench.learning.reads.restyled import restyled_read
from workbench.learning.reads.trials import Trial, fitting_reads, is_its_header, try_read
from workbench.learning.reads.usual import with_usual
from workbench.learning.reads.witnesses import Checkers, checkers_for
from workbench.learning.search.options import Search
from workbench.runtime.checks.meanings import Scale
from workbench.runtime.documents.text import label_key
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Parts, Read
from workbench.runtime.rules.ruleset import NO_RULE, Rule
from workbench.runtime.rules.steps import Between

_SOURCES = 2  # lessons whose spots are searched, when those give reads
_MOST_SOURCES = 6
_FALLBACKS = 12
_HEADER_ROWS = 3  # given records that may have been taken for headers
_SPLIT_LESSONS = 4
_TRIED_WHOLE = 50
_SCALES = (3, 6, 9, 2, -2)  # thousands and up, a fraction for a percentage, and pence for pounds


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

    def learn(self, current: Rule = NO_RULE) -> Learned | None:
        """A rule that reproduces every lesson. Current reads that only found nothing are kept, and gain fallbacks."""
        learned = self._at_scale(current.scale)._learn(current)
        if learned or not self.lessons[0].field.value_type.is_numeric:
            return learned
        for power in (0, *_SCALES):
            learned = self._at_scale(power)._learn(NO_RULE) if power != current.scale else None
            if learned and self._proves_scale(learned.rule):
                return learned
        return None

    def _at_scale(self, power: int) -> FieldLearner:
        lessons = [lesson.scaled(power) for lesson in self.lessons]
        return FieldLearner(lessons, [other.scaled(power) for other in self.others], self.search)

    def _proves_scale(self, rule: Rule) -> bool:
        """One amount with too many zeros is likelier to be a slip, unless the table's note says the same."""
        amounts = {tuple(lesson.expected) for lesson in self.lessons if lesson.expected}
        return not rule.scale or len(amounts) > 1 or Scale(rule.scale) in rule.usual

    def _learn(self, current: Rule) -> Learned | None:
        kept, missed = self._still_right(current)
        if not any(lesson.expected for lesson in self.lessons):
            return self._only_absent(current, bool(kept))
        gaps = {lesson for lesson in missed if not lesson.first(current.reads).hits}
        chain = self._cover(missed, gaps, _markers(kept))
        if chain is None:
            return self._learn(NO_RULE) if kept else None
        checkers = self._checkers(current, kept, chain)
        reads = (*kept, *(trials[0].read for trials in chain))
        undecided = [rival for rival in checkers.rivals if not any(_parts(one, rival, reads) for one in self.lessons)]
        rule = Rule(
            reads=reads,
            witnesses=self._still_fitting(checkers.witnesses),
            rivals=self._still_fitting(undecided),
            backups=self._still_fitting(checkers.backups),
            scale=self.lessons[0].setting.scale,
        )
        rivals = []
        for best, *others in chain:
            rivals += [trial.read for trial in others if trial.cost <= best.cost + weights.WITNESS_MARGIN]
        cost = max((trials[0].cost for trials in chain), default=0.0)
        return Learned(with_usual(rule, self.lessons, self.others), cost, rivals)

    def _still_fitting(self, reads: Iterable[Read]) -> tuple[Read, ...]:
        """Those that are wrong on no lesson."""
        return tuple(read for read in reads if all(_is_right_or_empty(lesson, read) for lesson in self.lessons))

    def _checkers(self, current: Rule, kept: tuple[Read, ...], chain: list[list[Trial]]) -> Checkers:
        known = Checkers(current.rivals, current.witnesses, current.backups) if kept else Checkers()
        if (kept and not current.guessed) or not self.search.breadth.witnesses:
            return known
        ranking = self._behind(kept[0]) if kept else chain[0]
        if not ranking:
            return known
        checkers, best = checkers_for(ranking), ranking[0]
        checkers = checkers._replace(rivals=tuple(dict.fromkeys([*known.rivals, *checkers.rivals])))
        if not best.first.scope.is_page:  # a restyled listing has no rows to read in, and is healed instead
            return checkers
        last_resort = restyled_read([*best.right.values(), *(cell for cell in best.elsewhere if cell.hits)])
        return checkers._replace(backups=(*checkers.backups, last_resort)) if last_resort else checkers

    def _behind(self, read: Read) -> list[Trial]:
        """A guess that the answers bear out, and then the other reads that fit them."""
        chain = self._cover(self.lessons)
        guess = chain and try_read(read, 0.0, self.lessons)
        if not chain or not guess:
            return []
        guess.cost = chain[0][0].cost
        guess.observe(self.others)
        return [guess, *(trial for trial in chain[0] if trial.read != read)]

    def _only_absent(self, current: Rule, right: bool) -> Learned:
        """Every answer is "not on this page". That says nothing against what the rule reads on other pages."""
        if right:
            rule = replace(
                current,
                witnesses=self._still_fitting(current.witnesses),
                rivals=self._still_fitting(current.rivals),
                backups=self._still_fitting(current.backups),
                filled=False,
                expected=False,
            )
            return Learned(rule, 0.0, [])
        wrong = [lesson.value(lesson.run(read)) for lesson in self.lessons for read in current.reads]
        assumed = []
        for other in self.others:
            cell = other.first(current.reads)
            if cell.hits and cell.texts not in wrong:
                assumed.append(replace(other, expected=cell.texts, anchor=cell.node))
        narrower = replace(self, lessons=[*assumed[:_SOURCES], *self.lessons])._learn(NO_RULE) if assumed else None
        return narrower or Learned(NO_RULE, 0.0, [])

    def _still_right(self, current: Rule) -> tuple[tuple[Read, ...], list[Lesson]]:
        """The current reads if they are nowhere wrong, and the lessons that remain to be learned."""
        missed = []
        for lesson in self.lessons:
            cell = lesson.first(current.reads)
            if not cell.hits:
                missed.append(lesson)
            elif not lesson.accepts(cell):
                return (), self.lessons
        return current.reads, missed

    def _cover(
        self, lessons: list[Lesson], gaps: Collection[Lesson] = (), markers: frozenset[str] = frozenset()
    ) -> list[list[Trial]] | None:
        """An ordered list of reads, each with its rivals. Each is right or empty on what the earlier ones leave.

        `gaps` are where the rule so far found nothing. A read for those alone comes last, and so changes no other row.
        One that goes by the same `markers` as that rule is preferred, since it fills no gap with another kind of value.
        """
        chain: list[list[Trial]] = []
        while wanted := [lesson for lesson in lessons if lesson.expected]:
            trials = self._trials(wanted, lessons)
            usable = [trial for trial in trials if trial.on_anchor]
            if not usable or len(chain) == _FALLBACKS:
                return None
            widest = max(usable, key=lambda trial: (len(trial.right.keys() - gaps), len(trial.right), -trial.cost))
            if reworded := _reworded(usable, widest):
                widest = reworded[0]
            covered = widest.right.keys()
            order = ranked(
                [trial for trial in trials if trial.right.keys() == covered], lessons, self.others, self.search
            )
            order.sort(key=lambda trial: (self._is_fixture(trial), markers.isdisjoint(_markers([trial.read]))))
            best = next((trial for trial in order if trial in (reworded or usable)), widest)
            chain.append([best, *(trial for trial in order if trial is not best)])
            lessons = [lesson for lesson in lessons if lesson not in covered]
        return chain

    def _is_fixture(self, trial: Trial) -> bool:
        """Whether a read gives one answer on every saved page, as a menu would, though the answers differ."""
        given = {*trial.keys, *(lesson.identities for lesson in trial.right)}
        return self._answers_differ and len(trial.keys) > 2 and len(given) == 1

    @cached_property
    def _answers_differ(self) -> bool:
        return len({lesson.identities for lesson in self.lessons if lesson.expected}) > 1

    def _trials(self, wanted: list[Lesson], lessons: list[Lesson]) -> list[Trial]:
        """Clicked lessons are searched first, and then those with longer lists."""
        trials: dict[Read, Trial] = {}
        sources = sorted(wanted, key=lambda lesson: (lesson.anchor is None, -min(len(lesson.expected), 3)))
        for number, source in enumerate(sources[:_MOST_SOURCES]):
            if (number >= _SOURCES and trials) or any(_settles(trial, wanted) for trial in trials.values()):
                break
            order = [source, *(lesson for lesson in lessons if lesson is not source)]
            fresh = self._candidates(source, wanted)
            if trials:
                fresh = [candidate for candidate in fresh if candidate.read not in trials]
            for trial in fitting_reads(fresh, order, self.search):
                trial.right = {lesson: trial.right[lesson] for lesson in lessons if lesson in trial.right}
                is_bogus = any(is_its_header(lesson, trial.read) for lesson in self.lessons[:_HEADER_ROWS])
                if self.search.allowed(source.field, trial.read) and not is_bogus:
                    trials[trial.read] = trial
        return list(trials.values())

    def _candidates(self, source: Lesson, wanted: list[Lesson]) -> list[Candidate]:
        """Joins are searched only for a value that stands nowhere whole."""
        found = [Candidate(read, weights.PLAIN_CLASS, read) for read in self.search.offered.get(source.field.id, ())]
        if source.field.many:
            return found + for_list(source)
        plain = for_value(source, source.expected[0], self.search.breadth)
        found += plain
        if source.field.is_link:
            return found
        if source.field.value_type.is_text:
            found += paragraphs(source, source.expected[0])
        whole = (candidate.read for candidate in plain if not candidate.partial)
        if not any(source.anchor is None or source.accepts(source.run(read)) for read in islice(whole, _TRIED_WHOLE)):
            found += self._joins(source, wanted)
        return found

    def _joins(self, source: Lesson, wanted: list[Lesson]) -> Iterator[Candidate]:
        for number, splitting in enumerate(ways_to_split(source)):
            splittings = {source: splitting}
            for lesson in wanted[:_SPLIT_LESSONS]:
                if twin := next((way for way in ways_to_split(lesson) if way.shape == splitting.shape), None):
                    splittings.setdefault(lesson, twin)
            parts: list[Trial] = []
            while len(parts) < len(splitting.parts) and (trial := self._part(splittings, len(parts))):
                parts.append(trial)
            if len(parts) == len(splitting.parts):
                read = Read(Parts(tuple(trial.read for trial in parts), splitting.joiner))
                yield Candidate(read, max(trial.cost for trial in parts) + weights.JOINED, ("join", number))

    def _part(self, splittings: dict[Lesson, Splitting], place: int) -> Trial | None:
        """The best read for one part of a joined value."""
        source, splitting = next(iter(splittings.items()))
        field = source.field.model_copy(update={"type": splitting.types[place]})
        pieces = [
            replace(lesson, field=field, expected=[way.parts[place]], anchor=None) for lesson, way in splittings.items()
        ]
        trials = fitting_reads(for_value(pieces[0], splitting.parts[place], self.search.breadth), pieces, self.search)
        widest = [trial for trial in trials if len(trial.right) == len(pieces)] or trials
        others = [replace(other, field=field) for other in self.others]
        return ranked(widest, pieces, others, self.search)[0] if widest else None


def _markers(reads: Iterable[Read]) -> frozenset[str]:
    """The words that they read after."""
    texts = (step.after for read in reads for step in read.steps if isinstance(step, Between) and step.after)
    return frozenset(label_key(text) for text in texts if any(map(str.isalpha, text)))


def _is_right_or_empty(lesson: Lesson, read: Read) -> bool:
    cell = lesson.run(read)
    return not cell.hits or lesson.matches(cell)


def _parts(lesson: Lesson, rival: Read, reads: tuple[Read, ...]) -> bool:
    """A bare "21." could be the answer too. As a rival to the whole date it would be a question that nothing ends."""
    theirs, ours = lesson.run(rival), lesson.first(reads)
    if not (lesson.field.is_typed and ours.hits and theirs.hits) or lesson.field.many:
        return False
    return not lesson.field.value_type.agree(theirs.texts[0], ours.texts[0], lesson.setting)


def _reworded(usable: list[Trial], widest: Trial) -> list[Trial]:
    """One element may say "By X" here and "More from X" there. A read for each beats a weak one that fits both."""
    by_element: dict[Elements, list[Trial]] = {}
    for trial in sorted(usable, key=lambda trial: trial.cost):
        place = trial.read.place
        if isinstance(place, Elements) and trial.read.cuts and trial.cost + weights.OTHER_WORDING < widest.cost:
            by_element.setdefault(replace(place, with_text=None), []).append(trial)
    for trials in by_element.values():
        if {lesson for trial in trials for lesson in trial.right} >= widest.right.keys():
            return trials
    return []


def _settles(trial: Trial, wanted: list[Lesson]) -> bool:
    return len(trial.right) == len(wanted) and trial.cost < weights.BARE_TAG and trial.on_anchor
