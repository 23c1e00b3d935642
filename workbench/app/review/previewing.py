"""From edits to a save: each edit is tried at once, and what passes can be saved.

Each slow step is handed out as work, for the caller to run where it likes.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.app.jobs import Job
from workbench.app.review import notices, previews
from workbench.app.review.approval import approve, has_reads
from workbench.app.review.both_sides import commit_both, side_of
from workbench.app.review.checkpoints import ANALYST, Stored, undoably
from workbench.app.review.corrections import with_equivalents
from workbench.app.review.drafts import reverted
from workbench.app.review.notices import Notice
from workbench.app.review.previews import Place, Preview
from workbench.app.review.sides import Sides
from workbench.app.review.undo import Drafts
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store

Work = Callable[[Job], Preview | None]


class Previewing:
    def __init__(self, sides: Sides) -> None:
        self.sides = sides
        self.review = sides.own
        self.result: Preview | None = None  # of the edits as they are now
        self.in_view: Preview | None = None  # the last that passed, which stays while newer edits run or fail
        self.latest: set[Place] | None = None  # where that differs from the one before it
        self.running = False
        self._error: WorkbenchError | None = None
        self._written: Ruleset | None = None  # by hand; later edits start from these
        self._keep_both = False
        self._version = self.review.source.version
        self._tried: object = None
        self._had_edits = False

    @property
    def pending(self) -> Preview | None:
        """A result that passed, and waits for Save or Discard."""
        if self.result and self.result.rules:
            return self.result
        return None

    @property
    def has_edits(self) -> bool:
        return bool(self.sides.drafts) or self._written is not None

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
            return notices.at_rest(self.review, any(side.proposal_open for side in self.sides.both))
        if self.result is None:
            return notices.RUNNING
        if self.result.rules:
            return notices.passed(self.result.summary, None if self.latest is None else len(self.latest))
        return notices.failed(self.result.summary, self.result.render_offer)

    def follow(self) -> Work | None:
        """What to run in place of anything that is running, if the edits or the source have changed."""
        if self._tried == self._state():
            return None
        if self.review.source.version != self._version:
            self._version = self.review.source.version
            self._written = self.in_view = None
        if self._written and self.result and not self.pending and self.result.summary.proposer == ANALYST:
            self._written = self.in_view.rules if self.in_view else None  # not the rule that failed
        return self.again()

    def _state(self) -> object:
        sides = self.sides
        return self.review.source.version, sides.key, sides.drafts, [len(side.entries) for side in sides.both]

    def again(self) -> Work:
        store, source = self.review.store, self.review.source
        if drafts := self.sides.drafts:
            return self._begin(partial(previews.of_edits, store, source, drafts, self._keep_both, self._written))
        if self._written:
            return self.try_rules(self._written)
        self._keep_both = False
        self.in_view = None
        self.sides.show_rules(None)
        return self._begin(partial(_rest, store, source, self._had_edits))

    def try_rules(self, rules: Ruleset) -> Work:
        self._written = rules
        review = self.review
        return self._begin(partial(previews.of_written, review.store, review.source, rules, self.sides.drafts))

    def keep_both(self) -> Work:
        self._keep_both = True
        return self.again()

    def relax(self) -> Work:
        assert self.pending is not None
        return self._begin(partial(previews.relaxed, self.review.store, self.review.source, self.pending))

    def accept_page_text(self) -> Work:
        assert self.result is not None
        failed = self.result.summary
        self.sides.replace_drafts(dict(with_equivalents(side_of(self.review.store, failed), failed)))
        return self.again()

    def take_back_failed(self) -> Work:
        """The edits of the fields that failed go. The other edits stay, and so does a rule that they contradicted."""
        assert self.result is not None
        sides = self.sides
        failed = self.result.summary.failed_fields
        ids = [field.id for field in self.review.stored_rules.schema.fields if field.name in failed]
        key, drafts = sides.key, sides.drafts
        rest: Drafts = {page: reverted(draft, key.get(page, Answers()), ids) for page, draft in drafts.items()}
        if rest != drafts:
            sides.replace_drafts(rest)
        else:  # it was a row that failed
            sides.undo()
        if self._written:
            return self.try_rules(self._written)
        return self.again()

    def drop_rule(self) -> Work:
        self._written = None
        return self.again()

    def discard(self) -> Work:
        self.sides.replace_drafts(dict.fromkeys(self.sides.drafts))
        return self.drop_rule()

    def _begin(self, work: Work) -> Work:
        self._tried = self._state()
        self._had_edits = self.has_edits
        self.result = self._error = None
        self.running = True
        return work

    def finish(self, preview: Preview | None) -> None:
        self.running = False
        self.result = preview
        if preview and preview.rules:
            self.latest = preview.since(self.in_view) if self.in_view else None
            self.in_view = preview
            self.sides.replace_drafts(dict(preview.summary.edits))  # a row's value may have moved to its linked page
            self._tried = self._state()
            self.sides.show_rules(preview.rules)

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


def _save(store: Store, source: Source, preview: Preview | None, as_draft: bool) -> str:
    if preview:
        commit_both(store, preview.corrections)
        source = store.sources.get(source.id)
    if as_draft:
        return f"Saved version {source.version} as a draft. It does not run."
    approve(store, source)
    return f"Saved version {source.version}."
