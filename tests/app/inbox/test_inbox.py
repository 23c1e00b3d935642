"""The inbox, driven without the window."""

from datetime import timedelta
from pathlib import Path

import pytest

from tests import sites
from tests.guides import guide
from tests.issuers import MONDAY, Issuer, fund_file
from tests.watching import WEEK, Hall, edited
from workbench.app.inbox.gathering import read_items
from workbench.app.inbox.inbox import Inbox
from workbench.app.runs.status import overview
from workbench.app.sources import demo
from workbench.app.sources.settings import SourceSettings


@pytest.fixture
def morning(store, job):
    class Morning(Inbox):
        def read(self):
            self.take_in(read_items(store, job))
            return [(item.heading, item.whose) for item in self.items]

        def card(self, row=0):
            return self.in_hand.card(row, job)

        def answer(self, number=0, row=0):
            outcome = self.card(row).answers[number].work(job)
            self.note_answered(self.in_hand)
            self.read()
            return outcome

    return Morning()


def outlined(card):
    return {one.name: one.text for one in card.place.side.outlines if not one.is_rival}


def test_the_worst_comes_first_and_each_answer_brings_the_next(cli, store, job, morning):
    hall = Hall(cli)
    hall.run()
    hall.run(edited(edited(WEEK, 1, date="Mon 6 March 2027"), 3, price="£9"))
    name = demo.add_holdings_demo(store, job).name
    assert morning.read() == [
        ("The page changed, and a repair is ready", name),
        ("Date may mean something else", "hall"),
        ("What changed", f"{name}, hall"),
    ]
    assert "market_value" in morning.card().doubted and outlined(morning.card())["ticker"] == "ALDR"
    morning.answer()
    assert morning.card().reason.startswith("Heron Quartet, Mon 6 March 2027")
    assert outlined(morning.card())["title"] == "Heron Quartet"
    morning.answer()
    assert {status.health for status in overview(store)} == {"healthy"}
    card = morning.card()
    row = card.rows.index(["hall", "changed", "Late Club / 2027-03-12 / 22:00", "price £8 → £9"])
    assert outlined(morning.card(row))["price"] == "£9"
    morning.answer()
    assert (morning.items, morning.summary) == ([], "Nothing needs you.")


def test_a_struck_out_row_has_no_likely_answer_and_is_named(cli, morning):
    Hall(cli).run([*WEEK[:2], tuple(f"<s>{cell}</s>" for cell in WEEK[2]), *WEEK[3:]])
    morning.read()
    assert morning.card().reason.startswith("Open Stage, 8 March 2027") and not morning.card().has_likely


def test_to_ship_a_record_that_lacks_a_required_value_is_not_the_likely_answer(cli, store, morning):
    hall = Hall(cli)
    current = SourceSettings(store, store.sources.named("hall"))
    schema = current.rules.schema
    title = schema.fields[0].model_copy(update={"required": True})
    current.set_fields(schema.model_copy(update={"fields": (title, *schema.fields[1:])}))
    cli("approve", "hall")
    hall.run(edited(WEEK, 1, title=""))
    morning.read()
    morning.choose([item.heading for item in morning.items].index("Title is required but missing"))
    assert morning.card().answers[0].text == "Ship it as it is" and not morning.card().has_likely


def test_one_record_of_a_cause_can_be_shipped_alone_and_the_rest_stays_in_hand(cli, morning):
    shows = [*WEEK, *((f"{title} again", day.replace("2027", "2028"), *rest[:3], "", "") for title, day, *rest in WEEK)]
    Hall(cli, rows=shows).run(edited(edited(shows, 1, date="Mon 6 March 2027"), 3, date="Mon 12 March 2027"))
    morning.read()
    assert [answer.text for answer in morning.card().answers][:2] == ["Ship all 2 as they are", "Ship only this one"]
    morning.answer(1, row=1)
    assert [row[0] for row in morning.card().rows] == ["Heron Quartet, Mon 6 March 2027, 19:30"]


def test_sites_that_are_down_are_one_item_which_does_not_come_up_twice(cli, morning):
    for name in ("hall", "barn"):
        Hall(cli, name).break_down()
    assert morning.read() == [("The site did not give the page", "barn, hall")]
    morning.answer()
    assert (len(morning.items), morning.in_hand) == (1, None)


def test_members_with_one_cause_are_one_item_and_one_answer(cli, site, store, morning):
    issuer = Issuer(site, ["GROW", "VALU", "TECH"])
    issuer.publish(MONDAY)
    assert [cli("add", "weir", issuer.url, "--members").code, cli("approve", "weir").code, cli("run", "weir").code] == [
        0,
        0,
        0,
    ]
    issuer.publish(MONDAY + timedelta(days=1), lambda fund, day: fund_file(fund, day, rows=12 if fund == "GROW" else 5))
    cli("run", "weir")
    assert morning.read()[0][0] == "The records are unlike earlier days"
    assert [row[0] for row in morning.card().rows] == ["weir / Weir VALU Fund", "weir / Weir TECH Fund"]
    morning.answer()
    assert [status.health for status in overview(store)] == ["healthy"]


def test_an_empty_page_is_shipped_as_such_only_after_a_warning(fund, cli, store, morning):
    Path("fund.html").write_text(sites.table([]))
    cli("run", "fund", "fund.html")
    morning.read()
    first, *_, last = morning.card().answers
    assert (first.text, last.text) == ("Correct on the page", "Accept as empty") and "count as gone" in last.warning
    morning.answer(-1)
    assert len(store.runs.history(1)) == 2


def test_a_collection_asks_here_too(cli, store, morning):
    guide(cli, store)
    [(question, whose)] = morning.read()
    assert question.startswith("Are these") and whose == "guide"
    assert [row[0] for row in morning.card().rows] == ["mill", "city"] and morning.card(1).place
    morning.answer()
    assert morning.items == []


def test_a_choice_between_two_values_teaches_the_rules(cli, store, morning):
    def page(starts):
        row = '<li class="gig"><h3>{}</h3><p class="day">{} March 2027</p><p class="time">{}</p><p class="start">{}</p></li>'
        rows = [
            row.format(show[0], n + 1, show[2] or "11:00", starts.get(n, show[2] or "11:00"))
            for n, show in enumerate(WEEK)
        ]
        Path("gigs.html").write_text(f'<html lang="en"><ul>{"".join(rows)}</ul>')

    page({})
    Path("fields.json").write_text(sites.schema("listing", title="text", date="date", time="time").model_dump_json())
    assert [cli("add", "gigs", "gigs.html", "--schema", "fields.json").code, cli("approve", "gigs").code] == [0, 0]
    page({1: "21:15"})
    cli("run", "gigs", "gigs.html")
    morning.read()
    card = morning.card()
    assert {one.text for one in card.place.side.outlines if one.name == "time"} == {"19:30", "21:15"}
    assert morning.answer([answer.text for answer in card.answers].index("“21:15”")).link is None
    assert "21:15" in cli("records", "gigs").out and morning.summary == "Nothing needs you."
