"""glass-sieve against a plain sieve and against known counts."""

import numpy as np
import pytest

ALGORITHMS = ["segmented", "allreduce"]


def primes_up_to(limit):
    prime = np.arange(limit + 1) >= 2
    for n in range(2, int(limit**0.5) + 1):
        prime[n * n :: n] = False
    return np.flatnonzero(prime).tolist()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("ranks", range(1, 10))
def test_list_is_complete_and_in_order(app, ranks, algorithm):
    limit = 400_000 + ranks
    flags = ["--transport", "tcp" if ranks % 2 else "shm"]
    output = app("sieve", ranks, limit, "--algorithm", algorithm, "--list", flags=flags)
    *listed, count, time = output.splitlines()
    assert list(map(int, listed)) == primes_up_to(limit)
    assert count == f"primes up to {limit}: {len(listed)}"
    assert time.startswith("time: ")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("limit", [0, 1, 2, 4, 100, 163, 167, 167**2 - 1, 167**2])
def test_edges(app, limit, algorithm):
    output = app("sieve", 3, limit, "--algorithm", algorithm)
    assert f"primes up to {limit}: {len(primes_up_to(limit))}\n" in output


@pytest.mark.parametrize(
    ("ranks", "limit", "count"),
    [(1, "1e6", 78_498), (7, "1e9", 50_847_534), (2, "1E10", 455_052_511)],
)
def test_known_counts(app, ranks, limit, count):
    assert f"primes up to {int(float(limit))}: {count}\n" in app("sieve", ranks, limit)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "N is missing"),
        ("ten", "not 'ten'"),
        ("1,000", "not '1,000'"),
        ("2.5", "whole number"),
        ("nan", "whole number"),
        ("-5", "negative"),
        ("1e30", "to 1000000000000000"),
        ("10 20", "unexpected argument '20'"),
        ("1e15 --algorithm allreduce", "GB of memory"),
    ],
)
def test_bad_command_lines(refusal, arguments, words):
    assert words in refusal("sieve", 3, *arguments.split())
