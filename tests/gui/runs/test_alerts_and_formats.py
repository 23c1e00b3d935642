from pathlib import Path

from tests.watching import WEEK, Hall, Webhook, edited, shows_page


def test_window_sends_alerts_and_saves_a_calendar(cli, site, analyst):
    hall = Hall(cli)
    hook = Webhook(site)
    cli("alerts", "--add", hook.url)
    analyst.window.go_to(1, None)
    analyst.settle()
    hall.page.write_text(shows_page(edited(WEEK, 1, price="£1.2.3")), encoding="utf-8")
    analyst.window.running.run([str(hall.page)])
    analyst.settle()
    assert hook.titles() == ["Workbench: hall held"]
    analyst.menu("Run all")
    assert hook.titles() == ["Workbench: hall recovered"]
    analyst.space.runs.table.selectRow(0)
    analyst.will_save_as(Path("hall.ics").absolute())
    analyst.space.runs.save_records()
    analyst.settle()
    assert Path("hall.ics").read_text(encoding="utf-8").count("BEGIN:VEVENT") == len(WEEK)
