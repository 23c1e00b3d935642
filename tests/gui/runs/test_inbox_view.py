from tests.gui.shell.driving import notice_commands
from tests.watching import WEEK, Hall, edited
from workbench.app.runs.status import overview


def test_the_window_opens_on_the_inbox_and_each_item_takes_one_key(cli, analyst):
    for name in ("hall", "barn"):
        Hall(cli, name).run(edited(WEEK, 1, date="Mon 6 March 2027"))
    analyst.quit()
    analyst.start()
    view = analyst.window.view
    assert view is analyst.window.inbox and view.summary.text().startswith("2 things need you.")
    for name in ("barn", "hall"):
        assert view.heading.text().endswith(name) and view.reason.text().startswith("Heron Quartet")
        analyst.keys("Return")
    assert [status.health for status in overview(analyst.store)] == ["healthy", "healthy"]
    analyst.keys("Return")  # what changed: the two records that now ship
    assert view.inbox.items == []


def test_enter_takes_no_answer_that_is_not_likely(cli, analyst):
    Hall(cli).run([*WEEK[:2], tuple(f"<s>{cell}</s>" for cell in WEEK[2]), *WEEK[3:]])
    notice_commands(analyst)
    analyst.keys("Ctrl+8")
    analyst.keys("Return")
    assert len(analyst.store.runs.history(1)) == 1
    analyst.keys("S")
    assert analyst.window.inbox.inbox.in_hand is None
