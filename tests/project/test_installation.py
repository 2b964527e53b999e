"""Build systems find an installation, and it still works after it is moved."""

import os
import re
import shutil
from pathlib import Path

import pytest
from checkout import PROGRAMS, output_of


def assert_uses(installation, program):
    found = re.search(r"libmpi_abi\.so\.1 => (.+) \(0x", output_of("ldd", program))
    assert found
    assert Path(found[1]).resolve().is_relative_to(installation)


def assert_ring_runs(installation, program):
    assert_uses(installation, program)
    output = output_of(installation / "bin/mpiexec", "-n", "4", program)
    assert output == "the ranks of 4 processes add up to 6\n"


@pytest.fixture(scope="module")
def moved(prefix, tmp_path_factory):
    return shutil.copytree(prefix, tmp_path_factory.mktemp("moved") / "my mpi", symlinks=True)


def test_cmake_finds_it_on_the_path(prefix, sanitizers, tmp_path):
    environment = os.environ | {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "CFLAGS": " ".join(sanitizers.values()),
    }
    log = output_of("cmake", "-G", "Ninja", "-S", PROGRAMS, "-B", tmp_path, env=environment)
    assert f"MPI 5.0, started by {prefix}/bin/mpiexec" in log
    output_of("cmake", "--build", tmp_path)
    assert_ring_runs(prefix, tmp_path / "ring")


def test_pkg_config_finds_it(prefix, sanitizers, tmp_path):
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = output_of("pkg-config", "--cflags", "--libs", "glass-mpi", env=environment).split()
    output_of("cc", PROGRAMS / "ring.c", *flags, *sanitizers.values(), "-o", tmp_path / "ring")
    assert_ring_runs(prefix, tmp_path / "ring")


def test_a_moved_copy_compiles_and_runs_a_program(prefix, moved, tmp_path):
    assert str(prefix) not in output_of(moved / "bin/mpicc", "-show")
    output_of(moved / "bin/mpicc", PROGRAMS / "ring.c", "-o", tmp_path / "ring")
    assert_ring_runs(moved, tmp_path / "ring")


@pytest.mark.parametrize(
    ("app", "arguments", "expected"),
    [
        ("glass-sieve", ["1000"], r"^primes up to 1000: 168$"),
        ("glass-diffusion", ["--steps", "10", "--verify"], r"difference.*: 0$"),
    ],
)
def test_a_moved_copy_runs_the_apps(moved, tmp_path, app, arguments, expected):
    assert_uses(moved, moved / "bin" / app)
    output = output_of(moved / "bin/mpiexec", "-n", "2", app, *arguments, cwd=tmp_path)
    assert re.search(expected, output, re.MULTILINE), output
