"""What is set once for the whole store: its time zone, and the name of the analyst who works in it."""

from __future__ import annotations

from collections.abc import Mapping
from zoneinfo import ZoneInfo

from workbench.runtime.errors import WorkbenchError
from workbench.store.store import Store

TIME_ZONE = "time_zone"
ANALYST = "analyst"
_LONGEST_NAME = 100


def store_settings(store: Store) -> dict[str, str]:
    """Return each setting by its name. One that is not set is empty."""
    return {name: store.setting(name) or "" for name in (TIME_ZONE, ANALYST)}


def store_zone(store: Store) -> ZoneInfo | None:
    """Return the zone of the store's schedules, and of each source that has none of its own."""
    name = store.setting(TIME_ZONE)
    return ZoneInfo(name) if name else None


def analyst(store: Store) -> str:
    """Return the name that approvals and edits are made under, which is empty until it is set."""
    return store.setting(ANALYST) or ""


def change_settings(store: Store, given: Mapping[str, str]) -> None:
    """Set all of these, or none if one will not do. An empty value clears its setting."""
    checked = {name: _checked(name, value.strip()) for name, value in given.items()}
    with store.transaction():
        zone = store.setting(TIME_ZONE)
        for name, value in checked.items():
            store.set_setting(name, value)
        if TIME_ZONE in checked:
            from workbench.app.sources.zones import follow_store_zone  # it reads rules, which `status` does without

            for source in store.sources.ids():
                follow_store_zone(store, source, zone)


def _checked(name: str, value: str) -> str:
    if name not in (TIME_ZONE, ANALYST):
        raise WorkbenchError(f"There is no setting called {name!r}. The settings are {TIME_ZONE} and {ANALYST}.")
    if name == ANALYST and (len(value) > _LONGEST_NAME or not value.isprintable()):
        raise WorkbenchError(f"An analyst's name has at most {_LONGEST_NAME} printable characters.")
    if name == TIME_ZONE and value:
        try:
            ZoneInfo(value)
        except (KeyError, ValueError, OSError):
            raise WorkbenchError(f"{value!r} is not a time zone. Give one such as Europe/London.") from None
    return value
