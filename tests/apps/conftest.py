"""Running a bundled app, and expecting it either to work in silence or to refuse properly."""

import pytest


@pytest.fixture
def app(mpiexec, prefix):
    """Run an app that must succeed and leave stderr empty, and give back its output."""

    def run(name, ranks, *arguments, flags=()):
        result = mpiexec("-n", ranks, *flags, prefix / f"bin/glass-{name}", *arguments)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run


@pytest.fixture
def refusal(mpiexec, prefix, tmp_path):
    """Run an app that must fail with one message and change no file, and give back the message."""

    def files():
        return {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}

    def run(name, ranks, *arguments, through=()):
        before = files()
        result = mpiexec("-n", ranks, *through, prefix / f"bin/glass-{name}", *arguments)
        messages = [line for line in result.stderr.splitlines() if line.startswith("glass-")]
        assert result.returncode in (1, 2), result.stderr
        assert len(messages) == 1, result.stderr
        assert files() == before
        return messages[0]

    return run
