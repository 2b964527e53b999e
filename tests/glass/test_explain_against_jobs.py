"""What `glass explain` shows is what a real job sends, for every algorithm of `glass info`."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

PROGRAM = Path(__file__).with_name("one_collective.c")
ROOTED = ["bcast", "gather", "scatter", "reduce"]
OTHERS = ["barrier", "allgather", "alltoall", "allreduce", "reduce-scatter", "scan", "exscan"]
RANKS, ROOT, BYTES = 6, 4, 6 * 8 * 3001

# In place of ssh: runs the agent on this machine.
STUB = '#!/bin/sh\nshift\nSSH_CONNECTION="127.0.0.1 50000 127.0.0.1 22" exec sh -c "exec $*"\n'


@pytest.fixture
def compare(glass, mpiexec, build, tmp_path):
    stub = tmp_path / "stub"
    stub.write_text(STUB)
    stub.chmod(0o755)

    def imagined(collective, words):
        words += "" if collective == "barrier" else f" --bytes {BYTES}"
        words += f" --root {ROOT}" if collective in ROOTED else ""
        heading = glass(f"explain {collective} -n {RANKS} --svg a.svg {words}").splitlines()[0]
        arrows = ElementTree.parse(tmp_path / "a.svg").findall("{*}line/{*}title")
        found = [re.search(r"(\d+) to (\d+), (\d+) bytes", arrow.text) for arrow in arrows]
        in_first_panel = found[: len(found) // 2]
        return heading.split()[-1], [tuple(map(int, each.groups())) for each in in_first_panel]

    def real(collective, flags):
        call = [build(PROGRAM), collective, BYTES, ROOT]
        result = mpiexec("-n", RANKS, "--trace", "a.json", *flags, *call)
        assert result.returncode == 0, result.stderr
        events = json.loads((tmp_path / "a.json").read_text())["traceEvents"]
        details = [event["args"] for event in events if "args" in event]
        (algorithm,) = {each["algorithm"] for each in details if "algorithm" in each}
        messages = [(each["from"], each["to"], each["bytes"]) for each in details if "step" in each]
        return algorithm, messages

    def run(collective, algorithm=None, hosts=1, crowded=False):
        words, flags = f"--hosts {hosts}", ["--cores", 1 if crowded else RANKS]
        if algorithm:
            words += f" --algorithm {algorithm}"
            flags += ["--algorithm", f"{collective}={algorithm}"]
        if crowded:
            words += " --crowded"
        if hosts > 1:
            slots = ",".join(f"host{number}:{RANKS // hosts}" for number in range(hosts))
            flags += ["--host", slots, "--rsh", stub, "--interface", "127.0.0.1"]
        shown, drawn = imagined(collective, words)
        ran, sent = real(collective, flags)
        assert shown == ran == (algorithm or ran)
        assert sorted(drawn) == sorted(sent) != []

    return run


@pytest.mark.parametrize("collective", ROOTED + OTHERS)
def test_every_algorithm_sends_what_is_shown(glass, compare, collective):
    row = re.search(rf"^  {collective}  +(.*)", glass("info"), re.MULTILINE)[1]
    algorithms = re.findall(r"([\w-]+)(?: \[(\w+)\])?", row)
    assert len(algorithms) >= 2
    for algorithm, needs in algorithms:
        compare(collective, algorithm, hosts=3 if set(needs) & set("hor") else 1)


@pytest.mark.parametrize("collective", ROOTED + OTHERS)
def test_the_choice_is_that_of_a_job(compare, collective):
    compare(collective)
    compare(collective, crowded=True)
    compare(collective, hosts=2)
