"""What dates, times and datetimes have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from ..documents.text import text_key
from .completion import Written, order_shown
from .context import NO_CONTEXT, Context
from .formats import Question, Unreadable
from .moments import moments_in
from .placeholders import is_placeholder
from .tokens import LONGEST_VALUE
from .value_type import Parsed, Setting, Value, ValueType


class TemporalType(ValueType):
    is_temporal = True
    wants_day = True

    @abstractmethod
    def _may_match(self, text: str, other: str, setting: Setting, context: Context) -> bool:
        """Whether two texts agree in the parts that both have. It may raise Unreadable."""

    def could_be(self, text: str, given: str, setting: Setting, context: Context = NO_CONTEXT) -> bool:
        if text == given:
            return True
        if len(text) <= LONGEST_VALUE:
            moments = moments_in(text, setting.language, self.wants_day)
            is_bare = not moments.words(*moments.fragments) and not moments.is_labelled
            if is_bare and self._matches(text, given, setting, context):
                return True
        return len(text) < 3 * len(given) and text_key(text) == text_key(given)

    def agree(self, ours: str, theirs: str, setting: Setting) -> bool:
        if text_key(ours) == text_key(theirs):
            return True
        return self._matches(ours, theirs, setting, NO_CONTEXT) or self._matches(theirs, ours, setting, NO_CONTEXT)

    def _matches(self, text: str, other: str, setting: Setting, context: Context) -> bool:
        try:
            return self._may_match(text, other, setting, context)
        except Unreadable:
            return False

    def is_placeholder(self, text: str) -> bool:
        return is_placeholder(text)

    def equal(self, ours: Value, theirs: Value, tolerance: Decimal = Decimal(0)) -> bool:
        """Zones are compared only when both sides state one."""
        if not (isinstance(ours, datetime | time) and isinstance(theirs, datetime | time)):
            return ours == theirs
        if ours.tzinfo is None or theirs.tzinfo is None:
            return ours.replace(tzinfo=None) == theirs.replace(tzinfo=None)
        return ours == theirs

    def formats_shown(
        self, texts: Sequence[str], page_text: Callable[[], str], setting: Setting
    ) -> dict[Question, str]:
        orders = set()
        for text in texts:
            for days in moments_in(text, setting.language, self.wants_day).days:
                orders.add(order_shown(Written(days), setting))
        shown = [order for order in orders if order]
        if len(shown) == 1:
            return {Question.DATE_ORDER: shown[0]}
        return {}

    def _refusal(self, text: str, refusal: Unreadable) -> Parsed | Unreadable:
        if self.is_placeholder(text):
            return Parsed(None)
        return refusal

    def _written(self, value: Any) -> Any:
        return value.isoformat()
