from dataclasses import replace

import pytest

from workbench.gui.shell import worker


@pytest.fixture(autouse=True)
def _no_pause_between_pages(monkeypatch, job):
    monkeypatch.setattr(worker, "Job", lambda **given: replace(type(job)(**given), manners=job.manners))
