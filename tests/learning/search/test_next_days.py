"""Of the rules that read one page alike, the search takes those that a next day is least likely to break."""

from tests.learning.search.test_records import listing, rows, taught


def test_a_link_is_found_by_its_words_though_they_end_in_a_file_size():
    def meetings(*names):
        links = "".join(f'<li><a href="/{{0}}/{name}">{name} (PDF {{0}}MB)</a></li>' for name in names)
        return "".join(f"<div class=one><h3>{n} May 2027</h3><ul>{links.format(n)}</ul></div>" for n in (3, 4, 5))

    records = [{"date": f"2027-05-0{n}", "agenda": f"/{n}/Agenda"} for n in (3, 4)]
    result = taught(
        meetings("Agenda", "Minutes"), listing(date="date", agenda="url"), records, meetings("Maps", "Agenda")
    )
    assert [record["agenda"] for record in result.records] == [f"https://pier.example/{n}/Agenda" for n in (3, 4, 5)]


def test_a_link_under_another_header_does_not_stand_in_for_an_empty_cell():
    def table(*cells):
        body = "".join(f"<tr><td>{n} May 2027<td>{agenda}<td>{minutes}" for n, (agenda, minutes) in enumerate(cells, 3))
        return f"<table><tr><th>Date<th>Agenda<th>Minutes</tr>{body}</table>"

    one, two, three = (f'<a class="pdf" href="/{n}.pdf">PDF</a>' for n in (1, 2, 3))
    records = [{"date": "2027-05-03", "agenda": "/1.pdf"}, {"date": "2027-05-04", "agenda": "/2.pdf"}]
    before, later = table((one, ""), (two, ""), (three, one)), table((one, ""), ("", two), (three, one))
    assert taught(before, listing(date="date", agenda="url"), records, later).records[1]["agenda"] is None


def test_a_title_that_comes_to_hold_a_date_of_its_own_is_doubted():
    def lines(*titles):
        return (
            "<ul>"
            + "".join(f"<li><a href=/m>{title} - {n} May 2027</a>" for n, title in enumerate(titles, 3))
            + "</ul>"
        )

    records = [{"title": "Budget Panel", "date": "2027-05-03"}, {"title": "Parks Board", "date": "2027-05-04"}]
    before = lines("Budget Panel", "Parks Board", "Full Council")
    later = lines("Roads Panel", "Parks Board (moved from 9 March 2027)", "Full Council")
    result = taught(before, listing(title="text", date="date"), records, later)
    assert rows(result)[0][0] == "Roads Panel"
    assert {(problem.row, problem.field) for problem in result.problems} == {(1, "title"), (1, "date")}


def test_a_line_that_is_taken_by_its_place_is_doubted_when_a_line_is_added():
    def gigs(extra=""):
        shows = [("Clay Class", "Old Mill"), ("Film Quiz", "Dock Hall"), (f"Choir{extra}", "St Anne")]
        body = "".join(f"<p>{title}<br>{venue}<br>{n} May 2027</p>" for n, (title, venue) in enumerate(shows, 3))
        return f"<div class=gigs>{body}</div>"

    records = [{"title": "Clay Class", "venue": "Old Mill"}, {"title": "Film Quiz", "venue": "Dock Hall"}]
    result = taught(gigs(), listing(title="text", venue="text"), records, gigs("<br>with guests"))
    assert (2, "venue") in {(problem.row, problem.field) for problem in result.problems}


def test_a_notice_that_was_cut_off_one_title_cuts_no_other():
    def concerts(*titles):
        return (
            "<ul>" + "".join(f"<li><h2>{title}</h2><p>{n} May 2027</p>" for n, title in enumerate(titles, 3)) + "</ul>"
        )

    titles = ["Moss Trio", "Reed Choir", "Low Tide", "Moved to the Annex – Salt Choir", "Tin Orchard"]
    records = [{"title": "Salt Choir", "date": "2027-05-06"}]
    result = taught(concerts(*titles), listing(title="text", date="date"), records, concerts(*titles, "Kiln – On Tour"))
    assert [row[0] for row in rows(result)] == [*titles[:3], "Salt Choir", "Tin Orchard", "Kiln – On Tour"]


def test_a_line_that_changes_places_with_the_date_is_doubted():
    def gigs(pattern):
        halls = ["Old Mill", "Hall 2", "Dock 9", "St Anne", "Pier Room", "Barn", "Loft"]
        lines = [pattern.format(hall=hall, day=f"<time>{n} May 2027</time>") for n, hall in enumerate(halls, 3)]
        return "".join(
            f"<article><h2>Night {'ABCDEFG'[n]}</h2><p>{line}<br>£5</p></article>" for n, line in enumerate(lines)
        )

    records = [{"title": "Night A", "venue": "Old Mill"}, {"title": "Night B", "venue": "Hall 2"}]
    result = taught(gigs("{hall}<br>{day}"), listing(title="text", venue="text"), records, gigs("{day}<br>{hall}"))
    assert {problem.row for problem in result.problems if problem.field == "venue"} == set(range(7))


def test_a_cell_is_read_whole_however_deep_its_text_is_wrapped():
    def table(second):
        cells = ["<div><div><span><span><span><b>{}</b></span></span></span></div></div>"] * 4
        cells[1] = second or cells[1]
        body = "".join(f"<tr><td>Board {'ABCD'[n]}<td>{cell.format(40 + n)}" for n, cell in enumerate(cells))
        return f"<table><tr><th>Board<th>Cases</tr>{body}</table>"

    records = [{"board": "Board A", "cases": "40"}, {"board": "Board B", "cases": "41"}]
    result = taught(table(None), listing(board="text", cases="number"), records, table("{}"))
    assert [record["cases"] for record in result.records] == [40, 41, 42, 43]
