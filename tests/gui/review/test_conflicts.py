from tests.sites import write_start_and_doors


def test_two_answers_that_conflict_are_named_and_can_be_kept(cli, tmp_path, request):
    (tmp_path / "a.jsonl").write_text('{"page": "a.html", "values": {"time": "20:00"}}')
    cli("add", "gigs", *write_start_and_doors(tmp_path), "--schema", "schema.json")
    cli("correct", "gigs", "a.jsonl")
    analyst = request.getfixturevalue("analyst")
    analyst.keys("Alt+Right")
    analyst.type(analyst.field("time").editor, "18:30")
    analyst.press("Apply edits")
    banner = analyst.space.correcting.bar.text
    assert "follows “Start”" in banner.text() and "follows “Doors”" in banner.text()
    analyst.press("Keep both answers")
    assert "Every answer is reproduced" in banner.text()
