import subprocess

import pytest


@pytest.fixture
def run_glass(prefix, tmp_path):
    """Run the glass command, whose words are one string, in the test's own directory."""

    def run(words, **options):
        defaults = {"cwd": tmp_path, "text": True, "timeout": 120, "stdin": subprocess.DEVNULL}
        defaults |= {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [prefix / "bin/glass", *words.split()]
        return subprocess.run(command, check=False, **defaults | options)

    return run


@pytest.fixture
def glass(run_glass):
    """The output of a command that must succeed and leave stderr empty."""

    def run(words, **options):
        result = run_glass(words, **options)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run


@pytest.fixture
def refusal(run_glass, tmp_path):
    """The message of a command that must fail, print nothing else, and change no file."""

    def files():
        return {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}

    def run(words, status, **options):
        before = files()
        result = run_glass(words, **options)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        assert files() == before
        return result.stderr

    return run
