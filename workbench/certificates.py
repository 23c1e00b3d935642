"""The certificate authorities that the user has named. Fetching, rendering, alerts and the model all trust them."""

from __future__ import annotations

import os
import ssl
from functools import cache

from workbench.runtime.errors import WorkbenchError

VARIABLE = "SSL_CERT_FILE"


class CertificatesError(WorkbenchError):
    """The named file cannot be used."""


def named_authorities() -> str | None:
    """Return the path in SSL_CERT_FILE, if that is set. A file with no certificate in it is an error."""
    path = os.environ.get(VARIABLE)
    if not path:
        return None
    _check(path)
    return path


@cache
def _check(path: str) -> None:
    try:
        ssl.create_default_context(cafile=path)
    except ssl.SSLError:
        raise CertificatesError(f"{VARIABLE} names {path}, which holds no certificates in PEM form.") from None
    except OSError as error:
        raise CertificatesError(f"{VARIABLE} names {path}, which cannot be read: {error.strerror}.") from None
