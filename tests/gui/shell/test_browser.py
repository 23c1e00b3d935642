"""From the window to the live browser and back."""

from PySide6.QtGui import QImage

from tests.fetching.live_sites import fund, members
from tests.gui.shell.driving import choose, inbox, paste, press_step, to_overview

AGREEING = (("click", "#agree"), ("click", "#more"), ("see", "tr:nth-child(10)"), ("click", "#more"))
SAVING = (("see", "tr:nth-child(12)"), ("press", "Save steps"))
SIGNING_IN = (
    ("click", "#password"),
    ("type", "open-sesame"),
    ("click", "#enter"),
    ("see", "table"),
    ("press", "I am signed in"),
)


def test_a_page_behind_a_consent_is_clicked_through_and_a_failed_step_recorded_anew(analyst, in_the_browser, site):
    site.routes = fund()
    paste(analyst, f"{site.url}/fund")
    analyst.press("Run the page's scripts", analyst.space.guide)
    in_the_browser(("picture", "recorder.png"), *AGREEING, *SAVING)
    analyst.press("Click through it myself…", analyst.space.guide)
    title_bar = analyst.window.screen().availableSize().height() - QImage("recorder.png").height()
    assert 30 <= title_bar <= 60
    assert len(analyst.column("ticker")) == 12
    analyst.press("Save")
    analyst.menu("Run")
    site.routes = fund(agree='<button id="agree">Accept the new terms</button>', day=1)
    analyst.menu("Run")
    to_overview(analyst)
    press_step(analyst, "Harbour Fund")
    in_the_browser(("press", "Remove"), ("press", "Remove"), *AGREEING, *SAVING)
    analyst.press("Record steps…", analyst.window.quarantine)
    to_overview(analyst)
    assert inbox(analyst) == [("Harbour Fund", "healthy", None)]


def test_a_sign_in_makes_a_source_and_ends_the_quarantine_of_an_expired_session(analyst, in_the_browser, site):
    keys = set()
    site.routes = members(keys)
    choose(analyst, analyst.window.start_page.opening, "Let me sign in first")
    in_the_browser(*SIGNING_IN)
    paste(analyst, f"{site.url}/fund")
    analyst.press("Save")
    analyst.menu("Run")
    keys.clear()
    analyst.menu("Run")
    to_overview(analyst)
    press_step(analyst, "Members")
    analyst.press("Sign in…", analyst.window.quarantine)
    to_overview(analyst)
    assert inbox(analyst) == [("Members", "healthy", None)]
