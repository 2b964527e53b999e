"""The command line of mpiexec, and what ranks are started with."""

import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from launching import SCENES, with_variables, write_script

CPUS = sorted(os.sched_getaffinity(0))[:2]
SHOW_CPUS = ["awk", '/Cpus_allowed_list/ { print ENVIRON["PMI_RANK"], $2 }', "/proc/self/status"]


def lines(result):
    assert result.returncode == 0, result.stderr
    return sorted(result.stdout.splitlines())


@pytest.mark.parametrize("flags", ["-n 3", "-np 3", "--np=3", "--oversubscribe -c 3 --"])
def test_rank_count(mpiexec, flags):
    result = mpiexec(*flags.split(), "sh", "-c", "echo $PMI_RANK/$PMI_SIZE")
    assert lines(result) == ["0/3", "1/3", "2/3"]


def test_mpirun_takes_open_mpi_flags(prefix):
    flags = ["--allow-run-as-root", "--map-by", ":OVERSUBSCRIBE", "--bind-to", "none", "-np", "2"]
    assert subprocess.check_output([prefix / "bin/mpirun", *flags, "echo", "a"]) == b"a\na\n"


def test_default_is_one_rank_per_core(mpiexec):
    result = mpiexec("echo", "a", preexec_fn=lambda: os.sched_setaffinity(0, CPUS[:1]))
    assert lines(result) == ["a"]


def test_arguments_arrive_unchanged(mpiexec):
    words = ["two words", "", "it's", '"', "$HOME", "`x`", "*", "a;b", "c\\d", "-n", "é"]
    assert mpiexec("-n", 1, "printf", r"%s\0", *words).stdout.split("\0")[:-1] == words


def test_several_programs_form_one_job(mpiexec, build):
    program = build(SCENES)
    result = mpiexec("-n", 2, program, "hello", ":", program, "hello")
    assert [line.split()[:4] for line in lines(result)] == [
        ["0", "3", "0", "3"],
        ["1", "3", "0", "3"],
        ["2", "3", "1", "3"],
    ]


def test_variables(mpiexec):
    show = ["sh", "-c", "echo $PMI_RANK $A $B $C $D"]
    flags = ["-x", "A=a=1", "-x", "B", "-genv", "C", "c", "-env", "D", "own"]
    result = mpiexec(*flags, *show, ":", *show, env=with_variables(A="old", B="b", D="d"))
    assert lines(result) == ["0 a=1 b c own", "1 a=1 b c d"]


def test_settings_become_variables(mpiexec):
    show = ["sh", "-c", "echo $GLASS_TRANSPORT $GLASS_EAGER_LIMIT $GLASS_CORES"]
    result = mpiexec("--transport", "tcp", "--eager-limit=4K", "--cores", 7, "-n", 1, *show)
    assert lines(result) == ["tcp 4K 7"]


def test_working_directory(mpiexec, tmp_path):
    write_script(tmp_path / "outside", "pwd -P")
    write_script(tmp_path / "a b/inside", "pwd -P")
    result = mpiexec("-wdir", "a b", "./inside", ":", "./outside")
    assert lines(result) == [str(tmp_path / "a b")] * 2


def test_bare_names_are_found_in_path_beside_mpiexec_and_here(prefix, tmp_path):
    for place in "path", "bin", ".":
        write_script(tmp_path / place / "program-x", f"echo {place}")
    shutil.copy(prefix / "bin/mpiexec", tmp_path / "bin")
    for place in "path", "bin", ".":
        command = ["bin/mpiexec", "-n", "1", "-x", f"PATH={tmp_path}/path", "program-x"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True) == f"{place}\n"
        (tmp_path / place / "program-x").unlink()


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("", 2, "no program"),
        ("-n 2 true :", 2, "no program"),
        ("-n", 2, "-n needs its N"),
        ("-n 0 true", 2, "-n 0: must be a whole number from 1 to 65536"),
        ("-n 2x true", 2, "-n 2x: must be"),
        ("-n 65536 true : true", 2, "65536 ranks"),
        ("--frobnicate true", 2, "unknown option --frobnicate"),
        ("--tag-output=1 true", 2, "takes no value"),
        ("--timeout nan true", 2, "number of seconds"),
        ("--bind-to moon true", 2, "must be one of auto, none, core"),
        ("--transport pigeon true", 2, "--transport pigeon: must be"),
        ("-x GLASS_EAGER_LIMIT=big true", 2, "GLASS_EAGER_LIMIT=big: must be"),
        ("-x =1 true", 2, "not the name of a variable"),
        ("-f absent.txt true", 2, "absent.txt: No such file"),
        ("-wdir absent true", 1, "cannot enter the directory"),
        ("echo ran : absent-program", 127, "absent-program: not found"),
        ("./absent", 127, "./absent: No such file"),
        ("/etc/passwd", 126, "not executable"),
        ("/etc", 126, "Is a directory"),
    ],
)
def test_mistakes_run_nothing(mpiexec, command, status, message):
    result = mpiexec(*command.split())
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_manual_has_every_option_of_the_help(mpiexec):
    manual = (Path(__file__).parents[2] / "docs/man/mpiexec.1").read_text().replace("\\-", "-")
    flags = re.findall(r"(?:^  |, )(--?[A-Za-z][-a-z]*)", mpiexec("--help").stdout, re.MULTILINE)
    assert {"-np", "--hostfile", "--transport"} <= set(flags)
    assert [flag for flag in flags if not re.search(rf"(?<![-\w]){flag}\b", manual)] == []


@pytest.mark.parametrize(
    ("variable", "launcher"),
    [("OMPI_COMM_WORLD_SIZE", "Open MPI"), ("SLURM_STEP_NUM_TASKS", "srun without PMI")],
)
def test_a_program_under_a_foreign_launcher_stops(build, variable, launcher):
    command, environment = [build(SCENES), "hello"], with_variables(**{variable: 2})
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert launcher in result.stderr


@pytest.mark.parametrize("flags", ["-n 2", "-n 2 --transport tcp", "--host localhost:2"])
def test_a_job_on_one_host_looks_up_no_name(mpiexec, build, flags):
    trap = build(SCENES.with_name("no_resolver.c"), "-shared", "-fPIC", "-D_GNU_SOURCE")
    environment = with_variables(LD_PRELOAD=trap)
    assert len(lines(mpiexec(*flags.split(), build(SCENES), "hello", env=environment))) == 2


def on_two_cpus():
    os.sched_setaffinity(0, CPUS)


@pytest.mark.skipif(len(CPUS) < 2, reason="needs two processors")
@pytest.mark.parametrize(
    ("flags", "bound"),
    [
        ("-n 2 --bind-to hwthread", True),
        ("-n 3 --bind-to core", True),
        ("-n 2", True),
        ("-n 1", False),
        ("-n 3", False),
        ("-n 2 --bind-to none", False),
        ("-n 2 -x OMP_NUM_THREADS=2", False),
    ],
)
def test_binding(mpiexec, flags, bound):
    if flags == "-n 2" and len(lines(mpiexec("echo", preexec_fn=on_two_cpus))) < 2:
        pytest.skip("a CPU quota leaves less than two cores")
    result = mpiexec(*flags.split(), *SHOW_CPUS, preexec_fn=on_two_cpus)
    for rank, cpus in map(str.split, lines(result)):
        expected = [CPUS[int(rank) % 2]] if bound else CPUS
        assert [int(cpu) for cpu in re.split("[-,]", cpus)] == expected


def limit_files(soft, hard):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def test_soft_file_limit_is_raised_for_mpiexec_alone(mpiexec):
    result = mpiexec("-n", 40, "sh", "-c", "ulimit -n", preexec_fn=limit_files(64, 256))
    assert lines(result) == ["64"] * 40


def test_hard_file_limit_is_explained(mpiexec):
    result = mpiexec("-n", 40, "sleep", 60, preexec_fn=limit_files(64, 64))
    assert result.returncode == 1
    assert "ulimit -Hn" in result.stderr


def test_256_ranks_need_under_1_kib_more_for_each_peer(mpiexec, build):
    def kib_per_rank(ranks):
        figures = lines(mpiexec("-n", ranks, build(SCENES), "memory"))
        assert len(figures) == 2 * ranks
        return sum(int(line.split()[1]) for line in figures) / ranks

    assert kib_per_rank(256) - kib_per_rank(16) < 256
