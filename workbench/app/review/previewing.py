"""From edits to a save: each edit is tried at once, and what passes can be saved.

Each slow step is handed out as work, for the caller to run where it likes.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.app.jobs import Job
from workbench.app.review import corrections, notices, versions
from workbench.app.review.approval import approve, has_reads
from workbench.app.review.checkpoints import Stored, undoably
from workbench.app.review.corrections import Correction
from workbench.app.review.drafts import reverted
from workbench.app.review.notices import Notice
from workbench.app.review.review import Review
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store

Work = Callable[[Job], Correction | None]


class Previewing:
    def __init__(self, review: Review) -> None:
        self.review = review
        self.result: Correction | None = None  # of the edits as they are now
        self.in_view: Correction | None = None  # the last that passed, which stays while newer edits run or fail
        self.running = False
        self._error: WorkbenchError | None = None
        self._written: Ruleset | None = None  # by hand; later edits start from these
        self._keep_both = False
        self._version = review.source.version
        self._tried: object = None
        self._had_edits = False

    @property
    def pending(self) -> Correction | None:
        """A result that passed, and waits for Save or Discard."""
        if self.result and self.result.outcome.rules:
            return self.result
        return None

    @property
    def has_edits(self) -> bool:
        return bool(self.review.drafts) or self._written is not None

    @property
    def can_save(self) -> bool:
        if self.has_edits:
            return self.pending is not None
        source = self.review.source
        return source.approved != source.version and has_reads(self.review.stored_rules)

    @property
    def notice(self) -> Notice:
        if self._error:
            return notices.stopped(self._error)
        if not self.has_edits:
            return notices.at_rest(self.review)
        if self.result is None:
            return notices.RUNNING
        if self.result.outcome.rules:
            return notices.passed(self.result)
        return notices.failed(self.result)

    def follow(self) -> Work | None:
        """What to run in place of anything that is running, if the edits or the source have changed."""
        review = self.review
        if self._tried == self._state():
            return None
        if review.source.version != self._version:
            self._version = review.source.version
            self._written = self.in_view = None
        if self._written and self.result and not self.pending and self.result.proposer == versions.ANALYST:
            self._written = self.in_view.outcome.rules if self.in_view else None  # not the rule that failed
        return self.again()

    def _state(self) -> object:
        review = self.review
        return review.source.version, review.key, review.drafts, len(review.entries)

    def again(self) -> Work:
        store, source, drafts = self.review.store, self.review.source, self.review.drafts
        if drafts:
            work = partial(corrections.try_correction, keep_both=self._keep_both, start=self._written)
            return self._begin(partial(work, store, source, drafts))
        if self._written:
            return self.try_rules(self._written)
        self._keep_both = False
        self.in_view = None
        self.review.show_rules(None)
        return self._begin(partial(_rest, store, source, self._had_edits))

    def try_rules(self, rules: Ruleset) -> Work:
        self._written = rules
        review = self.review
        return self._begin(partial(versions.try_rules, review.store, review.source, rules, edits=review.drafts))

    def keep_both(self) -> Work:
        self._keep_both = True
        return self.again()

    def relax(self) -> Work:
        assert self.pending is not None
        return self._begin(partial(versions.with_relaxed, self.review.store, self.pending))

    def accept_page_text(self) -> Work:
        assert self.result is not None
        self.review.replace_drafts(dict(corrections.with_equivalents(self.review.store, self.result)))
        return self.again()

    def take_back_failed(self) -> Work:
        """The edits of the fields that failed go. The other edits stay, and so does a rule that they contradicted."""
        assert self.result is not None
        review = self.review
        ids = [field.id for field in review.stored_rules.schema.fields if field.name in self.result.failed_fields]
        rest = {page: reverted(draft, review.key.get(page, Answers()), ids) for page, draft in review.drafts.items()}
        if rest == review.drafts:  # it was a row that failed
            review.undo()
        else:
            review.replace_drafts(dict(rest))
        if self._written:
            return self.try_rules(self._written)
        return self.again()

    def drop_rule(self) -> Work:
        self._written = None
        return self.again()

    def discard(self) -> Work:
        self.review.replace_drafts(dict.fromkeys(self.review.drafts))
        return self.drop_rule()

    def _begin(self, work: Work) -> Work:
        self._tried = self._state()
        self._had_edits = self.has_edits
        self.result = self._error = None
        self.running = True
        return work

    def finish(self, correction: Correction | None) -> None:
        self.running = False
        self.result = correction
        if correction and correction.outcome.rules:
            self.in_view = correction
            self.review.show_rules(correction.outcome.rules)

    def stop(self, error: WorkbenchError) -> None:
        self.running = False
        self._error = error

    def save(self, as_draft: bool = False) -> Callable[[Job], Stored]:
        """Commit and approve in one step. A draft is only committed, so the approved version goes on running."""
        store, source = self.review.store, self.review.source
        change = partial(_save, store, source, self.pending, as_draft)
        return lambda job: undoably(store, source, change)


def _rest(store: Store, source: Source, took_back: bool, job: Job) -> None:
    """With its edits gone, a correction that failed says nothing about the source."""
    if took_back:
        store.sources.dismiss_failures(source.id)


def _save(store: Store, source: Source, correction: Correction | None, as_draft: bool) -> str:
    version = source.version
    if correction is None:
        approve(store, source)
    else:
        version = corrections.commit(store, correction, also_approve=not as_draft)
    if as_draft:
        return f"Saved version {version} as a draft. It does not run."
    return f"Saved version {version}."
