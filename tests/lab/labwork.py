"""What the lab's tests share: a folder to run `glass` in, and runs whose figures are known."""

import csv
import json
import os
import re
import subprocess

# The least that can be measured. No test depends on how long anything takes.
BRIEF = ["--time", 0, "--repeats", 1]

# A wrapper that gives a command a network of its own, with only loopback. It needs root.
ISOLATED = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]

SIZES = [8 * 4**power for power in range(10)]
EAGER_LIMIT, WINDOW_BYTES = 65536, 16 << 20


class Lab:
    def __init__(self, prefix, folder):
        self.prefix = prefix
        self.folder = folder
        self.wrapper = []
        self.variables = {}

    def command(self, *arguments):
        return [*self.wrapper, self.prefix / "bin/glass", *map(str, arguments)]

    def run(self, *arguments, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        variables = os.environ | {name: str(value) for name, value in self.variables.items()}
        options = pipes | {"cwd": self.folder, "env": variables, "timeout": 900} | options
        return subprocess.run(self.command(*arguments), text=True, check=False, **options)

    def report(self, command, *arguments):
        result = self.run(command, "--out", "out", *arguments)
        assert result.returncode == 0, result.stderr
        return Report(self.folder / "out", result)

    def refusal(self, status, *arguments):
        """The message of a command that must fail, and leave nothing behind."""
        before = set(self.folder.iterdir())
        result = self.run(*arguments)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        assert set(self.folder.iterdir()) == before
        return result.stderr

    def script(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def save(self, name, *series, command="bench", **fields):
        run = {"format": "glass-lab", "version": 1, "command": command, "series": series}
        run |= {"machine": {}, "settings": {}, "warnings": []} | fields
        (self.folder / name).write_text(json.dumps(run))
        return name


class Report:
    def __init__(self, name, result):
        self.text, self.errors = result.stdout, result.stderr
        self.page = name.with_suffix(".html")
        with name.with_suffix(".csv").open(newline="") as file:
            self.rows = list(csv.DictReader(file))
        saved = name.with_suffix(".json")
        self.saved = json.loads(saved.read_text()) if saved.exists() else None

    def cells(self, first):
        """The rest of the first printed row that begins with this cell."""
        rows = (re.split("  +", line) for line in self.text.splitlines())
        return next(row[1:] for row in rows if row[0] == first)

    def column(self, name, **wanted):
        """The CSV's values in this column, from the rows that have the wanted values."""
        pairs = {(key, str(value)) for key, value in wanted.items()}
        return [row[name] for row in self.rows if pairs <= row.items()]

    def number(self, name, **wanted):
        (value,) = self.column(name, **wanted)
        return float(value)


def result(test, size, *samples, algorithm="", ranks=2):
    return {"test": test, "algorithm": algorithm, "ranks": ranks, "bytes": size, "samples": samples}


def series(name, *results, **fields):
    plain = {"name": name, "origin": "glass", "library": "", "emulated_link": "", "cores": 64}
    plain |= {"eager_limit": EAGER_LIMIT, "window_bytes": WINDOW_BYTES, "results": list(results)}
    return plain | fields


def network(name, latency=48e-6, overhead=1e-6, gap=3e-6, bandwidth=125e6, **fields):
    """What would be measured on a network that follows LogGP exactly, but for 2% of noise."""
    trip = latency + 2 * overhead

    def noisy(test, size, seconds, **key):
        samples = (seconds * factor for factor in (0.98, 1.01, 1, 1, 1.02, 0.99))
        return result(test, size, *samples, **key)

    results = [noisy("overhead", 8, overhead)]
    for size in SIZES:
        passing, handshake = (size - 8) / bandwidth, 2 * trip * (size > EAGER_LIMIT)
        window = min(64, WINDOW_BYTES // size)
        results += [
            noisy("latency", size, handshake + trip + passing),
            noisy("one-way", size, (handshake + 2 * trip) / window + gap + passing),
            noisy("eager", size, trip + passing),
            noisy("rendezvous", size, 3 * trip + passing),
        ]
    for ranks, rounds in (2, 1), (4, 2), (8, 3):
        results.append(noisy("barrier", 0, rounds * trip, algorithm="dissemination", ranks=ranks))
    return series(name, *results, **fields)
