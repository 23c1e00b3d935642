import json
from dataclasses import replace
from pathlib import Path

import pytest

import workbench as wb
from tests.routes.venue import cards, details, fields, last_run, lines, page, poster, shipped, titles
from tests.servers import Site
from tests.sites import schema
from workbench.app.history.shipped import shipped_by
from workbench.app.review.edits import Edit, preview_of
from workbench.app.review.rule_editing import with_reads
from workbench.app.review.saved_pages import take_in
from workbench.app.review.sides import Sides
from workbench.app.runs.queue import accept, review_queue
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read


def test_a_programme_of_three_pages_gives_one_merged_record_an_event(cli, venue):
    assert "Added 3 pages and 10 linked pages" in venue.add(cli).err
    assert cli("approve", "pier").code == 0
    ran = cli("run", "pier")
    assert (ran.code, shipped(ran)) == (0, venue.expected())
    assert shipped(cli("records", "pier")) == venue.expected()

    venue.shows[11].price = 99
    venue.site.requests.clear()
    ran = cli("run", "pier")
    assert (ran.code, shipped(ran), last_run(cli)["changed"]) == (0, venue.expected(), 1)
    assert [request.path for request in venue.site.requests if not getattr(request, "was_known", True)] == ["/shows/11"]
    assert last_run(cli)["unchanged"] == 3 + 11

    cli("export", "pier", "--to", "rules", "-o", "rules.json")
    assert shipped(cli("extract", "rules.json", venue.url)) == venue.expected()


@pytest.mark.parametrize(("list_layout", "show_layout"), [(cards, poster), (lines, poster)])
def test_it_survives_a_redesign_of_the_linked_pages_and_of_the_list(cli, venue, list_layout, show_layout):
    venue.approved(cli)
    venue.list_layout, venue.show_layout = list_layout, show_layout
    ran = cli("run", "pier")
    assert (ran.code, shipped(ran), last_run(cli)["status"]) == (0, venue.expected(), "healed"), ran.err
    assert (shipped(cli("run", "pier")), last_run(cli)["version"]) == (venue.expected(), 2)


def test_a_redesign_that_cannot_be_proved_is_held_until_an_answer_on_a_linked_page(cli, answer, venue):
    venue.approved(cli)
    venue.show_layout = poster
    for show in venue.shows:
        show.price = 200 - 7 * show.number
    ran = cli("run", "pier")
    assert (ran.code, ran.out, last_run(cli)["status"]) == (1, "", "quarantined")
    assert 'price: "£200"' in cli("show", "pier").out.partition("as the proposed repair reads it")[2]
    given = {"title": "Fern Ensemble", "date": "24 March 2027", "price": "£123"}
    assert answer("pier", {venue.link(11): given}).code == 0
    assert cli("approve", "pier").code == 0
    ran = cli("run", "pier")
    assert (ran.code, ran.out, "times larger than on the last run" in ran.err) == (1, "", True)
    assert cli("approve", "pier", "--run", last_run(cli)["id"]).code == 0
    assert shipped(cli("records", "pier")) == shipped(cli("run", "pier")) == venue.expected()


def test_a_linked_page_that_fails_holds_back_its_record_alone(cli, venue):
    venue.approved(cli)
    failures = {
        "status 404": (404, {}, ""),
        "maintenance": page("<h1>Down for maintenance</h1>"),
        "leads back to the list": (302, {"Location": "/whats-on"}, ""),
        "PDF": "%PDF-1.7 ...",
    }
    for number, reply in enumerate(failures.values(), 1):  # most rows of the first page, and one of the second
        venue.site.routes[f"/shows/{number}"] = reply
    ran = cli("run", "pier")
    assert (ran.code, shipped(ran)) == (1, venue.expected(without=[1, 2, 3, 4]))
    assert [said for said in failures if said not in ran.err] == []
    assert (last_run(cli)["held"], last_run(cli)["gone"]) == (4, 0)


def test_a_field_on_both_pages_is_its_own_witness(cli, store, job, venue):
    venue.approved(cli)
    venue.site.routes["/shows/2"] = details(replace(venue.shows[2], day=30))
    ran = cli("run", "pier")
    assert (ran.code, shipped(ran)) == (1, venue.expected(without=[2]))
    assert "The list says “6 March 2027”, but the linked page says “30 March 2027”" in ran.err

    [group] = review_queue(store)
    venue.site.requests.clear()
    report = accept(store, group, group.items, job)
    assert (shipped(cli("records", "pier")), venue.site.paths()) == (venue.expected(), [])
    assert shipped_by(report, job).provenance(0, report.schema.field("price")).splitlines()[1] == venue.link(0)


def test_rows_that_share_a_page_keep_their_own_dates_and_it_is_fetched_once(cli, venue):
    venue.approved(cli)
    venue.shows[3:3] = [replace(venue.shows[2], day=7)]
    venue.shows.append(replace(venue.shows[2], day=29))
    venue.site.requests.clear()
    ran = cli("run", "pier")
    assert (ran.code, shipped(ran)) == (0, venue.expected()), ran.err
    assert venue.site.paths().count("/shows/2") == 1


def with_fee(show):
    return details(show).replace("</main>", f'<p class="door">At the door: <b>£{show.price + 2}</b></p></main>')


@pytest.mark.parametrize("where", ["linked page", "row"])
def test_a_value_is_typed_on_whichever_page_shows_it(cli, answer, venue, where):
    venue.show_layout = with_fee
    venue.add(cli, price={"type": "money", "required": True})
    given = {venue.link(1): {"price": "£13"}}
    if where == "row":
        given = {venue.url: [{"title": "Heron Quartet", "price": "£13"}]}
    corrected = answer("pier", given)
    assert corrected.code == 0, corrected.err
    shown = json.loads(cli("show", "pier", "--json").out)
    assert [row["price"] for row in shown["pages"][0]["texts"]] == ["£10", "£13", "£16", "£19"]
    assert [one["problems"] for one in shown["pages"]] == [[], [], []]
    assert "(linked)" in cli("show", "pier").out
    cli("approve", "pier")
    assert [price for *_, price in shipped(cli("run", "pier"))] == [show.price + 2 for show in venue.shows]

    assert "no rule for price" in cli("forget", "pier", "--field", "price").err


def test_a_correction_of_both_pages_is_all_or_nothing(cli, answer, venue):
    venue.add(cli)
    given = {venue.url: [{"title": "Moss Trio", "date": "2 March 2027"}], venue.link(1): {"price": "£777"}}
    assert answer("pier", given).code == 1
    shown = json.loads(cli("show", "pier", "--json").out)
    assert (shown["version"], shown["pages"][0]["confirmed"]) == (1, False)


def test_a_correction_of_both_pages_is_one_version(cli, answer, store, venue):
    venue.show_layout = with_fee
    venue.add(cli)
    given = {venue.url: [{"title": "Moss Trio", "date": "2 March 2027"}], venue.link(1): {"price": "£13"}}
    assert answer("pier", given).err.count("Committed version 2 ") == 1
    assert [len(side.answers.key(1)) for side in (store, store.linked)] == [1, 1]
    assert store.sources.get(1).version == 2


def test_a_rule_written_for_the_linked_pages_shows_what_it_changes_there(cli, store, job, venue):
    venue.show_layout = with_fee
    venue.add(cli)
    rules = store.sources.rules(1, 1)
    written = rules.with_linked(with_reads(rules.for_linked_pages(), 0, "price", [Read(Elements("p.door b"))]))
    preview = preview_of(store, store.sources.get(1), Edit(rules=written), job)
    assert (len(preview.changes), preview.changes[0].before, preview.changes[0].after) == (10, "£8", "£10")


def test_a_value_that_moved_to_its_linked_page_is_undone_in_one_step(cli, store, job, venue):
    venue.add(cli)
    sides = Sides(store, 1)
    editing = sides.editing
    sides.own.set_value(1, sides.own.rules.schema.field("price"), "£11")
    editing.finish(editing.next_work()(job))
    assert (editing.can_save, store.answers.drafts(1), len(store.linked.answers.drafts(1))) == (True, {}, 1)
    sides.undo()
    assert (editing.edit.is_empty, store.linked.answers.drafts(1)) == (True, {})


def test_an_answer_on_the_list_does_not_take_up_a_repair_of_the_linked_pages(cli, answer, store, venue):
    venue.approved(cli)
    venue.show_layout = poster
    for show in venue.shows:
        show.price = 200 - 7 * show.number
    cli("run", "pier")
    take_in(store, store.sources.get(1).quarantine.page)
    assert Sides(store, 1).editing.shows_a_repair
    assert answer("pier", {venue.url: [{"title": "Moss Trio", "date": "2 March 2027"}]}).code == 0
    assert store.sources.rules(1, store.sources.get(1).version).linked == store.sources.rules(1, 1).linked


def test_a_teaser_and_a_full_text_are_no_witnesses_and_the_taught_one_ships(cli, answer, venue):
    def listed(shows, pager):
        html = cards(shows, pager)
        for show in shows:
            teaser = f'<p class="description">A warm evening, number {show.number} of our spring season.</p>'
            html = html.replace(f"{show.title}</a></h2>", f"{show.title}</a></h2>{teaser}")
        return html

    def told(show):
        return f"{show.title} return to the pier with songs from their latest record."

    venue.list_layout = listed
    venue.show_layout = lambda show: details(show).replace("<dl>", f'<p class="about">{told(show)}</p><dl>')
    venue.add(cli, description="text")
    assert answer("pier", {venue.link(0): {"description": told(venue.shows[0])}}).code == 0
    cli("approve", "pier")
    ran = cli("run", "pier")
    assert (ran.code, [line["description"] for line in ran.lines]) == (0, list(map(told, venue.shows)))


def test_following_is_turned_on_and_off_and_a_row_may_have_no_link(cli, venue):
    assert "workbench route pier --follow" in venue.add(cli, follow=False).err
    assert "/shows/0" not in venue.site.paths()
    assert "Linked pages: each row's link, for title, date, price" in cli("route", "pier", "--follow").out
    cli("approve", "pier")
    assert shipped(cli("run", "pier")) == venue.expected()
    cli("route", "pier", "--no-follow")
    cli("approve", "pier")
    venue.site.requests.clear()
    assert len(titles(cli("run", "pier"))) == 12
    assert "/shows/0" not in venue.site.paths()


def test_a_row_may_lead_to_another_port_but_a_login_does_not_go_there(cli, venue):
    other = Site()
    other.routes["/shows/3"] = details(venue.shows[3])
    venue.list_layout = lambda shows, pager: cards(shows, pager).replace('"/shows/3"', f'"{other.url}/shows/3"')
    venue.url = venue.url.replace("//", "//ann:secret@")
    try:
        assert shipped(venue.approved(cli)) == venue.expected()
    finally:
        other.stop()
    assert {request.headers.get("Authorization") for request in other.requests} == {None}
    assert all(r.headers.get("Authorization") for r in venue.site.requests if r.path.startswith("/shows"))


def test_a_row_does_not_lead_to_another_private_host(cli, venue):
    venue.shows[4:] = []
    venue.approved(cli)
    other = Site("127.0.0.2")
    venue.list_layout = lambda shows, pager: cards(shows, pager).replace('"/shows/3"', f'"{other.url}/shows/3"')
    try:
        ran = cli("run", "pier")
    finally:
        other.stop()
    assert (shipped(ran), "private address" in ran.err, other.connections) == (venue.expected(without=[3]), True, 0)


def test_links_in_files_are_not_fetched_but_their_pages_may_be_given(cli, venue):
    venue.shows[4:] = []
    venue.approved(cli)
    Path("day").mkdir()
    saved = {venue.url: venue.listed(1)} | {venue.link(show.number): details(show) for show in venue.shows[:3]}
    for number, (url, html) in enumerate(saved.items()):
        html = html.replace("<head>", f'<head><link rel="canonical" href="{url}">')
        Path(f"day/{number}.html").write_text(html, encoding="utf-8")
    venue.site.requests.clear()
    ran = cli("run", "pier", "day")
    assert (ran.code, shipped(ran), venue.site.paths()) == (1, venue.expected(without=[3]), [])
    assert "is not among the files" in ran.err


@pytest.mark.parametrize(
    ("layout", "link", "said"),
    [("detail", {"type": "url"}, "only the rows of a listing"), ("listing", {"type": "text"}, "takes a url field")],
)
def test_only_a_listings_link_can_be_followed(layout, link, said):
    with pytest.raises(ValueError, match=said):
        schema(layout, title="text", link=link | {"follow": True})
    assert wb.Schema.model_validate_json(fields().model_dump_json()).followed.name == "link"


def test_when_another_link_is_taught_its_pages_are_fetched_and_guessed_anew(cli, answer, venue):
    def listed(shows, pager):
        html = cards(shows, pager).replace("/shows/", "/artists/")
        for show in shows:
            html = html.replace(
                f">{show.day} March 2027</p>", f'>{show.day} March 2027</p><a href="{show.path}">Go</a>'
            )
        return html

    venue.list_layout = listed
    for show in venue.shows:
        venue.site.routes[f"/artists/{show.number}"] = page(f"<h3>{show.title}</h3><p>Their record costs £3.</p>")
    venue.add(cli)
    assert "/shows/0" not in venue.site.paths()
    assert "workbench fetch pier" in answer("pier", {venue.url: [{"title": "Moss Trio", "link": venue.link(0)}]}).err
    cli("fetch", "pier")
    assert len(json.loads(cli("show", "pier", "--json").out)["linked_pages"]) == 10
    cli("approve", "pier")
    assert shipped(cli("run", "pier")) == venue.expected()
