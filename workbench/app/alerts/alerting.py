"""Send each address one message about the sources that have just run."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.app.alerts.addresses import Address
from workbench.app.alerts.messages import Message, News, Topic
from workbench.app.alerts.news import SourceNews
from workbench.app.alerts.sending import send
from workbench.app.alerts.settings import AlertChoice
from workbench.app.alerts.told import set_told, told_to
from workbench.app.jobs import Job
from workbench.app.runs.locks import lock
from workbench.runtime.errors import WorkbenchError
from workbench.store.store import Store


def send_alerts(store: Store, sources: Sequence[SourceNews], choice: AlertChoice, job: Job) -> list[str]:
    """Returns why any was not sent. Programs take turns, or two might tell the same news."""
    if not choice.addresses:
        return []
    with lock(store, "alerts", "another run's alerts", job):
        failures = [_alert(store, address, sources, choice.changes, job) for address in choice.addresses]
    return list(filter(None, failures))


def _alert(store: Store, address: Address, sources: Sequence[SourceNews], changes: bool, job: Job) -> str:
    told = told_to(store, address)
    news = []
    for source in sources:
        news += source.since(told.sources.setdefault(source.source.id, source.told_at_first()), changes)
    if news:
        job.on_step("Sending alerts", 0, 0)
        try:
            send(address, Message(news))
        except WorkbenchError as error:
            told.failure = str(error)
            set_told(store, address, told)
            return f"{error} It will be tried again after the next run."
        told.failure = ""
    told.sources |= {source.source.id: source.told_in_full() for source in sources}
    set_told(store, address, told)
    return ""


def send_test(store: Store, address: Address) -> None:
    send(address, Message([News(store.path.name, Topic.TEST, "alerts about this store's sources will arrive here.")]))
