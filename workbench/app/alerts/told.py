"""What each address has been told. So nothing is said twice, and an alert that failed is sent after the next run."""

from __future__ import annotations

from pydantic import BaseModel

from workbench.app.alerts.addresses import Address
from workbench.store.store import Store


class ToldOfSource(BaseModel):
    troubles: frozenset[str] = frozenset()  # their marks
    run: int  # it knows of the repairs and changes up to this run


class Told(BaseModel):
    sources: dict[int, ToldOfSource] = {}
    failure: str = ""  # why its last alert was not sent


def told_to(store: Store, address: Address) -> Told:
    return Told.model_validate_json(store.setting(_name(address)) or "{}")


def set_told(store: Store, address: Address, told: Told) -> None:
    store.set_setting(_name(address), told.model_dump_json())


def forget_told(store: Store, address: Address) -> None:
    set_told(store, address, Told())


def _name(address: Address) -> str:
    return f"told {address.digest}"
