"""soft9.conf, as people save it, beside a copy of the command."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLEAN = 'log = refusals\nmax_fps = 30\nadapter_description = "Grün #1"\n'
READ = {"log": "refusals", "max_fps": "30", "adapter_description": "Grün #1"}


class SettingsFile(unittest.TestCase):
    def setUp(self):
        self.top = Path(tempfile.mkdtemp(prefix="soft9 é"))
        self.addCleanup(shutil.rmtree, self.top)
        (self.top / "game").mkdir()
        self.program = shutil.copy(os.environ["SOFT9"], self.top / "game")
        self.file = self.top / "game/soft9.conf"
        (self.top / "in.ppm").write_bytes(b"P6 1 1 255 abc")

    def said(self, contents=None, **variables):
        if contents is not None:
            self.file.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SOFT9_")}
        command = [self.program, "stretch", "in.ppm", "out.bmp", "--size", "2x2"]
        (self.top / "out.bmp").unlink(missing_ok=True)
        return subprocess.run(command, cwd=self.top, env=environment | variables, capture_output=True, check=True).stderr.decode()

    def read_from(self, contents):
        said = self.said(contents)
        self.assertNotIn(str(self.file), said)
        return dict(re.findall(r"soft9: (\w+) = (.*), from soft9.conf, line \d+", said))

    def test_it_reads_the_same_however_it_was_saved(self):
        for contents in [
            CLEAN,
            CLEAN.rstrip(),
            CLEAN.encode("utf-8-sig"),
            CLEAN.replace("\n", "\r\n").encode("utf-16"),
            ("\ufeff" + CLEAN).encode("utf-16-be"),
            CLEAN.replace("\n", "\r"),
            CLEAN.replace(" = ", "\u00a0=\u00a0"),
            "# a comment\n\n  LOG='Refusals'\t\r\n\tSOFT9_Max_Fps\t=  30  # why\n" + CLEAN.splitlines()[2],
        ]:
            self.assertEqual(self.read_from(contents), READ, contents)

    def test_a_mistake_is_named_with_its_line_and_spoils_no_other(self):
        said = self.said(CLEAN.encode() + b"max_sample = 2\nhud = big\nthreads\nadapter_description = Gr\xfcn\n")
        for words in [
            "line 4: there is no setting named max_sample; the nearest is max_samples",
            "line 5: ignoring hud=big: expected off, fps, full",
            "line 6: expected name = value",
            "line 7: this is not UTF-8",
            "max_fps = 30",
        ]:
            self.assertIn(words, said)
        self.assertIn("SOFT9_THREDS; the nearest is SOFT9_THREADS", self.said("", SOFT9_THREDS="2"))

    def test_the_environment_wins(self):
        self.assertIn("max_fps = 20, from the environment", self.said(CLEAN, SOFT9_MAX_FPS="20"))

    def test_a_path_is_from_the_files_folder(self):
        self.assertEqual(self.said("log_file = my log.txt"), "")
        self.assertIn("soft9: version", (self.top / "game/my log.txt").read_text())

    def test_the_working_directory_is_not_searched(self):
        (self.top / "soft9.conf").write_text(CLEAN, encoding="utf-8")
        self.assertEqual(self.said(), "")

    def test_notepads_extension_is_noticed(self):
        (self.top / "game/soft9.conf.txt").write_text("hud = fps")
        self.assertIn("take the .txt off", self.said())

    def test_the_sample_changes_nothing_and_each_of_its_lines_is_good(self):
        sample = subprocess.run([sys.executable, ROOT / "scripts/sample_conf.py"], capture_output=True, check=True).stdout.decode()
        self.assertEqual(self.said(sample), "")
        uncommented, count = re.subn(r"^# (\w+ =)", r"\1", sample, flags=re.M)
        self.assertEqual(count, len(re.findall(r"^\| `[a-z_]+` \|", (ROOT / "docs/settings.md").read_text().split("\n## ")[0], re.M)))
        self.assertNotIn(str(self.file), self.said(uncommented))


if __name__ == "__main__":
    unittest.main()
