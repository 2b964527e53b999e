"""glass-smooth against NumPy, and on every kind of picture that it reads."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image

PIXELS = np.random.default_rng(2).integers(0, 256, (17, 23), dtype=np.uint8)
ADAM7 = [
    (0, 0, 8, 8),
    (0, 4, 8, 8),
    (4, 0, 8, 4),
    (0, 2, 4, 4),
    (2, 0, 4, 2),
    (0, 1, 2, 2),
    (1, 0, 2, 1),
]


def smooth(pixels, stages):
    p = pixels.astype(float)
    for _ in range(stages):
        p[1:-1, 1:-1] = (
            p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] + p[1:-1, 1:-1]
        ) / 5
    return p.round()


def grey_png(width, height, rows, interlaced=False):
    """Pillow writes neither interlaced nor dishonest files."""

    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, interlaced)
    data = b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(data) + chunk(b"IEND")


@pytest.fixture
def smoothed(app, tmp_path):
    def run(name, stages=0, ranks=2, out="out.png", flags=()):
        app("smooth", ranks, name, out, "--stages", stages, "--verify", flags=flags)
        return np.array(Image.open(tmp_path / out))

    return run


@pytest.mark.parametrize("transport", ["shm", "tcp"])
@pytest.mark.parametrize("ranks", range(1, 10))
def test_any_rank_count_gives_the_same_picture(smoothed, tmp_path, ranks, transport):
    Image.fromarray(PIXELS).save(tmp_path / "in.png")
    result = smoothed("in.png", 4, ranks, flags=["--transport", transport])
    np.testing.assert_array_equal(result, smooth(PIXELS, 4))


@pytest.mark.parametrize("shape", [(1, 1), (2, 9), (9, 1), (3, 3), (3, 20)])
def test_pictures_smaller_than_the_grid_of_ranks(smoothed, tmp_path, shape):
    pixels = PIXELS[: shape[0], : shape[1]]
    Image.fromarray(pixels).save(tmp_path / "in.pgm")
    np.testing.assert_array_equal(smoothed("in.pgm", 2, 4, "out.pgm"), smooth(pixels, 2))


@pytest.mark.parametrize("mode", ["1", "P", "RGB", "RGBA", "LA"])
def test_png_colour_types(smoothed, tmp_path, mode):
    colours = np.random.default_rng(3).integers(0, 256, (9, 11, 4), dtype=np.uint8)
    picture = Image.fromarray(colours if "A" in mode else colours[..., :3]).convert(mode)
    picture.save(tmp_path / "in.png")
    rgba = np.array(picture.convert("RGBA"), dtype=float)
    opacity = rgba[..., 3] / 255
    expected = opacity * (rgba[..., :3] @ [0.299, 0.587, 0.114]) + (1 - opacity) * 255
    np.testing.assert_allclose(smoothed("in.png"), expected, rtol=0, atol=0.501)


def test_interlaced_png(smoothed, tmp_path):
    rows = [row for y, x, dy, dx in ADAM7 for row in PIXELS[y::dy, x::dx]]
    (tmp_path / "in.png").write_bytes(grey_png(23, 17, rows, interlaced=True))
    np.testing.assert_array_equal(smoothed("in.png"), PIXELS)


@pytest.mark.parametrize(("name", "out"), [("in.png", "out.pgm"), ("in.pgm", "out.png")])
def test_16_bits_are_kept(smoothed, tmp_path, name, out):
    pixels = PIXELS.astype(np.int32) * 251 + 7
    Image.fromarray(pixels).save(tmp_path / name)
    np.testing.assert_array_equal(smoothed(name, 1, out=out), smooth(pixels, 1))


@pytest.mark.parametrize(
    "content",
    [
        b"P2\n# a comment\n3 # another\n1\n255\n10 # and here\n 85 255",
        b"\xef\xbb\xbfP2\r\n3 1\r\n255\r\n10 85 255\r\n\r\n",
        b"P2 3 1 51 2 17 51",
        b"P5\n#c\n3 1\n255\n\x0a\x55\xff",
        b"P5\r\n3 1\r\n255\r\n\x0a\x55\xff",
        b"P5\r3 1\r255\r\x0a\x55\xff",
    ],
)
def test_pgm_spellings(smoothed, tmp_path, content):
    (tmp_path / "in.pgm").write_bytes(content)
    assert smoothed("in.pgm", ranks=1).tolist() == [[10, 85, 255]]


BAD_PICTURES = [
    (b"", "is empty"),
    (b"\xff\xd8\xff\xe0 a JPEG", "neither a PNG nor a PGM"),
    (grey_png(23, 17, PIXELS)[:200], "ends before the picture"),
    (grey_png(23, 17, PIXELS).replace(b"IHDR\0", b"IHDR\1"), "not a valid PNG"),
    (grey_png(900_000, 900_000, PIXELS), "900000 x 900000"),
    (b"P5 4000000000 4000000000 255\n", "pixels in all"),
    (b"P5 4 4", "PGM header"),
    (b"P5 4 4 255\nabc", "3 of its 16 pixels"),
    (b"P2 2 1 15 3 16", "pixel 2 is not a whole number from 0 to 15"),
]


@pytest.mark.parametrize(("content", "words"), BAD_PICTURES, ids=[row[1] for row in BAD_PICTURES])
def test_bad_pictures(refusal, tmp_path, content, words):
    (tmp_path / "in.png").write_bytes(content)
    assert words in refusal("smooth", 3, "in.png", "out.png")
