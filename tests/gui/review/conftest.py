from pathlib import Path

import pytest

from workbench.app.sources import catalog, demo


@pytest.fixture
def demo_open(analyst):
    analyst.window.go_to(demo.add_event_demo(analyst.store).id, None)
    analyst.settle()
    return analyst


@pytest.fixture
def show(analyst, job):
    def open_source(fields, html):
        Path("p.html").write_text(f'<!doctype html><html lang="en"><meta charset="utf-8">{html}', encoding="utf-8")
        added = catalog.new_source(analyst.store, "site", fields, ["p.html"], job)
        analyst.window.go_to(added.source.id, None)
        analyst.settle()

    return open_source
