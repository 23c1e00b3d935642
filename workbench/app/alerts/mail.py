"""The address for alerts by e-mail, from what a person knows of their own mail account."""

from __future__ import annotations

import re
from urllib.parse import quote, urlencode

from workbench.app.alerts.addresses import Address
from workbench.runtime.errors import WorkbenchError

_MAILBOX = re.compile(r"[^\s@:/,;]+@[^\s@:/,;]+\.[^\s@:/,;]+")
_SERVER = re.compile(r"([\w.-]+)(?::(\d{1,5}))?", re.ASCII)
TLS_FROM_THE_START = 465  # any other port begins in the clear, and must then agree to TLS


def is_mailbox(text: str) -> bool:
    return bool(_MAILBOX.fullmatch(text.strip()))


def mail_address(mailbox: str, server: str, user: str, password: str) -> Address:
    """The mail goes from the mailbox to itself, and never unencrypted. Without a password, nobody signs in."""
    found = _SERVER.fullmatch(server.strip())
    if found is None:
        raise WorkbenchError("Give the server that sends your mail, as in smtp.example.org or smtp.example.org:465.")
    mailbox = mailbox.strip()
    options = {"smtp": found[1], "from": mailbox, "to": mailbox, "mode": "starttls"}
    if found[2] == str(TLS_FROM_THE_START):
        options["mode"] = "ssl"
    login = ""
    if password:
        login = f"{quote(user.strip() or mailbox, safe='')}:{quote(password, safe='')}@"
    return Address(f"mailtos://{login}{found[0]}?{urlencode(options, quote_via=quote)}", "This box")
