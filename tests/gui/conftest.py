import pytest

from tests.gui.analyst import Analyst
from workbench.gui.start import application


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture
def analyst(qtbot):
    person = Analyst(qtbot)
    yield person
    person.quit()
