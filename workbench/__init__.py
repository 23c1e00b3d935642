"""Correction Workbench: learn scraping rules from corrected values, check them, and heal them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.app.api import Workbench
    from workbench.correction.loop import Outcome, correct
    from workbench.healing.repairs import Verdict, heal
    from workbench.learning.examples import Anchor, Example
    from workbench.learning.guesses.schemas import propose_schema
    from workbench.learning.guesses.suggestions import suggest
    from workbench.runtime.documents.loading import load
    from workbench.runtime.documents.page import Page
    from workbench.runtime.errors import Cancelled, WorkbenchError
    from workbench.runtime.rules.extraction import Result, extract
    from workbench.runtime.rules.ruleset import Ruleset
    from workbench.runtime.rules.schema import Schema
    from workbench.runtime.values.money import Money

__all__ = [
    "Anchor",
    "Cancelled",
    "Example",
    "Money",
    "Outcome",
    "Page",
    "Result",
    "Ruleset",
    "Schema",
    "Verdict",
    "Workbench",
    "WorkbenchError",
    "correct",
    "extract",
    "heal",
    "load",
    "propose_schema",
    "suggest",
]

# A name is imported when it is first used, since every command passes through this file.
_MODULES = {
    "Anchor": "workbench.learning.examples",
    "Cancelled": "workbench.runtime.errors",
    "Example": "workbench.learning.examples",
    "Money": "workbench.runtime.values.money",
    "Outcome": "workbench.correction.loop",
    "Page": "workbench.runtime.documents.page",
    "Result": "workbench.runtime.rules.extraction",
    "Ruleset": "workbench.runtime.rules.ruleset",
    "Schema": "workbench.runtime.rules.schema",
    "Verdict": "workbench.healing.repairs",
    "Workbench": "workbench.app.api",
    "WorkbenchError": "workbench.runtime.errors",
    "correct": "workbench.correction.loop",
    "extract": "workbench.runtime.rules.extraction",
    "heal": "workbench.healing.repairs",
    "load": "workbench.runtime.documents.loading",
    "propose_schema": "workbench.learning.guesses.schemas",
    "suggest": "workbench.learning.guesses.suggestions",
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_MODULES[name]), name)
        return globals()[name]
