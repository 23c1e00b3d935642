"""The last resort for an answer that no rule reproduces: a text on the page that says the same."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.correction.advisers import Call, Judge
from workbench.correction.diagnosis import Mismatch
from workbench.runtime.rules.cuts import KINDS
from workbench.runtime.rules.formats import Unreadable
from workbench.runtime.rules.numbers import Money, read_money
from workbench.runtime.rules.ruleset import Ruleset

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
    found, calls = [], list[Call]()
    for mismatch in mismatches[:_JUDGED]:
        field, expected = rules.schema.field(mismatch.field), mismatch.expected
        texts = [text for text in (mismatch.extracted, mismatch.closest) if isinstance(text, str) and text != expected]
        for text in dict.fromkeys(texts) if isinstance(expected, str) and expected.strip() else ():
            assert isinstance(expected, str)
            if field.type == "money" and _holds_amounts(text, expected, rules.formats.decimal_mark):
                found.append(Equivalent(mismatch, text, "the amounts"))
                break
            if field.type == "text" and judge:
                judgement = judge.judge(field, expected, text)
                calls += judgement.calls
                if judgement.equivalent:
                    found.append(Equivalent(mismatch, text, "the judge"))
                    break
    return found, calls


def _holds_amounts(text: str, listed: str, mark: str | None) -> bool:
    try:
        ours, theirs = _amounts(text, mark), _amounts(listed, mark)
    except Unreadable:
        return False
    return bool(theirs) and all(any(amount.matches(other) for other in ours) for amount in theirs)


def _amounts(text: str, mark: str | None) -> list[Money]:
    found = [read_money(part, mark) for part in KINDS["money"].findall(text) or KINDS["number"].findall(text)]
    return [
        Money(end, None, money.currency) for money in found for end in (money.amount, money.upper) if end is not None
    ]
