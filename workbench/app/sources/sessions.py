"""Where a source's sign-in is kept: in a private file of the user's. The store holds only that file's random name."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from pathlib import Path

from workbench.store.store import Store


def session_file(store: Store, source_id: int) -> Path | None:
    """None for a source that nobody has signed in to."""
    name = store.setting(_setting(source_id))
    if not name or not name.isalnum():
        return None
    return _folder() / f"{name}.json"


def new_session_file() -> Path:
    return _folder() / f"{secrets.token_hex(16)}.json"


def keep_session(store: Store, source_id: int, file: Path) -> None:
    """It takes the place of any earlier one."""
    with store.transaction():
        earlier = session_file(store, source_id)
        store.set_setting(_setting(source_id), file.stem)
    if earlier and earlier != file:
        earlier.unlink(missing_ok=True)


def forget_session(store: Store, source_id: int) -> None:
    if file := session_file(store, source_id):
        store.set_setting(_setting(source_id), "")
        file.unlink(missing_ok=True)


def step_screenshots(urls: Iterable[str]) -> list[Path]:
    """A picture of the page for each of a route's addresses at which a step failed when it was last taken."""
    from workbench.fetching.renderer import screenshot_file

    return [file for file in map(screenshot_file, urls) if file.exists()]


def _setting(source_id: int) -> str:
    return f"session {source_id}"


def _folder() -> Path:
    from workbench.fetching.sign_ins import private_folder  # slow to import, and few sources have a session

    return private_folder("sessions")
