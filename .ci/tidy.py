"""Runs clang-tidy on our source files, except those that passed before with the same text, headers and options.

Most of its time goes into the headers of libraries, so files with the same options are joined and checked in one run.
Usage: tidy.py BUILD_FOLDER [PATH_PREFIX...]
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
MINGW = "x86_64-w64-mingw32-g++-posix"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "dumpscope-tidy"
BATCH_SIZE = 24
# The compiler, its input and output, precompiled headers, and what only GCC knows.
NOT_FOR_TIDY = re.compile(r"^\S+| -[co] \S+| (-Xclang )?-include(-pch)? (-Xclang )?\S*cmake_pch\S+| --param\S+| -Werror\b")

Options = tuple[str, ...]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8")


@functools.cache
def inputs_of(source: Path) -> frozenset[Path]:
    """The file, and all headers and schemas of ours that it reads."""
    found = set()
    queue = [source]
    while queue:
        file = queue.pop()
        if file not in found and file.exists():
            found.add(file)
            names = re.findall(r'^#include "(.+)"', text_of(file), re.MULTILINE)
            queue += [ROOT / name.replace(".pb.h", ".proto") for name in names]
    return frozenset(found)


def mark_of(source: Path, options: Options, version: str) -> Path:
    """A file that exists once the source has passed. Every clone shares it, as the checkout's path is left out."""
    texts = [text_of(file) for file in [ROOT / ".clang-tidy", *sorted(inputs_of(source))]]
    key = "\0".join([version, *options, str(source), *texts]).replace(str(ROOT), "")
    return CACHE / hashlib.sha256(key.encode()).hexdigest()


def windows_options() -> Options:
    """For the files that this build leaves out. MinGW's headers come first, and then those of our libraries."""
    library = Path(output_of(MINGW, "-print-file-name=include").strip(), "c++")
    options = "--target=x86_64-w64-mingw32 -std=c++20 -DNOMINMAX -DWIN32_LEAN_AND_MEAN -idirafter /usr/include"
    return (*options.split(), f"-I{ROOT}", f"-isystem{library}", f"-isystem{library}/x86_64-w64-mingw32")


def options_by_source(build: Path, prefixes: list[str]) -> dict[Path, Options]:
    def is_wanted(source: Path) -> bool:
        return not source.is_relative_to(build) and str(source.relative_to(ROOT)).startswith(tuple(prefixes or [""]))

    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if is_wanted(Path(entry["file"])):
            found[Path(entry["file"])] = tuple(shlex.split(NOT_FOR_TIDY.sub("", entry["command"])))
    for source in filter(is_wanted, [*ROOT.glob("core/**/*_windows.cpp"), *ROOT.glob("tests/**/*_windows.cpp")]):
        found[source] = windows_options()
    return found


def must_stand_alone(source: Path) -> bool:
    """Its macros would reach the other files, or they could hide that it never uses a name which it imports."""
    text = text_of(source)
    imported = re.findall(r"^ *(?:using [\w:]+::|namespace )(\w+)(?:;| =)", text, re.MULTILINE)
    return "#define" in text or any(len(re.findall(rf"\b{name}\b", text)) == 1 for name in imported)


def run_tidy(sources: list[Path], options: Options, *arguments: str) -> str:
    """Empty if they pass. Otherwise the findings, at their places in the sources."""
    # The directive makes clang-tidy forget which headers it has seen, so that it reports no duplicates.
    texts = [text_of(source).rstrip("\n") + "\n#undef DUMPSCOPE_END_OF_FILE\n" for source in sources]
    places = [f"{source}:{line + 1}" for source, text in zip(sources, texts) for line in range(text.count("\n"))]
    with tempfile.TemporaryDirectory() as scratch:
        joined = Path(scratch, "joined.cpp")
        joined.write_text("".join(texts), encoding="utf-8")
        file = joined if len(sources) > 1 else sources[0]
        command = [TIDY, "--quiet", f"--config-file={ROOT}/.clang-tidy", *arguments, str(file)]
        done = subprocess.run([*command, "--", *options, "-ferror-limit=0"], capture_output=True, text=True)
    if done.returncode == 0:
        return ""
    findings = done.stdout or done.stderr or f"{TIDY} ended with status {done.returncode}"
    return re.sub(rf"{re.escape(str(joined))}:(\d+)", lambda match: places[int(match[1]) - 1], findings)


def blamed(sources: list[Path], findings: str) -> list[Path]:
    """Those with an error in them or in a header of theirs; all, if no error has such a place."""
    files = {Path(name) for name in re.findall(r"^(.+?):\d+:\d+: error:", findings, re.MULTILINE)}
    return [source for source in sources if files & inputs_of(source)] or sources


def check(sources: list[Path], options: Options) -> list[Path]:
    """Prints the findings, and gives the sources that fail."""
    # With one cheap check, this only tells whether they compile together. Their private names may clash.
    if len(sources) > 1 and (errors := run_tidy(sources, options, "--checks=-*,readability-duplicate-include")):
        apart = blamed(sources, errors)
        if len(apart) == len(sources):
            apart = sources[len(sources) // 2 :]
        return check([source for source in sources if source not in apart], options) + check(apart, options)
    findings = run_tidy(sources, options)
    print(findings, end="", flush=True)
    return blamed(sources, findings) if findings else []


def batches_of(pending: dict[Path, Options]) -> list[list[Path]]:
    """The largest first, so that the cores finish together."""
    batches = []
    groups = defaultdict(list)
    for source, options in sorted(pending.items()):
        if must_stand_alone(source):
            batches.append([source])
        else:
            groups[options].append(source)
    for group in groups.values():
        batches += [group[start : start + BATCH_SIZE] for start in range(0, len(group), BATCH_SIZE)]
    return sorted(batches, key=len, reverse=True)


def main(build: Path, prefixes: list[str]) -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    version = output_of(TIDY, "--version").splitlines()[0]
    options = options_by_source(build, prefixes)
    marks = {source: mark_of(source, options[source], version) for source in options}

    def count_failures(batch: list[Path]) -> int:
        failed = check(batch, options[batch[0]])
        for source in set(batch) - set(failed):
            marks[source].touch()
        return len(failed)

    pending = {source: options[source] for source in options if not marks[source].exists()}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(pool.map(count_failures, batches_of(pending)))
    print(f"clang-tidy found faults in {failures} of {len(options)} files")
    return 1 if failures or not options else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
