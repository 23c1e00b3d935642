"""The percent type. A percentage keeps its units: 8.4% is 8.4."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Decimal

from .amount_grammar import Amount
from .context import Context
from .figures import scaled
from .formats import Unreadable
from .numeric import NumericType, Written
from .value_type import Parsed, Setting, Value

_TOO_SMALL_TO_SHOW = re.compile(r"<(\s?0[.,]0+)1(\s?%?)")


class PercentType(NumericType):
    name = "percent"
    noun = "a percentage"

    def show(self, value: Value) -> str:
        return f"{super().show(value)}%"

    def _is_found(self, run: tuple[Amount, ...]) -> bool:
        return run[-1].percent is not None or (len(run) == 2 and run[0].percent is not None and not run[1].currency)

    def _unbounded(self, text: str) -> str:
        """One fund writes "<0.01%" where another writes "0.00%"."""
        if text.startswith("<") and (small := _TOO_SMALL_TO_SHOW.fullmatch(text)):
            return f" {small[1]}0{small[2]}"
        return text

    def _has_own_unit(self, amount: Amount) -> bool:
        return amount.percent is not None

    def _with_unit(self, amount: Amount, whole: Amount) -> Amount:
        if amount.percent is None:
            return replace(amount, percent=whole.percent)
        return amount

    def _may_have_arrows(self, sample: list[Context], setting: Setting) -> bool:
        return True

    def _is_change(self, context: Context, setting: Setting) -> bool:
        return True

    def _parsed(self, written: Written, low: Decimal, high: Decimal | None) -> Parsed:
        amount = written.low
        if amount.is_free or amount.has_scale or amount.is_minor:
            raise Unreadable("it is another kind of amount")
        power = amount.percent
        if power is None:
            power = (written.high or written.partner or amount).percent
        return Parsed(scaled(low, power or 0), f"{written.words} {amount.currency or ''}".strip())
