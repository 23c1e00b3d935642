"""What looks like a record outside the rows is asked about, unless it stood there when the rules were made."""

import json
import random
from datetime import date

import pytest

import workbench as wb
from tests.guards import lists
from tests.programmes import GIGS, gigs, items, kinds, programme, saved, taught, tiles
from tests.rearranging import WAYS, can_be_rearranged, rearranged, ships_wrong
from tests.sites import schema
from workbench.runtime.documents.engines import fastest_engine, portable_engine

ROWS = gigs()
OTHERS = gigs(3, date(2027, 6, 1), seed=9)
EACH_ENGINE = pytest.mark.parametrize("engine", [fastest_engine(), portable_engine()])


@pytest.fixture(scope="module")
def rules():
    return taught(saved(programme(ROWS)), ROWS)


UNREAD = {
    "other markup": programme(ROWS[:9], after=f"<section>{tiles(ROWS[9:])}</section>"),
    "other markup in the list": programme(items(ROWS[:9]) + tiles(ROWS[9:])),
    "a table": programme(ROWS, after="<table><tr><td>Owl Hour</td><td>3.6.2027</td></tr></table>"),
    "a banner": programme(ROWS, before="<p>Tonight at 8 pm Owl Hour play their first two records</p>"),
    "a banner with no time": programme(ROWS, before="<div><h2>Tonight</h2><a href='/owl'>Owl Hour</a></div>"),
    "no element of its own": programme(ROWS, after="<h3>Owl Hour</h3><p>3 June 2027</p>"),
    "a closed tab": programme(ROWS, after=f"<div role=tabpanel hidden>{tiles(OTHERS)}</div>"),
    "another showing of a title": programme(ROWS, before=tiles([ROWS[0] | {"date": "02 June 2027"}])),
}
HARMLESS = {
    "a teaser of listed events": programme(ROWS, before=f"<aside>{tiles(ROWS[3:6])}</aside>"),
    "a notice": programme(ROWS, before="<div><h2>Notice</h2><p>The bar stays shut on 3 March for works.</p></div>"),
    "a date in bold": programme(ROWS, before="<p>We are closed on <b>3 March</b> for works.</p>"),
    "a date of the page": programme(ROWS, after="<div><b>Last updated</b> <time>19 February 2027</time></div>"),
    "a hidden template": programme(ROWS, after=f"<div hidden>{tiles(OTHERS)}</div>"),
    "a filter": programme(ROWS, before="<form>From <select><option>3 March 2027</option></select></form>"),
}


@EACH_ENGINE
@pytest.mark.parametrize("case", UNREAD)
def test_a_record_outside_the_rows_is_a_problem(rules, case, engine):
    assert kinds(rules, UNREAD[case], engine) == ["rows"]


@EACH_ENGINE
@pytest.mark.parametrize("case", HARMLESS)
def test_other_texts_with_dates_are_none(rules, case, engine):
    assert kinds(rules, HARMLESS[case], engine) == []


def test_the_problem_quotes_the_first_record_and_says_where_each_stands(rules):
    page = saved(UNREAD["other markup"])
    [problem] = wb.extract(rules, page).problems
    document = page.parse()
    texts = [document.text(document.along(places)[-1]) for places in problem.evidence.elements]
    assert texts == [f"{row['date']} {row['time']} {row['title']}" for row in ROWS[9:]]
    assert problem.reason == f"“{texts[0]}” looks like a record, but is not read, nor are 2 more"


@pytest.mark.parametrize("count", [1, 3])
def test_a_box_that_was_there_may_show_other_records_but_a_new_box_may_not(count):
    def box(rows, heading="Elsewhere in town"):
        return f"<section><h2>{heading}</h2><div>{tiles(rows)}</div></section>"

    rules = wb.correct(GIGS, [wb.Example(saved(programme(ROWS, after=box(OTHERS[:2]))), ROWS)]).rules
    later = gigs(count, date(2027, 8, 1), seed=5)
    assert kinds(rules, programme(ROWS[2:], after=box(later))) == []
    assert kinds(rules, programme(ROWS, after=box(OTHERS) + box(later, "Just added"))) == ["rows"]


@EACH_ENGINE
def test_a_box_in_a_table_is_known_on_either_engine(engine):
    page = saved(programme(ROWS, after=f"<table><tr><td>{tiles(OTHERS)}</td><td>{'More. ' * 200}</td></tr></table>"))
    assert kinds(wb.correct(GIGS, [wb.Example(page, ROWS)]).rules, page, engine) == []


def test_a_correction_of_something_else_does_not_settle_the_question(rules):
    page = saved(UNREAD["other markup"])
    assert kinds(taught(page, ROWS, rules=rules), page) == ["rows"]
    whole = wb.correct(GIGS, [wb.Example(page, ROWS[:9])], rules=rules).rules
    assert kinds(whole, page) == []


def test_the_values_of_one_unread_record_teach_the_others(rules):
    page = saved(UNREAD["other markup"])
    examples = [wb.Example(saved(programme(ROWS)), ROWS), wb.Example(page, ROWS[9:10], complete=False)]
    result = wb.extract(wb.correct(GIGS, examples, rules=rules).rules, page)
    assert (result.texts, result.problems) == (ROWS, [])


def test_a_repair_that_leaves_them_unread_is_none(rules):
    known = wb.Example(saved(programme(ROWS)), ROWS)
    page = saved(programme(ROWS, after=tiles(OTHERS)))
    verdict = wb.heal(rules, [known], page)
    repair = verdict.rules or verdict.proposal
    assert repair is None or len(wb.extract(repair, page).records) == 15


def test_repaired_rules_look_at_the_rest_of_the_page_too(rules):
    def redesigned(more=""):
        return saved(f"<html lang=en><body><div id=all>{lists.cards(ROWS)}</div>{more}</body></html>")

    healed = wb.heal(rules, [wb.Example(saved(programme(ROWS)), ROWS)], redesigned()).rules
    assert (kinds(healed, redesigned()), kinds(healed, redesigned(tiles(OTHERS)))) == ([], ["rows"])


def test_rows_with_no_dates_or_figures_are_known_by_their_make():
    people = [{"name": word.title(), "role": f"Chair of {word[::-1]}"} for word in lists.words(8, 4)]
    rules = taught(saved(lists.html(lists.cards(people))), people, schema("listing", name="text", role="text"))
    moved = lists.cards(people[6:]).replace('<article class="card"', "<div").replace("</article", "</div")
    result = wb.extract(rules, saved(lists.html(f"{lists.cards(people[:6])}<aside>{moved}</aside>")))
    assert len(result.records) == 8 or [problem.kind for problem in result.problems] == ["rows"]


def test_rules_of_format_2_still_notice_a_row_with_another_class(rules):
    old = json.loads(rules.model_dump_json()) | {"format": 2}
    rows = old["variants"][0]["rows"]
    old["variants"][0]["rows"] = {"css": "li.gig", "shape": rows["shape"], "lookalikes": False}
    upgraded = wb.Ruleset.model_validate(old)
    assert kinds(upgraded, programme(items(ROWS[:9]) + items(ROWS[9:], "late"))) == ["rows"]
    assert kinds(upgraded, programme(ROWS, after=tiles(OTHERS))) == []


@pytest.mark.parametrize(
    "later",
    [
        {"gigs": ROWS[:9], "more": ROWS[9:]},
        {"gigs": ROWS[:9] + [{"act": row["title"], "on": row["date"]} for row in ROWS[9:]]},
    ],
)
def test_json_records_in_another_list_or_under_other_keys_are_not_lost(tmp_path, later):
    def loaded(data):
        (tmp_path / "gigs.json").write_text(json.dumps(data))
        return wb.load(tmp_path / "gigs.json")

    result = wb.extract(taught(loaded({"gigs": ROWS}), ROWS), loaded(later))
    assert len(result.records) == 12 or "rows" in [problem.kind for problem in result.problems]


def days_with_showings(rows):
    days = (f"<h2>{row['date']}</h2><div>{items([row, row | {'time': '22:40'}])}</div>" for row in rows)
    return programme("", after="".join(days).replace('class="day"', "hidden"))


STOCK = [{name: row[name] for name in ("name", "units", "value")} for row in lists.stock(14)]
FIGURES = schema("listing", name="text", units="number", value="money")
LISTS = {
    "items": (GIGS, programme(ROWS), ROWS),
    "days": (GIGS, days_with_showings(ROWS[:6]), [ROWS[0], ROWS[0] | {"time": "22:40"}]),
    "cards": (lists.SHOWS, lists.html(lists.cards(lists.shows(12))), lists.shows(12)),
    "table of events": (lists.SHOWS, lists.html(lists.table(lists.shows(12))), lists.shows(12)),
    "table of figures": (FIGURES, lists.html(lists.table(STOCK)), STOCK),
    "cards of figures": (FIGURES, lists.html(lists.cards(STOCK)), STOCK),
}


@pytest.mark.parametrize("name", LISTS)
def test_every_record_ships_right_or_there_is_a_problem_however_the_rows_are_rearranged(name):
    fields, html, rows = LISTS[name]
    page = saved(html)
    rules = taught(page, rows, fields)
    assert can_be_rearranged(rules, page)
    for way in WAYS:
        for seed in range(12):
            changed = rearranged(rules, page, way, random.Random(seed))
            assert not ships_wrong(rules, page, changed, way), (way, seed, changed.html)
