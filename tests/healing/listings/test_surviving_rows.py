from datetime import date, timedelta

import pytest

import workbench as wb
from tests.healing.funds import (
    COLUMNS,
    MONDAY,
    SCHEMA,
    TUESDAY,
    bare,
    cards,
    fund,
    last_value,
    lines,
    loose,
    next_day,
    page,
    table,
    texts,
    turned,
)
from tests.sites import schema

OLD = fund()
NEW = next_day(OLD)
KNOWN = [wb.Example(page(table(OLD), day=MONDAY), texts(OLD, MONDAY))]


@pytest.fixture(scope="module")
def rules():
    return wb.correct(SCHEMA, KNOWN).rules


def without(*names):
    return {name: text for name, text in COLUMNS.items() if name not in names}


def healed_texts(rules, new_page, known=KNOWN, **options):
    verdict = wb.heal(rules, known, new_page, **options)
    assert verdict.rules, verdict.reasons
    result = wb.extract(verdict.rules, new_page)
    assert result.problems == []
    return result.texts


@pytest.mark.parametrize("layout", [cards, bare, loose, lines, turned])
def test_layout_and_data_change_on_one_day(rules, layout):
    assert healed_texts(rules, page(layout(NEW))) == texts(NEW)


def test_renamed_headers_heal_and_the_old_page_still_reads(rules):
    renamed = dict(zip(["Symbol", "Security", "Share", "Worth"], COLUMNS.values(), strict=True))
    new = page(table(NEW, renamed))
    repaired = wb.heal(rules, KNOWN, new).rules
    assert wb.extract(repaired, new).texts == texts(NEW)
    assert wb.extract(repaired, KNOWN[0].page).texts == texts(OLD, MONDAY)


def test_whole_market_may_fall_on_that_day(rules):
    fallen = next_day(OLD, market=0.8)
    assert healed_texts(rules, page(cards(fallen))) == texts(fallen)


@pytest.mark.parametrize("label", ["Prior day", "Vortag"])
def test_yesterdays_column_is_passed_over(rules, label):
    new = page(cards(NEW, {label: last_value, **COLUMNS}))
    assert healed_texts(rules, new) == texts(NEW)


def test_unlabelled_column_that_stood_still_is_yesterdays_if_the_day_is_later(rules):
    assert healed_texts(rules, page(bare(NEW, {"": last_value, **COLUMNS}))) == texts(NEW)


def test_yesterdays_column_is_no_repair_when_todays_is_gone(rules):
    verdict = wb.heal(rules, KNOWN, page(cards(NEW, {"Previous value": last_value, **without("Value")})))
    assert (verdict.status, list(verdict.unproved)) == ("quarantined", ["value"])


def test_two_places_that_follow_are_left_to_a_person(rules):
    columns = {**COLUMNS, "": lambda row: f"${row.value * 21 // 20:,}"}
    verdict = wb.heal(rules, KNOWN, page(bare(NEW, columns)))
    assert (verdict.status, list(verdict.unproved)) == ("quarantined", ["value"])
    assert "both follow" in verdict.unproved["value"]


def test_two_places_that_follow_are_settled_by_the_old_label(rules):
    columns = {"Cost": lambda row: f"${row.value * 21 // 20:,}", **COLUMNS}
    assert healed_texts(rules, page(cards(NEW, columns))) == texts(NEW)


def test_amounts_of_the_next_row_do_not_follow(rules):
    close = [row._replace(value=1_000_000 - 9_000 * number**2 // 7) for number, row in enumerate(OLD)]
    known = [wb.Example(page(table(close), day=MONDAY), texts(close, MONDAY))]
    slipped = [row._replace(value=other.value) for row, other in zip(close, [*close[1:], close[-1]], strict=True)]
    assert list(wb.heal(rules, known, page(cards(slipped))).unproved) == ["value"]


@pytest.mark.parametrize("layout", [table, cards])
@pytest.mark.parametrize(("day", "nav"), [(TUESDAY, MONDAY), (TUESDAY, date(2026, 12, 23)), (MONDAY, TUESDAY)])
def test_dates_that_part_are_settled_by_their_labels(rules, layout, day, nav):
    assert healed_texts(rules, page(layout(NEW), day=day, nav=nav)) == texts(NEW, day)


def test_date_under_a_strange_label_is_unproved(rules):
    verdict = wb.heal(rules, KNOWN, page(cards(NEW), nav=MONDAY, dated="Next dividend"))
    assert (verdict.status, list(verdict.unproved)) == ("quarantined", ["as_of"])


@pytest.mark.parametrize(
    "new_page",
    [
        page(cards(NEW[:6])),
        page(cards(NEW + NEW[:5])),
        page(cards(fund(seed=9))),
        page(cards(NEW), day=MONDAY - timedelta(days=30)),
        page(cards(NEW, without("Weight"))),
        page(cards(NEW, {**COLUMNS, "Value": lambda row: f"€{row.value:,}"})),
        page(cards(NEW, {**COLUMNS, "Value": lambda row: f"<del>${row.value:,}</del>"})),
        page(cards(NEW, {**COLUMNS, "Value": lambda row: f"${row.value // 1000:,}"})),
    ],
    ids=["top rows", "rows twice", "another fund", "date goes back", "column gone", "currency", "struck", "units"],
)
def test_what_is_no_ordinary_next_day_is_held(rules, new_page):
    assert wb.heal(rules, KNOWN, new_page).status == "quarantined"


def test_row_that_is_made_otherwise_is_never_dropped(rules):
    new = page(f"<h2>{OLD[0].name}</h2><p>Largest holding</p>" + cards([row for row in NEW if row.name != OLD[0].name]))
    assert wb.heal(rules, KNOWN, new).status == "quarantined"


def test_proposal_is_complete_and_names_what_is_unproved(rules):
    jumped = [row._replace(value=other.value) for row, other in zip(NEW, NEW[::-1], strict=True)]
    verdict = wb.heal(rules, KNOWN, page(cards(jumped)))
    assert (verdict.reproduced, list(verdict.unproved)) == (["ticker", "name", "weight", "as_of"], ["value"])
    assert wb.extract(verdict.proposal, page(cards(jumped))).texts == texts(jumped)
    assert any(reason.startswith("value is unproved") for reason in verdict.reasons)


def test_baseline_proves_what_an_old_snapshot_no_longer_can(rules):
    later = fund(seed=5)
    baseline = [wb.extract(rules, page(table(later), day=MONDAY)).records]
    new = next_day(later)
    assert wb.heal(rules, KNOWN, page(cards(new))).status == "quarantined"
    assert healed_texts(rules, page(cards(new)), baseline=baseline) == texts(new)


def test_long_list_is_learned_from_a_sample_and_checked_whole(rules):
    old = fund(500)
    known = [wb.Example(page(table(old), day=MONDAY), texts(old, MONDAY))]
    new = next_day(old, traded=20)
    assert healed_texts(rules, page(cards(new)), known) == texts(new)
    broken = cards(new[:250]) + cards(new[250:251], without("Value")) + cards(new[251:])
    assert wb.heal(rules, known, page(broken)).status == "quarantined"


PROGRAMME = schema("listing", title="text", date="date", time="time")
SHOWS = [
    {"title": title, "date": f"{day} March 2027", "time": time}
    for day in range(1, 9)
    for title, time in (("The Long Tide", "18:00"), ("Paper Moons", "20:30"))
]


def listed(shows):
    items = "".join(f"<li><b>{s['title']}</b> <i>{s['date']}</i> <u>{s['time']}</u></li>" for s in shows)
    return wb.Page(f'<ul class="shows">{items}</ul>', "https://cinema.example/")


def by_day(shows):
    body = ""
    for day in dict.fromkeys(show["date"] for show in shows):
        body += f"<h2>{day}</h2>"
        for show in shows:
            if show["date"] == day:
                body += f'<div class="film"><h3>{show["title"]}</h3><span>{show["time"]}</span></div>'
    return wb.Page(f"<main>{body}</main>", "https://cinema.example/")


def test_programme_with_no_unique_value_heals_though_past_days_are_gone():
    known = [wb.Example(listed(SHOWS[:14]), SHOWS[:14])]
    rules = wb.correct(PROGRAMME, known).rules
    assert healed_texts(rules, by_day(SHOWS[6:]), known) == SHOWS[6:]
    assert wb.heal(rules, known, by_day(SHOWS[:6])).status == "quarantined"


def test_value_may_follow_another_text_in_rows_that_lack_a_link():
    fields = schema("listing", title="text", agenda="url", room="text")
    meetings = [
        {"title": f"Meeting of {row.name}", "agenda": f"/agenda/{row.ticker}", "room": f"Room {row.ticker}"}
        for row in fund(60)
    ]
    meetings[31]["agenda"] = meetings[44]["agenda"] = None

    def shown(row, pattern):
        link = f'<a href="{row["agenda"]}">More</a>' if row["agenda"] else ""
        return pattern.format(link=link, **row)

    def listing(outer, pattern):
        return wb.Page(outer.format("".join(shown(row, pattern) for row in meetings)), "https://town.example/")

    known = [wb.Example(listing("<table>{}</table>", "<tr><td>{title}<td>{room}<td>{link}"), meetings)]
    new = listing("<main>{}</main>", '<div class="card"><h3>{title}</h3>{link}<i>{room}</i></div>')
    rooms = [row["room"] for row in healed_texts(wb.correct(fields, known).rules, new, known)]
    assert rooms == [row["room"] for row in meetings]


def test_figures_may_turn_into_thousands_where_the_table_says_so(rules):
    thousands = {**without("Value"), "Value ($000)": lambda row: f"${row.value // 1000:,}"}
    new = page(table(NEW, thousands))
    records = wb.extract(wb.heal(rules, KNOWN, new).rules, new).records
    assert [record["value"].amount for record in records] == [row.value // 1000 * 1000 for row in NEW]


def test_values_out_of_proportion_in_the_old_layout_are_a_problem_but_no_redesign(rules):
    new = page(table([row._replace(value=other.value) for row, other in zip(NEW, NEW[::-1], strict=True)]))
    assert wb.heal(rules, KNOWN, new).status == "healthy"
    assert "in proportion" in wb.extract(rules, new).problems[0].sentence


def test_a_proposal_is_complete_though_every_key_has_changed(rules):
    keyed = [field.model_copy(update={"key": field.name in ("ticker", "name")}) for field in SCHEMA.fields]
    renamed = [row._replace(name=f"{row.ticker[::-1]} HOLDINGS ORD") for row in NEW]
    verdict = wb.heal(rules.with_schema(SCHEMA.model_copy(update={"fields": tuple(keyed)})), KNOWN, page(bare(renamed)))
    assert verdict.status == "quarantined"
    assert wb.extract(verdict.proposal, page(bare(renamed))).texts == texts(renamed)


def test_one_slip_of_the_sites_gets_no_proposal(rules):
    slip = COLUMNS | {"Value": lambda row: "lots" if row is OLD[3] else f"${row.value:,}"}
    verdict = wb.heal(rules, KNOWN, page(table(OLD, slip)))
    assert (verdict.status, verdict.proposal, len(verdict.reasons)) == ("quarantined", None, 1)
