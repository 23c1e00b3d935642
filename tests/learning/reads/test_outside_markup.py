"""Values that a browser shows, or a page carries, outside its plain markup."""

import json
from email.message import EmailMessage

import workbench as wb
from tests.learning.pages import assert_reads, each, from_details, from_two_rows, markup, page

ROWS = [("Low Tide", "2027-03-05", "12"), ("Fen Choir", "2027-03-12", "8.5"), ("Owl & \"Friends\"", "2027-04-02", "15"), ("Ivo Marsh", "2027-04-09", "10")]  # fmt: skip
FIELDS = {"act": "text", "date": "date", "price": "money"}
CARD = '<li class="gig"><h3>{}</h3><time>{}</time><b>£{}</b></li>'
LOADING = '<div id="root"><p class="spinner">Loading…</p></div>'


def shows(rows):
    return [
        {"id": 900 + number, "title": act, "schedule": {"day": day, "zone": "Europe/London"}, "prices": [{"amount": float(price)}]}
        for number, (act, day, price) in enumerate(rows)
    ]  # fmt: skip


def test_rows_only_in_an_applications_state():
    def state(rows):
        menu = [{"title": "Visit", "path": "/visit"}, {"title": "Hire", "path": "/hire"}]
        data = {"props": {"pageProps": {"menu": menu, "shows": shows(rows)}}, "buildId": f"b{len(rows)}"}
        return page(f'{LOADING}<script id="__NEXT_DATA__" type="application/json">{json.dumps(data)}</script>')

    assert_reads(from_two_rows(FIELDS, state(ROWS), ROWS), state(ROWS[3:]), ROWS[3:])


def test_rows_in_an_object_that_is_keyed_by_id():
    data = {"entities": {"shows": {f"Show:{show['id']}": show for show in shows(ROWS)}}}
    from_two_rows(FIELDS, page(f"{LOADING}<script>window.__STATE__ = {json.dumps(data)};</script>"), ROWS)


def test_rows_only_in_a_json_ld_list():
    items = []
    for kind, (act, day, price) in zip(["MusicEvent", "Event", "TheaterEvent", "MusicEvent"], ROWS, strict=True):
        event = {"@type": kind, "name": act, "startDate": f"{day}T19:30:00+01:00", "offers": {"price": price}}
        items.append({"@type": "ListItem", "position": len(items) + 1, "item": event})
    crumbs = [{"@type": "ListItem", "position": 1, "item": {"@id": "/", "name": "Home"}}]
    lists = [{"@type": "BreadcrumbList", "itemListElement": crumbs}, {"@type": "ItemList", "itemListElement": items}]
    head = each('<script type="application/ld+json">{}</script>', zip(map(json.dumps, lists)))
    from_two_rows(FIELDS, page(LOADING, head), ROWS)


def test_rows_in_strings_that_a_framework_pushes_in_pieces():
    stream = '1:I["chunk",[]]\n7:' + json.dumps(["$", "$L9", None, {"shows": shows(ROWS)}]) + "\n"
    pieces = [json.dumps(stream[:150]), json.dumps(stream[150:])]
    from_two_rows(FIELDS, page(LOADING + each("<script>self.__next_f.push([1,{}])</script>", zip(pieces))), ROWS)


def test_rows_in_declarative_shadow_roots():
    card = '<gig-card><template shadowrootmode="open"><style>h3{{margin:0}}</style><h3>{}</h3><time>{}</time><slot></slot></template><b>£{}</b></gig-card>'
    from_two_rows(FIELDS, page(f"<section>{each(card, ROWS)}</section>"), ROWS)


def test_rows_in_a_frame_of_a_complete_save(tmp_path):
    (tmp_path / "on_files").mkdir()
    (tmp_path / "on_files/widget.html").write_text(
        f'<meta charset="utf-8"><ul>{each(CARD, ROWS)}</ul></div></main>', "utf-8"
    )
    (tmp_path / "on.html").write_text(
        markup('<iframe title="Box office" src="./on_files/widget.html"></iframe>'), "utf-8"
    )
    from_two_rows(FIELDS, wb.load(tmp_path / "on.html"), ROWS)


def test_rows_in_a_frame_of_an_archive(tmp_path):
    archive = EmailMessage()
    archive.set_content(markup('<iframe src="cid:frame-7@mhtml.blink"></iframe>'), "html")
    archive.add_related(f'<meta charset="utf-8"><ul>{each(CARD, ROWS)}</ul>', "html", cid="<frame-7@mhtml.blink>")
    (tmp_path / "on.mhtml").write_bytes(archive.as_bytes())
    from_two_rows(FIELDS, wb.load(tmp_path / "on.mhtml"), ROWS)


def test_protected_address():
    def contact(address, key):
        digits = bytes([key, *(byte ^ key for byte in address.encode())]).hex()
        link = f'<a href="/cdn-cgi/l/email-protection#{digits}"><span class="__cf_email__" data-cfemail="{digits}">[email&#160;protected]</span></a>'
        return page(f'<p class="contact">Bookings: {link}</p>'), (address,)

    from_details({"email": "text"}, contact("box@quay.example", 0x5A), contact("hire@netloft.example", 0xC3))
