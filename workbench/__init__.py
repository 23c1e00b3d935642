"""Correction Workbench: learn scraping rules from corrected values, check them, and heal them."""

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
    "WorkbenchError",
    "correct",
    "extract",
    "heal",
    "load",
    "propose_schema",
    "suggest",
]
