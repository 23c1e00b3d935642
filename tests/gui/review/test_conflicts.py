def test_two_answers_that_conflict_are_named_and_can_be_kept(cli, tmp_path, request):
    terms = {"a.html": {"Start": "20:00"}, "b.html": {"End": "23:00", "Doors": "18:30", "Start": "19:30"}}
    for name, times in terms.items():
        pairs = "".join(f"<dt>{label}</dt><dd>{time}</dd>" for label, time in times.items())
        (tmp_path / name).write_text(f"<h1>{name}</h1><dl>{pairs}</dl>")
    (tmp_path / "schema.json").write_text('{"layout": "detail", "fields": [{"name": "time", "type": "time"}]}')
    (tmp_path / "a.jsonl").write_text('{"page": "a.html", "values": {"time": "20:00"}}')
    cli("add", "gigs", *terms, "--schema", "schema.json")
    cli("correct", "gigs", "a.jsonl")
    analyst = request.getfixturevalue("analyst")
    analyst.keys("Alt+Right")
    analyst.type(analyst.field("time").editor, "18:30")
    analyst.press("Apply edits")
    banner = analyst.space.correcting.bar.text
    assert "follows “Start”" in banner.text() and "follows “Doors”" in banner.text()
    analyst.press("Keep both answers")
    assert "Every answer is reproduced" in banner.text()
