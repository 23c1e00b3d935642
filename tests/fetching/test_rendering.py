import json
import os
import time
from contextlib import closing

import pytest

import workbench as wb
from tests.fetching.live_sites import CARDS, JSON, NAMES, fund, members
from tests.network import Proxy, resolve_only
from tests.servers import Site
from tests.sites import read, schema, teach
from workbench.fetching import live_page, load_more, stepping
from workbench.fetching.browser import Browser
from workbench.fetching.client import Client, Manners
from workbench.fetching.renderer import Renderer, screenshot_file
from workbench.fetching.sign_ins import Cookie, Session, Storage
from workbench.runtime.rules.browser_steps import Choose, Click, Scroll, Target, Type, Wait

pytestmark = pytest.mark.qt
AGREE = Click(Target("I agree", selectors=("#agree",), in_dialog=True))
ADD = "const add = n => { for (let i = 0; i < n; i++) list.insertAdjacentHTML('beforeend', `<li style='height:200px'>Row ${list.children.length}</li>`) }; add(5);"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """It starts in a folder whose Python files it must not import."""
    folder = tmp_path_factory.mktemp("current")
    (folder / "calendar.py").write_text("raise SystemExit")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        started = Browser()
    yield started
    started.close()


@pytest.fixture
def render(browser, site, monkeypatch):
    monkeypatch.setattr(stepping, "LATE", 0.1)
    monkeypatch.setattr(live_page, "_QUIET", 0.05)

    def rendered(html=None, steps=(), path="/fund", session=None, loads_more=False):
        if html:
            site.routes[path] = html
        with closing(Client(manners=Manners(delay=0))) as client:
            return Renderer(client, session, browser).render(site.url + path, client.reach(site.url), steps, loads_more)

    return rendered


def texts(rendered, css):
    document = rendered.page.parse()
    return [document.text(node) for node in document.select(css)]


def after(seconds, reply):
    return lambda request: time.sleep(seconds) or reply


def test_waits_for_requests_timers_and_imports_and_no_dialog_hangs_it(render, site):
    site.routes["/data"] = after(0.4, "Tides")
    site.routes["/late.js"] = after(
        0.3, (200, {"Content-Type": "text/javascript"}, "fetch('/data').then(r => r.text()).then(t => title.append(t))")
    )
    page = "<h1 id=title></h1><script>alert(1); title.append(prompt('Name?', 'x'), confirm('Agree?')); setTimeout(() => import('/late.js'), 200)</script>"
    assert texts(render(page), "h1") == ["nullfalseTides"]


def test_page_that_is_left_loading_is_an_error(render, site):
    site.routes["/data"] = (500, {}, "")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(wb.WorkbenchError, match="its data, and got status 500"):
        patch.setattr(live_page, "_LONGEST_STIRRING", 0.1)
        render("<p>Loading…</p><script>fetch('/data')</script>")


def test_errors_are_plain_sentences_and_robots_txt_holds_after_a_redirect(render, site):
    site.routes |= {"/robots.txt": "User-agent: *\nDisallow: /closed", "/go": (302, {"Location": "/closed"}, "")}
    with pytest.raises(wb.WorkbenchError, match=r"/closed is closed to robots"):
        render(path="/go")
    with pytest.raises(wb.WorkbenchError, match=r"rendered: it answered with status 404\.$"):
        render(path="/none")
    with pytest.raises(wb.WorkbenchError, match=r"rendered: it redirects too many times\.$"):
        render((302, {"Location": "/fund"}, ""))
    with pytest.raises(wb.WorkbenchError, match=r"rendered: it answered with status 401\.$"):
        render((401, {"WWW-Authenticate": "Basic realm=x"}, "No"))
    assert "/closed" not in site.paths()


def test_page_before_never_stands_in_for_the_next(browser, site):
    site.routes |= {"/app": "<h1 id=h></h1><script>h.append(location.hash)</script>", "/empty": (204, {}, "")}
    with closing(Client(manners=Manners(delay=0))) as client:
        renderer, reach = Renderer(client, None, browser), client.reach(site.url)
        for part in ("#/a", "#/b"):
            assert texts(renderer.render(f"{site.url}/app{part}", reach), "h1") == [part]
        with pytest.raises(wb.WorkbenchError, match="neither a page nor a file"):
            renderer.render(f"{site.url}/empty", reach)


@pytest.mark.parametrize(
    "action", ["", "history.pushState(0, '', '/all'); window.title.append(' and others'); add(5); return false"]
)
def test_link_to_all_of_a_few_related_items_is_not_followed(render, site, action):
    page = f'<h1 id=title>Jazz</h1><ul id=list></ul><a href=/all onclick="{action}">View all</a><script>{ADD}</script>'
    rendered = render(page, loads_more=True)
    assert (texts(rendered, "h1"), rendered.cut_short, "/all" in site.paths()) == (["Jazz"], "", False)


def test_presses_load_more_but_nothing_else_and_scrolls(render):
    page = f"""<ul id=list></ul><button id=more onclick="add(5); this.remove()">Load 5 more events</button>
        <button onclick="list.remove()">Read more</button><div role=dialog><button onclick="list.remove()">Show more</button></div>
        <div id=end>.</div><footer style="height:3000px"></footer><script>{ADD}
        new IntersectionObserver(([e]) => e.isIntersecting && !window.more && list.children.length < 15 && add(5)).observe(end)</script>"""
    rendered = render(page, loads_more=True)
    assert (len(texts(rendered, "li")), rendered.cut_short) == (15, "")


@pytest.mark.parametrize(
    ("action", "rows", "cause"),
    [
        ("add(5)", 15, "still growing after 2 loads"),
        ("fetch('/broken')", 5, "“Show more” asked for more rows, and got status 503"),
        ("list.innerHTML = '<li>a<li>b<li>c'", 5, "shows other rows in place of the first ones"),
    ],
)
def test_list_that_is_not_whole_says_so(render, site, monkeypatch, action, rows, cause):
    monkeypatch.setattr(load_more, "MOST_LOADS", 2)
    site.routes["/broken"] = (503, {}, "")
    rendered = render(
        f'<ul id=list></ul><button onclick="{action}">Show more</button><script>{ADD}</script>', loads_more=True
    )
    assert (len(texts(rendered, "li")), cause in rendered.cut_short) == (rows, True)


def test_list_that_keeps_only_the_rows_in_sight_is_collected(render):
    page = """<div id=box style="height:400px;overflow:auto"><div id=list style="height:1200px;position:relative"></div></div><script>
        const draw = () => { const first = Math.floor(box.scrollTop / 40);
          list.innerHTML = [...Array(11).keys()].map(i => first + i).filter(n => n < 30).map(n => `<div class=row style="position:absolute;top:${n * 40}px">Row ${n}</div>`).join("") };
        box.onscroll = draw; draw()</script>"""
    assert texts(render(page, loads_more=True), ".row") == [f"Row {number}" for number in range(30)]


def test_rules_read_frames_shadow_roots_and_json_replies(render, site):
    other = Site()
    other.routes["/widget"] = (
        '<style>.old {display:none}</style><p class=venue>Old Mill <s class=old>Dock</s></p><a href="tickets">Tickets</a>'
    )
    site.routes["/api?key=hidden"] = (200, JSON, json.dumps({"note": "</script><!--", "event": {"code": "JZ-77"}}))
    page = render(
        f"""<show-title id=host>Jazz Night</show-title><iframe src="{other.url}/widget"></iframe><input type=password value=hidden>
        <script>host.attachShadow({{mode: "open"}}).innerHTML = "<h1><slot></slot></h1>"; fetch("/api?key=" + "hid" + "den")</script>"""
    ).page
    other.stop()
    record = {"title": "Jazz Night", "venue": "Old Mill", "link": f"{other.url}/tickets", "code": "JZ-77"}
    rules = teach(schema(title="text", venue="text", link="url", code="text"), (page, record))
    assert read(rules, page).records == [record]
    assert "=hidden" not in page.text() and '"hidden"' not in page.text()


def test_file_is_read_as_it_was_sent(render, site):
    site.routes["/h.csv"] = (200, {"Content-Type": "text/csv", "Content-Disposition": "attachment"}, "a,b\n1,2\n")
    assert render(path="/h.csv").page.content == b"a,b\n1,2\n"
    assert render((200, JSON, '{"a": "<b>"}')).page.content == b'{"a": "<b>"}'
    site.routes["/slow.csv"] = after(0.5, site.routes["/h.csv"])
    assert (
        render('<a href="/slow.csv" download>Export</a>', [Click(Target("Export"), downloads=True)]).page.content
        == b"a,b\n1,2\n"
    )
    assert (
        render('<a href="/h.csv" target=_blank>Export</a>', [Click(Target("Export"), downloads=True)]).page.content
        == b"a,b\n1,2\n"
    )


def test_consent_is_given_only_by_a_step_which_survives_a_redesign(render, site):
    site.routes = fund()
    assert texts(render(loads_more=True), "td") == []
    site.routes = fund(
        CARDS, '<a href="#" class="cta"><b>I AGREE ›</b></a>', '<span style="cursor:pointer">Show 5 more</span>'
    )
    rendered = render(steps=[AGREE, Click(Target("Show 20 more"), repeat=True)])
    assert texts(rendered, "h3") == [f"{name} Holdings" for name in NAMES]


def test_failed_step_is_named_with_a_screenshot_and_other_words_are_never_agreed_to(render, site):
    site.routes = fund(agree='<button id="agree">I agree to pay</button>')
    with pytest.raises(wb.WorkbenchError, match=r"step 2 \(Click “I agree”\) failed: it is not on the page") as raised:
        render(steps=[Wait(text="professional investors"), AGREE])
    picture = screenshot_file(f"{site.url}/fund")
    assert str(picture) in str(raised.value) and picture.read_bytes().startswith(b"\x89PNG")
    assert "/rows?from=0" not in site.paths()
    assert texts(render("<h1>No terms today</h1>", [AGREE]), "h1") == ["No terms today"]
    assert not picture.exists()


def test_choose_type_tick_and_confirm(render, site):
    page = """<form action=/found onsubmit="return confirm('Sure?') && !0"><label>Fund <select name=f><option>A<option>B</select></label>
        <label><input type=checkbox name=c checked> Cash</label><input name=q placeholder=Search></form>"""
    site.routes["/found?f=B&c=on&q=%22x%22"] = "<h1>Found</h1>"
    steps = [
        Choose(Target("Fund", "list"), "B"),
        Click(Target("Cash", "box"), ticked=True),
        Type(Target("Search", "field"), '"x"', enter=True),
    ]
    with pytest.raises(wb.WorkbenchError, match=r"step 3 .* asked “Sure\?”, which you have not agreed to"):
        render(page, steps)
    assert texts(render(page.replace("confirm('Sure?')", "1"), steps), "h1") == ["Found"]
    with pytest.raises(wb.WorkbenchError, match="the list offers “A”, “B”"):
        render(page, [Choose(Target("Fund", "list"), "C")])


def test_like_controls_are_told_apart_by_their_rows_or_not_at_all(render):
    row = "<tr><td>{0}<td><button onclick=\"confirm('Sure?') && shown.append('{0}')\">Holdings</button>"
    page = f"<h1 id=shown></h1><table>{row.format('Bond Fund')}{row.format('Equity Fund')}</table>"
    assert texts(render(page, [Click(Target("Holdings", under="Equity Fund"), confirms="Sure?")]), "h1") == [
        "Equity Fund"
    ]
    with pytest.raises(wb.WorkbenchError, match="the page has 2 of them"):
        render(page, [Click(Target("Holdings"))])
    with pytest.raises(wb.WorkbenchError, match="not on the page"):
        render(f"<table>{row.format('Bond Fund')}</table>", [Click(Target("Holdings", under="Equity Fund"))])


def test_replies_for_rows_that_a_step_replaced_are_not_saved(render, site):
    site.routes |= {f"/api?f={name}": (200, JSON, json.dumps({"fund": f"fund-{name}"})) for name in "AB"}
    page = "<select aria-label=Fund onchange=\"fetch('/api?f=' + this.value)\"><option>A<option>B</select><script>fetch('/api?f=A')</script>"
    html = render(page, [Choose(Target("Fund", "list"), "B"), Scroll(0)], loads_more=True).page.text()
    assert ("fund-A" in html, "fund-B" in html) == (False, True)


def test_session_is_used_renewed_kept_out_of_the_page_and_named_when_expired(render, site, tmp_path):
    keys = {"the-key-of-the-session"}
    site.routes = members(keys)
    site.routes["/me"] = (200, JSON | {"Set-Cookie": "sid=the-renewed-session-key; HttpOnly"}, site.routes["/me"][2])
    cookie = Cookie(
        name="sid",
        value=next(iter(keys)),
        domain="127.0.0.1",
        path="/",
        secure=False,
        http_only=True,
        same_site=0,
        expires=None,
    )
    file = tmp_path / "sessions" / "one.json"
    Session(
        origin=site.url,
        cookies=[cookie],
        storage={site.url: Storage(local={"authKey": "a-stored-key-of-ours"}, tab={})},
    ).write(file)
    members_page = site.routes["/fund"]
    site.routes["/p"] = lambda request: (
        members_page(request) + "<p id=p></p><script>p.append(localStorage.authKey)</script>"
    )
    rendered = render(path="/p", session=file)
    assert (len(texts(rendered, "tbody tr")), texts(rendered, "p")) == (12, ["(secret)"])
    assert "Ann" in rendered.page.text()
    assert not any(secret in rendered.page.text() for secret in (*keys, "t0ken"))
    assert "the-renewed-session-key" in file.read_text()
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
    site.routes["/api"] = (200, JSON, '{"session": "the-renewed-session-key", "nextToken": "page-2-of-the-list"}')
    reply = render(path="/api", session=file).page.text()
    assert json.loads(reply) == {"session": "(secret)", "nextToken": "page-2-of-the-list"}
    with pytest.raises(wb.WorkbenchError, match=r"session for .*/fund has expired: the site asks for a password"):
        render(session=file)


def test_plain_page_is_rendered_through_a_proxy_with_no_tunnel(browser, site, monkeypatch):
    site.routes["/p"] = (
        "<p></p><script>fetch('/rows', {method: 'POST', body: 'day=12'}).then(r => r.text()).then(t => document.querySelector('p').textContent = t)</script>"
    )
    site.routes["/rows"] = lambda request: request.body
    proxy = Proxy(site)
    resolve_only(monkeypatch, {})
    monkeypatch.setenv("http_proxy", proxy.address)
    with closing(Client(manners=Manners(delay=0))) as client:
        url = "http://pier.test/p"
        rendered = Renderer(client, None, browser).render(url, client.reach(url), loads_more=False)
    proxy.stop()
    assert texts(rendered, "p") == ["day=12"]
    assert {head.split()[0] for head in proxy.heads} == {b"GET", b"POST"}
