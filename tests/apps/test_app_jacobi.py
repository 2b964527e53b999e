"""glass-jacobi against the analytic solutions, and against its own serial run."""

import re

import numpy as np
import pytest
from PIL import Image


@pytest.mark.parametrize("transport", ["shm", "tcp"])
@pytest.mark.parametrize("ranks", range(1, 10))
def test_any_rank_count_gives_the_serial_result(app, ranks, transport):
    dims = 1 + (ranks + (transport == "tcp")) % 2
    arguments = ["--dims", dims, "--global", 13, "--tolerance", "1e-3", "--verify"]
    output = app("jacobi", ranks, *arguments, flags=["--transport", transport])
    assert "one-process result: 0\n" in output
    iterations = {1: 109, 2: 70}[dims]
    assert f"iterations: {iterations}\n" in output


def test_1d_is_a_straight_line(app, tmp_path):
    app("jacobi", 2, "--dims", 1, "--global", 11, "--tolerance", "1e-13", "--out", "u.csv")
    x, u = np.loadtxt(tmp_path / "u.csv", delimiter=",", skiprows=1).T
    np.testing.assert_allclose(x, np.linspace(0, 1, 11), rtol=1e-15)
    np.testing.assert_allclose(u, x, rtol=0, atol=1e-11)


def test_2d_error_is_reported_truly_and_falls_with_the_square_of_the_spacing(app, tmp_path):
    errors = []
    for points in (11, 21):
        output = app("jacobi", 4, "--global", points, "--tolerance", "1e-9", "--out", "u.npy")
        x = np.linspace(0, np.pi, points)
        exact = np.outer(np.sinh(x), np.sin(x)) / np.sinh(np.pi)
        errors.append(abs(np.load(tmp_path / "u.npy") - exact).max())
        reported = float(re.search(r"analytic solution: (\S+)", output)[1])
        assert reported == pytest.approx(errors[-1], rel=1e-3)
    assert errors[0] / errors[1] == pytest.approx(4, rel=0.05)


def test_picture_is_bright_at_the_warm_edge(app, tmp_path):
    app("jacobi", 1, "--out", "u.png")
    picture = Image.open(tmp_path / "u.png").convert("L")
    assert picture.getpixel((605, 630)) > 200
    assert picture.getpixel((605, 130)) < 30


def test_no_convergence_is_a_failure(refusal):
    assert "no convergence in 5" in refusal("jacobi", 2, "--max-iterations", 5, "--out", "u.png")


def test_tolerance_must_be_positive(refusal):
    assert "positive number" in refusal("jacobi", 2, "--tolerance", 0)
