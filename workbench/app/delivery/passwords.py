"""A database's passwords are kept as a sign-in is: in a private file of the user's, whose name the store holds."""

from __future__ import annotations

import json
import secrets
from collections.abc import Mapping
from pathlib import Path

from workbench.files import write_private
from workbench.runtime.errors import WorkbenchError
from workbench.store.store import Store
from workbench.store.targets import Target


def keep_passwords(store: Store, target: Target, passwords: Mapping[str, str]) -> None:
    name = target.passwords or secrets.token_hex(16)
    write_private(_file(name), json.dumps(passwords))
    store.targets.set_passwords(target.id, name)


def passwords_of(target: Target) -> dict[str, str]:
    if target.passwords is None:
        return {}
    try:
        return dict(json.loads(_file(target.passwords).read_text(encoding="utf-8")))
    except (OSError, ValueError):
        raise WorkbenchError(
            "Its password is not on this computer. Give its address again, with the password."
        ) from None


def forget_passwords(target: Target) -> None:
    if target.passwords:
        _file(target.passwords).unlink(missing_ok=True)


def _file(name: str) -> Path:
    from workbench.fetching.sign_ins import private_folder  # slow to import, and few sources have a password

    return private_folder("passwords") / f"{Path(name).name}.json"
