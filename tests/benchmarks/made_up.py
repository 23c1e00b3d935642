"""Made-up pages of a realistic size and density: about 1,000 elements in 200 KB, half of which is script."""

import random
import time
from contextlib import contextmanager

from tests.sites import classic

WORDS = ["tide", "kiln", "moss", "reed", "slate", "ferry", "amber", "lark", "weir", "barge", "heron", "quay"]


def event(number):
    rng = random.Random(number)
    return " ".join(rng.sample(WORDS, 3)).title(), f"${number + 5}", f"{rng.choice(WORDS).title()} Hall"


def page(number, kilobytes=200):
    rng = random.Random(number)
    teasers = "".join(
        f'<li class="teaser t{n % 7}"><a href="/shows/{rng.random()}" data-track="{rng.random()}"><img src="/i/{n}.jpg" alt="">'
        f"<span>{' '.join(rng.choices(WORDS, k=40))}</span></a></li>"
        for n in range(kilobytes * 5 // 4)
    )
    script = ";".join(f"f({rng.random()})" for _ in range(kilobytes * 23))
    return f"<head><title>Mill</title></head>{classic(*event(number))}<footer><ul>{teasers}</ul></footer><script>{script}</script>"


@contextmanager
def timed(figures, name):
    start = time.perf_counter()
    yield
    figures[name] = round(time.perf_counter() - start, 3)
