"""Times `xortui table` and `xortui export` as whole commands, on small, large and refused input."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed(folder, *arguments):
    command, times = [sys.executable, "-m", "xortui", *arguments], []
    for _ in range(3):
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        times.append(time.perf_counter() - start)
    print(f"{min(times):6.2f} s  exit {done.returncode}  {' '.join(arguments)}")


def main():
    draw = random.Random(0)
    names = [f"{letter}{n}" for letter in "xy" for n in range(1, 9)]
    rows = [[repr(draw.random()) for _ in names] for _ in range(4096)]
    files = {
        "small.csv": "A,B,Y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n",
        "largest.csv": "\n".join(map(",".join, [names, *rows])),
        "long.csv": "0,1,1\n" * 800_000,
        "wide.csv": ("0," * 600 + "\n") * 4000,
        "many-rows.csv": ("0.5," * 60 + "\n") * 20_000,
        "many-columns.csv": "\n".join(",".join(row * 3) for row in rows),
        "prose.csv": ("no table here " * 85 + "\n") * 4000,
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        for source in ("xor", "AB + CD + EF + GH", *files):
            timed(folder, "table", source)
        for setup in ([], ["largest.csv", "--layers", "8-8-8-8-8-8-8-8"]):
            for format in ("numpy", "csv", "latex"):
                timed(folder, "export", *setup, "--to", format)


if __name__ == "__main__":
    main()
