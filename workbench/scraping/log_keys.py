"""Keep keys out of Scrapy's own log, which names the address of each request."""

from __future__ import annotations

import logging

from workbench.runtime.address_keys import without_keys


def keep_keys_out_of_the_log() -> None:
    """Filter what each handler that is now installed writes for Scrapy."""
    for handler in logging.getLogger().handlers:
        handler.addFilter(_without_keys)


def _without_keys(record: logging.LogRecord) -> bool:
    if record.name.startswith("scrapy"):
        record.msg, record.args = without_keys(record.getMessage()), ()
        if record.exc_info:
            record.exc_text = without_keys(logging.Formatter().formatException(record.exc_info))
    return True
