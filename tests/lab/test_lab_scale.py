"""`glass scale`. Most programs here are shell commands that print a time of the test's choosing."""

import pytest

ONCE = ["--repeats", 1]

# Amdahl's law, with a tenth of the work serial.
AMDAHL = ["awk", 'BEGIN { print "time:", 1 + 9 / {ranks}, "s" }']


def test_strong_scaling_finds_the_serial_share(lab):
    report = lab.report("scale", *ONCE, "--ranks", "3,1,9", "--", *AMDAHL)
    assert report.column("ranks") == ["1", "3", "9"]
    assert report.column("speed_up") == ["1", "2.5", "5"]
    assert report.number("efficiency", ranks=9) == pytest.approx(5 / 9)
    assert report.column("serial_share") == ["", "0.1", "0.1"]
    assert report.cells("1") == ["10 s", "1", "100%", "-"]
    assert report.page.read_text().count("<img") == 3


def test_weak_scaling_grows_the_problem(lab):
    program = "sh", "-c", "echo $0 $1 >>sizes; echo time per step: $((6 + {2*ranks})) ms"
    arguments = "--n={1e3*ranks}", "{rank}"
    report = lab.report("scale", *ONCE, "--weak", "--ranks", "1,2", "--", *program, *arguments)
    sizes = set((lab.folder / "sizes").read_text().splitlines())
    assert sizes == {"--n=1000 {rank}", "--n=2000 {rank}"}
    assert report.column("seconds") == ["0.008", "0.01"]
    assert report.column("efficiency") == ["1", "0.8"]
    assert report.column("speed_up") == ["1", "1.6"]


@pytest.mark.parametrize(
    ("timer", "line", "seconds"),
    [
        ([], "  Time = 2.5e-1 seconds\r", 0.25),
        ([], "time: 1$PMI_RANK us", 11e-6),  # the slowest rank's
        (["--timer", "took (total)"], "it took (total) 1.5D+01 ms, or so", 0.015),
    ],
)
def test_the_printed_time_is_read(lab, timer, line, seconds):
    report = lab.report("scale", *ONCE, "--ranks", 2, *timer, "sh", "-c", f'echo "{line}"')
    assert report.number("seconds") == pytest.approx(seconds)


@pytest.mark.parametrize(("timer", "line"), [([], "hello"), (["--timer", "wall"], "time: 1 us")])
def test_otherwise_the_whole_job_is_timed(lab, timer, line):
    report = lab.report("scale", *ONCE, "--ranks", 1, *timer, "sh", "-c", f"sleep .05; echo {line}")
    assert report.number("seconds") >= 0.05
    assert report.saved["settings"]["clock"].startswith("the whole job")


def test_an_app_on_two_transports_and_then_compared(lab):
    options = "--ranks", "1,2", "--transports", "shm,tcp"
    report = lab.report("scale", *ONCE, *options, "--", "glass-sieve", "1e5")
    assert report.column("series") == ["shm", "shm", "tcp", "tcp"]
    assert report.saved["settings"]["program"] == "glass-sieve 1e5"
    assert report.saved["settings"]["clock"] == "the time that the program prints"

    compared = lab.report("scale", "--load", "out.json", "--load", "out.json")
    assert compared.cells("out (2): tcp") == ["1.00", "0", "0", "2"]


def test_an_emulated_link_reaches_the_program_and_is_labelled(lab):
    program = "sh", "-c", "echo $GLASS_LINK >link"
    report = lab.report("scale", *ONCE, "--ranks", 1, "--link", "latency=1ms", *program)
    assert (lab.folder / "link").read_text() == "latency=1ms\n"
    assert report.column("series") == ["auto (emulated)"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "name a program"),
        (["--ranks", 0, "true"], 2, "--ranks takes"),
        (["--timer", "", "true"], 2, "--timer takes"),
        (["./missing"], 1, "missing"),
        (["sh", "-c", "echo out of luck >&2; exit 3"], 1, "out of luck"),
        (["--ranks", "1,2", "test", "{ranks}", "=", 2], 1, "failed on 1 rank:"),
        (["--timer", "took", "true"], 1, "no time above zero after 'took'"),
        (["echo", "time: 0.000 s"], 1, "give it more work"),
        (["--timer", "took", "echo", "took 1,5 s"], 1, "no time above zero"),
    ],
)
def test_mistakes_are_refused(lab, arguments, status, message):
    assert message in lab.refusal(status, "scale", *arguments)
