"""Runs clang-tidy on each of our source files, except those that passed before with the same inputs.

Usage: tidy.py BUILD_FOLDER [PATH_PREFIX...]
"""

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
MINGW = "x86_64-w64-mingw32-g++-posix"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "dumpscope-tidy"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def includes_by_object(build: Path) -> dict[str, list[Path]]:
    """All that the compiler read for each object file, from Ninja's records."""
    includes = {}
    for record in output_of("ninja", "-C", build, "-t", "deps").strip().split("\n\n"):
        head, *paths = record.splitlines()
        includes[head.rpartition(": #deps")[0]] = [build / path.strip() for path in paths]
    return includes


def windows_options() -> list[str]:
    """For the files that this build leaves out. MinGW's headers come first, and then those of our libraries."""
    library = Path(output_of(MINGW, "-print-file-name=include").strip(), "c++")
    options = f"--target=x86_64-w64-mingw32 -std=c++20 -DNOMINMAX -DWIN32_LEAN_AND_MEAN -I{ROOT} -idirafter /usr/include"
    return [*options.split(), f"-isystem{library}", f"-isystem{library}/x86_64-w64-mingw32"]


def passes(source: Path, command: str, inputs: list[Path], options: list[str], version: str) -> bool:
    # Without the checkout's own path, so that every clone shares the results.
    key = hashlib.sha256((version + command.replace(str(ROOT), "")).encode())
    for path in [*ROOT.glob("*/.clang-tidy"), ROOT / ".clang-tidy", *inputs]:
        key.update(digest(path))
    mark = CACHE / key.hexdigest()
    if not mark.exists():
        done = subprocess.run([TIDY, "--quiet", source, *options], capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
            return False
        mark.touch()
    return True


def main(build: Path, prefixes: list[str]) -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    includes = includes_by_object(build)
    version = output_of(TIDY, "--version").splitlines()[0]
    jobs = []
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            source, command = Path(entry["file"]), entry["command"]
            if not source.is_relative_to(build) and str(source.relative_to(ROOT)).startswith(tuple(prefixes or [""])):
                inputs = includes[command.split(" -o ")[1].split()[0]]
                jobs.append(pool.submit(passes, source, command, inputs, ["-p", str(build)], version))
        options = windows_options()
        for name in output_of("git", "-C", ROOT, "ls-files", "*_windows.cpp").split():
            if name.startswith(tuple(prefixes or [""])):
                inputs = [ROOT / name, *sorted(ROOT.glob("core/base/**/*.h"))]
                jobs.append(pool.submit(passes, ROOT / name, " ".join(options), inputs, ["--", *options], version))
    failed = sum(not job.result() for job in jobs)
    print(f"clang-tidy found faults in {failed} of {len(jobs)} files")
    return 1 if failed or not jobs else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
