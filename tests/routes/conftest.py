import pytest

from tests.routes.venue import Venue
from workbench.cli.context import Context


@pytest.fixture(autouse=True)
def _no_delay(monkeypatch, job):
    monkeypatch.setattr(Context, "job", job)


@pytest.fixture
def venue(site):
    return Venue(site)
