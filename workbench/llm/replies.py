"""What an endpoint sends back: a completion with a JSON object somewhere in it, or an error with its reason."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel

from workbench.runtime.documents.text import one_line, shortened

_FENCED = re.compile(r"```(?:json)?(.*?)```", re.DOTALL | re.IGNORECASE)
_THOUGHT_ENDS = re.compile(r"</(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_THOUGHT_STARTS = re.compile(r"<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_OF_THE_KEY = re.compile(r"api[ _-]?key|unauthenticated|authenticat", re.IGNORECASE)
_OF_MONEY = re.compile(r"insufficient[ _](?:quota|balance|credit|fund)|billing_hard_limit|credit balance|PerDay", re.I)
_OF_A_MOMENT = re.compile(r"per ?(?:minute|second)|rate.?limit_exceeded|retry (?:in|after)", re.IGNORECASE)
_OF_THE_FORMAT = re.compile(r"response.?format|json.?(?:schema|object|mode)|structured output|grammar", re.IGNORECASE)
_OF_THE_LENGTH = re.compile(r"context.(?:length|size|window)|too long|too many tokens", re.IGNORECASE)
_LONGEST_REASON = 300


# The SDK builds its own objects from a body without checking them.
class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None


class Completion(BaseModel):
    choices: list[_Choice]
    usage: _Usage | None = None

    @property
    def tokens(self) -> int:
        if self.usage is None:
            return 0
        return self.usage.total_tokens or 0


def final_json(text: str) -> str:
    """The object that a reply ends on. Drafts in its thinking do not count, even if the thinking never ends."""
    with suppress(ValueError, RecursionError):
        json.loads(text)
        return text  # a tag inside it is a page's text
    answer = _THOUGHT_STARTS.split(_THOUGHT_ENDS.split(text)[-1])[0]
    if fenced := _FENCED.findall(answer):
        return str(fenced[-1])
    return answer[max(answer.find("{"), 0) : answer.rfind("}") + 1]


@dataclass(frozen=True)
class Failure:
    """Servers disagree on statuses: a bad key can be a 400, and an empty account a 429."""

    status: int
    body: str  # without the key

    @property
    def is_out_of_quota(self) -> bool:
        if self.status == 402 or _OF_MONEY.search(self.body):
            return True
        return "quota" in self.body.lower() and not _OF_A_MOMENT.search(self.body)

    @property
    def is_bad_key(self) -> bool:
        return self.status == 401 or (self.status in (400, 403) and bool(_OF_THE_KEY.search(self.body)))

    @property
    def may_be_of_the_format(self) -> bool:
        """Whether a request with a plainer `response_format` might pass. Not every server says what it refused."""
        if self.is_out_of_quota or self.is_bad_key:
            return False
        if _OF_THE_FORMAT.search(self.body):
            return True
        return self.status in (400, 422) and not _OF_THE_LENGTH.search(self.body)

    @property
    def sentence(self) -> str:
        text = f"The endpoint {self._cause} (status {self.status})."
        if reason := shortened(one_line(_reason_in(self.body)), _LONGEST_REASON):
            text += f" It says: {reason}"
        return text

    @property
    def _cause(self) -> str:
        if self.is_out_of_quota:
            return "says that the account's quota is used up"
        if self.is_bad_key:
            return "refused the key"
        if 300 <= self.status < 400:
            return "redirects, and the key must not follow. Give its final address"
        return {403: "refused the request", 429: "is limiting requests"}.get(self.status, "failed")


def _reason_in(body: str) -> str:
    """OpenAI has error.message, Gemini a list of those, Ollama a text under error, and others message or detail."""
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return re.sub(r"<[^<>]*>", " ", body[:4000])  # a gateway's page
    while found and isinstance(found, list | dict):
        if isinstance(found, list):
            found = found[0]
        else:
            found = found.get("error") or found.get("message") or found.get("detail") or found.get("msg")
    if isinstance(found, str):
        return found
    return body
