"""Ask a model whether two texts say the same. It is tried on known pairs first, and an error counts as no."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass

from workbench.correction.advisers import Call, Judgement
from workbench.llm.client import Answer, Model, Reply
from workbench.runtime.documents.text import normal
from workbench.runtime.rules.schema import Field

LONGEST = 2000
KNOWN_PAIRS = (
    ("venue", "Harbour Hall", "Harbour Theatre", False),
    ("title", "Songs of the Sea", "SONGS OF THE SEA", True),
    ("description", "A choir concert. Children go free.", "A concert by a choir.", False),
    ("description", "The tour starts at the gate.", "The gate is where the tour starts.", True),
)


class Ruling(Reply):
    reason: str
    equivalent: bool


@dataclass
class ModelJudge:
    model: Model
    trusted: bool | None = None  # None until it has been tried

    def judge(self, field: Field, expected: str, found: str) -> Judgement:
        if not set(re.findall(r"\d+", normal(expected))) <= set(re.findall(r"\d+", normal(found))):
            return Judgement(False)  # numbers are settled in code
        calls = self._try_out() if self.trusted is None else []
        if not self.trusted:
            return Judgement(False, calls)
        answer = self._ask(field.name, expected, found)
        return Judgement(bool(answer.value and answer.value.equivalent), [*calls, *answer.calls])

    def _try_out(self) -> list[Call]:
        calls: list[Call] = []
        for name, expected, found, equivalent in KNOWN_PAIRS:
            answer = self._ask(name, expected, found)
            calls += answer.calls
            self.trusted = answer.value is not None and answer.value.equivalent == equivalent
            if not self.trusted:
                calls.append(Call("judge", "", "", 0.0, 0, "The judge failed on a known pair, so it is not used."))
                break
        return calls

    def _ask(self, name: str, expected: str, found: str) -> Answer[Ruling]:
        pair = {"field": name, "analyst": expected[:LONGEST], "page": found[:LONGEST]}
        return self.model.ask("judge", json.dumps(pair, ensure_ascii=False), Ruling)
