"""Decide one cell: run a field's reads, hear its witnesses, and say what is doubtful."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from workbench.runtime.checks.shapes import oddity
from workbench.runtime.checks.surroundings import moved, next_like, path_of, set_aside
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import shortened, text_key
from workbench.runtime.rules.reading import Hit, run_read
from workbench.runtime.rules.reads import Read, Rule
from workbench.runtime.rules.scopes import Scope

Agree = Callable[[list[str], list[str]], bool]
_HITS = 8


@dataclass(frozen=True)
class Finding:
    """A cell's value, the read that gave it, and a doubt as its kind and its reason."""

    hits: list[Hit]
    read: Read | None = None
    doubt: tuple[str, str] | None = None

    @property
    def texts(self) -> list[str]:
        return [hit.text for hit in self.hits]

    @property
    def node(self) -> Node:
        return self.hits[0].nodes[0]

    def doubted(self, kind: str, reason: str) -> Finding:
        return Finding(self.hits, self.read, (kind, reason))


def same_texts(ours: list[str], theirs: list[str]) -> bool:
    return ours == theirs or set(map(text_key, ours)) == set(map(text_key, theirs))


def quoted(texts: list[str]) -> str:
    return f"“{shortened(', '.join(texts))}”"


@dataclass(frozen=True)
class Weigher:
    """One field's rule, ready to be applied to many records."""

    rule: Rule
    many: bool = False
    link: bool = False
    agree: Agree = same_texts
    readable: Callable[[str], bool] = bool  # whether a text is of the field's type

    def first_read(self, scope: Scope) -> Finding:
        """What the reads alone find."""
        for read in self.rule.reads:
            if hits := run_read(read, scope, self.link, None if self.many else _HITS):
                return Finding(hits, read)
        return Finding([])

    def weigh(self, scope: Scope) -> Finding:
        found = self.first_read(scope)
        if not found.hits:
            return self._stand_in(scope)
        options = self._options(found, first_only=self.rule.usual.repeats)
        if len(options) > 1:
            return self._choose(scope, options)
        return self._checked(scope, options[0])

    def _options(self, found: Finding, first_only: bool = False) -> list[Finding]:
        """The different values that a read offers."""
        if self.many or len(found.hits) == 1:
            return [found]
        options: list[Finding] = []
        for hit in islice(found.hits, 1 if first_only else None):
            if not any(self.agree([hit.text], option.texts) for option in options):
                options.append(Finding([hit], found.read))
        return options

    def _testimony(self, scope: Scope, witness: Read, found: Finding | None = None) -> Finding | None:
        """A witness counts only when it gives one value, which is plausible or is what the reads found."""
        hits = run_read(witness, scope, self.link, None if self.many else _HITS)
        options = self._options(Finding(hits, witness)) if hits else []
        if found and len(options) == 1 and options[0].texts == found.texts:
            return options[0]
        plausible = [option for option in options if not self._odd(option)]
        return plausible[0] if len(plausible) == 1 else None

    def _testimonies(self, scope: Scope) -> list[Finding]:
        return [said for witness in self.rule.witnesses if (said := self._testimony(scope, witness))]

    def _odd(self, finding: Finding) -> str | None:
        reasons = [
            (text, oddity(self.rule.usual, text) if self.readable(text) else "is not of the field's type")
            for text in finding.texts
        ]
        return next((f"{quoted([text])} {reason}" for text, reason in reasons if reason), None)

    def _checked(self, scope: Scope, found: Finding) -> Finding:
        """Witnesses are heard until one agrees. Those from other places come first."""
        dissent: list[Finding] = []
        odd, backed = self._odd(found), False
        for witness in self.rule.witnesses:
            if witness.positional and not odd and not moved(self.rule.usual, scope.tree, found.node):
                continue  # counting is less sure than the read itself
            if (said := self._testimony(scope, witness, found)) is None:
                continue
            if not self.agree(said.texts, found.texts):
                # A witness that cuts at a comma, say, stops short in a title that has one.
                cut_short = witness.cut and not self.many and said.texts[0] in found.texts[0]
                dissent += [] if cut_short and not odd else [said]
                continue
            if witness.positional and found.read and found.read.positional:
                continue
            backed = True
            if not dissent and (not odd or _keys(scope, said).isdisjoint(_keys(scope, found))):
                return self._unless_amiss(scope, found)
        if not odd and not backed and (change := moved(self.rule.usual, scope.tree, found.node)):
            odd = f"{quoted(found.texts)} {change}"
        if dissent:
            other = self._best(dissent)
            outvoted = not backed and (odd or len(self._backers(other, dissent)) > 1)
            reason = f"The rule reads {quoted(found.texts)}, but a witness reads {quoted(other.texts)}"
            return (other if outvoted else found).doubted("witness", reason)
        return found.doubted("unusual", odd) if odd else self._unless_amiss(scope, found)

    def _unless_amiss(self, scope: Scope, found: Finding) -> Finding:
        usual = self.rule.usual
        if set_aside(usual, scope.tree, found.node):
            return found.doubted("unusual", f"{quoted(found.texts)} is struck out, or stands outside the record")
        if usual.whole_list and (unread := next_like(scope.tree, found.hits[-1].nodes[-1])):
            return found.doubted("unusual", f"The list goes on with {quoted([unread])}, which the rule does not read")
        return found

    def _choose(self, scope: Scope, options: list[Finding]) -> Finding:
        """The read matched more than it used to. Only a witness or the value's form can say which is meant."""
        plausible = [option for option in options if not self._odd(option)]
        said = self._testimonies(scope)
        backed = [option for option in plausible if self._backers(option, said)]
        if len(backed) == 1 or len(plausible) == 1:
            return self._checked(scope, (backed or plausible)[0])
        shown = " and ".join(quoted(option.texts) for option in (plausible or options)[:2])
        return (plausible or options)[0].doubted("several", f"The rule finds several values, such as {shown}")

    def _stand_in(self, scope: Scope) -> Finding:
        """The reads found nothing. Witnesses stand in only for a field that no confirmed record lacks."""
        usual = self.rule.usual
        said = [s for s in self._testimonies(scope) if not set_aside(usual, scope.tree, s.node)]
        firm = [s for s in said if s.read and not s.read.positional]
        if not firm:
            return Finding([])
        best = self._best(firm)
        reason = f"The rule finds nothing, but a witness reads {quoted(best.texts)}"
        if not usual.filled:
            return Finding([], None, ("witness", reason))
        backers = self._backers(best, said)
        in_place = path_of(scope.tree, best.node) in usual.paths and not moved(usual, scope.tree, best.node)
        sure = len(self._backers(best, firm)) == len(firm) and (len(backers) > 1 or in_place)
        return best if sure else best.doubted("witness", reason)

    def _backers(self, finding: Finding, said: list[Finding]) -> list[Finding]:
        return [other for other in said if self.agree(other.texts, finding.texts)]

    def _best(self, said: list[Finding]) -> Finding:
        return max(said, key=lambda finding: len(self._backers(finding, said)))


def _keys(scope: Scope, finding: Finding) -> set[int]:
    return {scope.tree.key(node) for hit in finding.hits for node in hit.nodes}
