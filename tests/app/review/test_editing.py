import random

import pytest

import workbench as wb
from tests.sites import FUND, table
from workbench.app.review.confirming import confirm_page, confirm_record
from workbench.app.review.editing import save as save_edit
from workbench.app.review.edits import change_rules
from workbench.app.review.notices import Choice, notice_of
from workbench.app.review.rule_editing import with_field, with_reads
from workbench.app.review.sides import Sides
from workbench.app.review.versions import settled_fields, undoably
from workbench.app.runs.status import standing_of
from workbench.app.sources import demo
from workbench.runtime.errors import Cancelled
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read


@pytest.fixture
def sides(store):
    return Sides(store, demo.add_event_demo(store).id)


@pytest.fixture
def editing(sides):
    return sides.editing


def catch_up(sides, job):
    if work := sides.editing.next_work():
        sides.editing.finish(work(job))
    sides.follow()


@pytest.fixture
def edit(sides, job):
    def give(**given):
        for name, text in given.items():
            sides.own.set_value(0, sides.own.rules.schema.field(name), text)
        catch_up(sides, job)

    return give


@pytest.fixture
def save(sides, editing, store, edit):
    def run(as_draft=False):
        stored = undoably(store, editing.source, lambda: save_edit(store, editing.source, editing.passed, as_draft))
        sides.reload(own_change=stored)
        edit()
        return stored

    return run


def title_rule(editing, css):
    return with_reads(editing.stored_rules, 0, "title", [Read(Elements(css))])


def test_edit_is_previewed_and_one_save_makes_it_run(sides, editing, edit, save, store):
    edit(title="Jazz Night")
    assert notice_of(editing).choices == [Choice.DISCARD, Choice.SAVE]
    assert sides.own.rules != editing.stored_rules
    assert (store.sources.get(1).version, editing.next_work()) == (1, None)
    assert save().sentence == "Saved version 2."
    assert (store.answers.drafts(1), store.sources.get(1).approved) == ({}, 2)
    assert notice_of(editing).choices == [Choice.EXPORT]


def test_last_edit_is_told_apart_from_those_before(editing, edit):
    edit(title="Jazz Night")
    edit(price="£25")
    assert {name for _, _, name in editing.latest} == {"price"}
    assert "Your last edit changes 4 other values (8 in all)." in notice_of(editing).text


def test_draft_does_not_run_until_it_is_saved(editing, edit, save, store):
    edit(title="Jazz Night")
    save(as_draft=True)
    assert (store.sources.get(1).version, store.sources.get(1).approved, editing.can_save) == (2, None, True)
    save()
    assert store.sources.get(1).approved == 2


def test_undo_takes_back_each_save_and_then_its_edit(sides, editing, edit, save, store):
    review = sides.own
    states = []
    for given in ({"title": "Jazz Night"}, {"price": "£25"}):
        edit(**given)
        source = store.sources.get(1)
        states.append((source.approved and store.sources.rules(1, source.approved), editing.key, editing.edit.drafts))
        save()
    for state in reversed(states):
        stored = editing.last_stored
        stored.take_back(store)
        sides.reload(own_change=stored)
        source = store.sources.get(1)
        assert (source.approved and store.sources.rules(1, source.approved), editing.key, editing.edit.drafts) == state
        editing.undo()
    assert (editing.edit.drafts, review.stored_rules) == ({}, store.sources.rules(1, 1))


def test_save_is_not_taken_back_over_a_later_change(edit, save, store, cli):
    edit(title="Jazz Night")
    stored = save()
    cli("formats", store.sources.get(1).name, "date_order=day_first")
    with pytest.raises(wb.WorkbenchError, match="has changed since"):
        stored.take_back(store)


def test_looking_confirms_nothing_and_saying_right_does(sides, edit, save, store):
    review = sides.own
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
    review = Sides(store, 1).own
    review.focus(1, 0)
    confirm_record(review)
    assert [review.cell(line, review.field).state for line in range(3)] == ["checked", "confirmed", "checked"]
    assert not review.answers.complete
    confirm_page(review)
    assert (review.answers.complete, len(review.answers.records)) == (True, 5)


def test_failed_is_over_when_the_edits_are_taken_back(editing, edit, store):
    edit(title="Jazz Night", price="£52")
    assert (editing.can_save, standing_of(store, store.sources.get(1)).state) == (False, "failed")
    editing.take_back_failed()
    edit()
    assert editing.passed.edit.drafts[1].records[0].values == {"title": "Jazz Night"}
    edit(price="£52")
    editing.discard()
    edit()
    assert standing_of(store, store.sources.get(1)).state == "in review"


def test_rule_written_by_hand_cannot_leave_a_contradicting_edit_pending(editing, edit, save, store):
    edit(title="Jazz Night")
    written = title_rule(editing, "h2")
    editing.write_rules(written)
    edit()
    assert (editing.can_save, notice_of(editing).choices) == (False, [Choice.TAKE_BACK, Choice.DROP_RULE])
    editing.take_back_failed()
    edit()
    save()
    assert (store.answers.drafts(1), store.sources.rules(1, 2)) == ({}, written)


def test_rule_written_by_hand_outlasts_an_edit_of_another_field(editing, edit):
    editing.write_rules(title_rule(editing, "main > h1, main h1"))
    edit()
    edit(price="£25")
    assert editing.passed.rules.variant(0).rule("title").reads == (Read(Elements("main > h1, main h1")),)


def test_cancelled_correction_can_be_tried_again(sides, editing, edit):
    sides.own.set_value(0, sides.own.field, "Jazz Night")
    editing.next_work()
    editing.stop(Cancelled())
    assert (editing.can_save, notice_of(editing).choices[-1]) == (False, Choice.AGAIN)
    editing.try_again()
    edit()
    assert editing.can_save


def test_confirming_a_page_raises_no_doubt_about_its_blanks(job, cli, store, tmp_path):
    rows = [(ticker if number < 2 else "", *rest) for number, (ticker, *rest) in enumerate(FUND)]
    (tmp_path / "fund.html").write_text(table(rows))
    cli("add", "fund", "fund.html", "--template", "holdings")
    sides = Sides(store, 1)
    confirm_page(sides.own)
    catch_up(sides, job)
    assert not sides.editing.passed.rules.variant(0).rule("ticker").filled
    assert sides.own.traced.result.problems == []


def test_a_save_that_is_taken_back_settles_no_field(edit, save, store):
    edit(title="Jazz Night")
    stored = save()
    assert "price" in settled_fields(store, store.sources.get(1))
    stored.take_back(store)
    assert settled_fields(store, store.sources.get(1)) == set()


def test_undo_brings_back_each_earlier_edit_whole(editing, edit, store):
    history = [editing.edit]
    for step in (
        lambda: edit(price="£25"),
        lambda: editing.write_rules(title_rule(editing, "main h1")),
        editing.keep_both,
        editing.discard,
    ):
        step()
        history.append(editing.edit)
    for earlier in reversed(history[:-1]):
        editing.undo()
        assert (editing.edit, store.answers.drafts(1)) == (earlier, earlier.drafts)
    editing.redo()
    editing.redo()
    assert editing.edit == history[2]


def test_undo_brings_back_no_rule_that_was_written_for_an_older_version(sides, editing, cli):
    editing.write_rules(title_rule(editing, "main h1"))
    editing.discard()
    cli("formats", editing.source.name, "date_order=day_first")
    sides.reload()
    editing.undo()
    assert editing.edit.is_empty


def test_rule_that_failed_is_not_learned_from(editing, edit):
    edit(title="Jazz Night")
    editing.write_rules(title_rule(editing, "h2"))
    edit()
    edit(price="£25")
    assert (editing.edit.rules, editing.can_save) == (None, True)


def test_relaxing_drops_no_constraint_that_a_later_edit_breaks(sides, editing, edit, store):
    rules = editing.stored_rules
    rules = with_field(rules, rules.schema.field("title"), pattern="x")
    change_rules(store, editing.source, with_field(rules, rules.schema.field("price"), maximum=1), "Limits")
    sides.reload()
    edit(title="Jazz Night")
    editing.relax()
    edit()
    assert editing.passed.rules.schema.field("title").pattern is None
    edit(price="£25")
    assert (editing.passed.rules.schema.field("price").maximum, notice_of(editing).choices[-1]) == (1, Choice.RELAX)


@pytest.mark.parametrize("seed", range(3))
def test_any_steps_are_stored_as_they_are_made_and_all_are_undone(fund, store, seed):
    rng = random.Random(seed)
    sides = Sides(store, 1)
    review, editing = sides.own, sides.editing
    lines = list(review.lines)
    steps = [
        lambda: review.set_value(review.line, review.field, rng.choice(["a", "b", None])),
        lambda: review.revert(review.line, review.field),
        lambda: review.reject_row(review.line),
        lambda: confirm_record(review),
        editing.discard,
        sides.undo,
        sides.redo,
    ]
    for _ in range(40):
        review.focus(rng.randrange(5), rng.randrange(3))
        rng.choice(steps)()
        assert store.answers.drafts(1) == editing.edit.drafts
        assert review.line < len(review.lines)
    while editing.done:
        sides.undo()
    assert (store.answers.drafts(1), review.lines) == ({}, lines)
