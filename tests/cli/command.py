"""What the tests of the soft9 command share. FFmpeg's command is the independent reader and writer of files."""

import math
import os
import random
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

SOFT9 = os.environ["SOFT9"]


def ffmpeg(*arguments, stdin=None):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], input=stdin, stdout=subprocess.PIPE, check=True).stdout


def decoded(path, pixel_format="rgba"):
    return ffmpeg("-i", f"file:{path}", "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", pixel_format, "-")


def smooth_clip(pixel_format, size="64x48", frames=1, sar="1"):
    picture = f"nullsrc=s={size},format=gbrp,geq=r='128+90*sin(X/40+N)':g='128+80*cos(Y/30)':b='128+70*sin((X+Y)/50)',setsar={sar}"
    return ffmpeg("-f", "lavfi", "-i", picture, "-frames:v", str(frames), "-pix_fmt", pixel_format, "-strict", "-1", "-f", "yuv4mpegpipe", "-")


def psnr(a, b):
    assert len(a) == len(b), (len(a), len(b))
    return 10 * math.log10(255**2 * len(a) / max(sum((x - y) ** 2 for x, y in zip(a, b)), 1))


def png_size(path):
    return struct.unpack(">II", Path(path).read_bytes()[16:24])


def grey_y4m(tags="", lumas=(235,), frame=b"FRAME\n"):
    return f"YUV4MPEG2 W2 H2 {tags}\n".encode() + b"".join(frame + bytes([y] * 4 + [128] * 2) for y in lumas)


def rgb_of(y, u, v, matrix, bits=8, full=False):
    """From the definitions in ITU-R BT.601, BT.709 and BT.2020, on a scale of 0 to 255."""
    kr, kb = {601: (0.299, 0.114), 709: (0.2126, 0.0722), 2020: (0.2627, 0.0593)}[matrix]
    step = 1 << (bits - 8)
    y = y / (256 * step - 1) if full else (y / step - 16) / 219
    u, v = ((c - 128 * step) / (256 * step - 1 if full else 224 * step) for c in (u, v))
    red, blue = y + 2 * (1 - kr) * v, y + 2 * (1 - kb) * u
    return [255 * min(max(c, 0), 1) for c in (red, (y - kr * red - kb * blue) / (1 - kr - kb), blue)]


class Command(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)

    def succeeds(self, *arguments, stdin=b""):
        result = subprocess.run([SOFT9, *arguments], input=stdin, capture_output=True, timeout=120)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return result.stdout

    def fails(self, cause, *arguments, stdin=b"", **options):
        result = subprocess.run([SOFT9, *arguments], input=stdin, capture_output=True, timeout=120, **options)
        self.assertIn(result.returncode, (1, 2))
        self.assertIn(cause, result.stderr.decode())
        return result.stdout

    def write_picture(self, name, pixel_format, *options):
        noise = random.Random(1).randbytes(37 * 23 * 4)
        ffmpeg("-f", "rawvideo", "-pix_fmt", "rgba", "-s", "37x23", "-i", "-", "-pix_fmt", pixel_format, *options, name, stdin=noise)

    def rgba(self, file, *options):
        """The pixels that the command makes of a file's bytes, or of the file of that name."""
        name, stdin = ("-", file) if isinstance(file, bytes) else (file, b"")
        return self.succeeds("stretch", name, "-", "--format", "rgba", *options, stdin=stdin)

    def assert_near(self, got, expected, tolerance=1):
        self.assertEqual(len(got), len(expected))
        self.assertLessEqual(max(abs(a - b) for a, b in zip(got, expected)), tolerance, (list(got[:32]), list(expected[:32])))
