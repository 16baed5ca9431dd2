"""Shows that the checks of CI fail on what they are there to find."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class CheckTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text, encoding="utf-8")

    def faults(self, script: Path, *arguments: str | Path) -> str:
        """What a script prints if it fails; empty if it passes."""
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")}
        done = subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True, env=environment)
        return done.stdout + done.stderr if done.returncode != 0 else ""


class Layers(CheckTest):
    def check(self, includes: dict[str, str]) -> str:
        self.write({file: f"#pragma once\n#include {header}\n" for file, header in includes.items()})
        return self.faults(ROOT / ".ci/layers.py", self.folder)

    def test_passes_what_is_allowed(self) -> None:
        allowed = {
            "core/flow/a.h": '"core/base/a.h"',
            "core/watch/a.h": '"core/compare/a.h"',
            "core/demo/a.cpp": '"core/formats/cann/a.h"',
            "core/source/a.h": '"proto/bundle.pb.h"',
            "ui/graph/a.h": "<QWidget>",
            "ui/shell/a.h": '"ui/graph/a.h"',
        }
        self.assertEqual(self.check(allowed), "")

    def test_names_the_line_of_each_fault(self) -> None:
        cases = {
            "core/base/up.h": ('"core/tensor/a.h"', "is in a layer above core/base"),
            "core/report/up.h": ("<ui/widgets/a.h>", "is in a layer above core/report"),
            "ui/session/up.h": ('"ui/graph/a.h"', "is in a layer above ui/session"),
            "ui/graph/up.h": ('"ui/shell/a.h"', "is in a layer above ui/graph"),
            "core/base/relative.h": ('"../flow/a.h"', "is not named from the root"),
            "core/flow/qt.h": ("<QString>", "is Qt"),
            "core/source/vendor.h": ('"core/formats/cann/a.h"', "is a vendor's header"),
            "core/catalog/vendor.h": ('"proto/ge_graph.pb.h"', "is a vendor's header"),
        }
        faults = self.check({file: header for file, (header, _) in cases.items()})
        for file, (header, fault) in cases.items():
            self.assertIn(f"{file}:2: {header[1:-1]} {fault}", faults)

    def test_finds_a_vendor_behind_a_shared_header(self) -> None:
        faults = self.check({"core/formats/a.h": '"core/formats/cann/a.h"', "core/source/a.cpp": '"core/formats/a.h"'})
        self.assertIn("core/source/a.cpp:2", faults)

    def test_finds_a_cycle_within_a_layer(self) -> None:
        faults = self.check({"ui/graph/a.h": '"ui/watch/b.h"', "ui/watch/a.h": '"ui/graph/b.h"'})
        self.assertIn("include each other: ui/graph, ui/watch", faults)

    def test_wants_a_layer_for_a_new_folder(self) -> None:
        self.assertIn("has no layer", self.check({"core/new/a.h": "<string>"}))


class Translations(CheckTest):
    def check(self, original: str, translation: str) -> str:
        self.write({"a.po": f'msgid ""\n"{original}"\nmsgstr "{translation}"\n'})
        return self.faults(ROOT / "resources/translations/check.py", self.folder / "a.po")

    def test_lets_places_change_their_order(self) -> None:
        self.assertEqual(self.check("{} of {:.1f} in %1", "%1 {1:.1f} {0}"), "")

    def test_finds_a_missing_translation(self) -> None:
        self.assertIn("no translation", self.check("text", ""))

    def test_finds_other_places(self) -> None:
        for translation in ("{} %1", "{} {} {} %1", "{} {:x} %1", "{} {1} %1", "{} {} { %1", "{} {} %2"):
            self.assertIn("the places differ", self.check("{} {} %1", translation), translation)


class Tidy(CheckTest):
    def test_finds_faults_in_files_that_are_checked_together(self) -> None:
        private = "namespace {\nconstexpr int kSize = 1;\n}\n"
        sources = {
            "core/a.cpp": private,
            "core/b.cpp": "\n\nint* b = 0;\n",
            "core/c.cpp": private + "int* c = 0;\n",
            "core/d.cpp": "#include <utility>\nusing std::pair;\n",
            "core/e.cpp": "#include <utility>\nusing std::pair;\npair<int, int> e;\n",
        }
        commands = [
            {"file": str(self.folder / name), "command": f"c++ -std=c++20 -include cmake_pch.hxx -o a.o -c {name}"}
            for name in sources
        ]
        self.write(sources | {"build/compile_commands.json": json.dumps(commands)})
        self.write({name: (ROOT / name).read_text() for name in (".ci/tidy.py", ".clang-tidy")})
        for _ in ("with an empty cache", "with a full one"):
            faults = self.faults(self.folder / ".ci/tidy.py", self.folder / "build")
            self.assertRegex(faults, r"core/b.cpp:3:10: .*use-nullptr")
            self.assertRegex(faults, r"core/c.cpp:4:10: .*use-nullptr")
            self.assertRegex(faults, r"core/d.cpp:2:12: .*unused-using")
            self.assertIn("in 3 of 5 files", faults)


if __name__ == "__main__":
    unittest.main()
