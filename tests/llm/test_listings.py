"""Each page has one value in a style attribute, where the learner does not look, so that the model is asked."""

import pytest

import workbench as wb
from workbench.correction.advisers import Brief
from workbench.learning.examples import Study
from workbench.learning.guesses.advice import with_offered
from workbench.learning.search.options import Search
from workbench.llm.client import Model
from workbench.llm.proposer import ModelProposer
from workbench.llm.settings import Endpoint

NAMES = ("Tides", "Kilns", "Moss", "Ferries")


def listing(**types):
    fields = [{"name": name, "type": type} for name, type in types.items()]
    return wb.Schema.model_validate({"layout": "listing", "fields": fields})


def proposer(chat, *script):
    chat.script = list(script)
    return ModelProposer(Model(Endpoint(f"{chat.url}/v1", "m")))


HOURS = "".join(f'<dt>{name}</dt><dd style="--at:{n}–{n + 2}pm;">More</dd>' for n, name in enumerate(NAMES, 5))


def hours(part):
    ends = {
        "field": "ends",
        "css": "dd",
        "attribute": "style",
        "cut_after": "at:",
        "cut_before": ";",
        "range_part": part,
    }
    return {"rows_css": "dt", "rows_siblings": 1, "reads": [{"field": "title", "css": "dt"}, ends]}


@pytest.mark.parametrize(("part", "ends"), [("end", ["19:00", "20:00", "21:00", "22:00"]), ("start", None)])
def test_rows_and_a_part_of_a_range_pass_the_gate_only_if_they_give_the_answer(chat, part, ends):
    page = wb.Page(f"<dl>{HOURS}</dl>")
    example = wb.Example(page, [{"title": "Tides", "ends": "19:00"}], complete=False)
    outcome = wb.correct(listing(title="text", ends="time"), [example], proposer=proposer(chat, hours(part)))
    assert chat.asked
    if ends is None:
        assert outcome.rules is None
        return
    assert [f"{record['ends']:%H:%M}" for record in wb.extract(outcome.rules, page).records] == ends


def advised(rules, page, proposal):
    return with_offered(rules, [page], Search(offered=proposal.reads, offered_rows=proposal.rows))


@pytest.mark.parametrize(
    ("html", "rows", "read", "texts"),
    [
        ("<p>Tides<br>Kilns<br>Moss</p>", {"rows_css": "p", "rows_shape": "lines"}, {}, ["Tides", "Kilns", "Moss"]),
        ("<table><tr><th>Name<td>Tides<td>Kilns<tr><th>Room<td>A<td>B</table>", {"rows_css": "table", "rows_shape": "columns"}, {"css": "td", "column": "Room"}, ["A", "B"]),
        ("<h2>Past</h2><ul><li>Moss</ul><h2>Soon</h2><ul><li>Tides<li>Kilns</ul>", {"rows_css": "li", "rows_after_label": "Soon"}, {"css": "li"}, ["Tides", "Kilns"]),
        ("<h2>May</h2><p>3</p><h2>June</h2><p>4</p>", {"rows_css": "p"}, {"css": "p", "join_above_css": "h2"}, ["3 May", "4 June"]),
    ],
)  # fmt: skip
def test_each_shape_of_rows_and_place_can_be_proposed(chat, html, rows, read, texts):
    page = wb.Page(html)
    rules, studies = wb.Ruleset(schema=listing(title="text")), [Study.of(page)]
    proposal = proposer(chat, rows | {"reads": [{"field": "title", **read}]}).propose(Brief(rules, studies, []))
    filled = advised(rules, page, proposal)
    assert [record["title"] for record in wb.extract(filled, page).records] == texts


@pytest.mark.parametrize(("column", "first", "second"), [("Sitting", "20:00", "19:00"), ("Gather", "19:00", "20:00")])
def test_a_model_chooses_between_rivals_and_a_person_is_still_asked(chat, column, first, second):
    rows = "".join(f"<tr><td>{name}<td>{day} March 2027<td>19:00<td>20:00" for day, name in enumerate(NAMES, 3))
    page = wb.Page(f"<table><tr><th>Title<th>Date<th>Gather<th>Sitting</tr>{rows}</table>")
    rules, studies = wb.suggest(listing(title="text", date="date", time="time"), [page]), [Study.of(page)]
    reply = {"reads": [{"field": "time", "css": "td", "column": column}]}
    proposal = proposer(chat, reply).propose(Brief(rules, studies, []))
    result = wb.extract(advised(rules, page, proposal), page)
    assert "It may instead be" in str(chat.asked)
    assert result.texts[0]["time"] == first
    assert [problem.evidence.rivals for problem in result.problems if problem.row == 0] == [(second,)]


def test_a_model_answers_a_question_about_rows_and_a_person_is_still_asked(chat):
    def gigs(names, month):
        return "".join(f"<li class=gig><h3>{name}</h3><p>{day} {month} 2027" for day, name in enumerate(names, 3))

    page = wb.Page(f"<h2>Coming up</h2><ul id=soon>{gigs(NAMES, 'March')}</ul><h2>Past events</h2><ul>{gigs(['Old Bells', 'First Frost'], 'January')}</ul>")  # fmt: skip
    rules = wb.suggest(listing(title="text", date="date"), [page])
    wanted = "li.gig" if len(wb.extract(rules, page).records) == len(NAMES) else "#soon li"
    proposal = proposer(chat, {"rows_css": wanted, "reads": []}).propose(Brief(rules, [Study.of(page)], []))
    result = wb.extract(advised(rules, page, proposal), page)
    assert len(result.records) == len(page.parse().select(wanted))
    assert [problem.field for problem in result.problems] == [None]
