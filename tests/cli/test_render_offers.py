import pytest

from tests.fetching.live_sites import fund
from tests.sites import EVENTS, classic, table

SCRIPT = "<script src=/app.js></script>"


@pytest.mark.parametrize(
    ("page", "offer"),
    [
        (fund()["/fund"], "no rows before its scripts have run"),
        (f"{table()}<p>Showing 5 of 1,204</p>{SCRIPT}", "shows 5 of 1,204 rows"),
        (f"{table()}<button>Load more</button>{SCRIPT}", "has a “Load more” button"),
        (
            f"{table()}<p>Showing 5 of 5</p><button>Show more details</button><button hidden>Load more</button>{SCRIPT}",
            None,
        ),
        (f"{table()}<button>Load more</button>", None),
    ],
)
def test_rendering_is_offered_when_a_plain_fetch_lacks_rows(cli, site, page, offer):
    site.routes["/fund"] = page
    said = cli("add", "fund", f"{site.url}/fund", "--template", "holdings").err
    assert ("workbench route fund --render" in said) == bool(offer)
    assert offer is None or offer in said


@pytest.mark.parametrize("page", [fund()["/fund"], f"<h1>What's on</h1><div id=list></div>{SCRIPT}"])
def test_rendering_is_offered_when_no_list_could_be_guessed(cli, site, page):
    site.routes["/p"] = page
    assert "before its scripts have run" in cli("add", "shows", f"{site.url}/p").err


def test_rendering_is_offered_when_a_site_begins_to_fill_its_page_by_script(cli, site):
    site.routes["/fund"] = table()
    assert cli("add", "fund", f"{site.url}/fund", "--template", "holdings").code == cli("approve", "fund").code == 0
    site.routes["/fund"] = f"<div id=root></div>{SCRIPT}"
    assert "workbench route fund --render" in cli("run", "fund").err


def test_rendering_is_offered_for_a_typed_value_only_on_a_fetched_page(cli, site, answer, tmp_path):
    site.routes["/e"] = classic(*EVENTS[0]) + SCRIPT
    (tmp_path / "e.html").write_text(site.routes["/e"])
    for name, page in (("live", f"{site.url}/e"), ("saved", "e.html")):
        assert "--render" not in cli("add", name, page, "--template", "event").err
        said = answer(name, {page: {"title": "Quite Another Evening"}}).err
        assert ("which may add the title" in said) == (name == "live")


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ('[{"kind": "run", "code": "1"}]', "not a list of browser steps: 0: Input tag 'run'"),
        ("[", "Invalid JSON"),
        ('[{"kind": "wait", "seconds": 900}]', "less than or equal to 60"),
    ],
)
def test_bad_steps_are_refused_before_any_fetch(cli, site, tmp_path, steps, cause):
    (tmp_path / "steps.json").write_text(steps)
    ran = cli("record", "fund", f"{site.url}/fund", "--steps", "steps.json")
    assert (ran.code, cause in ran.err, site.connections) == (2, True, 0)
