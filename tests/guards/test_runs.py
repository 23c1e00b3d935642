"""What a run holds back, through the commands alone. Each fault is a small one, and lies just past its limit."""

from pathlib import Path

import pytest

from tests.guards.lists import SHOWS, STOCK, html, renamed, scaled, shows, stock, table
from tests.sites import schema
from workbench.cli.context import Context

ROWS = stock()


@pytest.fixture
def approve(cli, answer):
    """Makes the source s from one table, and approves it."""

    def approved(fields, rows, day=None):
        Path("schema.json").write_text(fields.model_dump_json())
        Path("0.html").write_text(html(table(rows), day))
        given = [row | {"as_of": f"{day} December 2026"} if day else row for row in rows[:3]]
        assert cli("add", "s", "0.html", "--schema", "schema.json").code == 0
        assert answer("s", {"0.html": given}).code == cli("approve", "s").code == 0

    return approved


@pytest.fixture
def run(cli):
    """Runs the source s on one page for each list of rows."""

    def on(*pages, day=None):
        names = [f"{number}.html" for number in range(len(pages))]
        for name, rows in zip(names, pages, strict=True):
            Path(name).write_text(html(table(rows), day))
        return cli("run", "s", *names)

    return on


def column(ran, field):
    return [record[field] for record in ran.lines]


@pytest.mark.parametrize(("field", "ordinary", "slipped"), [("value", 4, 10), ("value", 0.25, 0.1), ("units", 20, 100)])
def test_figure_with_a_slipped_decimal_mark_holds_its_row_alone(approve, run, field, ordinary, slipped):
    approve(STOCK, ROWS, day=14)
    ran = run(scaled(scaled(ROWS, field, slipped, only=[3]), field, ordinary, only=[8]), day=15)
    assert (ran.code, column(ran, "code")) == (1, [row["code"] for row in ROWS if row is not ROWS[3]])


def both_scaled(factor):
    return scaled(scaled(ROWS, "value", factor), "units", factor)


@pytest.mark.parametrize(
    ("faulty", "ordinary"),
    [
        pytest.param(scaled(ROWS, "value", 2.2), scaled(ROWS, "value", 1.3), id="one column doubles"),
        pytest.param(both_scaled(7), both_scaled(3), id="all columns grow sevenfold"),
        pytest.param(renamed(ROWS, 10), renamed(ROWS, 2), id="half of the names change"),
        pytest.param(ROWS[:5] + ROWS[11:], ROWS[:5] + ROWS[7:], id="six rows of twenty go"),
        pytest.param(ROWS + stock(20, seed=2), ROWS + stock(5, seed=2), id="the rows double"),
        pytest.param(stock(13, seed=2) + ROWS[13:], stock(4, seed=2) + ROWS[4:], id="most records are new"),
    ],
)
def test_standing_list_ships_nothing_on_a_faulty_day_and_all_on_an_ordinary_one(approve, run, faulty, ordinary):
    approve(STOCK, ROWS, day=14)
    ran = run(faulty, day=15)
    assert (ran.code, ran.lines) == (1, [])
    ran = run(ordinary, day=15)
    assert (ran.code, len(ran.lines)) == (0, len(ordinary))


def test_problem_of_a_whole_snapshot_holds_its_later_pages_too(approve, run):
    approve(STOCK, ROWS, day=14)
    assert run(ROWS[:7], ROWS[7:14], ROWS[14:], day=14).code == 0
    faulty = scaled(ROWS, "value", 1000)
    ran = run(faulty[:7], faulty[7:14], faulty[14:], day=15)
    assert (ran.code, ran.lines) == (1, [])


def test_new_season_with_its_prices_in_cents_is_held(approve, run):
    approve(SHOWS, shows())
    season = shows(seed=2, month="April")
    ran = run(scaled(season, "price", 100))
    assert (ran.code, ran.lines) == (1, [])
    assert run(scaled(season, "price", 3)).code == 0


def test_programme_in_which_half_of_the_events_lose_their_price_is_held(approve, run):
    def unpriced(count):
        return shows()[:-count] + [row | {"price": None} for row in shows()[-count:]]

    approve(SHOWS, unpriced(1))
    ran = run(unpriced(10))
    assert (ran.code, ran.lines) == (1, [])
    assert run(unpriced(3)).code == 0


@pytest.mark.parametrize(("whole", "shipped"), [(True, 0), (False, 20)])
def test_page_that_cannot_be_fetched_holds_all_of_a_whole_list(approve, cli, site, job, monkeypatch, whole, shipped):
    monkeypatch.setattr(Context, "job", job)
    approve(SHOWS.model_copy(update={"whole": whole}), shows())
    site.routes |= {"/a": html(table(shows()[:10])), "/b": html(table(shows()[10:]))}
    ran = cli("run", "s", f"{site.url}/a", f"{site.url}/b", f"{site.url}/c")
    assert (ran.code, len(ran.lines)) == (1, shipped)


@pytest.mark.parametrize(("repeated", "code"), [(2, 0), (8, 1)])
def test_next_page_that_mostly_repeats_the_first_is_a_problem(cli, site, job, monkeypatch, repeated, code):
    monkeypatch.setattr(Context, "job", job)
    rows = shows()
    site.routes["/on"] = html(table(rows[:10]) + '<a rel="next" href="/on?page=2">Next</a>')
    site.routes["/on?page=2"] = html(table(rows[10:]))
    Path("schema.json").write_text(SHOWS.model_dump_json())
    assert cli("add", "s", f"{site.url}/on", "--schema", "schema.json").code == cli("approve", "s").code == 0
    assert cli("export", "s", "--to", "rules", "-o", "rules.json").code == 0
    site.routes["/on?page=2"] = html(table(rows[:repeated] + rows[10 + repeated :]))
    assert cli("extract", "rules.json", f"{site.url}/on").code == code


def changes(cli):
    return sorted(line["change"] for line in cli("diff", "s", "--json").lines)


TALKS = schema("listing", title="text", speaker="text", room="text", date="date")


def talks():
    rows = []
    for show, row in zip(shows(8), stock(8), strict=True):
        rows.append({"title": show["title"], "speaker": row["name"], "room": row["code"], "date": show["date"]})
    return rows


@pytest.mark.parametrize(
    ("kept", "expected"),
    [(["room"], ["added", "gone"]), (["title"], ["added", "gone"]), (["title", "speaker"], ["changed"])],
)
def test_one_shared_value_does_not_make_two_records_one(approve, run, cli, kept, expected):
    rows = talks()
    approve(TALKS, rows)
    other = {"title": "Heron Trio", "speaker": "Linden Mills", "room": "ANNEXE", "date": "20 March 2027"}
    assert run(rows).code == 0
    assert run([*rows[:3], other | {field: rows[3][field] for field in kept}, *rows[4:]]).code == 0
    assert changes(cli) == expected


def test_new_date_of_a_series_is_not_taken_for_one_that_is_gone(approve, run, cli):
    def series(*days):
        return shows(6) + [{"title": "Open Stage", "date": f"{day} March 2027", "price": "$5"} for day in days]

    approve(SHOWS, series(10, 17))
    assert run(series(10, 17)).code == run(series(10, 24)).code == 0
    assert changes(cli) == ["added", "gone"]
