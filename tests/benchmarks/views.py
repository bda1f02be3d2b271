"""Time from a key to a finished frame, for each view, on small and large setups.

    python tests/benchmarks/views.py

This leaves out the terminal: app.py measures that.
"""

import random
import statistics
import time

from xortui.engine import Run, make_setup
from xortui.ui import events, frame
from xortui.ui.state import VIEWS, first_state


def largest(rows):
    rng = random.Random(0)
    cells = {
        key: [[rng.random() for _ in range(8)] for _ in range(rows)]
        for key in ("inputs", "targets")
    }
    return make_setup(layers=[8] * 8, bias="trained", **cells)


SETUPS = {
    "1-1": make_setup(layers=[1, 1], inputs=[[1]], targets=[[0]]),
    "deep": make_setup("deep"),
    "largest, 4 rows": largest(4),
    "largest, 4,096 rows": largest(4096),
}


def milliseconds(state, keys):
    """The slower key's median."""
    frame.draw(state)
    medians = []
    for key in keys:
        times = []
        for _ in range(9):
            began = time.perf_counter()
            state = events.press(state, key)
            frame.draw(state)
            times.append(1000 * (time.perf_counter() - began))
        medians.append(statistics.median(times))
    return max(medians)


def main():
    runs = [Run.start(setup).advance(5000) for setup in SETUPS.values()]
    print("Milliseconds at 80x24 / 140x45, for the slowest of an arrow, n and b.\n")
    print(f"| view | {' | '.join(SETUPS)} |\n{'|---' * (len(SETUPS) + 1)}|")
    views = {
        view: screen for screen in reversed(VIEWS) for view in VIEWS[screen] if view != "starts"
    }
    for view, screen in {"tables": "tables", **views}.items():
        cells = []
        for run in runs:
            states = (first_state(run, screen=screen, size=size) for size in ((80, 24), (140, 45)))
            keys = ["down"] if screen == "tables" else ["down", "n", "b"]
            times = [
                milliseconds(s if screen == "tables" else s.viewing(view), keys) for s in states
            ]
            cells.append(" / ".join(f"{each:.1f}" for each in times))
        print(f"| {view} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
