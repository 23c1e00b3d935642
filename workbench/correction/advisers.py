"""What the loop may ask of a language model, or of anything else that proposes. None of it is trusted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from workbench.correction.diagnosis import Mismatch
from workbench.learning.examples import Study
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field


@dataclass(frozen=True)
class Call:
    """One request to a model."""

    purpose: str
    prompt: str
    reply: str
    seconds: float
    tokens: int = 0
    error: str | None = None


@dataclass(frozen=True)
class Brief:
    rules: Ruleset
    studies: Sequence[Study]  # the pages to show, with their answers
    mismatches: Sequence[Mismatch]


@dataclass(frozen=True)
class Proposal:
    reads: Mapping[str, Sequence[Read]] = field(default_factory=dict)  # by field id
    rows: Sequence[Rows] = ()
    calls: Sequence[Call] = ()
    error: str | None = None


@dataclass(frozen=True)
class Judgement:
    equivalent: bool
    calls: Sequence[Call] = ()


class Proposer(Protocol):
    def propose(self, brief: Brief) -> Proposal: ...


class Judge(Protocol):
    def judge(self, field: Field, expected: str, found: str) -> Judgement: ...
