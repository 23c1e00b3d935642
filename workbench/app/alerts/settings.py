"""The store's own addresses for alerts, and whether changed records are worth one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from workbench.app.alerts.addresses import Address, addresses_of_the_environment
from workbench.app.alerts.sending import check_address
from workbench.app.alerts.told import forget_told
from workbench.runtime.errors import WorkbenchError
from workbench.store.store import Store

_SETTING = "alerts"


class _Stored(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)

    urls: list[str] = []
    changes: bool = False


@dataclass(frozen=True)
class AlertChoice:
    addresses: Sequence[Address] = ()
    changes: bool = False


def stored_choice(store: Store) -> AlertChoice:
    stored = _read(store)
    return AlertChoice([Address(url, f"address {at}") for at, url in enumerate(stored.urls, 1)], stored.changes)


def choice_in_force(store: Store, given: AlertChoice | None = None) -> AlertChoice:
    """What is given for one command adds to the store's and the environment's, so it silences nobody."""
    given = given or AlertChoice()
    stored = stored_choice(store)
    addresses: dict[str, Address] = {}
    for address in (*stored.addresses, *addresses_of_the_environment(), *given.addresses):
        addresses.setdefault(address.url, address)
    return AlertChoice(list(addresses.values()), stored.changes or given.changes)


def change_choice(
    store: Store, add: Sequence[Address] = (), remove: Sequence[int] = (), changes: bool | None = None
) -> None:
    """All or nothing. `remove` has the numbers of stored addresses, from 1."""
    for address in add:
        check_address(address)
    with store.transaction():
        stored = _read(store)
        numbered = dict(enumerate(stored.urls, 1))
        for number in set(remove):
            if number not in numbered:
                raise WorkbenchError(f"The store has no address {number}. List them with: workbench alerts")
            forget_told(store, Address(numbered.pop(number), ""))
        stored.urls = list(dict.fromkeys([*numbered.values(), *(address.url for address in add)]))
        if changes is not None:
            stored.changes = changes
        store.set_setting(_SETTING, stored.model_dump_json())


def _read(store: Store) -> _Stored:
    return _Stored.model_validate_json(store.setting(_SETTING) or "{}")
