import random
import string
import uuid

import pytest

from workbench.runtime.address_keys import Replacements, identifier_names, keys_in, without_keys
from workbench.runtime.errors import WorkbenchError

KEY = "k7Qx9fLm2Zr41abT"
UUID = "3f2b8c1e-7a4d-4e9b-b1c6-0d5e8f7a2c93"


@pytest.mark.parametrize(
    ("address", "key"),
    [
        ("/on?token={}", "12"),
        ("/on?hall=2&pwd={}&day=3", "tulip"),
        ("/on?X-Amz-Signature={}", "ab12"),
        ("/on?auth%5Btoken%5D={}", "tulip"),
        ("/on?key={}", "correct-horse-battery"),
        ("/on?wskey={}", "tulip2027"),
        ("/on?appid={}", UUID),
        ("/on?calendarKey={}", KEY),
        ("/on?zugang={}", KEY),
        ("/on?zugang={}", UUID),
        ("/on?z={}", "c2Vj%2FcmV0K2tleQ%3D%3D"),
        ("/on?z={}", "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.c2ln"),
        ("/on?z={}", "48151623420815162342"),
        ("/on;jsessionid={}?day=3", "A1B2.node1"),
        ("/on#access_token={}", "tulip"),
        ("/on#/day?z={}", KEY),
        ("/on#{}", KEY),
        ("/on?{}", KEY),
        ("/v6/{}/on", KEY),
        ("/ical/{}.ics", KEY),
        ("/token/{}", UUID),
        ("/go?to=https%3A%2F%2Fb.test%2F%3Fapi_key%3D{}", "tulip"),
    ],
)
@pytest.mark.parametrize("sentence", ["{}", "It failed at {}.", "Held back {}: no date", '{{"page": "{}"}}'])
def test_key_is_left_out_and_the_rest_stays(address, key, sentence):
    text = sentence.format("https://a.test" + address)
    assert without_keys(text.replace("{}", key)) == text.replace("{}", "LEFT-OUT")


@pytest.mark.parametrize(
    "address",
    [
        "/on?key=price&sortKey=date_ascending&page=2&sid=17&sessionId=48213",
        "/on?author=somebody-well-known&genre=ContemporaryDance2027&t=veranstaltungskalender",
        "/on?s=IE00B4L5Y983&asOf=20270305&at=2027-03-05T20:00:00Z&_=1798761600000",
        "/on?tickers=ALDR,BRCH,CEDR2,DGWD&fileName=ALDR_holdings_20270305&e=moss-trio-live-5f3a9c0e",
        f"/on?id={KEY}&eventId={UUID}&venue={UUID}&pageToken={KEY}",
        f"/events/{KEY}/tickets",
        f"/o/{UUID}/on",
        f"/e/{KEY}",
        "/on?page={page}&api_key=LEFT-OUT-2#upcoming-events",
    ],
)
def test_identifiers_and_settings_stay(address):
    assert without_keys(f"https://a.test{address}") == f"https://a.test{address}"


@pytest.mark.parametrize(
    ("letters", "length", "most_missed"),
    [
        ("0123456789abcdef", 32, 0),
        (string.ascii_letters + string.digits, 20, 0),
        (string.ascii_letters + string.digits + "-_", 32, 2),
        (string.ascii_uppercase + string.digits, 16, 10),
        (string.ascii_letters, 24, 10),
        (string.ascii_lowercase, 32, 100),
    ],
)
def test_random_keys_are_found_under_any_name(letters, length, most_missed):
    chance = random.Random(1)
    keys = ["".join(chance.choices(letters, k=length)) for _ in range(1000)]
    missed = [key for key in keys if key in without_keys(f"https://a.test/?zz={key}")]
    assert len(missed) <= most_missed, (len(missed), missed[:5])


def test_what_alone_tells_addresses_apart_is_an_identifier_but_a_renewed_key_is_not():
    first, second = (f"https://a.test/?f={uuid.UUID(int=number * 7**40)}&z={KEY}" for number in (1, 2))
    assert identifier_names([first, second]) == {"f"}
    assert identifier_names([first], [first, first.replace(KEY, KEY[::-1])]) == set()


@pytest.mark.parametrize(
    ("address", "text", "left"),
    [
        ("?token=12", "12 items at ?token=12", "12 items at ?token=LEFT-OUT"),
        ("?key=summer-festival", "/summer-festival/3?key=summer-festival", "/summer-festival/3?key=LEFT-OUT"),
        (f"?z=a%2F{KEY}", f'load("a\\/{KEY}", "a/{KEY}")', 'load("LEFT-OUT", "LEFT-OUT")'),
    ],
)
def test_key_is_replaced_wherever_it_cannot_be_data(address, text, left):
    assert Replacements.of(keys_in(f"https://a.test/{address}")).made_in(text) == left


def test_error_shows_no_key():
    assert str(WorkbenchError(f"https://a.test/?z={KEY} is gone.")) == "https://a.test/?z=LEFT-OUT is gone."
