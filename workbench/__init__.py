"""Correction Workbench: learn scraping rules from corrected values, check them, and heal them."""

from workbench.correction.healing import Verdict, heal
from workbench.correction.loop import Outcome, correct
from workbench.errors import Cancelled, WorkbenchError
from workbench.learning.examples import Anchor, Example
from workbench.learning.suggestions import suggest
from workbench.pages.loading import load
from workbench.pages.page import Page
from workbench.rules.extraction import Result, extract
from workbench.rules.numbers import Money
from workbench.rules.ruleset import Ruleset
from workbench.rules.schema import Schema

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
    "suggest",
]
