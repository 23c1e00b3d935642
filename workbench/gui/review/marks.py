"""How a value's state is shown: an icon and words for each, since colour alone is not enough."""

from __future__ import annotations

from typing import NamedTuple

from workbench.app.review.cells import State


class Look(NamedTuple):
    icon: str
    token: str
    words: str


LOOKS: dict[State, Look] = {
    "edited": Look("pencil", "accent", "Your edit, not saved yet"),
    "confirmed": Look("account-check", "good", "Confirmed by a person"),
    "checked": Look("check", "faint", "Checked by the rules"),
    "doubtful": Look("help-circle", "doubt", "In doubt"),
    "empty": Look("minus", "faint", "Nothing found"),
    "fixed": Look("pin-outline", "faint", "Fixed to one value"),
}
CHANGED = Look("swap-horizontal", "good", "Would change")
