"""glass-cannon against NumPy's product."""

import numpy as np
import pytest


@pytest.mark.parametrize("transport", ["shm", "tcp"])
@pytest.mark.parametrize("shift", ["blocking", "overlap"])
@pytest.mark.parametrize("ranks", [1, 4, 9])
def test_generated_product_is_exact(app, tmp_path, ranks, shift, transport):
    arguments = ["--size", 101, "--shift", shift, "--verify", "--out", "c.npy"]
    output = app("cannon", ranks, *arguments, flags=["--transport", transport])
    i, j = np.indices((101, 101))
    expected = ((3 * i + 5 * j) % 17 - 7) @ ((7 * i + 2 * j) % 13 - 5)
    np.testing.assert_array_equal(np.load(tmp_path / "c.npy"), expected)
    assert f"sum of all entries: {expected.sum()}\n" in output
    assert "one-process result: 0\n" in output


@pytest.mark.parametrize(("ranks", "m", "k", "n"), [(4, 7, 12, 5), (9, 1, 2, 4), (9, 10, 1, 1)])
def test_rectangular_files(app, tmp_path, ranks, m, k, n):
    random = np.random.default_rng(4)
    a = np.asfortranarray(random.normal(size=(m, k)))
    b = random.normal(size=(k, n)).astype(">f4")
    np.save(tmp_path / "a.npy", a)
    np.save(tmp_path / "b.npy", b)
    app("cannon", ranks, "--a", "a.npy", "--b", "b.npy", "--verify", "--out", "c.csv")
    product = np.loadtxt(tmp_path / "c.csv", delimiter=",").reshape(m, n)
    np.testing.assert_allclose(product, a @ b, rtol=0, atol=1e-13)


@pytest.mark.parametrize(
    ("ranks", "arguments", "words"),
    [
        (6, "", "not 6; the nearest are 4 and 9"),
        (4, "--a a.npy", "both --a and --b"),
        (4, "--a a.npy --b a.npy --out c.npy", "is 2 x 3, but"),
        (4, "--a a.npy --b line.npy", "1-D array"),
        (4, "--size 2e9", "GB of memory"),
    ],
)
def test_refusals(refusal, tmp_path, ranks, arguments, words):
    np.save(tmp_path / "a.npy", np.ones((2, 3)))
    np.save(tmp_path / "line.npy", np.ones(3))
    assert words in refusal("cannon", ranks, *arguments.split())
