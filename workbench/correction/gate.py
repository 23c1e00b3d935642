"""The test that a correction passes before it is committed, whoever proposed it: the answer key."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.correction.diagnosis import Mismatch, diagnose
from workbench.learning.examples import Example, Study
from workbench.learning.marking import mark
from workbench.runtime.checks.problems import Basis, Problem
from workbench.runtime.rules.ruleset import Ruleset


def mismatches_in(rules: Ruleset, studies: Sequence[Study]) -> list[Mismatch]:
    return [mismatch for study in studies for mismatch in diagnose(rules, mark(rules, study))]


def broken_answers(rules: Ruleset, examples: Sequence[Example]) -> list[Mismatch]:
    """The answers that a ruleset does not reproduce. It passes when there are none."""
    return [mismatch for example in examples for mismatch in mismatches_in(rules, [Study.of(example)])]


def conflicts_in(rules: Ruleset, studies: Sequence[Study]) -> list[Problem]:
    """The schema's constraints that a confirmed value breaks, one problem for each."""
    problems = [problem for study in studies for problem in mark(rules, study).confirmed_problems()]
    broken = {(problem.field, problem.kind): problem for problem in problems if problem.kind.basis is Basis.SCHEMA}
    return list(broken.values())
