"""One message from all that there is to say, in which a page's text can do nothing."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from workbench.logins import without_logins
from workbench.runtime.address_keys import without_keys
from workbench.runtime.documents.text import shortened

_LINE = 300  # characters
_MORE = "… and more. See: workbench status"
_QUERY = re.compile(r"(://[^\s?]*)\?\S+")  # an alert goes to another firm, which need not see any of it
# Chat services act on @everyone, <!channel>, <url|label> and [label](url) even in what apprise sends as plain text.
_ACTIVE = re.compile(r"@(?=\w)|<(?=\S)|\](?=[(\[])")
_BREAK = "\u200b"


class Topic(IntEnum):
    """Worst first."""

    QUARANTINED = 1
    UNDELIVERED = 2
    FAILED = 3
    HELD = 4
    STALE = 5
    LATE = 6
    REPAIRED = 7
    NEWS = 8  # a restatement, or a member that has come or gone
    RECOVERED = 9
    CHANGED = 10
    TEST = 11

    @property
    def level(self) -> str:
        """As apprise names it."""
        if self <= Topic.FAILED:
            return "failure"
        if self <= Topic.REPAIRED:
            return "warning"
        if self is Topic.RECOVERED:
            return "success"
        return "info"


@dataclass(frozen=True)
class News:
    source: str
    topic: Topic
    sentence: str
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Message:
    news: Sequence[News]

    @property
    def _worst_first(self) -> list[News]:
        return sorted(self.news, key=lambda news: news.topic)

    @property
    def level(self) -> str:
        return self._worst_first[0].topic.level

    @property
    def title(self) -> str:
        """It has no text from a page."""
        topics = Counter(news.topic.name.lower() for news in self._worst_first)
        if len({news.source for news in self.news}) > 1:
            return "Workbench: " + ", ".join(f"{count} {topic}" for topic, count in topics.items())
        return _plain(f"Workbench: {shortened(self.news[0].source)} {', '.join(topics)}")

    def body(self, room: int) -> str:
        """Where a service has little room, details go first, and then the least urgent news."""
        for details in (5, 1, 0):
            lines = []
            for news in self._worst_first:
                lines.append(_plain(f"{news.source}: {news.sentence}"))
                lines += [f"  - {_plain(detail)}" for detail in news.details[:details]]
            if len("\n".join(lines)) <= room:
                return "\n".join(lines)
        kept = "\n".join(lines)[: max(room - len(_MORE) - 1, 0)]
        whole_lines = kept.rpartition("\n")[0]
        return f"{whole_lines or kept}\n{_MORE}"


def _plain(text: str) -> str:
    """One line, with no secret of a URL, and with nothing that a service would act on."""
    text = without_keys(without_logins(" ".join(text.split())))
    text = _QUERY.sub(r"\1?…", shortened(text, _LINE))
    text = "".join(character for character in text if unicodedata.category(character) not in ("Cc", "Cf", "Cs"))
    return _ACTIVE.sub(lambda match: match[0] + _BREAK, text)
