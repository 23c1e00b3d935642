"""What the gate makes of one proposal."""

from __future__ import annotations

from dataclasses import dataclass, field

from workbench.runtime.rules.ruleset import Ruleset

UNCONFIRMED = "it reads as before, but has no confirmed value"


@dataclass(frozen=True)
class Proof:
    rules: Ruleset
    proved: list[str]  # the names of the fields
    unproved: dict[str, str] = field(default_factory=dict)  # by field name, why
    faults: list[str] = field(default_factory=list)  # of the rows or the snapshot
    read: int = 0  # how many fields it reads at all

    @property
    def passes(self) -> bool:
        return not self.unproved and not self.faults

    @property
    def merit(self) -> tuple[int, int, int]:
        """A proposal that reads every field is worth more to a person than one that proves a single field."""
        return len(self.proved) + self.read, len(self.proved), -len(self.faults)

    @property
    def sentences(self) -> list[str]:
        unproved = [f"{name} is unproved: {why.rstrip('.')}." for name, why in self.unproved.items()]
        return [*unproved, *(f"The repair is unproved: {fault.rstrip('.')}." for fault in self.faults)]
