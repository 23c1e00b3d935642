"""One self-correcting call for a structured reply, with one deadline and a Cancel that works at once."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from importlib.resources import files
from threading import Event
from typing import Any, Generic, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from workbench.certificates import CertificatesError
from workbench.correction.advisers import Call
from workbench.llm.replies import Completion, Failure, final_json
from workbench.llm.settings import Endpoint
from workbench.proxies import ProxyError
from workbench.runtime.errors import Cancelled, causes

TRIES = 3
_KEPT = 4000  # characters of a reply that is not used


class Reply(BaseModel):
    """Strict mode wants every field required and no others, so replies have no defaults."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _missing_is_null(cls, data: Any) -> Any:
        """A model that is held to no schema leaves out what is null."""
        if not isinstance(data, dict):
            return data
        nullable = [name for name, info in cls.model_fields.items() if type(None) in get_args(info.annotation)]
        return dict.fromkeys(nullable) | data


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
    _refused: set[str] = field(default_factory=set)  # the formats of a reply that the endpoint does not take

    def ask(self, purpose: str, request: str, shape: type[R], context: Any = None) -> Answer[R]:
        """`purpose` names the system prompt. Only Cancelled is raised: any other failure is in the answer."""
        from workbench.llm.watching import run_watched  # asyncio is slow to import

        answer: Answer[R] = Answer()
        messages = [{"role": "system", "content": prompt(purpose)}, {"role": "user", "content": request}]
        run_watched(self._converse(purpose, messages, shape, context, answer), self.cancel, self.deadline)
        if self.cancel.is_set():
            raise Cancelled
        if answer.value is None:
            answer.error = answer.calls[-1].error if answer.calls else self._too_slow
        return answer

    @property
    def _too_slow(self) -> str:
        return f"The model did not answer within {self.deadline:g} seconds."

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
                    answer.value = shape.model_validate_json(final_json(text), context=context)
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
                {"role": "assistant", "content": (final_json(text) or text)[:_KEPT] or "(nothing)"},
                {"role": "user", "content": again},
            ]

    def _redacted(self, text: str) -> str:
        """A server may quote the key back in an error."""
        if not self.endpoint.key:
            return text
        return text.replace(self.endpoint.key, "[key]")

    async def _request(self, messages: Any, shape: type[Reply]) -> tuple[str, int, str | None]:
        """The reply's text, the tokens used, and what is wrong with the reply as a whole."""
        body = await self._body_in_any_format(messages, shape)
        try:
            completion = Completion.model_validate_json(body)
        except ValidationError:
            return self._redacted(body)[:_KEPT], 0, "The endpoint's answer is not a chat completion."
        if not completion.choices:
            return "", completion.tokens, "The endpoint's answer holds no reply."
        choice = completion.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise _Final("The model refused to answer.", choice.message.refusal or "")
        if choice.finish_reason == "length":
            return choice.message.content or "", completion.tokens, "The reply was cut off."
        return choice.message.content or "", completion.tokens, None

    async def _body_in_any_format(self, messages: Any, shape: type[Reply]) -> str:
        """Each prompt describes its reply in words too, so a server that takes no schema will do."""
        schema = {"name": shape.__name__, "schema": shape.model_json_schema(), "strict": True}
        formats: dict[str, dict[str, Any]] = {
            "schema": {"response_format": {"type": "json_schema", "json_schema": schema}},
            "object": {"response_format": {"type": "json_object"}},
            "plain": {},
        }
        names = [name for name in formats if name not in self._refused]
        for number, name in enumerate(names):
            reply = await self._post(messages, formats[name])
            if isinstance(reply, str):
                self._refused.update(names[:number])
                return reply
            failure = reply
            if not failure.may_be_of_the_format:
                break
        raise _Final(failure.sentence, failure.body[:_KEPT])

    async def _post(self, messages: Any, options: dict[str, Any]) -> str | Failure:
        import httpx2
        import openai  # it takes a second to import

        from workbench.llm.connecting import sdk_client

        key = self.endpoint.key or ""
        if not (key.isascii() and key.isprintable()):  # the library's own error would quote it
            raise _Final("The key has a line break or a character that no key has. Enter it again.", "")
        try:
            async with sdk_client(self.endpoint, self.deadline) as client:
                raw = await client.chat.completions.with_raw_response.create(
                    model=self.endpoint.model, messages=messages, **options
                )
                return str(raw.text)
        except openai.APIStatusError as error:
            return Failure(error.status_code, self._redacted(error.response.text))
        except (openai.OpenAIError, httpx2.InvalidURL, ValueError, ProxyError, CertificatesError) as error:
            cause = str(error.__cause__ or "") or error
            raise _Final(f"The endpoint {self.endpoint.shown} could not be reached: {cause}", "") from None
