"""The last resort for an answer that no rule reproduces: a text on the page that says the same."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.correction.advisers import Call, Judge
from workbench.correction.diagnosis import Diagnosis, Mismatch
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.formats import Unreadable
from workbench.runtime.values.money import Money
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Setting

_JUDGED = 20  # pairs in one correction


@dataclass(frozen=True)
class Equivalent:
    """It counts only once the analyst accepts it, and then `text` becomes the answer."""

    mismatch: Mismatch
    text: str
    by: str  # "the amounts" or "the judge"


def equivalents(
    rules: Ruleset, mismatches: Sequence[Mismatch], judge: Judge | None
) -> tuple[list[Equivalent], list[Call]]:
    found: list[Equivalent] = []
    calls: list[Call] = []
    for mismatch in mismatches[:_JUDGED]:
        field, expected = rules.schema.field(mismatch.field), mismatch.expected
        if not isinstance(expected, str) or not expected.strip():
            continue
        for text in _texts_to_judge(mismatch):
            if _holds_amounts(field, text, expected, Setting(rules.formats)):
                found.append(Equivalent(mismatch, text, "the amounts"))
                break
            if judge and field.value_type.is_text:
                judgement = judge.judge(field, expected, text)
                calls += judgement.calls
                if judgement.equivalent:
                    found.append(Equivalent(mismatch, text, "the judge"))
                    break
    return found, calls


def _texts_to_judge(mismatch: Mismatch) -> list[str]:
    if mismatch.diagnosis is Diagnosis.OTHER_MEANING:
        return []
    texts = dict.fromkeys(text for text in (mismatch.extracted, mismatch.closest) if isinstance(text, str))
    return [text for text in texts if text != mismatch.expected]


def _holds_amounts(field: Field, text: str, listed: str, setting: Setting) -> bool:
    """Whether a text has each of the listed amounts of money."""
    try:
        ours, theirs = _amounts(field, text, setting), _amounts(field, listed, setting)
    except Unreadable:
        return False
    return bool(theirs) and all(any(amount.matches(other) for other in ours) for amount in theirs)


def _amounts(field: Field, text: str, setting: Setting) -> list[Money]:
    amounts = []
    for found in field.value_type.find(text, setting) or TYPES["number"].find(text, setting):
        money = field.value_type.parse(text[found.start : found.end], setting).value
        if isinstance(money, Money):
            amounts += [Money(end, None, money.currency) for end in (money.amount, money.upper) if end is not None]
    return amounts
