"""The inbox and the item in hand. The window only shows it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from workbench.app.inbox.items import Item
from workbench.runtime.documents.text import counted


class Inbox:
    """An item that was skipped, or that its answer did not shrink, stays in the list and comes up no more by itself."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self.in_hand: Item | None = None
        self._passed: set[Hashable] = set()
        self._answered: Item | None = None

    def take_in(self, items: Sequence[Item]) -> None:
        """Take the items as they now are. The one in hand stays so, if it is still there."""
        self.items = list(items)
        if answered := self._answered:
            self._answered = None
            if any(item.cause == answered.cause and item.count >= answered.count for item in items):
                self._passed.add(answered.cause)
        self._passed &= {item.cause for item in items}
        cause = self.in_hand and self.in_hand.cause
        self.in_hand = next((item for item in items if item.cause == cause), None) or self._first_waiting()

    def choose(self, number: int) -> None:
        self.in_hand = self.items[number]

    def choose_of(self, source: int) -> None:
        """Take up the first item for records that this source holds back, if it has one."""
        own = (item for item in self.items if item.source == source)
        self.in_hand = next(own, self.in_hand)

    def skip(self) -> None:
        if self.in_hand:
            self._passed.add(self.in_hand.cause)
        self.in_hand = self._first_waiting()

    def note_answered(self, item: Item) -> None:
        """Note that an item has had an answer. The next comes up with `take_in`, since it may be settled too."""
        self._answered = item
        self.in_hand = None

    def _first_waiting(self) -> Item | None:
        return next((item for item in self.items if not self.is_passed(item)), None)

    def is_passed(self, item: Item) -> bool:
        return item.cause in self._passed

    @property
    def summary(self) -> str:
        needy = sum(item.condition.needs_a_person for item in self.items)
        if not needy:
            return "Nothing needs you."
        return f"{counted(needy, 'thing')} {'needs' if needy == 1 else 'need'} you."
