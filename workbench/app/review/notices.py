"""How a review stands, in a sentence, with the ways on."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from workbench.app.review.approval import has_reads
from workbench.app.review.checkpoints import ANALYST
from workbench.app.review.corrections import Correction
from workbench.app.review.review import Review
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import Cancelled, WorkbenchError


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


RUNNING = Notice("running", "Learning from your edits…", [Choice.CANCEL, Choice.SAVE])


def at_rest(review: Review, is_proposal: bool) -> Notice:
    source = review.source
    if is_proposal:
        return Notice("plain", "This is the proposed repair. If a value is wrong, click the right one on the page.")
    if not has_reads(review.stored_rules):
        if not review.entries:
            return Notice("plain", "Add a page to begin.")
        return Notice("plain", "Click a value on the page, and say which field it is.")
    if source.quarantine and source.quarantine.version == source.version:
        return Notice("plain", "The last run shipped nothing. If a value is wrong, click the right one on the page.")
    if source.approved == source.version:
        return Notice("plain", "Saved. Runs and exports use these rules.", [Choice.EXPORT])
    if source.approved is None:
        return Notice("plain", "If a value is wrong, click the right one on the page. Then save.", [Choice.SAVE])
    return Notice("plain", f"Version {source.version} is a draft. Version {source.approved} still runs.", [Choice.SAVE])


def stopped(error: WorkbenchError) -> Notice:
    tone = "plain" if isinstance(error, Cancelled) else "bad"
    return Notice(tone, str(error), [Choice.DISCARD, Choice.AGAIN])


def passed(correction: Correction, latest: int | None) -> Notice:
    """`latest` is how many other values differ from the preview before, if there was one."""
    text = "The rules fit your answers. Nothing else changes."
    if others := correction.other_changes:
        verb = "changes" if len(others) == 1 else "change"
        text = f"The rules fit your answers. {counted(len(others), 'other value')} {verb}."
    if latest is not None and latest != len(others):
        last = counted(latest, "other value") if latest else "no other value"
        text = f"The rules fit your answers. Your last edit changes {last} ({len(others):,} in all)."
    choices = [Choice.DISCARD, Choice.SAVE]
    warnings = []
    if correction.yielded:
        warnings.append(f"{counted(len(correction.yielded), 'confirmed value')} would yield to your answers.")
    if correction.unruled:
        warnings.append(f"No rule would be left for {', '.join(correction.unruled)}.")
    if correction.lost:
        warnings.append(f"{counted(correction.lost, 'value')} would be lost.")
    if correction.missing:
        warnings.append(f"Required, and still missing: {', '.join(correction.missing)}.")
    if correction.outcome.conflicts:
        warnings.append(f"A confirmed value breaks the schema. {correction.outcome.conflicts[0]}")
        choices.append(Choice.RELAX)
    if warnings:
        return Notice("doubt", " ".join([text, *warnings]), choices)
    return Notice("good", text, choices)


def failed(correction: Correction, render_offer: str) -> Notice:
    if correction.proposer == ANALYST:
        return _contradicted(correction)
    first, *others = correction.outcome.mismatches
    text = f"No rule gives your {first.field}. {shortened(first.advice, 240)}"
    if first.conflict or any(mismatch.other_layout for mismatch in (first, *others)):
        text = correction.failure
    if correction.can_keep_both:
        return Notice("bad", text, [Choice.KEEP_BOTH, Choice.TAKE_BACK])
    if equivalents := correction.outcome.equivalents:
        told = "; ".join(f"“{shortened(e.text, 80)}” for {e.mismatch.field}" for e in equivalents[:3])
        text += f" Going by {equivalents[0].by}, the page says the same with {told}."
        return Notice("bad", text, [Choice.TAKE_BACK, Choice.ACCEPT_TEXT])
    if render_offer:
        return Notice(
            "bad", f"That {first.field} is not on the page. {render_offer}", [Choice.TAKE_BACK, Choice.RENDER]
        )
    return Notice("bad", text, [Choice.ADD_PAGES, Choice.TAKE_BACK])


def _contradicted(correction: Correction) -> Notice:
    first = correction.outcome.mismatches[0]
    text = f"This rule does not give your answer for {first.field} on {first.page.title}. Nothing was changed."
    if correction.edits:
        return Notice("bad", text, [Choice.TAKE_BACK, Choice.DROP_RULE])
    return Notice("bad", text, [Choice.DROP_RULE])
