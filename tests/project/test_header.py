"""mpi.h suits old and new compilers and programs, and keeps to the standard ABI."""

import re
import subprocess

import pytest
from checkout import PROGRAMS, SOURCE, output_of, section

# Values that MPI-5.0 fixes, from each group of constants. A binary carries them to other libraries.
ABI = {
    "sizeof(MPI_Status)": 32,
    "offsetof(MPI_Status, MPI_SOURCE)": 0,
    "offsetof(MPI_Status, MPI_TAG)": 4,
    "offsetof(MPI_Status, MPI_ERROR)": 8,
    "sizeof(MPI_Count)": 8,
    "sizeof(MPI_Offset)": 8,
    "sizeof(MPI_Aint)": "sizeof(void *)",
    "sizeof(MPI_Comm)": "sizeof(void *)",
    "MPI_VERSION": 5,
    "MPI_ABI_VERSION": 1,
    "MPI_SUM": 33,
    "MPI_COMM_WORLD": 257,
    "MPI_COMM_SELF": 258,
    "MPI_ERRORS_RETURN": 323,
    "MPI_REQUEST_NULL": 384,
    "MPI_DATATYPE_NULL": 512,
    "MPI_INT": 521,
    "MPI_DOUBLE": 532,
    "MPI_ERR_TRUNCATE": 15,
    "MPI_ERR_UNSUPPORTED_OPERATION": 55,
    "MPI_IN_PLACE": 1,
    "MPI_STATUS_IGNORE": 0,
    "MPI_MAX_ERROR_STRING": 512,
    "MPI_MAX_PROCESSOR_NAME": 256,
    "MPI_BSEND_OVERHEAD": 512,
    "MPI_MODE_RDONLY": 16,
    "MPI_ANY_SOURCE": -1,
    "MPI_ANY_TAG": -2,
    "MPI_PROC_NULL": -3,
    "MPI_UNDEFINED": -32766,
    "MPI_THREAD_MULTIPLE": 4096,
}


@pytest.mark.parametrize(
    ("wrapper", "language", "standard"),
    [
        ("mpicc", "c", "c89"),
        ("mpicc", "c", "c11"),
        ("mpicxx", "c++", "c++98"),
        ("mpicxx", "c++", "c++20"),
    ],
)
def test_compiles_without_a_warning(prefix, mpiexec, tmp_path, wrapper, language, standard):
    strict = [f"-std={standard}", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    source = ["-x", language, PROGRAMS / "ring.c", "-x", "none"]
    output_of(prefix / "bin" / wrapper, *strict, *source, "-o", tmp_path / "ring")
    assert mpiexec("-n", 2, "./ring").stdout == "the ranks of 2 processes add up to 1\n"


def test_sizes_and_values_are_those_of_the_standard_abi(build, tmp_path):
    checks = "".join(
        f'if ((intptr_t)({name}) != {value}) puts("{name}");\n' for name, value in ABI.items()
    )
    source = tmp_path / "abi.c"
    includes = "#include <mpi.h>\n#include <stddef.h>\n#include <stdio.h>\n"
    source.write_text(f"{includes}int main(void) {{\n{checks}}}\n")
    assert output_of(build(source)) == ""


def test_removed_names_warn_with_their_replacement(prefix):
    table = section((SOURCE / "docs/functions.md").read_text(), "Removed names")
    documented = dict(re.findall(r"^\| `(\w+)` \| `(\w+)` \|", table, re.MULTILINE))
    command = [prefix / "bin/mpicc", "-fsyntax-only", PROGRAMS / "removed_names.c"]
    warnings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert len(documented) == 10
    assert dict(re.findall(r"(MPI_\w+).*removed in MPI-3; use (\w+)", warnings)) == documented


def test_removed_names_work(build, mpiexec):
    result = mpiexec("-n", 1, build(PROGRAMS / "removed_names.c", "-w"))
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == [
        "addresses: 12 apart",
        "hvector: from 0 to 48, extent 48",
        "hindexed: from 8 to 40, extent 32",
        "struct: from 8 to 48, extent 40",
        "handler: found",
        "handler: called",
    ]
