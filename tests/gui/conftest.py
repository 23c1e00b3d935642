from dataclasses import replace

import pytest

from tests.gui.analyst import Analyst
from workbench.gui.shell import worker
from workbench.gui.start import application


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture
def analyst(qtbot):
    person = Analyst(qtbot)
    yield person
    person.quit()


@pytest.fixture(autouse=True)
def _no_pause_between_pages(monkeypatch, job):
    monkeypatch.setattr(worker, "Job", lambda **given: replace(type(job)(**given), manners=job.manners))
