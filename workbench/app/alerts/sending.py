"""Hand a message to apprise. Its logs and errors may quote an address, so none of their text is passed on."""

from __future__ import annotations

import logging
import re
from typing import TYPE_CHECKING, Any

from workbench.app.alerts.addresses import Address
from workbench.app.alerts.mail import TLS_FROM_THE_START
from workbench.app.alerts.messages import Message
from workbench.certificates import named_authorities
from workbench.logins import HOW_TO_ESCAPE, may_have_broken_login
from workbench.runtime.errors import WorkbenchError

if TYPE_CHECKING:
    from apprise import AppriseResult, NotifyBase

_DEADLINE_SECONDS = 30
_LONGEST_BODY = 20_000  # characters
_IN_THE_CLEAR = re.compile(r"[?&]mode=insecure\b", re.IGNORECASE)  # the user's own, express choice
_HTTP_STATUS = re.compile(r"error=([1-5][0-9][0-9])\b")


def check_address(address: Address) -> None:
    _service(address)


def send(address: Address, message: Message) -> None:
    import apprise

    service = _service(address)
    _trust_named_authorities(service)
    advice = ""
    if _encrypt_mail_login(service, address):
        advice = " A password is sent only to a mail server that offers TLS, with a trusted certificate."
    room = min(service.body_maxlen, _LONGEST_BODY) - len(message.title) - 2  # some services join the two
    with apprise.Apprise(service).notify(
        message.body(room),
        message.title,
        message.level,
        body_format=apprise.NotifyFormat.TEXT,  # so that it is escaped for a service that takes HTML or Markdown
        timeout=_DEADLINE_SECONDS,
        log_level=logging.WARNING,
    ) as result:
        if not result:
            raise WorkbenchError(f"The alert to {address} was not sent: {_cause(result)}.{advice}")


def _trust_named_authorities(service: Any) -> None:
    """Make SSL_CERT_FILE hold. `requests` ignores that, but gets this setting, and takes a path in it."""
    if service.verify_certificate and (path := named_authorities()):
        service.verify_certificate = path


def _encrypt_mail_login(service: Any, address: Address) -> bool:
    """Turn TLS on where mailto:// would send a password in the clear, and return whether it had to."""
    from apprise.plugins.email import NotifyEmail

    if not (isinstance(service, NotifyEmail) and service.password and service.secure_mode == "insecure"):
        return False
    if _IN_THE_CLEAR.search(address.url):
        return False
    service.secure = True
    service.secure_mode = "ssl" if service.port == TLS_FROM_THE_START else "starttls"
    return True


def _service(address: Address) -> NotifyBase:
    import apprise  # it takes a second

    logging.getLogger("apprise").propagate = False
    try:
        service = apprise.Apprise.instantiate(address.url)
    except Exception:  # each service parses its own addresses, and some raise on a bad one
        service = None
    if service is None and may_have_broken_login(address.url):
        raise WorkbenchError(f"No alert can be sent to {address}: a part is missing or wrong. {HOW_TO_ESCAPE}")
    if service is None:
        raise WorkbenchError(
            f"No alert can be sent to {address}: that service is not known, or a part is missing or wrong."
        )
    return service


def _cause(result: AppriseResult) -> str:
    if result.timeout_count:
        return f"it took more than {_DEADLINE_SECONDS} seconds"
    for entry in result.logs():
        if status := _HTTP_STATUS.search(entry.message):
            return f"the service answered HTTP {status[1]}"
    return "the service could not be reached, or refused it"
