import pytest

from workbench.app.review.applying import Applying, Choice
from workbench.app.review.review import Review
from workbench.app.sources import demo
from workbench.runtime.errors import Cancelled


@pytest.fixture
def applying(store):
    return Applying(Review(store, demo.add_event_demo(store).id))


def edit(applying, **given):
    for name, text in given.items():
        applying.review.set_value(0, applying.review.rules.schema.field(name), text)
    applying.follow_edits()


def test_edit_is_applied_previewed_and_committed(applying, store, job):
    assert (applying.can_apply, applying.can_approve) == (False, True)
    edit(applying, title="Jazz Night")
    assert (applying.can_apply, applying.can_approve) == (True, False)
    applying.finish(applying.apply()(job))
    assert applying.notice.choices[-1] is Choice.COMMIT
    assert applying.review.rules != applying.review.stored_rules
    assert store.sources.all()[0].version == 1
    assert applying.commit(also_approve=True) == "Committed and approved version 2."
    assert (applying.notice, store.answers.drafts(1), store.sources.all()[0].approved) == (None, {}, 2)


def test_discard_drops_the_rules_and_keeps_the_edit(applying, job):
    edit(applying, title="Jazz Night")
    applying.finish(applying.apply()(job))
    applying.discard()
    assert (applying.review.rules, applying.can_apply, applying.commit()) == (applying.review.stored_rules, True, None)


@pytest.mark.parametrize("while_running", [False, True])
def test_newer_edit_must_be_applied_before_a_commit(applying, job, while_running):
    edit(applying, title="Jazz Night")
    result = applying.apply()(job)
    if while_running:
        edit(applying, price="£25")
    applying.finish(result)
    edit(applying, price="£25")
    assert (applying.commit(), applying.notice.choices[-1]) == (None, Choice.APPLY)


def test_failure_offers_the_fields_that_worked(applying, job):
    edit(applying, title="Jazz Night", price="£52")
    applying.finish(applying.apply()(job))
    assert (applying.pending, applying.notice.choices[-1]) == (None, Choice.APPLY_WORKING)
    applying.finish(applying.apply_working()(job))
    assert applying.commit() == "Committed version 2."


def test_cancelled_and_refused_corrections_say_why(applying, cli, job):
    edit(applying, title="Jazz Night")
    applying.apply()
    applying.stop(Cancelled())
    assert (applying.notice.tone, applying.can_apply) == ("info", True)
    applying.finish(applying.apply()(job))
    cli("formats", applying.review.source.name, "decimal_mark=,")
    assert (applying.commit(), "based on version 1" in applying.notice.text) == (None, True)
