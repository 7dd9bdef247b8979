"""Holds the docs, the exports and the examples against the code."""

import os
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOFT9 = Path(os.environ["SOFT9"])
LIBRARY = SOFT9.parents[1] / "lib/libsoft9.so"
D3D9_HEADER = (SOFT9.parents[1] / "staged/d3d9/d3d9.h").read_text()
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def text_of(pattern):
    return "".join(path.read_text() for path in sorted(ROOT.glob(pattern)))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Library(unittest.TestCase):
    def test_exports_are_direct3d_and_the_public_header(self):
        declared = set(re.findall(r"\b(soft9_\w+)\(", text_of("include/soft9/*.h")))
        declared |= set(re.findall(r"WINAPI (\w+)\(", D3D9_HEADER))
        self.assertEqual({line.split()[-1] for line in output_of("nm", "-D", "--defined-only", LIBRARY).splitlines()}, declared)

    def test_it_has_a_soname_and_needs_only_the_runtimes(self):
        dynamic = output_of("readelf", "-d", LIBRARY)
        self.assertIn("[libsoft9.so.1]", dynamic)
        needed = set(re.findall(r"NEEDED.*\[([a-z_+]+)", dynamic))
        self.assertLessEqual(needed, {"libstdc++", "libm", "libgcc_s", "libc", "ld"})

    def test_layers_point_one_way(self):
        order = ["base", "format", "shader", "drawing", "kernels", "compiler", "blit", "pipeline", "geometry", "raster", "platform", "runtime", "d3d9", "win32"]
        allowed = {layer: set(order[: i + 1]) for i, layer in enumerate(order)} | {c: {c, "base", "format"} for c in ("cli", "gdi")}
        for layer, below in allowed.items():
            self.assertLessEqual(set(re.findall(r'#include "(\w+)/', text_of(f"src/{layer}/**/*.[ch]*"))), below, layer)

    def test_kernels_do_not_depend_on_the_settings(self):
        self.assertEqual(set(re.findall(r'#include "(base/.*)"', text_of("src/kernels/**/*.[ch]*") + text_of("src/format/*") + text_of("src/drawing/*"))), {"base/geometry.h"})


class Docs(unittest.TestCase):
    def test_the_format_tables_are_what_the_library_answers(self):
        self.assertIn(output_of(SOFT9, "caps", "--profile", "windows").split("\n\n", 1)[1], text_of("docs/supported.md"))

    def test_every_reason_is_listed_and_tested(self):
        reasons = dict(re.findall(r'Reason k\w+\{\s*"([a-z-]+)",\s*"(.*?)"', text_of("src/runtime/reasons.h")))
        self.assertEqual(dict(re.findall(r"^\| `([a-z-]+)` \| (.*?) \|", text_of("docs/refusals.md"), re.M)), reasons)
        tests = text_of("tests/*/*_test.cc")
        self.assertEqual({reason for reason in reasons if f'"{reason}"' not in tests}, set())

    def test_conformance_names_real_tests(self):
        tests = {f"{suite}.{name}" for suite, name in re.findall(r"TEST(?:_[FP])?\((\w+),\s+(\w+)\)", text_of("tests/*/*_test.cc"))}
        named = set(re.findall(r"`([A-Z]\w+\.[A-Z]\w+)`", text_of("docs/conformance.md")))
        self.assertGreater(len(named), 20)
        self.assertLessEqual(named, tests)

    def test_every_setting_is_listed(self):
        table = text_of("src/runtime/settings.cc").split("kVariables{")[1].split("\n};")[0]
        listed = text_of("docs/settings.md").split("\n## ")[0]
        self.assertEqual(set(re.findall(r"^\| `(\w+)` \|", listed, re.M)), set(re.findall(r'"(\w+)"', table)))

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text()):
                target = page.parent / file if file else page
                self.assertTrue(target.exists(), f"{page}: {file}")
                if anchor:
                    self.assertIn(anchor, anchors_of(target), page)

    def test_the_maintainers_pages_name_real_files(self):
        pages = text_of("CONTRIBUTING.md") + text_of("docs/architecture.md")
        paths = re.findall(r"`([\w.]+/[\w/.*]*)`", pages)
        self.assertGreater(len(paths), 20)
        missing = {path for path in paths if not any(ROOT.glob(path)) and not any(ROOT.glob(f"src/{path}"))}
        self.assertEqual({path for path in missing if not path.startswith("build/")}, set())


class Examples(unittest.TestCase):
    def picture_from(self, example):
        with tempfile.NamedTemporaryFile() as file:
            output_of(SOFT9.parent / example, file.name)
            data = file.read()
        width = struct.unpack_from("<I", data, 18)[0]
        pixels = [value & 0xFFFFFF for (value,) in struct.iter_unpack("<I", data[54:])]
        return [pixels[start : start + width] for start in range(0, len(pixels), width)][::-1]

    def test_only_the_resolved_triangle_has_colours_between(self):
        rows = self.picture_from("resolve")
        self.assertEqual([len({value for row in rows for value in row[start : start + 320]}) for start in (0, 320)], [2, 9])

    def test_the_thumbnails_have_round_suns(self):
        clear_of_the_hill = [row[336:656] for row in self.picture_from("thumbnailer")[196:376]]
        sun = [(x, y) for y, row in enumerate(clear_of_the_hill) for x, value in enumerate(row) if value >> 16 > 240]
        width, height = (max(axis) - min(axis) for axis in zip(*sun))
        self.assertAlmostEqual(width / height, 1, delta=0.05)

    def test_the_bloom_scene_has_its_video_its_reflection_and_its_glow(self):
        rows = self.picture_from("bloom")
        self.assertEqual((len(rows[0]), len(rows)), (960, 540))
        red, green, blue = ([[value >> shift & 255 for value in row] for row in rows] for shift in (16, 8, 0))
        self.assertGreater(min(red[200][645], green[200][645]), 220)  # the sun of the video
        self.assertGreater(blue[100][450], red[100][450] + 20)  # its sky
        self.assertGreater(green[530][645], green[530][500] + 40)  # the sun again, in the floor
        above_the_ring = [blue[y][250] for y in (90, 75, 50, 10)]
        self.assertEqual(above_the_ring, sorted(above_the_ring, reverse=True))
        self.assertGreater(above_the_ring[0], 2 * above_the_ring[-1])

    @unittest.skipUnless((SOFT9.parent / "imgui_demo").exists(), "libimgui-dev was installed without its examples")
    def test_imgui_draws_text_on_a_dark_window(self):
        greeting = [value for row in self.picture_from("imgui_demo")[60:80] for value in row[20:340]]
        self.assertGreater(greeting.count(0xFFFFFF), 200)
        self.assertEqual({value for value in greeting if value & 0xE0E0E0}, {0xFFFFFF})

    def test_the_player_shows_the_true_colours_of_sd_and_hd_clips(self):
        for width, height, (y, u, v) in ((720, 576, (112, 72, 58)), (1280, 536, (133, 63, 52))):  # 75% green
            frame = bytes([y]) * (width * height) + bytes([u, v]) * (width * height // 4)
            with subprocess.Popen([SOFT9.parent / "player", "-1", str(width), str(height)], stdin=subprocess.PIPE) as player:
                for _ in range(200):
                    player.stdin.write(frame)
                    shown = subprocess.run(
                        ["ffmpeg", "-v", "error", "-f", "x11grab", "-draw_mouse", "0", "-video_size", "2x2", "-i", os.environ["DISPLAY"] + "+400,300",
                         "-frames:v", "1", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"], capture_output=True, check=True).stdout[:3]
                    if shown[1] > 128:
                        break
            self.assertLessEqual(max(abs(got - want) for got, want in zip(shown, (0, 0xBF, 0))), 2, shown)

    def test_the_player_presents(self):
        log = subprocess.run([SOFT9.parent / "player", "3"], capture_output=True, check=True, env={**os.environ, "SOFT9_LOG": "calls"}).stderr
        self.assertEqual((log.count(b"soft9: Present\n"), log.count(b"soft9: [")), (3, 0))


if __name__ == "__main__":
    unittest.main()
