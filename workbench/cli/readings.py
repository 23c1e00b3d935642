"""What rules read on a page, as `show` prints it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

from workbench.app.review.cells import typed_texts
from workbench.cli.terminal import out, quoted
from workbench.runtime.checks.problems import Problem
from workbench.runtime.checks.rows import LeftOut
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.showings import without_shares
from workbench.runtime.rules.texts import Text
from workbench.runtime.shipping.gathering import sentences
from workbench.runtime.shipping.readings import reading_of


class _Read(Protocol):
    """A stored reading, or a proposal's result."""

    @property
    def texts(self) -> Sequence[dict[str, Text]]: ...

    @property
    def left_out(self) -> Sequence[LeftOut]: ...

    @property
    def problems(self) -> Sequence[Problem]: ...


def show_reading(rules: Ruleset, page: Page, reading: _Read, hidden: Callable[[str], str]) -> None:
    """Print the reading. `hidden` takes the keys out of a text."""
    meanings = typed_texts(rules, page)
    rows = list(map(without_shares, reading.texts))
    if rules.linked_fields:  # what the row's own text means is not said of a linked page's
        for own, texts, typed in zip(reading_of(rules, page).texts, rows, meanings, strict=True):
            typed.update({name: "" for name in texts if texts[name] != own[name]})
    if rules.schema.is_listing:
        _show_rows(rows, meanings, hidden)
    else:
        for texts, typed in zip(rows, meanings, strict=True):
            for name, text in texts.items():
                out(f"  {_value(name, text, typed[name], hidden)}")
    for row in reading.left_out:
        out(hidden(f"  Left out: {row}."))
    for sentence in sentences(reading.problems, rules.schema.is_listing):
        out(f"  ! {hidden(sentence)}")


def _show_rows(rows: list[dict[str, Text]], meanings: list[dict[str, str]], hidden: Callable[[str], str]) -> None:
    """Under the numbers that problems call them by. A column with nothing in it is named once."""
    if not rows:
        return
    filled = [name for name in rows[0] if any(texts[name] for texts in rows)]
    for number, (texts, typed) in enumerate(zip(rows, meanings, strict=True), 1):
        out(f"  {number}. " + ", ".join(_value(name, texts[name], typed[name], hidden) for name in filled))
    if empty := [name for name in rows[0] if name not in filled]:
        out(f"  Nothing in any row: {', '.join(empty)}.")


def _value(name: str, text: Text, typed: str, hidden: Callable[[str], str]) -> str:
    if text:  # before it is cut short, which would leave a part of a key
        text = hidden(text if isinstance(text, str) else ", ".join(text))
    if typed:
        return f"{name}: {quoted(text)} = {hidden(typed)}"
    return f"{name}: {quoted(text)}"
