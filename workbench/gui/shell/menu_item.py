"""One line of a menu."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from workbench.gui.widgets import Action


@dataclass(frozen=True)
class Item:
    text: str
    action: Action
    keys: str = ""
    enabled: Callable[[], object] = lambda: True


Items = list[Item | None]  # None is a separator
