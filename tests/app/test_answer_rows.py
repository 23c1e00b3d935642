import json
from pathlib import Path


def test_typed_row_fills_the_gap_in_the_stored_row_with_its_title(cli):
    shows = [("Jazz Night", "5 March 2027", "20:00"), ("Folk Club", "6 March 2027", "19:30")]
    rows = "".join(f"<li><h3>{title}</h3><p>{day}</p><b>{start}</b></li>" for title, day, start in shows)
    Path("on.html").write_text(f"<ul>{rows}</ul>")
    cli("add", "pier", "on.html", "--template", "programme")
    for given in ({"time": "20:00"}, {"date": "2027-03-05"}):
        Path("answers.jsonl").write_text(json.dumps({"page": "on.html", "values": [{"title": "Jazz Night"} | given]}))
        corrected = cli("correct", "pier", "answers.jsonl")
        assert corrected.code == 0, corrected.err
    cli("approve", "pier")
    records = map(json.loads, cli("run", "pier", "on.html").out.splitlines())
    assert [(one["title"], one["date"], one["time"]) for one in records] == [
        ("Jazz Night", "2027-03-05", "20:00:00"),
        ("Folk Club", "2027-03-06", "19:30:00"),
    ]
