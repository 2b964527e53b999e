#!/usr/bin/env python3
"""Write the mechanical part of the MPI interface, at build time.

Usage:
    generate.py header MPI_H OUTPUT
        The header that programs include: MPI_H, with every prototype again under its PMPI_ name.

    generate.py twins MPI_H SOURCE OUTPUT
        OUTPUT includes SOURCE, and is compiled in its place. For each MPI function in SOURCE it
        adds the PMPI_ name and, unless SOURCE has its own, the large-count twin: the same body
        under the parameter types that mpi.h gives MPI_Name_c.

    generate.py refused MPI_H OUTPUT
        The functions that mpi.h lists as outside the subset, each of which calls refuse().

    generate.py missing MPI_H PREFIX PART OUTPUT
        The functions whose names begin with the pattern PREFIX. Each says that the build lacks PART.
"""

import re
import sys
from collections.abc import Callable
from pathlib import Path

PROTOTYPE = re.compile(r"^(\w+) (MPI_\w+)\(([^;{]*)\);", re.MULTILINE)
DEFINITION = re.compile(
    r"^((?:FAST_PATH )?\w+) (MPI_\w+)\(([^;{]*)\)\n(\{\n.*?^\})", re.MULTILINE | re.DOTALL
)
PARAMETER_NAME = re.compile(r"\w+(?=(\[\d*\])*\s*$)")


def prototypes(header: str) -> dict[str, tuple[str, str]]:
    """The result type and the parameters of each function, by name."""
    return {name: (result, parameters) for result, name, parameters in PROTOTYPE.findall(header)}


def parameter_names(parameters: str) -> list[str]:
    return [found[0] for each in parameters.split(",") if (found := PARAMETER_NAME.search(each))]


def profiling_name(name: str) -> str:
    return f'extern __typeof__({name}) P{name} __attribute__((alias("{name}")));\n'


def with_profiling_names(header: str) -> str:
    functions, ending = header.rsplit("#ifdef __cplusplus", 1)
    again = "".join(
        f"{result} P{name}({parameters});\n".replace("\n ", "\n  ")
        for name, (result, parameters) in prototypes(header).items()
    )
    return f"{functions}{again}\n#ifdef __cplusplus{ending}"


def twins(header: str, path: str) -> str:
    source = Path(path).resolve()
    declared, text = prototypes(header), source.read_text()
    definitions = list(DEFINITION.finditer(text))
    names = [definition[2] for definition in definitions]
    output = f'#include "{source}"\n'
    for definition in definitions:
        result, name, parameters, body = definition.groups()
        twin = f"{name}_c"
        if twin not in declared or twin in names:
            continue
        wide = zip(declared[twin][1].split(","), parameter_names(parameters))
        signature = ", ".join(PARAMETER_NAME.sub(own, each.strip()) for each, own in wide)
        line = text.count("\n", 0, definition.start(4))
        output += f'#line {line} "{source}"\n{result} {twin}({signature})\n{body}\n'
        names.append(twin)
    return output + "".join(map(profiling_name, names))


def refused(header: str) -> str:
    return refusals(header.split("/* Outside the subset")[1].split("\n/* ")[0], "MPI_", "")


def missing(header: str, prefix: str, part: str) -> str:
    reason = f'error_set(MPI_ERR_UNSUPPORTED_OPERATION, "this build of Glass MPI lacks {part}");'
    return refusals(header, prefix, reason)


def refusals(section: str, prefix: str, reason: str) -> str:
    output = '#include "api/api.h"\n#pragma GCC diagnostic ignored "-Wunused-parameter"\n'
    for name, (result, parameters) in prototypes(section).items():
        if not re.match(prefix, name):
            continue
        has_comm = re.search(r"\bMPI_Comm comm\b", parameters)
        output += (
            f"{result} {name}({parameters})\n{{\n    BEGIN_ANYTIME_CALL();{reason}\n"
            f"    refuse({'comm' if has_comm else 'MPI_COMM_NULL'});\n"
            f"    return ({result})(intptr_t)end_call();\n}}\n{profiling_name(name)}"
        )
    return output


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    action, header, *sources, output = sys.argv[1:]
    writers: dict[str, Callable[..., str]] = {
        "header": with_profiling_names,
        "twins": twins,
        "refused": refused,
        "missing": missing,
    }
    Path(output).write_text(writers[action](Path(header).read_text(), *sources))


if __name__ == "__main__":
    main()
