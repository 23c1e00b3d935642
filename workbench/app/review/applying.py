"""From edits to a commit: apply, look at the result, and commit or discard it.

Each slow step is handed out as work, for the caller to run where it likes and to bring back to `finish`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial

from workbench.app.jobs import Job
from workbench.app.review import approval, corrections, versions
from workbench.app.review.corrections import Correction
from workbench.app.review.review import Review
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers

Work = Callable[[Job], Correction]


class Choice(StrEnum):
    CANCEL = "Cancel"
    CLOSE = "Close"
    APPLY = "Apply edits"
    DISCARD = "Discard"
    COMMIT = "Commit"
    COMMIT_AND_APPROVE = "Commit and approve"
    RELAX = "Relax the schema"
    ADD_PAGES = "Add other pages…"
    BACK = "Back to the edits"
    APPLY_WORKING = "Apply the fields that worked"
    ACCEPT_TEXT = "Accept the page's text"
    KEEP_BOTH = "Keep both answers"


@dataclass(frozen=True)
class Notice:
    """How things stand, and the ways on. The last is the usual one."""

    tone: str  # info, good, doubt or bad
    text: str
    choices: list[Choice] = field(default_factory=list)


class Applying:
    def __init__(self, review: Review) -> None:
        self.review = review
        self.result: Correction | None = None
        self.notice: Notice | None = None
        self._tried: dict[int, Answers] = {}  # the drafts as they were when the result's loop began

    @property
    def pending(self) -> Correction | None:
        """A result that passed, and waits for Commit or Discard."""
        if self.result and self.result.outcome.rules:
            return self.result
        return None

    @property
    def has_edits(self) -> bool:
        return bool(self.review.drafts) or self.review.proposal_open

    @property
    def can_apply(self) -> bool:
        return self.review.page_id is not None and self.has_edits and not self.pending

    @property
    def can_approve(self) -> bool:
        return not self.has_edits and not self.pending

    def apply(self) -> Work:
        return self._apply(dict(self.review.drafts))

    def apply_working(self) -> Work:
        assert self.result is not None
        return self._apply(corrections.working_edits(self.review.store, self.result))

    def accept_page_text(self) -> Work:
        assert self.result is not None
        self.review.replace_drafts(dict(corrections.with_equivalents(self.review.store, self.result)))
        return self.apply()

    def keep_both(self) -> Work:
        assert self.result is not None
        store, source = self.review.store, self.review.source
        return self._begin(partial(corrections.try_correction, store, source, self.result.edits, keep_both=True))

    def relax(self) -> Work:
        assert self.pending is not None
        return self._begin(partial(versions.with_relaxed, self.review.store, self.pending))

    def try_rules(self, rules: Ruleset) -> Work:
        return self._begin(partial(versions.try_rules, self.review.store, self.review.source, rules))

    def _apply(self, edits: dict[int, Answers]) -> Work:
        return self._begin(partial(corrections.try_correction, self.review.store, self.review.source, edits))

    def _begin(self, work: Work) -> Work:
        self._tried = dict(self.review.drafts)
        self.result = None
        self.notice = Notice("info", "Correcting…", [Choice.CANCEL])
        return work

    def finish(self, correction: Correction) -> None:
        self.result = correction
        if correction.outcome.rules:
            self.notice = _passed(correction)
        else:
            self.notice = self._failed(correction)
        self.show_proposed()
        self.follow_edits()

    def stop(self, error: WorkbenchError) -> None:
        self.result = None
        tone = "info" if isinstance(error, Cancelled) else "bad"
        self.notice = Notice(tone, str(error), [Choice.CLOSE])

    def show_proposed(self) -> None:
        """A review that is reloaded goes back to the stored rules."""
        if self.result and self.result.outcome.rules:
            self.review.show_rules(self.result.outcome.rules)

    def follow_edits(self) -> bool:
        """After a further edit the proposed rules stay in view, but must be tried again. True if the result went."""
        if self.result is None or self.review.drafts == self._tried:
            return False
        self.notice = None
        if self.pending:
            self.notice = Notice("info", "There are newer edits. Apply them too.", [Choice.DISCARD, Choice.APPLY])
        self.result = None
        return True

    def discard(self) -> None:
        """The proposed rules go, and the edits stay."""
        self.result = None
        self.notice = None
        self.review.show_rules(self.review.stored_rules)

    def commit(self, also_approve: bool = False) -> str | None:
        """Says what was done. If the commit is refused, the notice says why."""
        correction = self.pending
        if correction is None:
            return None
        self.discard()
        try:
            version = corrections.commit(self.review.store, correction, also_approve)
        except WorkbenchError as error:
            self.stop(error)
            return None
        self.review.steps.forget()
        if also_approve:
            return f"Committed and approved version {version}."
        return f"Committed version {version}."

    def approve(self) -> Callable[[Job], approval.Approval]:
        return partial(approval.approve, self.review.store, self.review.source, False)

    def _failed(self, correction: Correction) -> Notice:
        text = f"✕ {correction.failure} Nothing was changed."
        if correction.can_keep_both:
            return Notice("bad", text, [Choice.KEEP_BOTH, Choice.BACK])
        choices = [Choice.ADD_PAGES, Choice.BACK]
        if corrections.working_edits(self.review.store, correction):
            choices.append(Choice.APPLY_WORKING)
        if equivalents := correction.outcome.equivalents:
            told = "; ".join(f"“{shortened(e.text, 80)}” for {e.mismatch.field}" for e in equivalents[:3])
            text += f" Going by {equivalents[0].by}, the page says the same with {told}."
            choices.append(Choice.ACCEPT_TEXT)
        return Notice("bad", text, choices)


def _passed(correction: Correction) -> Notice:
    text = "✓ Every answer is reproduced. Nothing else changes."
    if others := correction.other_changes:
        pages = counted(len({change.page for change in others}), "page")
        text = f"✓ Every answer is reproduced. {counted(len(others), 'other value')} on {pages} would change."
    choices = [Choice.DISCARD, Choice.COMMIT_AND_APPROVE, Choice.COMMIT]
    warnings = []
    if correction.yielded:
        warnings.append(f"{counted(len(correction.yielded), 'approved value')} would yield to your answers.")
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
        return Notice("doubt", " ⚠ ".join([text, *warnings]), choices)
    return Notice("good", text, choices)
