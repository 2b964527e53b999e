"""What the launcher's tests share."""

import os
import subprocess
import time
from pathlib import Path

SCENES = Path(__file__).with_name("scenes.c")


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


def state_of(pid):
    """The letter that ps shows; a process that is gone reads as a zombie."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return "Z"


def all_gone(pids):
    return eventually(lambda: all(state_of(pid) == "Z" for pid in pids))


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def with_variables(**variables):
    return os.environ | {name: str(value) for name, value in variables.items()}


class Running(subprocess.Popen):
    """An mpiexec in the background, which does not outlive its `with` block."""

    def __init__(self, prefix, *arguments, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [prefix / "bin/mpiexec", *map(str, arguments)]
        super().__init__(command, **pipes | {"text": True} | options)

    def __exit__(self, *details):
        self.kill()
        super().__exit__(*details)

    def numbers(self, lines):
        """The numbers on the next few lines of output."""
        return [int(word) for _ in range(lines) for word in self.stdout.readline().split()]

    def ending(self):
        errors = self.communicate(timeout=60)[1]
        return self.returncode, errors
