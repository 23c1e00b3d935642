"""Changes from one day to the next that a person would not stop for, each beside one that they would."""

import pytest

import workbench as wb
from tests.learning.guesses.pages import page

FILMS = {"Harbour Lights": ["14:00", "18:30"], "The Long Ferry": ["16:10"], "Salt and Ember": ["15:20", "19:40"]}
SHOWINGS = wb.Schema(layout="listing", fields=[{"name": "title"}, {"name": "time", "type": "time", "many": True}])


def cinema(holder="span", more=""):
    body = ""
    for title, starts in FILMS.items():
        times = "".join(f'<{holder} aria-label="{start}"><time>{start}</time></{holder}>' for start in starts)
        body += f"<article><h2>{title}</h2><div><h4>Today</h4><div>{times}</div>{more}</div></article>"
    return page(body)


@pytest.fixture(scope="module")
def rules():
    records = [{"title": title, "time": starts} for title, starts in FILMS.items()]
    return wb.correct(SHOWINGS, [wb.Example(cinema(), records)]).rules


def kinds(rules, later):
    return {problem.kind for problem in wb.extract(rules, later).problems}


def test_a_showing_that_becomes_a_link_has_not_moved(rules):
    assert kinds(rules, cinema("a")) == set()
    assert "moved" in kinds(rules, cinema("blockquote"))


def test_a_help_button_is_no_new_label():
    def gigs(label):
        return page(
            "".join(f"<li><h3>{title}</h3><p>{label}</p><time class=time>{FILMS[title][0]}</time>" for title in FILMS)
        )

    schema = wb.Schema(layout="listing", fields=[{"name": "title"}, {"name": "time", "type": "time"}])
    records = [{"title": title, "time": starts[0]} for title, starts in FILMS.items()]
    rules = wb.correct(schema, [wb.Example(gigs("Start:"), records)]).rules
    assert kinds(rules, gigs("Start:</p><p>?")) == set()
    assert kinds(rules, gigs("Doors:")) == {"other_label"}


def test_a_second_group_of_showings_is_part_of_the_list_unless_it_has_a_heading(rules):
    more = '<div><span aria-label="22:00"><time>22:00</time></span></div>'
    assert kinds(rules, cinema(more=more)) == set()
    assert kinds(rules, cinema(more=f"<h4>Tomorrow</h4>{more}")) != set()


COUNTS = wb.Schema(layout="listing", fields=[{"name": "area"}, {"name": "jobs", "type": "number"}])


def table(figure, head=""):
    return page(f"<table>{head}<tr><td>North<td>12<tr><td>East<td>{figure}<tr><td>South<td>30<tr><td>West<td>7</table>")


@pytest.fixture(scope="module")
def count_rules():
    records = [
        {"area": area, "jobs": jobs} for area, jobs in {"North": "12", "East": "94", "South": "30", "West": "7"}.items()
    ]
    return wb.correct(COUNTS, [wb.Example(table("94"), records)]).rules


@pytest.mark.parametrize(
    ("figure", "doubts"), [("94*", set()), ("94**", set()), ("94†", set()), ("94 pending", {"words"})]
)
def test_a_footnote_mark_leaves_a_figure_as_it_is(count_rules, figure, doubts):
    assert kinds(count_rules, table(figure)) == doubts


def test_a_new_first_row_of_bold_words_is_a_header(count_rules):
    result = wb.extract(count_rules, table("94", "<tr><td><b>Area</b><td><p><strong>Jobs lost</strong></p>"))
    assert ([record["area"] for record in result.records], result.problems) == (["North", "East", "South", "West"], [])


def test_an_event_of_one_day_has_no_end_to_read():
    days = ["4 – 6 March 2027", "8 – 9 March 2027", "11 March 2027", "12 – 14 March 2027"]
    body = "".join(f"<li><h3>{title}</h3><p>{day}</p>" for title, day in zip([*FILMS, "Low Tide"], days, strict=True))
    schema = wb.Schema(layout="listing", fields=[{"name": "title"}, {"name": "end_date", "type": "date"}])
    given = [
        {"title": "Harbour Lights", "end_date": "2027-03-06"},
        {"title": "The Long Ferry", "end_date": "2027-03-09"},
    ]
    rules = wb.correct(schema, [wb.Example(page(f"<ul>{body}</ul>"), given, complete=False)]).rules
    assert kinds(rules, page(f"<ul>{body}</ul>")) == set()


def test_a_film_whose_heading_has_no_link_does_not_take_the_title_above():
    def programme(linked):
        body = ""
        for title, starts in FILMS.items():
            name = f'<a href="/{len(title)}">{title}</a> (PG)' if title in linked else title
            body += f"<h2>{name}</h2><ul>" + "".join(f"<li>{start}" for start in starts) + "</ul>"
        return page(body)

    schema = wb.Schema(layout="listing", fields=[{"name": "title"}, {"name": "time", "type": "time"}])
    records = [{"title": title, "time": start} for title, starts in FILMS.items() for start in starts]
    rules = wb.correct(schema, [wb.Example(programme(FILMS), records)]).rules
    result = wb.extract(rules, programme(["Harbour Lights", "Salt and Ember"]))
    assert result.records[2]["title"] != "Harbour Lights"
    assert {problem.row for problem in result.problems} == {2}


def test_a_day_that_a_sentence_mentions_is_no_witness():
    def talks(shift):
        teaser = "<p class=about>The director answers questions from the audience after the film on {} March</p>"
        days = enumerate(FILMS, 4)
        return page("".join(f"<li><h3>{title}</h3><p class=day>{day} March</p>{teaser.format(day + shift)}" for day, title in days))  # fmt: skip

    schema = wb.Schema(layout="listing", fields=[{"name": "title"}, {"name": "date", "type": "date"}])
    assert kinds(wb.suggest(schema, [talks(0)]), talks(1)) == set()
