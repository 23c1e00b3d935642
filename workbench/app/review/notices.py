"""How a review stands, in a sentence, with the ways on."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from workbench.app.review.approval import has_reads
from workbench.app.review.editing import Editing
from workbench.app.review.edits import Preview
from workbench.app.review.value_changes import ValueChange
from workbench.app.review.versions import ANALYST
from workbench.app.runs.status import is_stopped
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import Cancelled
from workbench.runtime.rules.texts import as_list

_LOST_SHOWN = 3


class Choice(StrEnum):
    CANCEL = "Cancel"
    AGAIN = "Try again"
    DISCARD = "Discard"
    SAVE = "Save"
    EXPORT = "Export records…"
    RELAX = "Relax the schema"
    ADD_PAGES = "Add other pages…"
    TAKE_BACK = "Take back the edit"
    DROP_RULE = "Drop the rule"
    ACCEPT_TEXT = "Accept the page's text"
    RENDER = "Run the page's scripts"
    KEEP_BOTH = "Keep both answers"


@dataclass(frozen=True)
class Notice:
    tone: str  # plain, running, good, doubt or bad
    text: str
    choices: list[Choice] = field(default_factory=list)  # the last is the usual one


def notice_of(editing: Editing) -> Notice:
    if error := editing.error:
        return Notice("plain" if isinstance(error, Cancelled) else "bad", str(error), [Choice.DISCARD, Choice.AGAIN])
    if editing.edit.is_empty:
        return _at_rest(editing)
    if editing.result is None:
        return Notice("running", "Learning from your edits…", [Choice.CANCEL, Choice.SAVE])
    if editing.passed:
        return _passed(editing.passed, None if editing.latest is None else len(editing.latest))
    return _failed(editing.result)


def _at_rest(editing: Editing) -> Notice:
    source = editing.source
    if editing.shows_a_repair:
        return Notice("plain", "This is the proposed repair. If a value is wrong, click the right one on the page.")
    if not has_reads(editing.stored_rules):
        if not editing.pages:
            return Notice("plain", "Add a page to begin.")
        return Notice("plain", "Click a value on the page, and say which field it is.")
    if source.quarantine and source.quarantine.version == source.version and is_stopped(editing.store.whole, source):
        return Notice("plain", "The last run shipped nothing. If a value is wrong, click the right one on the page.")
    if source.approved == source.version:
        return Notice("plain", "Saved. Runs and exports use these rules.", [Choice.EXPORT])
    if source.approved is None:
        return Notice("plain", "If a value is wrong, click the right one on the page. Then save.", [Choice.SAVE])
    return Notice("plain", f"Version {source.version} is a draft. Version {source.approved} still runs.", [Choice.SAVE])


def _passed(preview: Preview, latest: int | None) -> Notice:
    """Say what a save would change. `latest` is how many other values differ from the preview before, if any."""
    text = "The rules fit your answers. Nothing else changes."
    if others := preview.other_changes:
        verb = "changes" if len(others) == 1 else "change"
        text = f"The rules fit your answers. {counted(len(others), 'other value')} {verb}."
    if latest is not None and latest != len(others):
        last = counted(latest, "other value") if latest else "no other value"
        text = f"The rules fit your answers. Your last edit changes {last} ({len(others):,} in all)."
    choices = [Choice.DISCARD, Choice.SAVE]
    warnings = []
    if preview.yielded:
        warnings.append(f"{counted(len(preview.yielded), 'confirmed value')} would yield to your answers.")
    if preview.unruled:
        warnings.append(f"No rule would be left for {', '.join(preview.unruled)}.")
    if preview.lost:
        warnings.append(_about_lost(preview.lost))
    if preview.missing:
        warnings.append(f"Required, and still missing: {', '.join(preview.missing)}.")
    if preview.outcome.conflicts:
        warnings.append(f"A confirmed value breaks the schema. {preview.outcome.conflicts[0]}")
        choices.append(Choice.RELAX)
    if warnings:
        return Notice("doubt", " ".join([text, *warnings]), choices)
    return Notice("good", text, choices)


def _about_lost(lost: list[ValueChange]) -> str:
    """Return a sentence that shows the first values that would be lost. A row that goes whole is named once."""
    by_row: dict[tuple[int, int, str], ValueChange] = {}
    for change in lost:
        by_row.setdefault((change.page, change.row, change.record), change)
    shown = []
    for change in list(by_row.values())[:_LOST_SHOWN]:
        value = shortened(" · ".join(as_list(change.before)), 30)
        shown.append(f"{change.field} “{value}” of {change.record}")
    lead = ", such as" if len(lost) > len(shown) else ":"
    return f"{counted(len(lost), 'value')} would be lost{lead} {'; '.join(shown)}."


def _failed(preview: Preview) -> Notice:
    if preview.proposer == ANALYST:
        return _contradicted(preview)
    first, *others = preview.outcome.mismatches
    text = f"No rule gives your {first.field}. {shortened(first.advice, 240)}"
    if first.conflict or any(mismatch.other_layout for mismatch in (first, *others)):
        text = preview.failure
    if preview.can_keep_both:
        return Notice("bad", text, [Choice.KEEP_BOTH, Choice.TAKE_BACK])
    if equivalents := preview.outcome.equivalents:
        told = "; ".join(f"“{shortened(e.text, 80)}” for {e.mismatch.field}" for e in equivalents[:3])
        text += f" Going by {equivalents[0].by}, the page says the same with {told}."
        return Notice("bad", text, [Choice.TAKE_BACK, Choice.ACCEPT_TEXT])
    if preview.render_offer:
        text = f"That {first.field} is not on the page. {preview.render_offer}"
        return Notice("bad", text, [Choice.TAKE_BACK, Choice.RENDER])
    return Notice("bad", text, [Choice.ADD_PAGES, Choice.TAKE_BACK])


def _contradicted(preview: Preview) -> Notice:
    first = preview.outcome.mismatches[0]
    text = f"This rule does not give your answer for {first.field} on {first.page.title}. Nothing was changed."
    if preview.edit.drafts:
        return Notice("bad", text, [Choice.TAKE_BACK, Choice.DROP_RULE])
    return Notice("bad", text, [Choice.DROP_RULE])
