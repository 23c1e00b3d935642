"""A database's address, taken apart from its password."""

from __future__ import annotations

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from workbench.exports.files import real_path
from workbench.logins import HOW_TO_ESCAPE
from workbench.runtime.errors import WorkbenchError

_SECRET_OPTION = re.compile("password|passwd|pwd|secret", re.IGNORECASE)  # also those that the driver will refuse
_FORMS = "Write it as postgresql://name:password@host/database or sqlite:///file.db."


def sqlite_address(path: Path) -> str:
    return f"sqlite:///{real_path(path.expanduser())}"


def sqlite_file(address: str) -> Path | None:
    """Return the file of an address that `split_address` gave, if it is SQLite's."""
    if address.startswith("sqlite:///"):
        return Path(address.removeprefix("sqlite:///"))
    return None


def split_address(given: str) -> tuple[str, dict[str, str]]:
    """Return the address that may be stored and shown, and its passwords under the names that the driver has for them.

    No error quotes what was given, since any part of a malformed address may be a password.
    """
    scheme, _, rest = given.partition("://")
    system = scheme.partition("+")[0].lower()
    if system == "sqlite":
        if not rest.startswith("/") or rest in ("/", "/:memory:") or "?" in rest:
            raise WorkbenchError(f"An SQLite address names a file, and has no options. {_FORMS}")
        return sqlite_address(Path(rest[1:])), {}
    if system not in ("postgres", "postgresql"):
        raise WorkbenchError(f"Records can be delivered to PostgreSQL and SQLite, and to no other database. {_FORMS}")
    url = _parsed(f"postgresql://{rest}")
    secret = [name for name in url.query if _SECRET_OPTION.search(name)]
    passwords = {name.lower(): url.normalized_query[name][-1] for name in secret}
    if url.password:
        passwords["password"] = url.password
    options = url.difference_update_query(secret).query
    return str(URL.create("postgresql", url.username, None, url.host, url.port, url.database, options)), passwords


def _parsed(given: str) -> URL:
    malformed = WorkbenchError(f"This is no address of a database. {_FORMS} {HOW_TO_ESCAPE}")
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        raise malformed from None
    after_login = given.partition("://")[2].split("@", 1)[-1]
    if "@" in after_login or "?" in (url.username or "") or not given.isprintable():
        raise malformed
    return url
