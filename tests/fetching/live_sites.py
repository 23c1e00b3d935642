"""Made-up sites that need a browser."""

import json

JSON = {"Content-Type": "application/json"}
NAMES = ["Alder", "Birch", "Cedar", "Dune", "Elm", "Fir", "Gorse", "Hazel", "Iris", "Juniper", "Kelp", "Larch"]


def holdings(day=0):
    """Twelve rows whose weights add up to 100."""
    weights = [14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 3, 2]
    return [
        {
            "ticker": name[:4].upper(),
            "name": f"{name} Holdings",
            "weight": f"{weight}.00%",
            "value": f"${weight * 100_000 + day * weight * 70:,}",
        }
        for name, weight in zip(NAMES, weights, strict=True)
    ]


TABLE = (
    "<table><thead><tr><th>Ticker<th>Name<th>Weight<th>Market value</thead><tbody id=rows></tbody></table>",
    "`<tr><td>${r.ticker}<td>${r.name}<td>${r.weight}<td>${r.value}`",
)
CARDS = (
    "<section id=rows class=cards></section>",
    "`<article class=card><h3>${r.name}</h3><p><span>Ticker</span> <b>${r.ticker}</b><p><span>Market value</span> <i>${r.value}</i><p><span>Weight</span> <em>${r.weight}</em></article>`",
)


def fund(layout=TABLE, agree='<button id="agree">I agree</button>', more='<button id="more">Show more</button>', day=0):
    """Its rows come only after a consent, and five at a time."""
    holder, row = layout
    page = f"""<!doctype html><meta charset=utf-8><title>Harbour Fund</title>
        <style>body {{ font: 16px sans-serif; margin: 40px }} td, th {{ padding: 6px 18px; text-align: left }}
        #terms {{ position: fixed; inset: 0; background: #0008 }} #terms div {{ background: white; margin: 160px auto; width: 420px; padding: 24px }}</style>
        <h1>Harbour Fund</h1><main>{holder}<p id=foot hidden>{more}</p></main>
        <div id=terms><div><p>For professional investors only.</p><button>Leave</button> <span id=yes>{agree}</span></div></div>
        <script>let next = 0;
        async function load() {{
          const reply = await (await fetch("/rows?from=" + next)).json();
          rows.insertAdjacentHTML("beforeend", reply.rows.map(r => {row}).join(""));
          next += 5; foot.hidden = !reply.more;
        }}
        yes.onclick = () => {{ document.cookie = "agreed=yes"; terms.remove(); load() }};
        foot.firstChild.onclick = load;</script>"""

    def rows(start):
        body = json.dumps({"rows": holdings(day)[start : start + 5], "more": start < 10})
        return lambda request: (200, JSON, body) if "agreed=yes" in request.headers.get("Cookie", "") else (403, {}, "")

    return {"/fund": page} | {f"/rows?from={start}": rows(start) for start in (0, 5, 10)}


def members(keys):
    """A fund behind a sign-in. `keys` holds the sessions that are valid."""

    def page(request):
        key = request.headers.get("Cookie", "").partition("sid=")[2].partition(";")[0]
        if key not in keys:
            return 302, {"Location": "/login?next=fund"}, ""
        rows = "".join("<tr><td>{ticker}<td>{name}<td>{weight}<td>{value}".format(**row) for row in holdings())
        return f'<h1>Members</h1><a href="/out?key={key}">Sign out</a>{TABLE[0].replace("</tbody>", rows)}<script>fetch("/me")</script>'

    def enter(request):
        if b"password=open-sesame" not in request.body:
            return 403, {}, "No"
        keys.add("k3y-0f-the-first-session")
        return 302, {"Location": "/fund", "Set-Cookie": "sid=k3y-0f-the-first-session; HttpOnly; Path=/"}, ""

    form = "<form method=post action=/enter><label>Name <input name=user id=user></label> <label>Password <input type=password name=password id=password></label> <button id=enter>Sign in</button></form>"
    return {
        "/fund": page,
        "/login?next=fund": form,
        "/enter": enter,
        "/me": (200, JSON, '{"name": "Ann", "access_token": "t0ken-in-a-json-reply"}'),
    }
