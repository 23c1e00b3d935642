"""Feed a parser damaged input. It must give a result or a clear error, in bounded time. Not run by CI.

python -m tests.fuzzing.fuzz TARGET [--seconds 600] [--seed 0]

Each kind of finding is printed once, with the number of its case. `--seed NUMBER --seconds 0` runs that case again.
"""

import argparse
import random
import resource
import signal
import sys
import time
import traceback

from tests.fuzzing.targets import TARGETS
from workbench import WorkbenchError

SLOWEST = 3  # seconds of CPU for one case,
BYTES_A_SECOND = 10_000  # and one more for so much of its size: 40 KB can be 10,000 rows
MOST_MEMORY = 3 << 30


class TooSlow(BaseException):
    pass


def _interrupt(number, frame):
    raise TooSlow


def _failure(target, case):
    signal.setitimer(signal.ITIMER_PROF, SLOWEST + len(repr(case)) / BYTES_A_SECOND)
    try:
        target.run(case)
    except WorkbenchError as error:
        if isinstance(error.__context__, MemoryError):
            return error.__context__
    except BaseException as error:  # a panic in a library that is written in Rust is no Exception
        return error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="name each case, to find one that ends the process")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    signal.signal(signal.SIGPROF, _interrupt)
    stops = []
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, frame: stops.append(number))
    target = TARGETS[options.target]()
    start, number, kinds = time.process_time(), options.seed, set()
    while number == options.seed or (time.process_time() - start < options.seconds and not stops):
        case = target.case(random.Random(number))
        if options.verbose:
            print(number, file=sys.stderr, flush=True)
        if error := _failure(target, case):
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "/workbench/" in frame.filename]
            places = [f"{frame.filename.rpartition('/workbench/')[2]}:{frame.lineno}" for frame in frames[-3:]]
            if (kind := (type(error), *places[-1:])) not in kinds:
                kinds.add(kind)
                print(f"case {number}: {error!r:.200} at {' > '.join(places)}\n  {case!r:.400}", flush=True)
        number += 1
    spent = time.process_time() - start
    print(f"{options.target}: {number - options.seed:,} cases in {spent:.0f} s of CPU, {len(kinds)} kinds of finding")
    return bool(kinds)


if __name__ == "__main__":
    sys.exit(main())
