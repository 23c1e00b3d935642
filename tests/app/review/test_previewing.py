import pytest

import workbench as wb
from tests.sites import FUND, table
from workbench.app.review.confirming import confirm_page, confirm_record
from workbench.app.review.forgetting import settled_fields
from workbench.app.review.notices import Choice
from workbench.app.review.previewing import Previewing
from workbench.app.review.review import Review
from workbench.app.review.rule_editing import with_reads
from workbench.app.review.sides import Sides
from workbench.app.runs.status import standing_of
from workbench.app.sources import demo
from workbench.runtime.errors import Cancelled
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read


@pytest.fixture
def previewing(store):
    return Previewing(Sides(store, demo.add_event_demo(store).id))


@pytest.fixture
def edit(previewing, job):
    def give(**given):
        for name, text in given.items():
            previewing.review.set_value(0, previewing.review.rules.schema.field(name), text)
        previewing.finish(previewing.follow()(job))

    return give


@pytest.fixture
def save(previewing, job):
    def run(as_draft=False):
        stored = previewing.save(as_draft)(job)
        previewing.sides.reload(stored=stored)
        previewing.finish(previewing.drop_rule()(job))
        return stored

    return run


def title_rule(previewing, css):
    return with_reads(previewing.review.stored_rules, 0, "title", [Read(Elements(css))])


def test_edit_is_previewed_and_one_save_makes_it_run(previewing, edit, save, store):
    edit(title="Jazz Night")
    assert previewing.notice.choices == [Choice.DISCARD, Choice.SAVE]
    assert previewing.review.rules != previewing.review.stored_rules
    assert (store.sources.get(1).version, previewing.follow()) == (1, None)
    assert save().sentence == "Saved version 2."
    assert (store.answers.drafts(1), store.sources.get(1).approved) == ({}, 2)
    assert previewing.notice.choices == [Choice.EXPORT]


def test_last_edit_is_told_apart_from_those_before(previewing, edit):
    edit(title="Jazz Night")
    edit(price="£25")
    assert {name for _, _, name in previewing.latest} == {"price"}
    assert "Your last edit changes 4 other values (8 in all)." in previewing.notice.text


def test_draft_does_not_run_until_it_is_saved(previewing, edit, save, store):
    edit(title="Jazz Night")
    save(as_draft=True)
    assert (store.sources.get(1).version, store.sources.get(1).approved, previewing.can_save) == (2, None, True)
    save()
    assert store.sources.get(1).approved == 2


def test_undo_takes_back_each_save_and_then_its_edit(previewing, edit, save, store):
    review = previewing.review
    states = []
    for given in ({"title": "Jazz Night"}, {"price": "£25"}):
        edit(**given)
        source = store.sources.get(1)
        states.append((source.approved and store.sources.rules(1, source.approved), review.key, review.drafts))
        save()
    for state in reversed(states):
        stored = review.steps.last_stored
        stored.take_back(store)
        previewing.sides.reload(stored=stored)
        source = store.sources.get(1)
        assert (source.approved and store.sources.rules(1, source.approved), review.key, review.drafts) == state
        review.undo()
    assert (review.drafts, review.stored_rules) == ({}, store.sources.rules(1, 1))


def test_save_is_not_taken_back_over_a_later_change(edit, save, store, cli):
    edit(title="Jazz Night")
    stored = save()
    cli("formats", store.sources.get(1).name, "date_order=day_first")
    with pytest.raises(wb.WorkbenchError, match="has changed since"):
        stored.take_back(store)


def test_looking_confirms_nothing_and_saying_right_does(previewing, edit, save, store):
    review = previewing.review
    for entry in review.entries:
        review.open(entry.id)
    save()
    assert store.answers.key(1) == {}
    doubted = {field.id for field in review.rules.schema.fields if review.cell(0, field).problems}
    confirm_record(review)
    edit()
    save()
    [answers] = store.answers.key(1).values()
    assert "date" in answers.records[0].in_bulk
    assert doubted and doubted.isdisjoint(answers.records[0].values)


def test_rows_are_confirmed_one_by_one_or_all_at_once(cli, store, tmp_path):
    (tmp_path / "fund.html").write_text(table())
    cli("add", "fund", "fund.html", "--template", "holdings")
    review = Review(store, 1)
    review.focus(1, 0)
    confirm_record(review)
    assert [review.cell(line, review.field).state for line in range(3)] == ["checked", "confirmed", "checked"]
    assert not review.answers.complete
    confirm_page(review)
    assert (review.answers.complete, len(review.answers.records)) == (True, 5)


def test_failed_is_over_when_the_edits_are_taken_back(previewing, edit, store, job):
    edit(title="Jazz Night", price="£52")
    assert (previewing.can_save, standing_of(store, store.sources.get(1)).state) == (False, "failed")
    previewing.finish(previewing.take_back_failed()(job))
    assert previewing.pending.summary.edits[1].records[0].values == {"title": "Jazz Night"}
    edit(price="£52")
    previewing.finish(previewing.discard()(job))
    assert standing_of(store, store.sources.get(1)).state == "in review"


def test_rule_written_by_hand_cannot_leave_a_contradicting_edit_pending(previewing, edit, save, store, job):
    edit(title="Jazz Night")
    written = title_rule(previewing, "h2")
    previewing.finish(previewing.try_rules(written)(job))
    assert (previewing.can_save, previewing.notice.choices) == (False, [Choice.TAKE_BACK, Choice.DROP_RULE])
    previewing.finish(previewing.take_back_failed()(job))
    save()
    assert (store.answers.drafts(1), store.sources.rules(1, 2)) == ({}, written)


def test_rule_written_by_hand_outlasts_an_edit_of_another_field(previewing, edit, job):
    previewing.finish(previewing.try_rules(title_rule(previewing, "main > h1, main h1"))(job))
    edit(price="£25")
    assert previewing.pending.rules.variant(0).rule("title").reads == (Read(Elements("main > h1, main h1")),)


def test_cancelled_correction_can_be_tried_again(previewing, job):
    previewing.review.set_value(0, previewing.review.field, "Jazz Night")
    previewing.follow()
    previewing.stop(Cancelled())
    assert (previewing.can_save, previewing.notice.choices[-1]) == (False, Choice.AGAIN)
    previewing.finish(previewing.again()(job))
    assert previewing.can_save


def test_confirming_a_page_raises_no_doubt_about_its_blanks(cli, store, job, tmp_path):
    rows = [(ticker if number < 2 else "", *rest) for number, (ticker, *rest) in enumerate(FUND)]
    (tmp_path / "fund.html").write_text(table(rows))
    cli("add", "fund", "fund.html", "--template", "holdings")
    previewing = Previewing(Sides(store, 1))
    confirm_page(previewing.review)
    previewing.finish(previewing.follow()(job))
    assert not previewing.pending.rules.variant(0).rule("ticker").filled
    assert previewing.review.traced.result.problems == []


def test_a_save_that_is_taken_back_settles_no_field(previewing, edit, save, store):
    edit(title="Jazz Night")
    stored = save()
    assert "price" in settled_fields(store, store.sources.get(1))
    stored.take_back(store)
    assert settled_fields(store, store.sources.get(1)) == set()
