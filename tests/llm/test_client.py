import threading

import pytest

import workbench as wb
from tests.servers import completion, slow
from workbench.app.language_model import Echo
from workbench.llm.client import Model
from workbench.llm.entries import RepairedEntries
from workbench.llm.judge import Ruling
from workbench.llm.proposer import ProposedRules
from workbench.llm.settings import PRESETS, Choice, Endpoint, chosen_endpoint

GOOD = {"word": "lantern"}


def ask(chat, *script, key=None, **options):
    chat.script = list(script)
    return Model(Endpoint(f"{chat.url}/v1", "m", key), **options).ask("test", "lantern", Echo)


def test_invalid_reply_goes_back_with_its_error_and_a_code_fence_is_accepted(chat):
    answer = ask(chat, {"wort": "x"}, 'Sure:\n```json\n{"word": "lantern"}\n```')
    assert answer.value == Echo(**GOOD)
    assert "word: Field required" in chat.asked[1]["messages"][-1]["content"]
    assert [call.tokens for call in answer.calls] == [42, 42]
    assert set(chat.asked[0]) == {"model", "messages", "response_format"}


@pytest.mark.parametrize(
    ("reply", "tries", "error", "raw"),
    [
        ("no json", 3, "not valid", "no json"),
        (completion('{"word": "la', finish="length"), 3, "cut off", '{"word": "la'),
        ((200, {}, "<html>"), 3, "not a chat completion", "<html>"),
        ((200, {}, '{"choices": []}'), 3, "no reply", ""),
        (completion(None, refusal="I will not"), 1, "refused to answer", "I will not"),
        ((429, {"Retry-After-Ms": 1}, "slow down"), 1, "limiting requests", "slow down"),
        ((401, {}, "bad key sk-secret"), 1, "refused the key", "bad key [key]"),
    ],
)
def test_failure_is_clean_and_keeps_the_raw_reply(chat, reply, tries, error, raw):
    answer = ask(chat, reply, key="sk-secret")
    assert (answer.value, len(answer.calls), answer.calls[-1].reply) == (None, tries, raw)
    assert error in answer.error


def test_rate_limit_that_passes_is_waited_out(chat):
    assert ask(chat, (429, {"Retry-After-Ms": 1}, ""), GOOD).value == Echo(**GOOD)


def test_deadline(chat):
    assert "did not answer within" in ask(chat, slow, deadline=0.3).error


def test_cancel_ends_a_request_in_flight(chat):
    cancel = threading.Event()
    with pytest.raises(wb.Cancelled):
        ask(chat, lambda text: cancel.set() or slow(text), cancel=cancel)


def test_nothing_meant_for_another_endpoint_is_sent(chat, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: theirs")
    ask(chat, GOOD, key=chosen_endpoint(Choice()).key)
    assert "theirs" not in str(chat.requests[0].headers)


def test_key_alone_turns_nothing_on_and_goes_only_where_it_was_meant_for(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "openai's")
    monkeypatch.setenv("WORKBENCH_API_KEY", "ours")
    monkeypatch.setenv("WORKBENCH_BASE_URL", "http://ours.example/v1/")
    assert chosen_endpoint(Choice(model="m")) is None
    urls = (PRESETS["OpenAI"].base_url, "http://ours.example/v1", PRESETS["Ollama"].base_url)
    assert [chosen_endpoint(Choice(enabled=True, model="m", base_url=url)).key for url in urls] == [
        "openai's",
        "ours",
        None,
    ]


@pytest.mark.parametrize("shape", [Echo, Ruling, ProposedRules, RepairedEntries])
def test_schemas_are_fit_for_strict_mode(shape):
    schema = shape.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        assert (part["type"], part["additionalProperties"], set(part["required"])) == (
            "object",
            False,
            set(part["properties"]),
        )
        assert not any({"default", "pattern"} & set(field) for field in part["properties"].values())
