from tests.sites import schema
from workbench.app.review.answer_files import _with_rows
from workbench.store.models import Answers, RecordAnswers


def test_typed_row_fills_the_gap_in_the_stored_row_with_its_title():
    stored = Answers(records=(RecordAnswers(values={"title": "Jazz Night", "time": "20:00"}),))
    given = RecordAnswers(values={"title": "Jazz Night", "date": "2027-03-05"})
    [row] = _with_rows(schema("listing", title="text", date="date", time="time"), stored, [given]).records
    assert row.values == {"title": "Jazz Night", "time": "20:00", "date": "2027-03-05"}
