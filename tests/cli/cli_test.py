"""The soft9 command, as its users run it, with FFmpeg as the independent reader and writer of files."""

import math
import os
import pty
import random
import resource
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

SOFT9 = os.environ["SOFT9"]


def ffmpeg(*arguments, stdin=None):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], input=stdin, stdout=subprocess.PIPE, check=True).stdout


def decoded(path, pixel_format="rgba"):
    return ffmpeg("-i", f"file:{path}", "-f", "rawvideo", "-pix_fmt", pixel_format, "-")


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


class Video(Command):
    def test_an_anamorphic_clip_agrees_with_ffmpeg(self):
        clip = smooth_clip("yuv420p", "720x480", frames=2, sar="32/27")
        self.succeeds("stretch", "-", "out/%03d.png", stdin=clip)
        self.assertEqual(sorted(os.listdir("out")), ["001.png", "002.png"])
        self.assertEqual(png_size("out/002.png"), (853, 480))
        theirs = ffmpeg("-i", "-", "-vf", "select=n,scale=853:480:flags=bilinear+accurate_rnd+full_chroma_int", "-vsync", "0",
                        "-f", "rawvideo", "-pix_fmt", "rgb24", "-", stdin=clip)
        self.assertGreater(psnr(decoded("out/002.png", "rgb24"), theirs), 38)

    def test_every_colour_space_at_an_odd_size(self):
        for pixel_format in ("yuv420p", "yuvj420p", "yuv422p", "yuv444p", "yuva444p", "gray", "yuv420p10le", "yuv420p12le"):
            with self.subTest(pixel_format):
                # FFmpeg 5.1 writes short chroma rows for odd widths above 8 bits, and cannot read them back.
                clip = smooth_clip(pixel_format, "34x21" if pixel_format.endswith("le") else "33x21", frames=2)
                theirs = ffmpeg("-i", "-", "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgba", "-", stdin=clip)
                self.assertGreater(psnr(self.succeeds("stretch", "-", "-", "--format", "rgba", stdin=clip), theirs), 40)

    def test_tags_and_frame_parameters(self):
        def greys(clip, *options):
            return list(self.succeeds("stretch", "-", "-", *options, stdin=clip)[::4])

        for tags in ("", "C420", "C420jpeg F25:1 Ip A0:0", "C420mpeg2  XYSCSS=420MPEG2", "C420paldv It XCOLORRANGE=LIMITED\r"):
            self.assertEqual(greys(grey_y4m(tags, (16, 235), b"FRAME Ip Xa=b\n")), [0] * 4 + [255] * 4)
        self.assertEqual(greys(grey_y4m("XCOLORRANGE=FULL")), [235] * 4)
        self.assertEqual(greys(grey_y4m(), "--yuv", "BT.709-Full"), [235] * 4)
        self.assertEqual(len(greys(grey_y4m("A3:2"))), 6)

    def test_raw_frames_in_any_spelling(self):
        frame = bytes([81] * 9 + [90, 240] * 4)
        for name, size, target in (("nv12", "3x3", "r5g6b5"), ("NV12", "3X3", "D3DFMT_R5G6B5")):
            out = self.succeeds("stretch", "-", "-", "--in-format", name, "--in-size", size, "--size", "5X1", "--format", target, stdin=frame * 2)
            self.assertEqual(out, b"\x00\xf8" * 10)
        self.fails("--in-size", "stretch", "-", "-", "--in-format", "nv12")

    def test_an_endless_stream_takes_constant_memory_and_ends_quietly(self):
        source = subprocess.Popen(["cat", "/dev/zero"], stdout=subprocess.PIPE)
        command = [SOFT9, "stretch", "-", "-", "--in-format", "yuy2", "--in-size", "64x64"]
        with source, subprocess.Popen(command, stdin=source.stdout, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as soft9:
            def resident_after(frames):
                for _ in range(frames):
                    soft9.stdout.read(64 * 64 * 4)
                return int(Path(f"/proc/{soft9.pid}/statm").read_text().split()[1])

            early = resident_after(20000)
            self.assertLess(resident_after(20000), early + 1000)
            soft9.stdout.close()
            self.assertEqual((soft9.wait(), soft9.stderr.read()), (0, b""))
            source.kill()

    @unittest.skipUnless(os.path.exists("/dev/pts/ptmx"), "there are no terminals here, as in a bare chroot")
    def test_a_terminal_sees_progress(self):
        ours, theirs = pty.openpty()
        subprocess.run([SOFT9, "stretch", "-", "out.raw"], input=grey_y4m(lumas=[16] * 5), stderr=theirs, check=True)
        self.assertRegex(os.read(ours, 1000).decode(), r"5 frames of 2x2 X8R8G8B8, [\d.]+ fps")

    def test_play_shows_a_clip_to_its_end(self):
        result = subprocess.run([SOFT9, "play", "-"], input=grey_y4m("F100:1", [16] * 3), capture_output=True, timeout=60,
                                env={**os.environ, "SOFT9_LOG": "calls", "SDL_VIDEODRIVER": "dummy"})
        self.assertEqual(result.returncode, 0)
        self.assertGreaterEqual(result.stderr.count(b"soft9: Present\n"), 3)


class Pictures(Command):
    def test_lossless_files_come_through_unchanged(self):
        kinds = [("a.png", f) for f in ("rgb24", "rgba", "gray", "ya8", "pal8", "monob")]
        kinds += [("A.BMP", "bgr24"), ("b.bmp", "pal8"), ("a.tga", "bgra"), ("b.tga", "gray"), ("c.tga", "bgr24", "-rle", "0")]
        for name, *options in kinds:
            with self.subTest(name=name, options=options):
                self.write_picture(name, *options)
                self.succeeds("stretch", name, "out.PNG")
                self.assertEqual(decoded("out.PNG"), decoded(name))

    def test_sixteen_bits_are_kept(self):
        self.write_picture("a.png", "rgba64be")
        self.assertEqual(self.succeeds("stretch", "a.png", "-", "--format", "A16B16G16R16"), decoded("a.png", "rgba64le"))

    def test_every_kind_of_output(self):
        self.write_picture("a.png", "rgba")
        for name in ("b.bmp", "b.tga", "b.dds"):
            self.succeeds("stretch", "a.png", name)
            self.assertEqual(decoded(name), decoded("a.png"), name)
        self.succeeds("stretch", "-", "b.JPEG", stdin=smooth_clip("yuv444p"))
        self.assertGreater(psnr(self.succeeds("stretch", "b.JPEG", "-", "--format", "rgba"), decoded("b.JPEG")), 40)

    def test_dds_keeps_its_format(self):
        def dds(flags, code, bits, masks, pixels):
            return struct.pack("<4s7I44x2I4sI4I20x", b"DDS ", 124, 0x1007, 2, 2, 0, 0, 0, 32, flags, code, bits, *masks) + pixels

        small = dds(0x40, b"", 16, (0xF800, 0x7E0, 0x1F, 0), b"\x1f\xf8" * 4)
        self.succeeds("stretch", "-", "a.dds", "--size", "3x3", stdin=small)
        self.assertEqual(Path("a.dds").read_bytes()[76:108] + Path("a.dds").read_bytes()[128:], small[76:108] + b"\x1f\xf8" * 9)
        red = dds(0x4, b"DXT1", 0, (0, 0, 0, 0), b"\x00\xf8" + bytes(6))
        self.succeeds("stretch", "-", "b.dds", stdin=red)
        self.assertEqual(Path("b.dds").read_bytes()[128:], red[128:])
        self.assertEqual(self.succeeds("stretch", "-", "-", "--size", "3x1", stdin=red), b"\x00\x00\xff\xff" * 3)
        self.fails("truncated", "stretch", "-", "-", stdin=red[:-1])
        self.fails("DXGI format 98", "stretch", "-", "-", stdin=dds(0x4, b"DX10", 0, (0, 0, 0, 0), struct.pack("<5I", 98, 3, 0, 1, 0)))

    def test_rectangles_filters_and_letterboxing(self):
        def row(*options):
            return list(self.succeeds("stretch", "-", "-", "--in-format", "L8", "--in-size", "4x1", *options, stdin=bytes([9, 0, 200, 9]))[::4])

        self.assertEqual(row("--src-rect", "1,0,3,1", "--size", "4x1"), [0, 50, 150, 200])
        self.assertEqual(row("--src-rect", "2x1+1+0", "--size", "6x1", "--dst-rect", "1,0,5,1", "--filter", "POINT"), [0, 0, 0, 200, 200, 0])
        self.assertEqual(row("--size", "4x3", "--letterbox"), [0] * 4 + [9, 0, 200, 9] + [0] * 4)
        self.assertEqual(row("--size", "8x1", "--profile", "dx8"), [9, 9, 0, 0, 200, 200, 9, 9])

    def test_a_name_is_not_a_format_string(self):
        for name, written in (("100%s%n.png", "100%s%n.png"), ("%s-%3d-%n.png", "%s-001-%n.png"), ("a%d/$(b).png", "a%d/$(b).png")):
            self.succeeds("stretch", "-", name, stdin=grey_y4m())
            self.assertEqual(png_size(written), (2, 2))


class Errors(Command):
    def test_each_names_its_cause_and_leaves_the_old_file_alone(self):
        Path("old.png").write_bytes(b"precious")
        for cause, stdin, *options in (
            ("is empty", b""),
            ("ffmpeg -i INPUT", b"\x00\x00\x00\x20ftypisom" + bytes(99)),
            ("from 1 to 16384", b"YUV4MPEG2 W99999 H99999\nFRAME\n"),
            ("bad tag", b"YUV4MPEG2 W1e9 H2\n"),
            ("C411", grey_y4m("C411")),
            ("no frames", grey_y4m(lumas=())),
            ("inside its header", b"YUV4MPEG2 W2"),
            ("inside frame 1", grey_y4m()[:-1]),
            ("frame 2 does not start with FRAME", grey_y4m() + b"JUNK!\n"),
            ("more than one frame", grey_y4m(lumas=(1, 2))),
            ("aspect ratio", grey_y4m("A999999999999:1")),
            ("not a size", grey_y4m(), "--size", "big"),
            ("must be inside 2x2", grey_y4m(), "--src-rect", "0,0,3,2"),
            ("cannot write DXT1", grey_y4m(), "--format", "dxt1"),
            ("no-conversion", grey_y4m(), "--format", "r5g6b5", "--profile", "documented"),
            ("expected windows", grey_y4m(), "--profile", "vista"),
        ):
            with self.subTest(cause):
                self.fails(cause, "stretch", "-", "old.png", *options, stdin=stdin)
                self.assertEqual((os.listdir(), Path("old.png").read_bytes()), (["old.png"], b"precious"))
        self.fails("No such file", "stretch", "missing.png", "old.png")
        self.fails("Is a directory", "stretch", ".", "old.png")
        self.fails("rawvideo", "stretch", "old.png", "new.mp4")

    def test_truncated_pictures(self):
        for name, *options in (("a.png", "rgba"), ("a.jpg", "yuvj444p"), ("a.bmp", "bgr24"), ("a.tga", "bgra"), ("b.tga", "bgr24", "-rle", "0")):
            self.write_picture(name, *options)
            self.fails("truncated", "stretch", "-", "out.png", stdin=Path(name).read_bytes()[:-100])

    def test_whole_frames_stay(self):
        clip = grey_y4m(lumas=(16, 16, 16))[:-1]
        self.assertEqual(len(self.fails("inside frame 3", "stretch", "-", "-", stdin=clip)), 32)
        self.fails("inside frame 3", "stretch", "-", "%d.png", stdin=clip)
        self.fails("are in a.raw\n", "stretch", "-", "a.raw", stdin=clip)
        self.fails("are in a.raw.partial", "stretch", "-", "a.raw", "--size", "1x1", stdin=clip)
        self.assertEqual({p.name: p.stat().st_size for p in Path().glob("a*")}, {"a.raw": 32, "a.raw.partial": 8})
        self.assertEqual(sorted(p.name for p in Path().glob("*.png")), ["1.png", "2.png"])

    def test_a_full_disk(self):
        self.fails("No space left", "stretch", "-", "/dev/full", stdin=grey_y4m())
        self.fails("File too large", "stretch", "-", "a.raw", stdin=grey_y4m(lumas=(16, 16, 16)),
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40)))
        self.assertEqual(Path("a.raw").stat().st_size, 32)


class Questions(Command):
    def test_explain(self):
        lines = self.succeeds("explain", "Plain,NV12,720X480", "rt:r5g6b5:1280x720", "--filter", "linear").decode().splitlines()
        self.assertRegex(lines[0], r"^windows +accepted$")
        self.assertRegex(lines[1], r"^wine +accepted$")
        self.assertEqual([line.split()[-1] for line in lines[2:]], ["[no-conversion]", "[no-conversion]", "[filter-not-in-caps]"])
        self.assertIn(b"[inside-scene]", self.succeeds("explain", "depth", "auto-depth", "--in-scene"))
        self.assertIn(b"[same-surface]", self.succeeds("explain", "rt", "same"))
        self.fails("'sofa' is no kind", "explain", "sofa", "rt")

    def test_caps(self):
        self.assertRegex(self.succeeds("caps").decode(), r"\| texture +\| - +\| stretch +\| stretch +\| - +\|")
        self.assertRegex(self.succeeds("caps", "--profile", "DX8").decode(), r"\| NV12 .* any target but R5G6B5, X1R5G5B5, A1R5G5B5, A4R4G4B4 \|")

    def test_a_bad_variable_is_reported_and_ignored(self):
        result = subprocess.run([SOFT9, "stretch", "-", "-"], input=grey_y4m(), capture_output=True, env={**os.environ, "SOFT9_THREADS": "many"})
        self.assertEqual((result.returncode, result.stdout[::4]), (0, b"\xff" * 4))
        self.assertEqual(result.stderr, b"soft9: ignoring SOFT9_THREADS=many: expected a number from 1 to 64\n")


if __name__ == "__main__":
    unittest.main()
