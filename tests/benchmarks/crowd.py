"""Many students at once, each pressing a key a second. Linux only.

Run: python tests/benchmarks/crowd.py [COPIES] [SECONDS]
"""

import os
import random
import select
import statistics
import sys
import time
from contextlib import ExitStack
from itertools import cycle

from app import RIGHT, answered, arrival, cpu_seconds, megabytes, running

KEYS = [*"4n..", RIGHT, *"2+3nvb"]  # each always changes the screen, which is how it is timed


def main(copies=60, seconds=30):
    chance, load = random.Random(0), os.getloadavg()[0]
    with ExitStack() as stack:
        began = time.perf_counter()
        apps = [stack.enter_context(running("--screen", "train")) for _ in range(copies)]
        for app in apps:
            app.until(lambda app=app: b"quit" in app.raw)
        print(
            f"{copies} copies, started together, all painted in {time.perf_counter() - began:.1f} s"
        )
        for app in apps:
            arrival(app.send("t"), b"Solved")  # so that there is a history to save

        by_descriptor = {app.child.child_fd: app for app in apps}
        began, cpu = time.perf_counter(), sum(map(cpu_seconds, apps))
        due = {app: began + chance.random() for app in apps}
        keys = {app: cycle(KEYS) for app in apps}
        pressed, waits = {}, []
        while (now := time.perf_counter()) < began + seconds or (
            pressed and now < began + 2 * seconds
        ):
            for app in apps:
                if due[app] <= now < began + seconds:
                    pressed.setdefault(app, []).append(due[app])  # our own delay counts too
                    due[app] += chance.uniform(0.5, 1.5)
                    app.send(next(keys[app]))
            timeout = min(max(min(due.values()) - now, 0.0005), 0.05)
            for descriptor in select.select(by_descriptor, [], [], timeout)[0]:
                answered(app := by_descriptor[descriptor], 0)
                waits += [1000 * (time.perf_counter() - when) for when in pressed.pop(app, [])]

        cores = (sum(map(cpu_seconds, apps)) - cpu) / seconds
        median, high = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
        print(f"{len(waits):,} keys, {len(pressed)} unanswered, worst {max(waits):.0f} ms")
        print(f"median {median:.0f} ms, 95th percentile {high:.0f} ms (target 100)")
        print(f"{cores:.2f} of {os.cpu_count()} cores in use; load before starting {load:.1f}")
        shared, resident = (sum(megabytes(app, kind) for app in apps) for kind in ("Pss", "Rss"))
        print(
            f"memory: {shared:,.0f} MB in all ({resident:,.0f} MB counting shared pages each time)"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
