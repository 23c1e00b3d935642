"""One self-correcting call for a structured reply, with one deadline and a Cancel that works at once."""

from __future__ import annotations

import asyncio
import re
import time
from dataclasses import dataclass, field
from importlib.resources import files
from threading import Event
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from workbench.correction.advisers import Call
from workbench.llm.settings import Endpoint
from workbench.runtime.errors import Cancelled, causes

if TYPE_CHECKING:
    import httpx2
    from openai import AsyncOpenAI

TRIES = 3
_SENT_HEADERS = {"host", "accept", "accept-encoding", "content-length", "content-type", "user-agent"}
_SDK_HEADER = "x-stainless-raw-response"  # the SDK reads this back from its own request
_FENCED = re.compile(r"```(?:json)?\s*(.*?)```", re.DOTALL | re.IGNORECASE)


class Reply(BaseModel):
    """Strict mode wants every field required and no others, so replies have no defaults."""

    model_config = ConfigDict(extra="forbid", frozen=True)


R = TypeVar("R", bound=Reply)


@dataclass
class Answer(Generic[R]):
    value: R | None = None
    error: str | None = None
    calls: list[Call] = field(default_factory=list)


class _Final(Exception):
    """A failure that asking again would not mend."""


def prompt(name: str) -> str:
    return files("workbench.resources").joinpath("prompts", f"{name}.md").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Model:
    endpoint: Endpoint
    cancel: Event = field(default_factory=Event)
    deadline: float = 180.0  # seconds for all tries together

    def ask(self, purpose: str, request: str, shape: type[R], context: Any = None) -> Answer[R]:
        """`purpose` names the system prompt. Only Cancelled is raised: any other failure is in the answer."""
        answer: Answer[R] = Answer()
        messages = [{"role": "system", "content": prompt(purpose)}, {"role": "user", "content": request}]
        asyncio.run(self._watch(self._converse(purpose, messages, shape, context, answer)))
        if self.cancel.is_set():
            raise Cancelled
        if answer.value is None:
            answer.error = answer.calls[-1].error if answer.calls else self._too_slow
        return answer

    @property
    def _too_slow(self) -> str:
        return f"The model did not answer within {self.deadline:g} seconds."

    async def _watch(self, conversation: Any) -> None:
        task, end = asyncio.ensure_future(conversation), time.monotonic() + self.deadline
        while not task.done() and not self.cancel.is_set() and time.monotonic() < end:
            await asyncio.wait([task], timeout=0.02)
        if task.cancel():
            await asyncio.wait([task])
        else:
            task.result()

    async def _converse(
        self, purpose: str, messages: list[dict[str, str]], shape: type[R], context: Any, answer: Answer[R]
    ) -> None:
        for _ in range(TRIES):
            sent = "\n\n".join(f"[{message['role']}]\n{message['content']}" for message in messages)
            started, text, tokens = time.monotonic(), "", 0
            error: str | None = self._too_slow  # unless the request ends by itself
            try:
                text, tokens, error = await self._request(messages, shape)
                if error is None:
                    fenced = None if text.lstrip().startswith("{") else _FENCED.search(text)
                    answer.value = shape.model_validate_json(fenced[1] if fenced else text, context=context)
                    return
            except ValidationError as invalid:
                error = f"The reply is not valid: {causes(invalid)}."
            except _Final as final:
                error, text = final.args
                return
            finally:
                seconds = time.monotonic() - started
                answer.calls.append(
                    Call(purpose, sent, self._redacted(text), seconds, tokens, error and self._redacted(error))
                )
            again = f"{error} Answer again, with the JSON object alone."
            messages = [
                *messages,
                {"role": "assistant", "content": text[:4000] or "(nothing)"},
                {"role": "user", "content": again},
            ]

    def _redacted(self, text: str) -> str:
        """A server may quote the key back in an error."""
        return text.replace(self.endpoint.key, "[key]") if self.endpoint.key else text

    def _client(self) -> AsyncOpenAI:
        import openai  # it takes a second to import

        # Left to itself, the SDK sends the key and headers in OPENAI_ variables to any endpoint, and follows redirects.
        key = self.endpoint.key or "none"

        async def own_headers_only(request: httpx2.Request) -> None:
            for name in set(request.headers) - _SENT_HEADERS - {_SDK_HEADER}:
                del request.headers[name]
            request.headers["Authorization"] = f"Bearer {key}"

        http = openai.DefaultAsyncHttpxClient(follow_redirects=False, event_hooks={"request": [own_headers_only]})
        return openai.AsyncOpenAI(base_url=self.endpoint.base_url, api_key=key, timeout=self.deadline, http_client=http)

    async def _request(self, messages: Any, shape: type[Reply]) -> tuple[str, int, str | None]:
        """The reply's text, the tokens used, and what is wrong with the reply as a whole."""
        import openai

        schema: Any = {"name": shape.__name__, "schema": shape.model_json_schema(), "strict": True}
        body = ""
        try:
            async with self._client() as client:
                raw = await client.chat.completions.with_raw_response.create(
                    model=self.endpoint.model,
                    messages=messages,
                    response_format={"type": "json_schema", "json_schema": schema},
                )
                body = raw.text
            completion = _Completion.model_validate_json(body)
        except openai.APIStatusError as error:
            cause = {401: "refused the key", 403: "refused the key", 429: "is limiting requests"}.get(
                error.status_code, "failed"
            )
            raise _Final(f"The endpoint {cause} (status {error.status_code}).", error.response.text[:4000]) from None
        except ValidationError:
            return body[:4000], 0, "The endpoint's answer is not a chat completion."
        except (openai.OpenAIError, ValueError) as error:
            raise _Final(f"The endpoint {self.endpoint.base_url} could not be reached: {error}", "") from None
        tokens = completion.usage.total_tokens or 0 if completion.usage else 0
        if not completion.choices:
            return "", tokens, "The endpoint's answer holds no reply."
        choice = completion.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise _Final("The model refused to answer.", choice.message.refusal or "")
        return (
            choice.message.content or "",
            tokens,
            "The reply was cut off." if choice.finish_reason == "length" else None,
        )


# The SDK builds its own objects from a body without checking them.
class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice]
    usage: _Usage | None = None
