import pytest

import workbench as wb
from tests.sites import EVENTS, modern, schema, write_events
from workbench.app.review import approval, edits
from workbench.app.review.history import restore
from workbench.app.review.rule_editing import with_reads
from workbench.app.review.sides import Sides
from workbench.app.review.teaching import broken_by
from workbench.app.sources import catalog, demo, handover
from workbench.app.sources.settings import SourceSettings
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read


@pytest.fixture
def review(store):
    return Sides(store, demo.add_event_demo(store).id).own


def edit(review, **given):
    for name, text in given.items():
        review.set_value(0, review.rules.schema.field(name), text)


def attempt(review, job):
    return edits.preview_of(review.store, review.source, review.editing.edit, job)


def commit(review, job):
    edits.commit(review.store, attempt(review, job))
    review.editing.reload()
    review.reload()


def test_edits_are_undone_and_redone_and_outlive_the_review(review, store):
    title = review.rules.schema.field("title")
    edit(review, title="Jazz Night")
    assert Sides(store, review.source.id).own.cell(0, title).text == "Jazz Night"
    review.editing.undo()
    assert (review.editing.edit.drafts, review.editing.done) == ({}, [])
    review.editing.redo()
    assert review.cell(0, title).state == "edited"


def test_approval_covers_the_pages_named_and_only_blanks_that_were_marked(review, store, job):
    review.open(review.entries[3].id)
    approval.approve(store, review.source, pages=[review.page_id])
    [answers] = store.answers.key(review.source.id).values()
    assert "venue" not in answers.records[0].values
    edit(review, venue=None)
    commit(review, job)
    assert review.editing.key[review.page_id].records[0].values["venue"] is None


def test_commit_based_on_an_outdated_version_is_refused(review, store, job):
    edit(review, title="Jazz Night")
    first, second = attempt(review, job), attempt(review, job)
    edits.commit(store, first)
    with pytest.raises(wb.WorkbenchError, match="based on version 1"):
        edits.commit(store, second)
    assert store.sources.get(review.source.id).version == 2


def test_renamed_field_keeps_its_rule_and_answers(review, store, job):
    edit(review, title="Jazz Night")
    commit(review, job)
    first, *rest = review.rules.schema.fields
    renamed = review.rules.schema.model_copy(update={"fields": (first.model_copy(update={"name": "show"}), *rest)})
    edits.change_rules(store, review.source, review.rules.with_schema(renamed), "Renamed")
    review.editing.reload()
    review.reload()
    cell = review.cell(0, review.rules.schema.field("show"))
    assert (cell.text, cell.state) == ("Jazz Night", "confirmed")


def test_rule_typed_by_hand_passes_the_same_gate(review, store, job):
    edit(review, title="Jazz Night")
    commit(review, job)
    tried = [with_reads(review.rules, 0, "title", [Read(Elements(css))]) for css in ("main h1", "h2", "h6")]
    previews = [edits.preview_of(store, review.source, edits.Edit(rules=rules), job) for rules in tried]
    assert [bool(preview.rules) for preview in previews] == [True, False, False]


def test_restoring_makes_a_new_version_and_drops_only_the_answers_that_it_listed(review, store, job):
    edit(review, title="Jazz Night", venue="Turbine Hall")
    commit(review, job)
    [broken] = broken_by(store, store.sources.rules(review.source.id, 1), review.editing.key).values()
    assert [mismatch.field for mismatch in broken] == ["title"]
    assert restore(store, review.source, 1) == "Restored version 1 as version 3."
    assert store.sources.get(review.source.id).approved == 3
    assert store.answers.of(review.page_id).records[0].values == {"venue": "Turbine Hall"}


def test_undoing_an_automatic_repair_stops_it_running(events, cli, store, tmp_path):
    approved = store.sources.named("shows").approved
    cli("run", "shows", write_events(tmp_path / "new", modern, EVENTS))
    restore(store, store.sources.named("shows"), approved)
    source = store.sources.named("shows")
    assert store.sources.rules(source.id, source.approved) == store.sources.rules(source.id, approved)


def test_deleting_a_source_takes_its_pages_and_spares_its_copy(review, store):
    copy = handover.duplicate(store, review.source)
    SourceSettings(store, review.source).delete()
    assert store.sources.all() == [copy]
    assert store._db.value("SELECT count(*) FROM blobs") == 0


def test_changed_formats_may_break_no_answer(cli, answer, store, tmp_path):
    (tmp_path / "p.html").write_text('<html lang="en-GB"><h1>Moss Trio</h1><p class="when">03/04/2027</p>')
    (tmp_path / "s.json").write_text(schema(title="text", date="date").model_dump_json())
    cli("add", "s", "p.html", "--schema", "s.json")
    cli("formats", "s", "date_order=day_first")
    assert answer("s", {"p.html": {"date": "2027-04-03"}}).code == 0
    version = store.sources.get(1).version
    ran = cli("formats", "s", "date_order=month_first")
    assert ("would break the answer for date" in ran.err, store.sources.get(1).version) == (True, version)


def test_first_guess_keeps_the_formats_that_were_set(cli, store, job, tmp_path):
    source = catalog.new_source(store, "s", schema(title="text", price="money"), [], job).source
    cli("formats", "s", "time_zone=Europe/Oslo")
    cli("add", "s", write_events(tmp_path / "p"))
    rules = store.sources.rules(source.id, store.sources.get(source.id).version)
    assert (bool(rules.variants), rules.formats.time_zone) == (True, "Europe/Oslo")
